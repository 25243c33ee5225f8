// Rebuilds the built-in English punctuator: `npm run build:model [-- FILE]`, with EARSHOT_DATA set.
// models/README.md names the data. The dev and test calls and the test podcasts are not read.

import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTranscript } from 'earshot/node';
import { type PunctuatorText, trainPunctuator } from 'earshot/punctuation';

/** Kept out, to tune on. */
const DEV_PODCAST = '24.txt.gz';

const data = process.env.EARSHOT_DATA;
if (!data) throw new Error('set EARSHOT_DATA to the folder of the full data');

function filesOf(folder: string): string[] {
  const path = join(data!, 'transcripts', folder);
  return readdirSync(path)
    .toSorted()
    .map((name) => join(path, name));
}

function textOf(path: string): string {
  return loadTranscript(path, { format: 'text' })
    .map(({ text }) => text)
    .join('\n');
}

// Only these calls have pauses, and only the podcasts have everyday speech, so both count for more.
const texts: PunctuatorText[] = [
  ...filesOf('earnings21/train')
    .filter((path) => path.endsWith('.ref.txt'))
    .flatMap((path) => [
      {
        text: textOf(path),
        recognized: loadTranscript(path.replace(/ref\.txt$/, 'kaldi.ctm.gz')),
        weight: 1.5,
      },
      { text: textOf(path), weight: 0.3 },
    ]),
  ...filesOf('written/earnings22').map((path) => ({ text: textOf(path) })),
  ...filesOf('written/rev16/train')
    .filter((path) => !path.endsWith(DEV_PODCAST))
    .map((path) => ({ text: textOf(path), weight: 1.5 })),
];

const model = trainPunctuator({
  texts,
  language: 'en',
  epochs: 8,
  onProgress(done, total) {
    if (done % 1000 === 0 || done === total)
      console.log(`batch ${done} of ${total}, ${Math.round(process.uptime())} s`);
  },
});
writeFileSync(process.argv[2] ?? 'models/english.earshot', model.toBytes());
