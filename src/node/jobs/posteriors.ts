import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { invalidOption, option } from '../../core/options.js';
import type { Matrix } from '../../core/types.js';
import { DESCRIPTION, describedArrays } from '../../formats/posteriors/npz-description.js';
import { MOST_ARRAYS, writeNpz } from '../../formats/posteriors/npz.js';
import { checkAudio, posteriorsOfFile } from '../audio.js';
import { deliver, extensionOf, isFile } from '../results.js';
import { jobOf, recordPart } from '../shard-record.js';
import { runJob } from './job.js';
import {
  type Failure,
  SPEECH_JOB_OPTIONS,
  type SpeechJobOptions,
  checksumOf,
  eachFile,
  listFiles,
  openModel,
} from './speech-files.js';

export type PosteriorsJobOptions = SpeechJobOptions;

export interface PosteriorsReport {
  /** Of the files that were written. */
  utterances: number;
  frames: number;
  classes: number;
  audioSeconds: number;
  failed: Failure[];
}

/** What an .npz holds, less room for the headers of its arrays. */
const MOST_BYTES = 2 ** 32 - 2 ** 26;

/** Writes each file's log-probabilities as an utterance. A bad file is left out and reported, unless it is the only one. */
export function posteriors(
  paths: readonly string[],
  options: PosteriorsJobOptions,
): Promise<PosteriorsReport> {
  return runJob(options, SPEECH_JOB_OPTIONS, async () => {
    const { output, shard } = options;
    if (!isFile(output) || extensionOf(output) !== '.npz')
      throw invalidOption(`posteriors go to an .npz file; name one with ${option('output')}`);
    if (paths?.length >= MOST_ARRAYS)
      throw new EarshotError(
        `an .npz holds at most ${formatCount(MOST_ARRAYS - 1)} utterances; give fewer files`,
        { code: 'LIMIT_EXCEEDED' },
      );
    const files = listFiles(paths);
    const clashing = files.find(({ id }) => id === DESCRIPTION);
    if (clashing)
      throw new EarshotError(
        `${clashing.path}: the result's own description is also named ${quote(DESCRIPTION)}; rename the file`,
      );
    if (files.length === 1 && !shard) checkAudio(files[0].path);
    const opened = await openModel(options);
    using model = opened.model;

    const results: [string, Matrix][] = [];
    let values = 0;
    const failed = await eachFile(files, options, async ({ path, id }, onProgress) => {
      const rows = await posteriorsOfFile(model, path, onProgress);
      if (4 * (values + rows.data.length) > MOST_BYTES)
        throw new EarshotError(`${path}: the result is full, at 4 GiB; write this file to another`, {
          code: 'LIMIT_EXCEEDED',
        });
      values += rows.data.length;
      results.push([id, rows]);
    });

    const { columns, blank, frameShift } = model;
    const arrays = describedArrays({ input: 'log-probabilities', columns, blank, frameShift }, results);
    await deliver([[output, writeNpz(arrays)]]);
    if (shard) {
      const job = jobOf('posteriors', { 'their audio files': checksumOf(files) }, { model: opened.weights });
      await recordPart(output, {
        kind: 'posteriors',
        format: '.npz',
        shard,
        job,
        summary: { utterances: results.length },
      });
    }
    const frames = values / columns.length;
    const audioSeconds = Number((frames * frameShift).toFixed(3));
    return { utterances: results.length, frames, classes: columns.length, audioSeconds, failed };
  });
}
