import { invalidOption, option, pickOptions } from '../../core/options.js';
import { readLines } from '../../formats/lines.js';
import { alignmentText } from '../../formats/results/alignment-text.js';
import { inPieces } from '../../formats/results/tables.js';
import {
  SCORING_OPTIONS,
  type ScoreOptions,
  type Scores,
  score as scoreTranscripts,
} from '../../transcripts/score.js';
import { streamFile } from '../input.js';
import { checkOutputs } from '../output.js';
import { deliver } from '../results.js';
import { type JobOptions, runJob, stage } from './job.js';
import { PAIR_FILES, type PairFiles, openPair } from './transcript-files.js';

export interface ScoreJobOptions
  extends
    PairFiles,
    Pick<JobOptions, 'onProgress'>,
    Omit<ScoreOptions, 'documents' | 'keywords' | 'alignments' | 'onProgress'> {
  /** Another system's files. */
  baseline?: string | readonly string[];
  /** A file with a word or phrase on each line. */
  keywords?: string;
  /** Where to write a readable alignment. */
  alignment?: string;
}

/** Scores a recogniser's files against the reference's. */
export function score(options: ScoreJobOptions): Promise<Scores> {
  const { documents: _, alignments: __, ...scoring } = SCORING_OPTIONS;
  const types = {
    ...scoring,
    ...PAIR_FILES,
    baseline: PAIR_FILES.hypFile,
    keywords: 'string',
    alignment: 'string',
  } as const;
  return runJob(options, types, async () => {
    const { alignment, baseline, keywords } = options;
    checkOutputs([alignment]);
    if (options.docidFile && !options.resegment && !options.confidence && !baseline)
      throw invalidOption(
        `${option('docidFile')} says how to cut unsegmented output; add ${option('resegment')}`,
      );
    const { systems, ...references } = openPair(options, baseline);
    const scores = scoreTranscripts({
      ...pickOptions<object>(options, SCORING_OPTIONS),
      ...references,
      hypothesis: systems[0],
      baseline: systems[1],
      keywords: keywords === undefined ? undefined : [...streamFile(keywords, readLines)],
      alignments: alignment !== undefined,
      onProgress: stage(options, 'Aligning'),
    });
    const counts = scores.wer?.alignments ? scores.wer : scores.cer;
    if (alignment) {
      const names = scores.lines!.map(({ id }) => id);
      await deliver([[alignment, inPieces(alignmentText(counts!.alignments!, names))]]);
      delete counts!.alignments;
      delete scores.lines;
    }
    return scores;
  });
}
