import { EarshotError, quote, within } from '../../core/errors.js';
import { invalidOption, option } from '../../core/options.js';
import type { Recording, Transcript } from '../../core/types.js';
import { type Alignment, type ForcedAlignOptions, forcedAlign } from '../../ctc/align.js';
import { writeNpz } from '../../formats/posteriors/npz.js';
import type { TranscriptFormat } from '../../formats/transcripts/detect.js';
import { Posteriorgram } from '../../frames/posteriorgram.js';
import { groupBy } from '../../transcripts/group-by.js';
import { segmentsOf } from '../../transcripts/transcript.js';
import { posteriorsOfFile } from '../audio.js';
import { displayName } from '../input.js';
import { checkOutputs } from '../output.js';
import { deliver, extensionOf } from '../results.js';
import { TALK, openTranscript } from '../transcripts.js';
import {
  CTC_JOB_OPTIONS,
  type CtcJobOptions,
  loadUtterances,
  modelFor,
  outputFormat,
  recordShard,
  transcriptResults,
} from './ctc-job.js';
import { ofType, refuseUnused, runJob } from './job.js';
import { type Failure, eachFile, listFiles } from './speech-files.js';

export interface AlignJobOptions
  extends CtcJobOptions, Pick<ForcedAlignOptions, 'letters' | 'gaps' | 'language'> {
  /** The transcript's format. Default: told from its content. */
  format?: TranscriptFormat;
  /** An .npz to write each utterance's frame labels to, for `index` and `tune`. */
  frameLabels?: string;
}

export interface Aligned extends Pick<Alignment, 'transcript' | 'untranscribed' | 'unspoken'> {
  failed: Failure[];
  read: { posteriors?: string; transcript?: string };
}

const OPTIONS = {
  ...CTC_JOB_OPTIONS,
  ...ofType('boolean', 'letters', 'gaps'),
  ...ofType('string', 'language', 'format', 'frameLabels'),
} as const;

/** Finds the text of some utterances, as a recording for each: the recording of that name, or the segments with that id. */
function textFinder({ recordings }: Transcript): (ids: string[]) => Transcript {
  const byRecording = groupBy(recordings, ({ id }) => id ?? '');
  const byId = groupBy(segmentsOf({ recordings }), ({ id }) => id ?? '');
  const find = (id: string): Recording => {
    const segments = byRecording.get(id)?.flatMap((own) => own.segments) ?? byId.get(id);
    if (segments) return { id, segments };
    throw new EarshotError(
      `the transcript has no recording or utterance named ${quote(id)}; add its text under that name`,
    );
  };
  return (ids) => ({ recordings: ids.map(find) });
}

/** A recording for each utterance, since the times of each count from its own start. */
function byUtterance({ transcript, pairing }: Alignment, ids: string[]): Recording[] {
  const { recordings } = transcript;
  if (pairing === 'by utterance id')
    return segmentsOf(transcript).map((segment) => ({ id: segment.id, segments: [segment] }));
  if (pairing === 'in order' && recordings.length < ids.length)
    return segmentsOf(transcript).map((segment, i) => ({ id: ids[i], segments: [segment] }));
  return recordings.map(({ id, segments }, i) => ({ id: id ?? ids[i], segments }));
}

/** Times a transcript against audio, or against a CTC model's posteriors. With several files, texts go by name. */
export function align(
  paths: readonly string[],
  transcriptPath: string,
  options: AlignJobOptions = {},
): Promise<Aligned> {
  return runJob(options, OPTIONS, async () => {
    const { output, shard, frameLabels, letters, gaps, language } = options;
    const files = listFiles(paths);
    if (outputFormat(options, 'ctm', files.length > 1) !== 'json')
      refuseUnused(options, ['letters'], 'unless the output is JSON');
    if (frameLabels && (extensionOf(frameLabels) !== '.npz' || shard))
      throw invalidOption(
        `${option('frameLabels')} names an .npz file, which is written whole; leave out any ${option('shard')}`,
      );
    checkOutputs([output, frameLabels].filter((path) => !path?.includes(TALK)));
    const given = openTranscript([transcriptPath], { format: options.format, role: 'reference' });
    const textOf = textFinder(given);
    using model = await modelFor(files, options);

    const result: Aligned = {
      transcript: { recordings: [] },
      untranscribed: [],
      unspoken: [],
      failed: [],
      read: { transcript: given.source },
    };
    const labels: [string, [Int32Array, number[]]][] = [];
    const sharded = !model && files.length === 1;
    result.failed = await eachFile(
      files,
      sharded ? { ...options, shard: undefined } : options,
      async (file, onProgress) => {
        const whole = (heard: Posteriorgram): Posteriorgram =>
          Posteriorgram.from(heard, { utterances: [{ id: file.id, start: 0, end: heard.frames }] });
        const rows = model
          ? whole(await posteriorsOfFile(model, file.path, onProgress))
          : loadUtterances(file, options, sharded);
        const ids = rows.utterances!.map(({ id }) => id);
        if (ids.length === 0) return;
        const alignment = within(`${displayName(file.path)} with ${displayName(transcriptPath)}`, () =>
          forcedAlign(rows, files.length > 1 || shard ? textOf(ids) : given, {
            letters,
            gaps,
            language,
            frameLabels: Boolean(frameLabels),
          }),
        );
        if (!model) result.read.posteriors = rows.source;
        result.transcript.recordings = result.transcript.recordings.concat(byUtterance(alignment, ids));
        result.untranscribed = result.untranscribed.concat(alignment.untranscribed);
        result.unspoken = result.unspoken.concat(alignment.unspoken);
        for (const { id, start, end } of frameLabels ? rows.utterances! : [])
          labels.push([id, [alignment.frameLabels!.subarray(start, end), [end - start]]]);
      },
    );

    const { recordings } = result.transcript;
    const format = outputFormat(options, 'ctm', files.length > 1 || recordings.length > 1);
    await deliver([...transcriptResults(recordings, format, output), [frameLabels, writeNpz(labels)]]);
    await recordShard(
      'align',
      files,
      options,
      transcriptPath.includes(TALK) ? {} : { transcript: transcriptPath },
    );
    return result;
  });
}
