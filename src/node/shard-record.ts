// The record that is written beside a shard's result once that is whole. docs/formats.md gives its fields.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { EarshotError, within } from '../core/errors.js';
import { ByteReader } from '../core/byte-reader.js';
import { option } from '../core/options.js';
import type { Shard } from '../core/types.js';
import { outsideJob, statsOf } from './file-use.js';
import { InputFile, onPath, withFile } from './input.js';
import { isStream, writeFileAtomic } from './output.js';
import { parseSpecifier } from './posteriors.js';
import { isFile } from './results.js';

const RECORD_VERSION = 1;
export const RECORD_ENDING = '.shard';

const BLOCK = 2 ** 16;
/** Inputs are told apart by 256 MiB spread through them, since no shard should have to read all. */
const SAMPLED_BLOCKS = 4096;

export type Job = Record<string, unknown>;

export interface ShardRecord {
  /** How parts are joined. A table is lines under a header. */
  kind: 'lines' | 'table' | 'array' | 'neighbours' | 'confusion' | 'corpus' | 'posteriors';
  /** The ending of the result's name, where that sets its format. */
  format?: string;
  shard: Shard;
  /** Of a search in one shard of the exemplars. */
  exemplars?: Shard & { model: string };
  /** What all shards of one job have in common, by name. */
  job: Job;
  /** What `merge` needs to know of this part, by kind. */
  summary?: unknown;
}

interface Stored extends ShardRecord {
  version: number;
  /** A fingerprint for each file in a folder, or for '' if the result is one file. */
  files: Record<string, string>;
}

export type Part = Stored & { path: string };

/** A file's size and the CRC-32 of its blocks: of all, or of `most` that are evenly spread. */
function fingerprint(path: string, most = SAMPLED_BLOCKS): string {
  return within(path, () => {
    const file = new InputFile(path);
    try {
      const { size } = file;
      if (size === undefined)
        throw new EarshotError('a shard reads its input twice, so that cannot be a pipe; name a file');
      const block = new Uint8Array(BLOCK);
      const step = Math.max(BLOCK, Math.ceil((size - BLOCK) / (most - 1)));
      let sum = 0;
      for (let at = 0; at < size; at += step) {
        const piece = block.subarray(0, Math.min(BLOCK, size - at));
        new ByteReader(file.source(at)).fill(piece);
        sum = crc32(piece, sum);
      }
      return `${size}:${sum}`;
    } finally {
      file.close();
    }
  });
}

/** Options that leave a result as it is. */
const NEUTRAL = new Set(['shard', 'threads', 'onProgress', 'output', 'probabilities', 'confusion', 'runs']);

/** What a job's shards have in common. `files` are known by content, as their paths differ between machines. */
export function jobOf(command: string, options: object, files: Record<string, string | undefined>): Job {
  const settings = Object.entries(options).filter(([name]) => !NEUTRAL.has(name));
  const contents = Object.entries(files).map(([name, specifier]) => {
    if (specifier === undefined) return [name, undefined];
    const { path, entry = '' } = parseSpecifier(specifier);
    return [name, fingerprint(path) + entry];
  });
  return Object.fromEntries([['command', command], ...settings, ...contents]);
}

function recordPath(path: string): string {
  const folder = statsOf(path)?.isDirectory();
  return folder ? join(path, `corpus${RECORD_ENDING}`) : path + RECORD_ENDING;
}

function pathIn(path: string, name: string): string {
  return name ? join(path, name) : path;
}

/** Marks a result as a finished part. `names` are its files, if it is a folder. A device gets no record. */
export async function recordPart(path: string | undefined, record: ShardRecord, names = ['']): Promise<void> {
  if (!isFile(path) || isStream(pathIn(path, names[0]))) return;
  const files = outsideJob(() =>
    Object.fromEntries(names.map((name) => [name, fingerprint(pathIn(path, name), Infinity)])),
  );
  const stored = JSON.stringify({ version: RECORD_VERSION, ...record, files });
  await writeFileAtomic(recordPath(path), [`${stored}\n${crc32(stored)}\n`]);
}

