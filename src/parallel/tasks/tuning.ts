import { type Study, type Tally, type Trial, Validator } from '../../classify/tuning/validator.js';
import type { Posteriors } from '../../frames/row-buffer.js';
import type { TaskContext } from '../messages.js';
import type { MemoryState } from './memory.js';

export const feature = 'tuning';

type Context = TaskContext<MemoryState & { validator: Validator }>;

/** The rows' values have been uploaded. */
export function start({ state }: Context, study: Omit<Study, 'rows'>, rows: Omit<Posteriors, 'data'>): void {
  state.validator = new Validator({ ...study, rows: { ...rows, data: new Float32Array(state.upload!) } });
}

export function runTrials({ state, onProgress }: Context, trials: Trial[]): Tally[] {
  return trials.map((trial, done) => state.validator!.run(trial, () => onProgress(done, trials.length)));
}
