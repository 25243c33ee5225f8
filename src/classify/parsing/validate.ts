// Cross-validates ways to parse on the exemplar segments.

import { EarshotError } from '../../core/errors.js';
import { option } from '../../core/options.js';
import { counter } from '../../core/progress.js';
import type { Progress, Utterance } from '../../core/types.js';
import type { Posteriorgram } from '../../frames/posteriorgram.js';
import { lengthOf, utteranceAt } from '../../frames/segments.js';
import {
  type FoldOptions,
  type FoldUnit,
  type Folds,
  itemsOutside,
  makeFolds,
  poolFolds,
  sampleRanges,
} from '../folds.js';
import { type CodedSegment, type ParseMethod, SegmentVoter, stackFrames } from './segment-voter.js';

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

/** Folds whose items are segments. */
function foldSegments(
  { utterances }: Posteriorgram,
  segments: readonly Exemplar[],
  options: FoldOptions,
): Folds {
  const places = segments.flatMap((segment, i): Utterance | [] => {
    const { id = segment.utterance, speaker } = utterances?.[utteranceAt(utterances, segment.start)] ?? {};
    return id === undefined ? [] : { id, speaker, start: i, end: i + 1 };
  });
  const numbered = segments.map((segment, i) => ({ ...segment, i }));
  return makeFolds(places.length === segments.length ? places : [], segments.length, options, (held) => {
    const own = held.flatMap(({ start, end }) => numbered.slice(start, end));
    return sampleRanges(own, SAMPLE / lengthOf(segments)).map(({ i }) => ({ start: i, end: i + 1 }));
  });
}

/** Settings of one context must follow one another, since they share an index. */
export function validate(
  rows: Posteriorgram,
  segments: readonly Exemplar[],
  precedence: readonly number[],
  settings: readonly ParserSettings[],
  options: FoldOptions & { onProgress?: Progress },
): { validation: ParserValidation; best: number } {
  if (segments.length < 2)
    throw new EarshotError(
      `one segment is too few to choose a method by; give more, or set ${option('method')}`,
    );
  const folding = foldSegments(rows, segments, options);
  const advance = counter(folding.folds.length * settings.length, options.onProgress);
  const right = folding.folds.map((fold) => {
    const tested = fold.tested.map(({ start }) => segments[start]);
    const others = Array.from(itemsOutside(fold, segments.length), (i) => segments[i]);
    return [...new Set(settings.map(({ context }) => context))].flatMap((context) => {
      const [voter, frames] = [
        new SegmentVoter(rows, others, context, precedence),
        stackFrames(rows, tested, context),
      ];
      try {
        return settings
          .filter((setting) => setting.context === context)
          .map(({ method, k }) => {
            const { winners } = voter.vote(frames, tested, method, k);
            advance(1);
            return tested.filter(({ code }, i) => code === winners[i]).length;
          });
      } finally {
        voter.free();
      }
    });
  });
  const { accuracies, best } = poolFolds(folding, right);
  const candidates = settings.map((setting, i) => ({ ...setting, accuracy: accuracies[i] }));
  return {
    validation: { candidates, folds: folding.folds.length, foldBy: folding.foldBy, segments: folding.sample },
    best,
  };
}
