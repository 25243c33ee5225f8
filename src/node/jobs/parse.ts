import { type Parsed, type ParserOptions, SegmentParser } from '../../classify/parsing/parser.js';
import { EarshotError, within } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import type { Label, Segment } from '../../core/types.js';
import { labelRuns } from '../../frames/segments.js';
import { displayName } from '../input.js';
import { checkOutputs } from '../output.js';
import { POSTERIOR_FILE_OPTIONS, type PosteriorFileOptions, loadRows } from '../posteriorgram.js';
import { deliver } from '../results.js';
import { segmentResults } from '../segment-results.js';
import { loadSegments } from '../segments.js';
import {
  type JobOptions,
  type Paths,
  type Read,
  ofType,
  refuseUnused,
  runJob,
  stage,
  withPrefix,
} from './job.js';

const NAMES = [
  'exemplarSegments',
  'exemplarUtterances',
  'exemplarLengths',
  'segments',
  'tier',
  'output',
  'runs',
] as const;
const SETTINGS = {
  ...ofType('string', 'method', 'foldBy'),
  ...ofType('number', 'k', 'folds'),
  context: ['number', 'object'],
} as const;

type Settings = Pick<ParserOptions, keyof typeof SETTINGS>;

export interface ParseJobOptions extends JobOptions, PosteriorFileOptions, Settings, Paths<typeof NAMES> {
  exemplarSegments: string;
  segments: string;
  /** Writes the segments to `output` only if they came without labels to score against. */
  unlessScored?: boolean;
}

export type ParseReport = Read &
  Omit<Parsed, 'frameLabels'> &
  Pick<SegmentParser, 'buckets' | 'validation'> &
  SegmentParser['settings'];

function frameRuns(segments: Segment[], frameLabels: Label[]): Segment[] {
  let at = 0;
  return segments.flatMap((segment) =>
    labelRuns(frameLabels.slice(at, (at += segment.end - segment.start))).map(({ start, end, label }) => ({
      ...segment,
      start: segment.start + start,
      end: segment.start + end,
      label,
    })),
  );
}

/** Labels whole segments of the queries from labelled segments of the exemplars. */
export function parse(exemplarPath: string, path: string, options: ParseJobOptions): Promise<ParseReport> {
  const types = {
    ...POSTERIOR_FILE_OPTIONS,
    ...SETTINGS,
    ...ofType('string', ...NAMES),
    unlessScored: 'boolean',
  } as const;
  return runJob(options, types, async () => {
    const { output, runs, tier, exemplarSegments } = options;
    if (!exemplarSegments || !options.segments)
      throw invalidOption(`give both ${option('exemplarSegments')} and ${option('segments')}`);
    if (options.method)
      refuseUnused(options, ['folds', 'foldBy'], `with ${option('method')}, which leaves nothing to choose`);
    if (options.method === 'counts') refuseUnused(options, ['k'], `with ${option('method', 'counts')}`);
    const tables = { utterances: options.exemplarUtterances, lengths: options.exemplarLengths };
    checkOutputs([output, runs]);
    const exemplars = withPrefix('exemplar', () => loadRows(exemplarPath, { ...options, ...tables }).rows);
    const known = loadSegments(exemplarSegments, exemplars, { tier });
    if (known.some(({ label }) => label === undefined))
      throw new EarshotError(
        `${exemplarSegments}: not every segment has a label; fill in a column named label, or name another with ${option('tier')}`,
      );
    const { rows, totalRows } = loadRows(path, { ...options, dim: exemplars.dim });
    const segments = loadSegments(options.segments, rows, { tier });
    // Context cannot be chosen for queries that could not use it.
    const context = options.context ?? (rows.utterances ? undefined : 0);
    const settings = {
      ...pickOptions<Settings>(options, SETTINGS),
      context,
      onProgress: stage(options, 'Choosing a method'),
    };
    const parser = within(displayName(exemplarPath), () =>
      withPrefix('exemplar', () => SegmentParser.fit(exemplars, known, settings)),
    );
    try {
      const { frameLabels, ...parsed } = within(displayName(path), () => parser.parse(rows, segments));
      const source = { ...rows, path, totalRows };
      const labelled = segments.map((segment, i) => ({ ...segment, label: parsed.labels[i] }));
      const listed = output && !(options.unlessScored && parsed.accuracy !== null);
      await deliver([
        ...(listed ? segmentResults(output, labelled, source) : []),
        ...(runs ? segmentResults(runs, frameRuns(segments, frameLabels), source) : []),
      ]);
      const read = { exemplars: exemplars.source, queries: rows.source };
      return { ...parser.settings, ...parsed, buckets: parser.buckets, validation: parser.validation, read };
    } finally {
      parser.free();
    }
  });
}
