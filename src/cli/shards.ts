// `--shard`, and what the shards of one job have in common.

import { InvalidArgumentError, Option } from 'commander';
import { parseSpecifier } from '../node/posteriors.js';
import { type Job, type ShardRecord, fingerprint, sealPart } from '../node/shard-record.js';
import type { Shard } from '../core/types.js';
import { isStandardOutput } from './print.js';

const MOST_SHARDS = 1_000_000;
/** Options that leave a result as it is. */
const FREE = new Set(['shard', 'threads', 'json', 'output', 'probabilities', 'confusion', 'runs']);

export interface ShardOptions {
  shard?: Shard;
}

export function shardOption(what: string): Option {
  return new Option('--shard <i/n>', `take part i of n of the ${what}, for \`earshot merge\``).argParser(
    (text) => {
      const [index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).slice(1).map(Number);
      if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
      throw new InvalidArgumentError('Give I/N, such as 2/8, with I from 1 to N, and N up to 1,000,000.');
    },
  );
}

/** `files` are known by their content, since their paths may differ between machines. */
export function jobOf(command: string, options: object, files: Record<string, string | undefined>): Job {
  const settings = Object.entries(options).filter(([name]) => !FREE.has(name));
  const prints = Object.entries(files).map(([name, specifier]) => {
    if (specifier === undefined) return [name, undefined];
    const { path, entry = '' } = parseSpecifier(specifier);
    return [name, fingerprint(path) + entry];
  });
  return Object.fromEntries([['command', command], ...settings, ...prints]);
}

export async function seal(path: string | undefined, record: ShardRecord): Promise<void> {
  if (!isStandardOutput(path)) await sealPart(path, record);
}
