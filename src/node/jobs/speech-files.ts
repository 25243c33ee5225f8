// What the jobs on speech share: files of audio or of posteriors, their shards, and going on past a bad one.

import { crc32 } from 'node:zlib';
import type { AcousticModel } from '../../audio/acoustic-model.js';
import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { invalidOption } from '../../core/options.js';
import type { Progress, Shard } from '../../core/types.js';
import { openAcousticModel } from '../acoustic-model.js';
import { noteUse, statsOf } from '../file-use.js';
import { onPath } from '../input.js';
import { wholeUtterance } from '../posteriorgram.js';
import { shardUtterances } from '../shards.js';
import { JOB_OPTIONS, type JobOptions, stage } from './job.js';

export interface SpeechJobOptions extends JobOptions {
  /** The acoustic model: a name on Hugging Face, or a folder. */
  model?: string;
  shard?: Shard;
  threads?: number;
}

export const SPEECH_JOB_OPTIONS = {
  ...JOB_OPTIONS,
  model: 'string',
  shard: 'object',
  threads: 'number',
} as const;

export interface SpeechFile {
  path: string;
  /** Its stem, which names its utterance. */
  id: string;
  size: number;
}

/** A file that was left out, with the message and the code of its error. */
export interface Failure {
  path: string;
  message: string;
  code: EarshotError['code'];
}

export function listFiles(paths: readonly string[]): SpeechFile[] {
  if (!Array.isArray(paths) || paths.length === 0) throw invalidOption('name the files, as a list');
  const owners = new Map<string, string>();
  return paths.map((path) => {
    const id = path === '-' ? 'stdin' : wholeUtterance(path, 0).id;
    if (owners.has(id))
      throw new EarshotError(
        `${path}: ${owners.get(id)} is also named ${quote(id)}; rename the file, or leave it out`,
      );
    owners.set(id, path);
    // Another shard's files must not be overwritten either.
    const stats = statsOf(path);
    onPath(path, () => noteUse('inputs', stats));
    return { path, id, size: Number(stats?.size ?? 0) };
  });
}

/** For a shard's record: what tells one job's list of files from another's. */
export function checksumOf(files: readonly SpeechFile[]): number {
  return crc32(JSON.stringify(files.map(({ id, size }) => [id, size])));
}

/** Shards have about as many bytes each. A file that is empty or missing counts too, so that some shard reports it. */
function filesOfShard(files: SpeechFile[], shard: Shard): SpeechFile[] {
  let total = 0;
  const { start, end } = shardUtterances(
    shard,
    files.map(({ size }) => ({ start: total, end: (total += size + 1) })),
  );
  return files.slice(start, end);
}

/** Calls `use` on each file of the shard. A bad file is left out and returned, unless no file is good. */
export async function eachFile(
  all: SpeechFile[],
  options: SpeechJobOptions,
  use: (file: SpeechFile, onProgress: Progress) => Promise<void>,
): Promise<Failure[]> {
  const files = options.shard ? filesOfShard(all, options.shard) : all;
  const [progress, total] = [stage(options, 'Listening'), files.reduce((sum, { size }) => sum + size, 1)];
  const failed: Failure[] = [];
  let done = 0;
  for (const file of files) {
    try {
      await use(file, (bytes) => progress?.(done + bytes, total));
    } catch (error) {
      const ofFile =
        error instanceof EarshotError && !['DAMAGED_MODEL', 'INVALID_OPTION'].includes(error.code);
      if (!ofFile || (all.length === 1 && !options.shard)) throw error;
      failed.push({ path: file.path, message: error.message, code: error.code });
    }
    progress?.((done += file.size), total);
  }
  progress?.(total, total);
  if (failed.length < files.length || options.shard) return failed;
  const [{ message, code }] = failed;
  throw new EarshotError(
    `none of the ${formatCount(all.length)} files can be used; the first is ${message}`,
    { code },
  );
}

/** The job's acoustic model, and the file of its weights. */
export function openModel(options: SpeechJobOptions): Promise<{ model: AcousticModel; weights: string }> {
  return openAcousticModel(options.model, {
    threads: options.threads,
    onProgress: stage(options, 'Downloading'),
  });
}
