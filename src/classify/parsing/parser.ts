// Linguistic parsing (Asaei et al., section 3.4): labels whole segments by a vote of their frames.

import { EarshotError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { checkSegments } from '../../frames/segments.js';
import type { Label, Matrix, Progress, Segment } from '../../core/types.js';
import type { LevelStatistics } from '../../search/buckets.js';
import { type Context, toOffsets } from '../../frames/context.js';
import { encodeLabels } from '../labels.js';
import { type Rows, checkUtterances, orderColumns, rowCount, toMatrix } from '../../frames/matrix.js';
import { MAX_K } from '../../search/neighbours.js';
import { toProbabilities } from '../../search/quantize.js';
import { type Input, refuseProbabilitiesAsLogits } from '../../frames/row-buffer.js';
import type { FoldOptions } from '../tuning/folds.js';
import { type FrameVoter, PARSE_METHODS, type ParseMethod } from './frame-voter.js';
import { stackFrames, voteOnSegments, voterFor } from './segment-votes.js';
import { type ParserSettings, type ParserValidation, validate } from './validate.js';

const CONTEXTS = [[0], [-3, 0, 3]];
const MANY_K = 25;

export interface ParserOptions extends FoldOptions {
  /**
   * What a frame votes for. 'hashed', the paper's: its nearest exemplar in the bucket of the nearest 1-bit key.
   * 'counts': the labels of that whole bucket. 'exact': its nearest exemplar of all.
   * Default: the method, context and k that do best in cross-validation.
   */
  method?: ParseMethod;
  /** The frames to stack. With a method, 0 by default. */
  context?: Context;
  /** Neighbours for each frame. With a method, 1 by default. */
  k?: number;
  input?: Input;
  onProgress?: Progress;
}

export interface Parsed<L extends Label = Label> {
  /** One for each segment. */
  labels: L[];
  /** One for each frame of each segment, in order. */
  frameLabels: L[];
  /** Fractions. Null unless every segment came with a label, and some of those are the exemplars'. */
  accuracy: number | null;
  frameAccuracy: number | null;
}

function checked(rows: Matrix, segments: readonly Segment[], input?: Input): Matrix {
  if (rows.utterances) checkUtterances(rows.utterances, rowCount(rows));
  checkSegments(segments, rows);
  return toProbabilities(rows, input);
}

function settingsToTry({ method, context, k }: ParserOptions, rows: Matrix): ParserSettings[] {
  if (k !== undefined) checkInteger('k', k, 1, MAX_K);
  if (method !== undefined)
    return [{ method: checkChoice('method', method, PARSE_METHODS), context: toOffsets(context), k: k ?? 1 }];
  const contexts = context === undefined && rows.utterances ? CONTEXTS : [toOffsets(context)];
  return contexts.flatMap((offsets): ParserSettings[] => [
    { method: 'hashed', context: offsets, k: k ?? 1 },
    { method: 'counts', context: offsets, k: 1 },
    { method: 'exact', context: offsets, k: k ?? MANY_K },
  ]);
}

export class SegmentParser<L extends Label = Label> {
  private constructor(
    /** The distinct labels, in rising order. */
    readonly classes: readonly L[],
    readonly settings: Readonly<ParserSettings>,
    /** How the settings were chosen, unless a method was named. */
    readonly validation: ParserValidation | undefined,
    private readonly voter: FrameVoter,
    private readonly commonness: readonly number[],
    private readonly source: Pick<Matrix, 'dim' | 'columns'> & { input?: Input },
  ) {}

  /** Learns from the frames inside labelled segments. */
  static fit<L extends Label = string>(
    exemplars: Rows,
    segments: readonly Segment<L>[],
    options: ParserOptions = {},
  ): SegmentParser<L> {
    const rows = checked(toMatrix(exemplars), segments, options.input);
    if (segments.length === 0) throw new EarshotError('there are no exemplar segments; give at least one');
    const bare = segments.findIndex(({ label }) => label === undefined);
    if (bare >= 0) throw new EarshotError(`segment ${bare} has no label; label every exemplar segment`);
    const { classes, codes } = encodeLabels(
      segments.map(({ label }) => label!),
      segments.length,
    );
    const coded = segments
      .map((segment, i) => ({ ...segment, code: codes[i] }))
      .toSorted((a, b) => a.start - b.start);
    const commonness = classes.map(() => 0);
    for (const code of codes) commonness[code]++;

    const candidates = settingsToTry(options, rows);
    const validation = options.method ? undefined : validate(rows, coded, commonness, candidates, options);
    const accuracies = validation?.candidates.map(({ accuracy }) => accuracy) ?? [1];
    const settings = candidates[accuracies.indexOf(Math.max(...accuracies))];
    const source = { dim: rows.dim, columns: rows.columns, input: options.input };
    return new SegmentParser(
      classes,
      settings,
      validation,
      voterFor(rows, coded, settings.context),
      commonness,
      source,
    );
  }

  /** The exemplar frames' buckets, as in the paper's Table 2. */
  get buckets(): LevelStatistics {
    return this.voter.hashed.levels[0];
  }

  /** Labels each segment. Where segments have labels of their own, it also scores itself against them. */
  parse(queries: Rows, segments: readonly Segment[], options: Pick<ParserOptions, 'input'> = {}): Parsed<L> {
    const { method, context, k } = this.settings;
    const matrix = orderColumns(toMatrix(queries, this.source.dim), this.source.columns);
    if (!options.input && this.source.input === 'logits') refuseProbabilitiesAsLogits(matrix);
    const rows = checked(matrix, segments, options.input ?? this.source.input);
    const caster = this.voter.casterFor(stackFrames(rows, segments, context), method, k);
    const { winners, frames } = voteOnSegments(caster, segments, this.commonness);

    const codeOf = new Map(this.classes.map((label, code) => [String(label), code]));
    const truth = segments.map(({ label }) => codeOf.get(String(label)));
    const scored =
      segments.every(({ label }) => label !== undefined) && truth.some((code) => code !== undefined);
    let [frame, framesRight] = [0, 0];
    for (const [i, { start, end }] of segments.entries())
      for (let row = start; row < end; row++) framesRight += Number(frames[frame++] === truth[i]);
    return {
      labels: winners.map((code) => this.classes[code]),
      frameLabels: Array.from(frames, (code) => this.classes[code]),
      accuracy: scored ? winners.filter((code, i) => code === truth[i]).length / segments.length : null,
      frameAccuracy: scored ? framesRight / frames.length : null,
    };
  }

  /** Gives up the exemplars' memory. */
  free(): void {
    this.voter.free();
  }
}
