// Settings as reports show them.

import type { FoldUnit } from '../classify/tuning/folds.js';

export function formatContext(context: readonly number[]): string {
  if (context.length === 1) return 'none';
  const symmetric = context.every((offset, i) => offset === -context.at(-1 - i)!);
  return symmetric ? `±${context.filter((offset) => offset > 0).join(',')}` : context.join(',');
}

export function describeFolds(
  { folds, foldBy }: { folds: number; foldBy: FoldUnit },
  asked?: number,
): string {
  const reason =
    folds < 10 && asked === undefined && foldBy !== 'block' ? ` (there are only ${folds} ${foldBy}s)` : '';
  return `${folds} folds by ${foldBy}${reason}`;
}