/** Checks that the part is as its shard left it. */
export function openPart(path: string): Part {
  onPath(path, () => statSync(path));
  if (!existsSync(recordPath(path))) {
    throw new EarshotError(
      `${path}: it is no finished shard, since ${recordPath(path)} is missing; run it with ${option('shard')} and ${option('output')}, and keep the two together`,
    );
  }
  const stored = withFile(recordPath(path), (source): Stored => {
    const [text, sum] = new TextDecoder().decode(new ByteReader(source).takeRest('it')).split(/\r?\n/);
    if (sum !== String(crc32(text)) || !text) throw new EarshotError('it is damaged; run that shard again');
    const record = JSON.parse(text);
    if (record.version > RECORD_VERSION)
      throw new EarshotError('it is from a newer earshot; upgrade', { code: 'UNSUPPORTED' });
    if (Object.keys(record.files).some((name) => /[\\/]/.test(name)))
      throw new EarshotError('it names a file outside its folder; run that shard again');
    return record;
  });
  for (const [name, recorded] of Object.entries(stored.files)) {
    if (fingerprint(pathIn(path, name), Infinity) !== recorded) {
      throw new EarshotError(
        `${pathIn(path, name)}: it is unfinished or was changed; run shard ${stored.shard.index}/${stored.shard.count} again`,
      );
    }
  }
  return { ...stored, path };
}

const nameOf = ({ index, count }: Shard): string => `${index}/${count}`;

/** Refuses parts of different jobs. The odd one out is blamed. */
export function checkOneJob(parts: readonly { path: string; job: Job }[]): void {
  const texts = parts.map(({ job }) => JSON.stringify(job, Object.keys(job).toSorted()));
  const votes = new Map<string, number>();
  for (const text of texts) votes.set(text, (votes.get(text) ?? 0) + 1);
  const usual = texts.reduce((best, text, i) => (votes.get(text)! > votes.get(texts[best])! ? i : best), 0);
  const [model, odd] = [parts[usual], parts[texts.findIndex((text) => text !== texts[usual])]];
  if (!odd) return;
  const name = Object.keys({ ...model.job, ...odd.job }).find(
    (key) => JSON.stringify(model.job[key]) !== JSON.stringify(odd.job[key]),
  );
  throw new EarshotError(
    `${odd.path}: it is from another job than ${model.path}, since they differ in ${name}; run it again as the others were`,
  );
}

/** Groups parts by shard, in order. Each must have at least one, and with `single` no more. */
export function byShard<T extends { path: string }>(
  parts: readonly T[],
  shardOf: (part: T) => Shard,
  { single = true, noun = 'shard', suffix = '' } = {},
): T[][] {
  const groups = new Map<number, T[]>();
  const { count } = shardOf(parts[0]);
  for (const part of parts) {
    const shard = shardOf(part);
    const group = groups.get(shard.index) ?? groups.set(shard.index, []).get(shard.index)!;
    if (group.push(part) > 1 && single)
      throw new EarshotError(
        `${part.path}: it repeats ${noun} ${nameOf(shard)}, which is ${group[0].path}; leave one out`,
      );
  }
  const missing: string[] = [];
  for (let index = 1; index <= count && missing.length <= 10; index++)
    if (!groups.has(index)) missing.push(missing.length < 10 ? nameOf({ index, count }) : '…');
  if (missing.length === 0) return Array.from({ length: count }, (_, i) => groups.get(i + 1)!);
  const [s, verb, them] = missing.length > 1 ? ['s', 'are', 'them'] : ['', 'is', 'it'];
  throw new EarshotError(
    `${noun}${s} ${missing.join(', ')} ${verb} missing${suffix}; run ${them}, and name every part`,
  );
}
