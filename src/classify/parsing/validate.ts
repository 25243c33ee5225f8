// Cross-validates ways to parse on the exemplar segments.

import { EarshotError } from '../../core/errors.js';
import { utteranceAt } from '../../frames/segments.js';
import type { Matrix, Progress, Utterance } from '../../core/types.js';
import { counter } from '../../core/progress.js';
import {
  type FoldOptions,
  type FoldUnit,
  type Folds,
  lengthOf,
  makeFolds,
  sampleRanges,
} from '../tuning/folds.js';
import type { ParseMethod } from './frame-voter.js';
import { type CodedSegment, stackFrames, voteOnSegments, voterFor } from './segment-votes.js';

/** About how many held-out frames are parsed. */
const SAMPLE = 20_000;

export interface ParserSettings {
  method: ParseMethod;
  context: number[];
  k: number;
}

export interface ParserValidation {
  /** Each with the fraction of held-out segments that it labelled right. */
  candidates: (ParserSettings & { accuracy: number })[];
  folds: number;
  foldBy: FoldUnit;
  segments: number;
}

export interface Exemplar extends CodedSegment {
  utterance?: string;
}

/** Folds of segments are made as folds of rows are, with one row standing for each segment. */
function foldSegments({ utterances }: Matrix, segments: readonly Exemplar[], options: FoldOptions): Folds {
  const places = segments.flatMap((segment, i): Utterance | [] => {
    const { id = segment.utterance, speaker } = utterances?.[utteranceAt(utterances, segment.start)] ?? {};
    return id === undefined ? [] : { id, speaker, start: i, end: i + 1 };
  });
  return makeFolds(places.length === segments.length ? places : [], segments.length, options);
}

export function validate(
  rows: Matrix,
  segments: readonly Exemplar[],
  commonness: readonly number[],
  settings: readonly ParserSettings[],
  options: FoldOptions & { onProgress?: Progress },
): ParserValidation {
  if (segments.length < 2)
    throw new EarshotError('one segment is too few to choose a method by; give more, or name the method');
  const { foldBy, ranges } = foldSegments(rows, segments, options);
  const right = settings.map(() => 0);
  const advance = counter(ranges.length * settings.length, options.onProgress);
  let total = 0;
  for (const fold of ranges) {
    const held = new Set(fold.flatMap(({ start, end }) => segments.slice(start, end)));
    const asked = sampleRanges([...held], SAMPLE / lengthOf(segments));
    const others = segments.filter((segment) => !held.has(segment));
    total += asked.length;
    for (const context of new Set(settings.map((setting) => setting.context))) {
      const voter = voterFor(rows, others, context);
      const frames = stackFrames(rows, asked, context);
      for (const [i, { method, k }] of settings.entries()) {
        if (settings[i].context !== context) continue;
        const { winners } = voteOnSegments(voter.casterFor(frames, method, k), asked, commonness);
        right[i] += asked.filter(({ code }, at) => code === winners[at]).length;
        advance(1);
      }
      voter.free();
    }
  }
  const candidates = settings.map((setting, i) => ({ ...setting, accuracy: right[i] / total }));
  return { candidates, folds: ranges.length, foldBy, segments: total };
}
