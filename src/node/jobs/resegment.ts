import { formatCell } from '../../formats/table.js';
import { inPieces } from '../../formats/results/tables.js';
import { transcriptFormatOf } from '../../formats/transcripts/write.js';
import {
  type ResegmentTranscriptInput,
  type ResegmentedTranscript,
  resegment as resegmentTranscripts,
} from '../../transcripts/resegment.js';
import { checkOutputs } from '../output.js';
import { type Result, deliver, separatorFor } from '../results.js';
import { transcriptFiles } from '../save-transcript.js';
import { TALK } from '../transcripts.js';
import { JOB_OPTIONS, type JobOptions, ofType, runJob, stage } from './job.js';
import { PAIR_FILES, type PairFiles, openPair } from './transcript-files.js';

export interface ResegmentJobOptions
  extends PairFiles, JobOptions, Pick<ResegmentTranscriptInput, 'unit' | 'language' | 'refSeparator'> {
  /** A table of each line's errors and times. */
  details?: string;
}

function* detailTable(result: ResegmentedTranscript, separator: string): Generator<string> {
  const { documents, times, segments } = result;
  const toLine = (cells: (string | number)[]): string =>
    `${cells.map((cell) => formatCell(cell, separator)).join(separator)}\n`;
  yield toLine([
    'line',
    ...(documents ? ['document'] : []),
    ...(times ? ['start', 'end'] : []),
    'errors',
    'words',
    'reference',
    'text',
  ]);
  for (const [i, text] of segments.entries()) {
    const span = times ? [times[i]?.start ?? '', times[i]?.end ?? ''] : [];
    yield toLine([
      i + 1,
      ...(documents ? [documents[i]] : []),
      ...span,
      result.segmentErrors[i],
      result.segmentWords[i],
      result.segmentReferences[i] + 1,
      text,
    ]);
  }
}

/** Plain text has a line for each line of the reference, in its order and with its ids, whatever the recordings. */
function outputFiles(output: string, { transcript, segments, ids }: ResegmentedTranscript): Result[] {
  const format = transcriptFormatOf(output);
  const plain = format === 'text' || format === 'kaldi';
  if (!plain || output.includes(TALK))
    return transcriptFiles(output, transcript, plain && ids ? 'kaldi' : format);
  return [[output, inPieces(segments.map((text, i) => `${ids ? `${ids[i]} ${text}`.trimEnd() : text}\n`))]];
}

/** Cuts a recogniser's files into the lines of the reference, and writes them in the format that `output` ends in. */
export function resegment(options: ResegmentJobOptions): Promise<ResegmentedTranscript> {
  const types = {
    ...PAIR_FILES,
    ...JOB_OPTIONS,
    ...ofType('string', 'unit', 'language', 'refSeparator', 'details'),
  };
  return runJob(options, types, async () => {
    const { output, details, unit, language, refSeparator } = options;
    checkOutputs([details]);
    const { systems, ...references } = openPair(options);
    const onProgress = stage(options, 'Aligning');
    const result = resegmentTranscripts({
      ...references,
      hypothesis: systems[0],
      unit,
      language,
      refSeparator,
      onProgress,
    });
    await deliver([
      ...(output === undefined ? [] : outputFiles(output, result)),
      [details, inPieces(detailTable(result, separatorFor(details)))],
    ]);
    return result;
  });
}
