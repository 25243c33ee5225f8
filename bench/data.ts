// The benchmark data: the full sets if EARSHOT_DATA names their folder, else the small example.

import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Label, type Matrix, resegment } from 'earshot';
import { readUtterances } from 'earshot/formats';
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
