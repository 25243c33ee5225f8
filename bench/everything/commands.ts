// Every command, with its files.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeSegments } from 'earshot/formats';
import { runCommand } from '../command.js';
import { type Inputs, arkOf, filesOf } from './inputs.js';

/** In order, since some read what others wrote. A word with a dot is a file. */
const LINES = [
  'index exemplars.ark --labels exemplars.txt -o phones.earshot',
  'index rows.csv -o small.earshot',
  'info phones.earshot',
  'search phones.earshot rows.ark -o found.npz',
  'search phones.earshot rows.csv -o found.tsv',
  'classify phones.earshot rows.ark --labels labels.txt -o said.tsv',
  'classify phones.earshot rows.ark --runs said.ctm --probabilities shares.tsv',
  'add phones.earshot rows.ark --labels labels.txt -o more.earshot',
  'remove phones.earshot ids.txt -o fewer.earshot',
  'search phones.earshot rows.ark --shard 1/2 -o part1.npz',
  'search phones.earshot rows.ark --shard 2/2 -o part2.npz',
  'merge part1.npz part2.npz -o merged.npz',
  'tune few.ark --labels few.txt --sample 500 -o tuned.earshot',
  'parse few.ark rows.ark --exemplar-segments few.tsv --segments segments.TextGrid -o parsed.tsv',
  'plot confusion said.tsv --labels labels.txt -o confusion.svg',
  'resegment -r arabic.ref -t words.ctm -o cut.txt',
  'resegment -r chinese.ref -t chinese.asr -o cut.txt',
  'score -r arabic.ref -t arabic.asr -m wer,bleu,ter,chrf',
  'score -r chinese.ref -t chinese.asr -m cer,bleu,ter,chrf',
  'lattice lattices.plf --decode cn -o best.txt',
  'corpus --asr cues.srt --transcript arabic.ref -o corpora.d',
  'train corpora.d -o post.earshot',
  'translate post.earshot -i arabic.asr -o clean.txt',
];

/** Milliseconds for each command whose line matches: the lesser of two runs, unless the first is long. */
export function timeCommands(inputs: Inputs, pattern = ''): Record<string, number> {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const write = (name: string, content: string | Uint8Array): void =>
    writeFileSync(join(folder, name), content);
  for (const [name, make] of Object.entries(filesOf(inputs))) write(name, make());
  for (const [name, rows] of Object.entries({ exemplars: inputs.exemplars, few: inputs.fewExemplars })) {
    write(`${name}.ark`, arkOf(rows));
    write(`${name}.txt`, rows.labels.join('\n'));
    write(
      `${name}.tsv`,
      [...writeSegments(rows.segments, { format: 'table', utterances: rows.utterances })].join(''),
    );
  }
  for (const name of ['arabic', 'chinese'] as const) {
    write(`${name}.ref`, `${inputs[name].reference.join('\n')}\n`);
    write(`${name}.asr`, `${inputs[name].hypothesis.join('\n')}\n`);
  }
  write('ids.txt', inputs.queries.labels.map((_, i) => 10 * i).join('\n'));
  const times = LINES.filter((line) => new RegExp(pattern).test(line)).map((line) => {
    const args = line.split(' ').map((word) => (word.includes('.') ? join(folder, word) : word));
    const { seconds } = runCommand(...args);
    return [line, 1000 * (seconds > 1 ? seconds : Math.min(seconds, runCommand(...args).seconds))];
  });
  rmSync(folder, { recursive: true });
  return Object.fromEntries(times);
}
