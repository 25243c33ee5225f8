// The benchmark data: the full sets if EARSHOT_DATA names their folder, else the small example.

import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Label, type Matrix, resegment } from 'earshot';
import { readLines, readUtterances } from 'earshot/formats';
import { loadLabels, loadMatrix, loadTranscript } from 'earshot/node';
import { misheard, seeded, sentences } from './synthetic.js';

export const DATA = process.env.EARSHOT_DATA;

export interface Split {
  rows: Matrix;
  labels: ArrayLike<Label>;
}

function loadSplit(plural: string, singular: string): Split {
  const example = fileURLToPath(new URL(`../examples/data/${plural}.npz`, import.meta.url));
  return {
    rows: {
      ...loadMatrix(DATA ? join(DATA, 'posteriors', `${plural}.npy`) : example),
      utterances: readUtterances(
        readFileSync(join(DATA ? join(DATA, 'posteriors') : dirname(example), `${singular}-utterances.tsv`)),
      ),
    },
    labels: loadLabels(DATA ? join(DATA, 'posteriors', `${singular}-labels.npy`) : example),
  };
}

export function loadPosteriors(): { exemplars: Split; queries: Split } {
  return { exemplars: loadSplit('exemplars', 'exemplar'), queries: loadSplit('queries', 'query') };
}

export interface Call {
  reference: string[];
  hypothesis: string;
}

export function loadLines(...path: string[]): string[] {
  return loadTranscript(join(DATA!, ...path)).map(({ text }) => text);
}

/** The Earnings-21 calls with one recogniser's output, in order of id; without the data, made-up ones. */
export function loadCalls(system: string): Call[] {
  if (!DATA) {
    return Array.from({ length: 39 }, (_, seed) => {
      const random = seeded(seed);
      const lines = sentences(random, 450, 36, 10_000);
      return {
        reference: lines.map((words) => words.join(' ')),
        hypothesis: misheard(random, lines.flat(), system === 'librispeech' ? 0.6 : 0.18).join(' '),
      };
    });
  }
  const folder = 'transcripts/earnings21';
  const files = ['train', 'dev', 'test'].flatMap((split) =>
    readdirSync(join(DATA, folder, split)).flatMap((name) =>
      name.endsWith('.ref.txt') ? { split, id: name.split('.')[0] } : [],
    ),
  );
  return files
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map(({ split, id }) => ({
      reference: loadLines(folder, split, `${id}.ref.txt`),
      hypothesis: loadLines(folder, split, `${id}.${system}.txt`).join(' '),
    }));
}

/** Every sentence of the calls with what was heard for it, the calls repeated without end. */
export function* sentencePairs(calls: Call[]): Generator<[reference: string, hypothesis: string], never> {
  const cut = calls.map((call) => resegment(call).segments);
  for (;;)
    for (const [i, { reference }] of calls.entries())
      for (const [line, text] of reference.entries()) yield [text, cut[i][line]];
}

/** The next sentences, up to about this many reference words. */
export function takeWords(pairs: Iterator<[string, string]>, words: number): Call {
  const [reference, heard]: string[][] = [[], []];
  for (let count = 0; count < words;) {
    const [text, segment] = pairs.next().value;
    count += text.split(' ').length;
    reference.push(text);
    if (segment) heard.push(segment);
  }
  return { reference, hypothesis: heard.join(' ') };
}

export interface Task {
  train: { source: string[]; target: string[] };
  dev: { source: string[]; target: string[][] };
  test: { source: string[]; target: string[][] };
}

export const FISHER_TRAINING = ['callhome_train', 'callhome_devtest', 'callhome_evltest', 'fisher_test'];

export function fisherPath(set: string, kind: string): string {
  return join(DATA!, 'translation/fisher-callhome', `${set}.${kind}.gz`);
}

export function fisherLines(set: string, kind: string): string[] {
  return [...readLines(readFileSync(fisherPath(set, kind)))];
}

/** Spanish recogniser output to English, split as for Moses' recorded figures. */
export function fisherTask(): Task {
  const split = (set: string, end?: number): Task['dev'] => ({
    source: fisherLines(set, 'asr.es').slice(0, end),
    target: [0, 1, 2, 3].map((i) => fisherLines(set, `en.${i}`).slice(0, end)),
  });
  const train = {
    source: FISHER_TRAINING.flatMap((set) => fisherLines(set, 'asr.es')),
    target: FISHER_TRAINING.flatMap((set) => fisherLines(set, set.startsWith('fisher') ? 'en.0' : 'en')),
  };
  return { train, dev: split('fisher_dev', 1000), test: split('fisher_dev2') };
}

/** A recogniser's output on Earnings-21 to its transcript. */
export function earningsTask(system = 'kaldi'): Task {
  const lines = (...path: string[]): string[] => [
    ...readLines(readFileSync(join(DATA!, 'transcripts', ...path))),
  ];
  const calls = readdirSync(join(DATA!, 'transcripts/earnings21/train'))
    .filter((name) => name.endsWith('.ref.txt'))
    .toSorted()
    .map((name) => ({
      reference: lines('earnings21/train', name),
      hypothesis: lines('earnings21/train', name.replace('ref', system)).join(' '),
    }));
  const [dev, test] = ['dev', 'test'].map((split) => ({
    source: lines(`reference/mweralign/${split}.${system}.txt`),
    target: [lines(`reference/mweralign/${split}.ref.txt`)],
  }));
  return {
    train: {
      source: calls.flatMap((call) => resegment(call).segments),
      target: calls.flatMap(({ reference }) => reference),
    },
    dev,
    test,
  };
}
