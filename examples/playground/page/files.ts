// The posterior files that the page holds.

import type { Label, Labels, Matrix, Utterance } from 'earshot';
import { alignLabels, readClassNames, readLabels, readMatrix, readUtterances } from 'earshot/formats';
import { nameFile } from './dom.js';

export const SLOTS = [
  'exemplars',
  'labels',
  'exemplar-bounds',
  'queries',
  'truth',
  'query-bounds',
  'names',
] as const;
export type Slot = (typeof SLOTS)[number];

export const files: {
  exemplars?: Matrix;
  labels?: Labels;
  queries?: Matrix;
  truth?: Labels;
  names?: string[];
  'exemplar-bounds'?: Utterance[];
  'query-bounds'?: Utterance[];
} = {};

function clear(...slots: Slot[]): void {
  for (const slot of slots) {
    delete files[slot];
    nameFile(slot, '');
  }
}

/** A file that cannot be read changes nothing. New rows drop the files that were about the old ones. */
export function open(slot: Slot, bytes: Uint8Array, name: string): void {
  if (slot === 'names') files.names = readClassNames(bytes);
  else if (slot === 'labels' || slot === 'truth') files[slot] = readLabels(bytes);
  else if (slot === 'exemplar-bounds' || slot === 'query-bounds') files[slot] = readUtterances(bytes);
  else {
    const matrix = readMatrix(bytes, { dim: slot === 'queries' ? files.exemplars?.dim : undefined });
    if (slot === 'exemplars' && matrix.dim !== files.exemplars?.dim)
      clear('queries', 'truth', 'query-bounds', 'names');
    if (slot === 'exemplars') clear('labels', 'exemplar-bounds');
    else clear('truth', 'query-bounds');
    files[slot] = matrix;
  }
  nameFile(slot, name);
}

export interface Data {
  exemplars: Matrix;
  labels?: ArrayLike<Label>;
  queries: Matrix;
  truth?: ArrayLike<Label>;
}

/** Without queries of their own, the exemplars are shown. */
export function currentData(): Data {
  const named = (matrix: Matrix, utterances = matrix.utterances): Matrix => ({
    ...matrix,
    utterances,
    columns: matrix.columns ?? files.names,
  });
  const exemplars = named(files.exemplars!, files['exemplar-bounds']);
  const queries = files.queries ? named(files.queries, files['query-bounds']) : exemplars;
  const labels = files.labels && alignLabels(files.labels, exemplars);
  return { exemplars, labels, queries, truth: files.truth && alignLabels(files.truth, queries) };
}
