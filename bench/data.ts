// The benchmark data: the full sets if EARSHOT_DATA names their folder, else the small example.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Label, Matrix } from 'earshot';
import { loadLabels, loadMatrix } from 'earshot/node';

export const DATA = process.env.EARSHOT_DATA;

export interface Split {
  rows: Matrix;
  labels: ArrayLike<Label>;
}

function loadSplit(plural: string, singular: string): Split {
  const example = fileURLToPath(new URL(`../examples/data/${plural}.npz`, import.meta.url));
  return {
    rows: loadMatrix(DATA ? join(DATA, 'posteriors', `${plural}.npy`) : example),
    labels: loadLabels(DATA ? join(DATA, 'posteriors', `${singular}-labels.npy`) : example),
  };
}

export function loadPosteriors(): { exemplars: Split; queries: Split } {
  return { exemplars: loadSplit('exemplars', 'exemplar'), queries: loadSplit('queries', 'query') };
}
