import { crc32 } from 'node:zlib';
import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { invalidOption, option } from '../../core/options.js';
import type { Matrix, Shard } from '../../core/types.js';
import { DESCRIPTION, describedArrays } from '../../formats/posteriors/npz-description.js';
import { MOST_ARRAYS, writeNpz } from '../../formats/posteriors/npz.js';
import { openAcousticModel } from '../acoustic-model.js';
import { checkAudio, posteriorsOfFile } from '../audio.js';
import { noteUse, statsOf } from '../file-use.js';
import { onPath } from '../input.js';
import { wholeUtterance } from '../posteriorgram.js';
import { deliver, extensionOf, isFile } from '../results.js';
import { jobOf, recordPart } from '../shard-record.js';
import { shardUtterances } from '../shards.js';
import { JOB_OPTIONS, type JobOptions, runJob, stage } from './job.js';

export interface PosteriorsJobOptions extends JobOptions {
  /** A name on Hugging Face, or a folder. */
  model?: string;
  shard?: Shard;
  threads?: number;
}

export interface PosteriorsReport {
  /** Of the files that were written. */
  utterances: number;
  frames: number;
  classes: number;
  audioSeconds: number;
  /** The files that were left out, each with the message and the code of its error. */
  failed: { path: string; message: string; code: EarshotError['code'] }[];
}

interface AudioFile {
  path: string;
  id: string;
  size: number;
}

/** What an .npz holds, less room for the headers of its arrays. */
const MOST_BYTES = 2 ** 32 - 2 ** 26;

function listFiles(paths: readonly string[]): AudioFile[] {
  if (!Array.isArray(paths) || paths.length === 0) throw invalidOption('name the audio files, as a list');
  if (paths.length >= MOST_ARRAYS)
    throw new EarshotError(
      `an .npz holds at most ${formatCount(MOST_ARRAYS - 1)} utterances; give fewer files`,
      {
        code: 'LIMIT_EXCEEDED',
      },
    );
  const owners = new Map([[DESCRIPTION, "the result's own description"]]);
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

/** Shards have about as many bytes each. A file that is empty or missing counts too, so that some shard reports it. */
function filesOfShard(files: AudioFile[], shard: Shard): AudioFile[] {
  let total = 0;
  const { start, end } = shardUtterances(
    shard,
    files.map(({ size }) => ({ start: total, end: (total += size + 1) })),
  );
  return files.slice(start, end);
}

/** Writes each file's log-probabilities as an utterance. A bad file is left out and reported, unless it is the only one. */
export function posteriors(
  paths: readonly string[],
  options: PosteriorsJobOptions,
): Promise<PosteriorsReport> {
  const types = { ...JOB_OPTIONS, model: 'string', shard: 'object', threads: 'number' } as const;
  return runJob(options, types, async () => {
    const { output, shard, threads } = options;
    if (!isFile(output) || extensionOf(output) !== '.npz')
      throw invalidOption(`posteriors go to an .npz file; name one with ${option('output')}`);
    const all = listFiles(paths);
    const files = shard ? filesOfShard(all, shard) : all;
    if (all.length === 1 && !shard) checkAudio(all[0].path);
    const opened = await openAcousticModel(options.model, {
      threads,
      onProgress: stage(options, 'Downloading'),
    });
    using model = opened.model;

    const results: [string, Matrix][] = [];
    const failed: PosteriorsReport['failed'] = [];
    const [progress, total] = [stage(options, 'Listening'), files.reduce((sum, { size }) => sum + size, 0)];
    let [done, values] = [0, 0];
    for (const { path, id, size } of files) {
      try {
        const rows = await posteriorsOfFile(model, path, (bytes) => progress?.(done + bytes, total + 1));
        if (4 * (values + rows.data.length) > MOST_BYTES)
          throw new EarshotError(`${path}: the result is full, at 4 GiB; write this file to another`, {
            code: 'LIMIT_EXCEEDED',
          });
        values += rows.data.length;
        results.push([id, rows]);
      } catch (error) {
        if (
          !(error instanceof EarshotError) ||
          error.code === 'DAMAGED_MODEL' ||
          (all.length === 1 && !shard)
        )
          throw error;
        failed.push({ path, message: error.message, code: error.code });
      }
      progress?.((done += size), total + 1);
    }
    progress?.(total + 1, total + 1);
    if (results.length === 0 && !shard)
      throw new EarshotError(
        `none of the ${formatCount(all.length)} files can be used; the first is ${failed[0].message}`,
        {
          code: failed[0].code,
        },
      );

    const { columns, blank, frameShift } = model;
    const arrays = describedArrays({ input: 'log-probabilities', columns, blank, frameShift }, results);
    await deliver([[output, writeNpz(arrays)]]);
    if (shard) {
      const listed = crc32(JSON.stringify(all.map(({ id, size }) => [id, size])));
      const job = jobOf('posteriors', { 'their audio files': listed }, { model: opened.weights });
      await recordPart(output, {
        kind: 'posteriors',
        format: '.npz',
        shard,
        job,
        summary: { utterances: results.length },
      });
    }
    const frames = values / columns.length;
    return {
      utterances: results.length,
      frames,
      classes: columns.length,
      audioSeconds: Number((frames * frameShift).toFixed(3)),
      failed,
    };
  });
}
