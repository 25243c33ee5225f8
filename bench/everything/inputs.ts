// Inputs that nothing was tuned to, made from the real data. This runs in Node and in a page.

import type { Matrix } from 'earshot';
import { writeNpy, writeNpz, writeSegments } from 'earshot/formats';
import { noisy, seeded } from '../synthetic.js';

export const SIZES = { tiny: 0.01, usual: 1, 'ten times': 10 };
/** At the usual size. */
const [ROWS, QUERIES, PAIRS, UTTERANCE] = [100_000, 10_000, 1000, 250];

export interface Base {
  exemplars: Matrix;
  queries: Matrix;
  /** Sentences, and what was heard for each. */
  pairs: [string, string][];
}

/** Each phone becomes three states, among which its probability drifts. Rows repeat with fresh noise. */
function inStates({ data, dim }: Matrix, count: number, seed: number) {
  const split = new Float32Array(3 * Math.min(data.length, count * dim));
  for (let row = 0; row < split.length / 3 / dim; row++) {
    const shares = [0, 1, 2].map((state) => Math.exp(3 * Math.sin(row / 3 + 2.1 * state)));
    for (let at = 3 * row * dim; at < 3 * (row + 1) * dim; at++)
      split[at] = data[Math.floor(at / 3)] * shares[at % 3];
  }
  return inUtterances(noisy({ data: split, dim: 3 * dim }, count, seed));
}

export function inUtterances({ data, dim }: Matrix) {
  const count = data.length / dim;
  const utterances = Array.from({ length: Math.ceil(count / UTTERANCE) }, (_, i) => ({
    id: `utt${i}`,
    start: i * UTTERANCE,
    end: Math.min(count, (i + 1) * UTTERANCE),
  }));
  const labels = new Int32Array(count);
  for (let row = 0; row < count; row++)
    for (let c = 1; c < dim; c++) if (data[row * dim + c] > data[row * dim + labels[row]]) labels[row] = c;
  const segments = Array.from({ length: Math.floor(count / 10) }, (_, i) => ({
    start: 10 * i,
    end: 10 * i + 10,
    label: labels[10 * i] % 2 ? 'odd' : 'even',
  }));
  return { data, dim, utterances, labels, segments };
}

function hashOf(word: string): number {
  return [...word].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0, 7);
}

