// The files that a job reads and writes. Every file is opened through input.ts or output.ts, which report it here,
// so no output can replace an input, however either was named.

import { AsyncLocalStorage } from 'node:async_hooks';
import { type BigIntStats, statSync } from 'node:fs';
import { EarshotError } from '../core/errors.js';
import { invalidOption } from '../core/options.js';

/** Existing files are known by device and inode, which all their names share. */
const jobs = new AsyncLocalStorage<{ inputs: Set<string>; outputs: Set<string> } | undefined>();

/** Runs `action` as a job, or as part of the one that is running. */
export function asJob<T>(action: () => T): T {
  return jobs.run(jobs.getStore() ?? { inputs: new Set(), outputs: new Set() }, action);
}

/** For a file that the job means both to read and to write. */
export function outsideJob<T>(action: () => T): T {
  return jobs.run(undefined, action);
}

export function alreadyUsed(): EarshotError {
  return new EarshotError('this command already uses that file; write to another', { code: 'CONFLICT' });
}

/** Undefined if there is no such file, or it cannot be reached. Opening it will say why. */
export function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function noteUse(role: 'inputs' | 'outputs', stats?: BigIntStats): void {
  const job = jobs.getStore();
  if (!job || !stats?.isFile()) return;
  const file = `${stats.dev}:${stats.ino}`;
  if (job[role === 'inputs' ? 'outputs' : 'inputs'].has(file)) throw alreadyUsed();
  job[role].add(file);
}

export function noteStandardInput(): void {
  const inputs = jobs.getStore()?.inputs;
  if (inputs?.has('-')) throw invalidOption('only one file can be read from it; name the others');
  inputs?.add('-');
}
