// Corpus building at the paper's size, and what decoding lattices gains.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resegment, wer } from 'earshot';
import { loadTranscript } from 'earshot/node';
import { runCommand } from '../command.js';
import { DATA, loadCalls, loadLines, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';

const [TALKS, WORDS] = [1028, 2_400_000];

/** The calls alone, in a process that is as new as the command's. */
const TIME_CALLS = `import { readFileSync } from 'node:fs'; import { resegment } from 'earshot';
  const talks = JSON.parse(readFileSync(process.argv[1]));
  const start = performance.now();
  for (const talk of talks) resegment(talk);
  process.stdout.write(String((performance.now() - start) / 1000));`;

export async function corpus(): Promise<Table[]> {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const pairs = sentencePairs(loadCalls('kaldi'));
  const talks = Array.from({ length: TALKS }, () => takeWords(pairs, WORDS / TALKS));
  for (const [i, { reference, hypothesis }] of talks.entries()) {
    writeFileSync(join(folder, `${i}.ref`), `${reference.join('\n')}\n`);
    writeFileSync(join(folder, `${i}.asr`), `${hypothesis}\n`);
  }
  const sources = [
    '--asr',
    join(folder, '{talk}.asr'),
    '--transcript',
    join(folder, '{talk}.ref'),
    '-o',
    join(folder, 'out'),
  ];
  // The calls have no translation, so the transcript stands in for one.
  const variants = {
    'asr-transcript, the default without translations': [],
    'asr-translation, the default with them': ['--translation', join(folder, '{talk}.ref')],
    'all five': ['--translation', join(folder, '{talk}.ref'), '--corpus', 'all'],
  };
  const peaks: number[] = [];
  const commands = Object.values(variants).map((options, i) => () => {
    const { seconds, megabytes } = runCommand('corpus', ...sources, ...options);
    peaks[i] = megabytes;
    return seconds;
  });
  writeFileSync(join(folder, 'talks.json'), JSON.stringify(talks));
  const cold = (): number =>
    Number(
      execFileSync(process.execPath, ['--input-type=module', '-e', TIME_CALLS, join(folder, 'talks.json')]),
    );
  const [warm, calls, ...whole] = await race(
    [timed(() => talks.map((talk) => resegment(talk).errors)), cold, ...commands],
    5,
  );
  rmSync(folder, { recursive: true });
  const rows = Object.keys(variants).map((corpora, i) => ({
    corpora,
    'command, s': whole[i].seconds,
    error: whole[i].error,
    'resegment calls in a new process, s': calls.seconds,
    ratio: whole[i].seconds / calls.seconds,
    'in a warm one, s': warm.seconds,
    'ratio to that': whole[i].seconds / warm.seconds,
    'peak, MB': peaks[i],
  }));
  return [{ title: `earshot corpus, ${TALKS} talks`, rows }];
}

export function lattices(): Table[] {
  if (!DATA) return [];
  const compare = (
    set: string,
    files: string[],
    reference: string[],
    own: string[],
  ): Table['rows'][number] => {
    const decode = (options: object): string[] =>
      files.flatMap((file) => loadTranscript(join(DATA!, file), options).map(({ text }) => text));
    const errors = (hypothesis: string[]): number => wer({ reference, hypothesis }).errors;
    const words = wer({ reference, hypothesis: own }).referenceWords;
    return {
      set,
      words,
      "recogniser's 1-best": errors(own),
      'best path': errors(decode({})),
      'confusion network': errors(decode({ decode: 'cn' })),
    };
  };
  const sphinx = (name: string): string => `transcripts/pocketsphinx/${name}`;
  const rows = [
    compare(
      'PocketSphinx, against the transcript',
      ['0870', '0880', '0890', '0920', '0930'].map((id) => sphinx(`${id}.slf`)),
      loadLines(sphinx('reference.txt')),
      loadLines(sphinx('1best.txt')),
    ),
  ];
  for (const set of ['fisher_dev', 'fisher_dev2', 'fisher_test', 'callhome_devtest', 'callhome_evltest']) {
    const path = (kind: string): string => `translation/fisher-callhome/${set}.${kind}.gz`;
    rows.push(
      compare(
        `${set}, against the lattice oracle`,
        [path('plf')],
        loadLines(path('oracle.es')),
        loadLines(path('asr.es')),
      ),
    );
  }
  return [{ title: 'Word errors of lattice decoding', rows }];
}