const SCRIPTS = {
  Arabic: (text: string): string =>
    text
      .toLowerCase()
      .replace(/[a-z]/g, (letter) => String.fromCharCode(0x621 + letter.charCodeAt(0) - 97))
      .replaceAll(',', '،'),
  /** One or two characters a word, and no spaces. */
  Chinese: (text: string): string =>
    text
      .toLowerCase()
      .replace(/[a-z']+/g, (word) =>
        String.fromCharCode(
          ...[1, 3001]
            .slice(0, word.length > 4 ? 2 : 1)
            .map((step) => 0x4e00 + (Math.floor(hashOf(word) / step) % 3000)),
        ),
      )
      .replaceAll(',', '，')
      .replace(/\.(?!\d)/g, '。')
      .replaceAll(' ', ''),
};

export function makeInputs(base: Base, size: number) {
  const pairs = base.pairs.slice(0, PAIRS * size);
  const [arabic, chinese] = Object.values(SCRIPTS).map((spell) => ({
    reference: pairs.map(([said]) => spell(said)),
    hypothesis: pairs.map(([, heard]) => spell(heard)),
  }));
  const few = (rows: Matrix, count: number, seed: number) =>
    inStates(rows, Math.max(500, count * size), seed);
  return {
    exemplars: inStates(base.exemplars, ROWS * size, 1),
    queries: inStates(base.queries, QUERIES * size, 2),
    /** For the jobs that search with every row, or for every setting. */
    fewExemplars: few(base.exemplars, ROWS / 20, 3),
    fewQueries: inStates(base.queries, Math.min(QUERIES * size, 2000), 4),
    arabic,
    chinese,
  };
}

export type Inputs = ReturnType<typeof makeInputs>;

function joined(pieces: Iterable<Uint8Array | string>): Uint8Array {
  const all = Array.from(pieces, (piece) =>
    typeof piece === 'string' ? new TextEncoder().encode(piece) : piece,
  );
  const bytes = new Uint8Array(all.reduce((sum, { length }) => sum + length, 0));
  all.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}

const sized = (value: number): Uint8Array => Uint8Array.of(4, ...new Uint8Array(Int32Array.of(value).buffer));
const clock = (seconds: number): string =>
  new Date(1000 * seconds).toISOString().slice(11, 23).replace('.', ',');

export function arkOf({ data, dim, utterances }: Matrix): Uint8Array {
  return joined(
    utterances!.flatMap(({ id, start, end }) => [
      `${id} \0BFM `,
      sized(end - start),
      sized(dim),
      new Uint8Array(data.buffer, 4 * start * dim, 4 * (end - start) * dim),
    ]),
  );
}

/** A file in each format, made when it is asked for. */
export function filesOf({ queries, arabic }: Inputs): Record<string, () => Uint8Array> {
  const { data, dim, utterances, labels, segments } = queries;
  const linesOf = (start: number, end: number, separator: string): string[] =>
    Array.from({ length: end - start }, (_, i) => {
      const row = data.subarray((start + i) * dim, (start + i + 1) * dim);
      return `${Array.from(row, (value) => value.toPrecision(7)).join(separator)}\n`;
    });
  const sentences = arabic.hypothesis.map((line) => line.split(' '));
  const words = sentences.flat();
  const random = seeded(1);
  const rivals = (word: string): [string, string][] =>
    [word, words[Math.floor(random() * words.length)]].map((text) => [
      text || 'x',
      (-3 * random()).toFixed(3),
    ]);
  const slots = words.slice(0, words.length / 10).map(rivals);
  return {
    'rows.npy': () => joined(writeNpy(data, [labels.length, dim])),
    'rows.npz': () => joined(writeNpz({ rows: [data, [labels.length, dim]] })),
    'rows.ark': () => arkOf(queries),
    'rows.text.ark': () =>
      joined(utterances.flatMap(({ id, start, end }) => [`${id} [\n`, ...linesOf(start, end, ' '), ']\n'])),
    'rows.csv': () => joined(linesOf(0, labels.length, ',')),
    'labels.txt': () => joined([labels.join('\n')]),
    'segments.TextGrid': () => joined(writeSegments(segments, { format: 'textgrid', utterances })),
    'segments.tsv': () => joined(writeSegments(segments, { format: 'table', utterances })),
    'words.ctm': () =>
      joined(words.map((word, i) => `talk 1 ${(i * 0.3).toFixed(2)} 0.25 ${word || 'x'} 0.9\n`)),
    'cues.srt': () =>
      joined(
        arabic.hypothesis.map((line, i) => `${i + 1}\n${clock(5 * i)} --> ${clock(5 * i + 4)}\n${line}\n\n`),
      ),
    'lattices.plf': () =>
      joined(
        sentences.map(
          (line) =>
            `(${line
              .map(
                (word) =>
                  `(${rivals(word)
                    .map(([text, score]) => `('${text.replace(/['\\]/g, '')}', ${score}, 1),`)
                    .join('')}),`,
              )
              .join('')})\n`,
        ),
      ),
    'lattice.slf': () =>
      joined([
        `VERSION=1.0\nN=${slots.length + 1} L=${2 * slots.length}\n`,
        ...Array.from({ length: slots.length + 1 }, (_, node) => `I=${node}\n`),
        ...slots
          .flat()
          .map(
            ([text, score], i) =>
              `J=${i} S=${i >> 1} E=${(i >> 1) + 1} W=${text.replace(/['"\\]/g, '')}x a=${score}\n`,
          ),
      ]),
  };
}
