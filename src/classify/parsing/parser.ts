// Linguistic parsing (Asaei et al., section 3.4): labels whole segments by a vote of their frames.

import { EarshotError } from '../../core/errors.js';
import { type OptionTypes, checkChoice, checkInteger, checkOptions } from '../../core/options.js';
import type { Label, Progress, Segment } from '../../core/types.js';
import { type Context, toOffsets } from '../../frames/context.js';
import type { Rows } from '../../frames/matrix.js';
import {
  type Exemplars,
  type Posteriorgram,
  ROW_OPTIONS,
  type RowOptions,
  toPosteriorgram,
} from '../../frames/posteriorgram.js';
import { checkSegments } from '../../frames/segments.js';
import type { LevelStatistics } from '../../search/buckets.js';
import { MAX_K } from '../../search/neighbours.js';
import { FOLD_OPTIONS, type FoldOptions } from '../folds.js';
import { encodeLabels } from '../labels.js';
import { PARSE_METHODS, type ParseMethod, SegmentVoter, stackFrames } from './segment-voter.js';
import { type ParserSettings, type ParserValidation, validate } from './validate.js';

const CONTEXTS = [[0], [-3, 0, 3]];
const MANY_K = 25;

export interface ParserOptions extends FoldOptions, RowOptions {
  /**
   * What a frame votes for. 'hashed', the hashing paper's: its nearest exemplar in the bucket of the nearest 1-bit key.
   * 'counts': the labels of that whole bucket. 'exact': its nearest exemplar of all.
   * Default: the method, context and k that do best in cross-validation.
   */
  method?: ParseMethod;
  /** The frames to stack. With a method, 0 by default. */
  context?: Context;
  /** Neighbours for each frame. With a method, 1 by default. */
  k?: number;
  onProgress?: Progress;
}

export const PARSER_OPTIONS: OptionTypes<ParserOptions> = {
  ...FOLD_OPTIONS,
  ...ROW_OPTIONS,
  method: 'string',
  context: ['number', 'object'],
  k: 'number',
  onProgress: 'function',
};

export interface Parsed<L extends Label = Label> {
  /** One for each segment. */
  labels: L[];
  /** One for each frame of each segment, in order. */
  frameLabels: L[];
  /** Fractions. Null unless every segment came with a label, and some of those are the exemplars'. */
  accuracy: number | null;
  frameAccuracy: number | null;
}

function settingsToTry({ method, context, k }: ParserOptions, rows: Posteriorgram): ParserSettings[] {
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
    private readonly voter: SegmentVoter,
    private readonly exemplars: Exemplars,
  ) {}

  /** Learns from the frames inside labelled segments. */
  static fit<L extends Label = string>(
    exemplars: Rows,
    segments: readonly Segment<L>[],
    options: ParserOptions = {},
  ): SegmentParser<L> {
    const given = toPosteriorgram(exemplars, checkOptions(options, PARSER_OPTIONS));
    checkSegments(segments, given);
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
    // A tie goes to the class with more exemplar segments.
    const precedence = classes.map(() => 0);
    for (const code of codes) precedence[code]++;

    const [rows, candidates] = [given.toProbabilities(), settingsToTry(options, given)];
    const chosen = options.method ? undefined : validate(rows, coded, precedence, candidates, options);
    const settings = candidates[chosen?.best ?? 0];
    const voter = new SegmentVoter(rows, coded, settings.context, precedence);
    return new SegmentParser(classes, settings, chosen?.validation, voter, {
      dim: given.dim,
      columns: given.columns,
      input: given.input,
    });
  }

  /** The exemplar frames' buckets, as in the hashing paper's Table 2. */
  get buckets(): LevelStatistics {
    return this.voter.hashed.levels[0];
  }

  /** Labels each segment. Where segments have labels of their own, it also scores itself against them. */
  parse(queries: Rows, segments: readonly Segment[], options: RowOptions = {}): Parsed<L> {
    const { method, context, k } = this.settings;
    const rows = toPosteriorgram(queries, checkOptions(options, ROW_OPTIONS), this.exemplars);
    checkSegments(segments, rows);
    const { winners, frames } = this.voter.vote(
      stackFrames(rows.toProbabilities(), segments, context),
      segments,
      method,
      k,
    );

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

  [Symbol.dispose](): void {
    this.free();
  }
}
