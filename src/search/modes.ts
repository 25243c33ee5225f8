// The ways to search an index.

import { checkChoice, invalidOption, option } from '../core/options.js';

export const MODES = ['exact', 'single-level', 'multi-level', 'tracking', 'exhaustive'] as const;
export type Mode = (typeof MODES)[number];

/** Whether it is one of the hashing paper's two modes, which search one bucket. */
export function isHashed(mode: Mode): boolean {
  return mode === 'single-level' || mode === 'multi-level';
}

export function isExact(mode: Mode): boolean {
  return mode === 'exact' || mode === 'exhaustive';
}

/** Refuses a mode that is not among those of a model, and says why it is not. */
export function checkMode(mode: Mode, modes: readonly Mode[]): Mode {
  if (modes.includes(checkChoice('mode', mode, MODES))) return mode;
  const reason = modes.every(isExact)
    ? 'is approximate, so on shards of the exemplars it would differ from one machine'
    : isHashed(mode)
      ? 'hashes single frames, but the model has context'
      : 'follows stacked frames, but the model has no context';
  const mend = modes.every(isExact) ? ', or shard the queries' : isHashed(mode) ? ' or tracking' : '';
  throw invalidOption(`${option('mode', mode)} ${reason}; use exact${mend}`);
}
