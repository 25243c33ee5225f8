import { type Study, type Trial, type TrialResult, Validator } from '../../classify/tuning/validator.js';
import type { CheckedRows } from '../../frames/row-buffer.js';
import type { TaskContext } from '../messages.js';
import type { MemoryState } from './memory.js';

export const feature = 'tuning';

type Context = TaskContext<MemoryState & { validator: Validator }>;

/** The rows' values have been uploaded. */
export function start({ state }: Context, study: Omit<Study, 'rows'>, rows: Omit<CheckedRows, 'data'>): void {
  state.validator = new Validator({ ...study, rows: { ...rows, data: new Float32Array(state.upload!) } });
}

export function runTrials({ state, onProgress }: Context, trials: Trial[]): TrialResult[] {
  return trials.map((trial, done) => state.validator!.run(trial, () => onProgress(done, trials.length)));
}
