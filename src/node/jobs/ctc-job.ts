// What `transcribe` and `align` share: they start from audio or from posteriors, and end in a transcript.

import type { AcousticModel } from '../../audio/acoustic-model.js';
import { within } from '../../core/errors.js';
import { checkChoice, invalidOption, option, pickOptions } from '../../core/options.js';
import type { Recording, Transcript } from '../../core/types.js';
import {
  WRITTEN_FORMATS,
  type WrittenFormat,
  transcriptFormatOf,
  writeTranscript,
} from '../../formats/transcripts/write.js';
import { Posteriorgram } from '../../frames/posteriorgram.js';
import { checkAudio, isAudioFile } from '../audio.js';
import { displayName } from '../input.js';
import {
  POSTERIOR_FILE_OPTIONS,
  type PosteriorFileOptions,
  filesBeside,
  loadRows,
} from '../posteriorgram.js';
import { type Result, isFile } from '../results.js';
import { transcriptFiles } from '../save-transcript.js';
import { jobOf, recordPart } from '../shard-record.js';
import { TALK } from '../transcripts.js';
import { refuseUnused } from './job.js';
import {
  SPEECH_JOB_OPTIONS,
  type SpeechFile,
  type SpeechJobOptions,
  checksumOf,
  openModel,
} from './speech-files.js';

export interface CtcJobOptions extends SpeechJobOptions, PosteriorFileOptions {
  /** The column of the blank, for posteriors that do not say. */
  blank?: number;
  /** The output's format. Default: by its name. */
  to?: WrittenFormat;
}

export const CTC_JOB_OPTIONS = {
  ...POSTERIOR_FILE_OPTIONS,
  ...SPEECH_JOB_OPTIONS,
  blank: 'number',
  to: 'string',
} as const;

const AUDIO_NAME = /\.(wav|flac|mp3|opus|ogg|m4a|mp4|aac|webm|mkv|mov)$/i;

/** A pipe cannot be looked at first, so it is audio unless an option describes posteriors. */
function isAudio({ path }: SpeechFile, { classes, input }: CtcJobOptions): boolean {
  return path === '-' ? !classes && !input : isAudioFile(path) || AUDIO_NAME.test(path);
}

/** The acoustic model if the files are audio, and nothing if they are posteriors. One job takes one kind. */
export async function modelFor(
  files: readonly SpeechFile[],
  options: CtcJobOptions,
): Promise<AcousticModel | undefined> {
  if (!files.some((file) => isAudio(file, options))) {
    refuseUnused(options, ['model', 'threads'], 'on posteriors');
    return undefined;
  }
  const { onProgress: _, ...forPosteriors } = POSTERIOR_FILE_OPTIONS;
  refuseUnused(
    options,
    ['blank', ...(Object.keys(forPosteriors) as (keyof typeof forPosteriors)[])],
    'on audio',
  );
  // A file that is plainly no audio should be refused before a model is downloaded for it.
  if (files.length === 1) checkAudio(files[0].path);
  return (await openModel(options)).model;
}

/** A file's posteriors, with at least one utterance. Of a job's only file, a shard takes some of the utterances. */
export function loadUtterances(
  { path, id }: SpeechFile,
  options: CtcJobOptions,
  sharded: boolean,
): Posteriorgram {
  const settings = pickOptions<PosteriorFileOptions>(options, POSTERIOR_FILE_OPTIONS);
  const { rows } = loadRows(path, {
    ...settings,
    oneUtterance: true,
    shard: sharded ? options.shard : undefined,
  });
  const { blank = rows.blank } = options;
  const { utterances = [{ id, start: 0, end: rows.frames }] } = rows;
  return within(displayName(path), () => Posteriorgram.from(rows, { blank, utterances }));
}

/** The format asked for, or else `usual`. Text that may hold several recordings has their ids, as Kaldi's does. */
export function outputFormat(
  { output, to, shard }: CtcJobOptions,
  usual: WrittenFormat,
  several: boolean,
): WrittenFormat {
  let format = checkChoice(
    option('to'),
    to ?? (isFile(output) ? transcriptFormatOf(output) : usual),
    WRITTEN_FORMATS,
  );
  if (output?.includes(TALK)) return format;
  if (format === 'text' && !to && (several || shard)) format = 'kaldi';
  if (shard && format !== 'kaldi' && format !== 'ctm')
    throw invalidOption(
      `shards in this format cannot be merged; put ${TALK} in the output's name, or write text or .ctm`,
    );
  if (several && !['kaldi', 'ctm', 'json'].includes(format))
    throw invalidOption(
      `a file of this format holds one recording; put ${TALK} in the output's name, or write .ctm or .json`,
    );
  return format;
}

export function transcriptResults(recordings: Recording[], format: WrittenFormat, output?: string): Result[] {
  // In Kaldi's text, a recording of one segment is an utterance.
  const named = ({ id, segments }: Recording): Recording => ({
    id,
    segments: format === 'kaldi' && segments.length === 1 ? [{ id, ...segments[0] }] : segments,
  });
  const transcript: Transcript = { recordings: recordings.map(named) };
  return isFile(output)
    ? transcriptFiles(output, transcript, format)
    : [[output, writeTranscript(transcript, format)]];
}

/** Records a shard's result for `merge`. `others` are the files that the job read beside the speech, by option. */
export async function recordShard(
  command: string,
  files: readonly SpeechFile[],
  options: CtcJobOptions,
  others: Record<string, string | undefined>,
): Promise<void> {
  const { output, shard } = options;
  if (!shard || output?.includes(TALK)) return;
  const job = jobOf(
    command,
    { ...options, 'their speech files': checksumOf(files) },
    { ...filesBeside(options), ...others },
  );
  await recordPart(output, { kind: 'lines', shard, job });
}
