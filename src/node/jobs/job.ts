// What the jobs on files share. Each is a command: it takes the command's arguments, and its flags in camel case.

import { EarshotError } from '../../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../../core/options.js';
import type { Progress } from '../../core/types.js';
import { asJob } from '../file-use.js';
import { checkOutputs } from '../output.js';

export interface JobOptions {
  /** '-' is standard output. Where that is allowed, leaving it out writes nothing. */
  output?: string;
  /** A job has stages, such as 'Reading' and 'Searching', and each counts from 0. */
  onProgress?: (done: number, total: number, stage: string) => void;
}

export const JOB_OPTIONS: OptionTypes<JobOptions> = { output: 'string', onProgress: 'function' };

/** Options that name files. */
export type Paths<Names extends readonly string[]> = Partial<Record<Names[number], string>>;

export function ofType<const Type, Name extends string>(
  type: Type,
  ...names: readonly Name[]
): Record<Name, Type> {
  return Object.fromEntries(names.map((name) => [name, type])) as Record<Name, Type>;
}

export const VOTE = { ...ofType('number', 'k', 'mix', 'spread'), ...ofType('string', 'mode', 'weights') };

export interface Read {
  /** What each file of posteriors was read as, by its part in the job. */
  read: Record<string, string | undefined>;
}

/** Checks the options and the output, and then runs `action` so that it cannot overwrite what it reads. */
export function runJob<Options extends object, T>(
  options: Options,
  types: OptionTypes<Options>,
  action: () => T | Promise<T>,
): Promise<T> {
  return asJob(async () => {
    checkOutputs([(checkOptions(options, types) as JobOptions).output]);
    return action();
  });
}

export function stage({ onProgress }: JobOptions, name: string): Progress | undefined {
  return onProgress && ((done, total) => onProgress(done, total, name));
}

/** Refuses any of these options that was given. `reason` follows "has no effect". */
export function refuseUnused<Options>(
  options: Options,
  names: readonly (keyof Options & string)[],
  reason: string,
): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw invalidOption(`${option(given)} has no effect ${reason}; leave it out`);
}

export function modelOutput({ output }: JobOptions): string {
  if (output && output !== '-') return output;
  throw invalidOption(`a model goes to a file; name one with ${option('output')}`);
}

/** For a job's second file of posteriors, whose `utterances` and `lengths` have names such as `queryLengths`. */
export function withPrefix<T>(prefix: 'exemplar' | 'query', action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof EarshotError)
      for (const name of ['Utterances', 'Lengths'])
        error.message = error.message.replaceAll(option(name.toLowerCase()), option(prefix + name));
    throw error;
  }
}
