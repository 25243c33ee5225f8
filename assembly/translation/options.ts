// The ways to translate each span of a sentence, best first, and what the best ones would score.

import { Span } from '../span';
import { Arena, room, zeros } from '../host';
import { END, Ngrams, advance, probabilityOf } from '../lm/ngrams';
import { PairTable } from '../lm/pair-table';

/** The features, in the order of the weights. The table's own follow. */
export const LANGUAGE = 0;
export const WORDS = 1;
export const PHRASES = 2;
export const DISTORTION = 3;
export const COPIES = 4;
export const INSERTIONS = 5;
export const TABLE = 6;

/** Kinds of target word. */
export const TERMINAL: u8 = 1;
export const INSERTABLE: u8 = 2;

/** A mark may be inserted after this many of a span's best options. */
const EXTENDED = 2;

@unmanaged
export class Model {
  ngrams: Ngrams;
  /** Node n's pairs are from `firstPairs[n]` up to `firstPairs[n + 1]`. */
  sources: PairTable;
  longest: i32;
  firstPairs: Span<i32>;
  /** Pair p's target is `targets` from `starts[p]` up to `starts[p + 1]`, and it has `width` features. */
  starts: Span<i32>;
  targets: Span<i32>;
  features: Span<f32>;
  width: i32;
  /** By pair: its target's log-probability without context, or NaN until that is needed. */
  estimates: Span<f32>;
  /** By word of the language model. */
  kinds: Span<u8>;
  /** Punctuation that may follow any phrase. */
  marks: Span<i32>;
  markCount: i32;
  /** By target word: its key, or -1. See `Sentence.keys`. */
  keys: Span<i32>;

  @inline kindOf(word: i32): u8 {
    return word < this.ngrams.vocabulary ? this.kinds[word] : 0;
  }
}

@unmanaged
export class Sentence {
  /** Each word's id in the table, or -1, and the target word that would copy it. */
  words: Span<i32>;
  copies: Span<i32>;
  /** Each word's key, or -1. With `keyed`, a pair is used only if both its sides have the same keys, in order. */
  keys: Span<i32>;
  keyed: i32;
  length: i32;
  weights: Span<f32>;
  tableLimit: i32;
  distortionLimit: i32;
  beam: i32;
  /** Whether every word may be copied, or only those that the table lacks. */
  copyAny: i32;
  /** Whether the words are running text, which may hold many sentences. */
  running: i32;
  threshold: f32;
}

@unmanaged
export class Option {
  words: Span<i32>;
  length: i32;
  /** The punctuation mark inserted after the phrase, or -1. */
  mark: i32;
  /** Its phrase pair in the table, or -1. */
  pair: i32;
  /** The weighted sum of the features that need no context: all but the language model and distortion. */
  fixed: f32;
  /** That sum, plus the language model's score for the phrase by itself. */
  estimate: f32;
}

@unmanaged
export class Choices {
  start: i32;
  end: i32;
  count: i32;
  options: Span<usize>;

  @inline option(i: i32): Option {
    return changetype<Option>(this.options[i]);
  }
}

function guess(model: Model, option: Option, closing: bool): f32 {
  let sum: f32 = 0;
  let state = 0;
  for (let i = 0; i < option.length + 2; i++) {
    const word = i < option.length ? option.words[i] : i == option.length ? option.mark : closing ? END : -1;
    if (word < 0) continue;
    const step = advance(model.ngrams, state, word);
    sum += probabilityOf(step);
    state = <i32>step;
  }
  return sum;
}

/** Keeps the best `limit`, in order. */
function rank(choices: Choices, option: Option, limit: i32): void {
  let at = choices.count;
  for (; at > 0 && choices.option(at - 1).estimate < option.estimate; at--)
    choices.options[at] = choices.options[at - 1];
  choices.options[at] = changetype<usize>(option);
  choices.count = min(choices.count + 1, limit);
}

function createOption(arena: Arena, words: Span<i32>, length: i32, mark: i32, pair: i32, fixed: f32): Option {
  const option = arena.record<Option>();
  option.words = words;
  option.length = length;
  option.mark = mark;
  option.pair = pair;
  option.fixed = fixed;
  return option;
}

function rankAfresh(model: Model, sentence: Sentence, choices: Choices, option: Option): void {
  option.estimate =
    option.fixed + sentence.weights[LANGUAGE] * guess(model, option, choices.end == sentence.length);
  rank(choices, option, i32.MAX_VALUE);
}

function addInsertions(model: Model, sentence: Sentence, arena: Arena, choices: Choices): void {
  const plain = Span.of<usize>(arena.take(8 * EXTENDED));
  let count = 0;
  for (let i = 0; i < choices.count && count < EXTENDED; i++) {
    const option = choices.option(i);
    if (option.length > 0 && !(model.kindOf(option.words[option.length - 1]) & INSERTABLE))
      plain[count++] = choices.options[i];
  }
  for (let i = 0; i < count * model.markCount; i++) {
    const option = changetype<Option>(plain[i % count]);
    const fixed = option.fixed + sentence.weights[WORDS] + sentence.weights[INSERTIONS];
    rankAfresh(
      model,
      sentence,
      choices,
      createOption(arena, option.words, option.length, model.marks[i / count], option.pair, fixed),
    );
  }
}

function keepsKeys(model: Model, sentence: Sentence, pair: i32, start: i32, end: i32): bool {
  let next = start;
  for (let at = model.starts[pair]; at < model.starts[pair + 1]; at++) {
    const key = model.keys[model.targets[at]];
    if (key < 0) continue;
    while (next < end && sentence.keys[next] < 0) next++;
    if (next == end || sentence.keys[next++] != key) return false;
  }
  while (next < end && sentence.keys[next] < 0) next++;
  return next == end;
}

/** `node` is the span's source phrase, or -1. */
function choicesFor(
  model: Model,
  sentence: Sentence,
  arena: Arena,
  start: i32,
  end: i32,
  node: i32,
): Choices {
  const weights = sentence.weights;
  const first = node < 0 ? 0 : model.firstPairs[node];
  const last = node < 0 ? 0 : model.firstPairs[node + 1];
  const choices = arena.record<Choices>();
  choices.start = start;
  choices.end = end;
  choices.count = 0;
  choices.options = Span.of<usize>(
    arena.take(8 * (min(last - first, sentence.tableLimit) + 2 + EXTENDED * model.markCount)),
  );
  for (let pair = first; pair < last; pair++) {
    if (sentence.keyed && !keepsKeys(model, sentence, pair, start, end)) continue;
    const length = model.starts[pair + 1] - model.starts[pair];
    let fixed = weights[PHRASES] + weights[WORDS] * <f32>length;
    const features = model.features.from(pair * model.width);
    for (let i = 0; i < model.width; i++) fixed += weights[TABLE + i] * features[i];
    const option = createOption(arena, model.targets.from(model.starts[pair]), length, -1, pair, fixed);
    if (isNaN(model.estimates[pair])) model.estimates[pair] = guess(model, option, false);
    option.estimate =
      fixed +
      weights[LANGUAGE] * (end == sentence.length ? guess(model, option, true) : model.estimates[pair]);
    rank(choices, option, sentence.tableLimit);
  }
  if (end == start + 1 && (choices.count == 0 || sentence.copyAny)) {
    const fixed = weights[PHRASES] + weights[WORDS] + weights[COPIES];
    rankAfresh(model, sentence, choices, createOption(arena, sentence.copies.from(start), 1, -1, -1, fixed));
  }
  addInsertions(model, sentence, arena, choices);
  return choices;
}

/** The choices for the span of n words from i are at `i * longest + n - 1`; 0 where it has none. */
export function collectChoices(model: Model, sentence: Sentence, arena: Arena): Span<usize> {
  const all = zeros<usize>(sentence.length * model.longest);
  for (let start = 0; start < sentence.length; start++) {
    for (
      let end = start + 1, node = 0;
      node >= 0 && end <= min(sentence.length, start + model.longest);
      end++
    ) {
      node = model.sources.find(node, sentence.words[end - 1]);
      const choices = choicesFor(model, sentence, arena, start, end, node);
      if (choices.count > 0) all[start * model.longest + end - start - 1] = changetype<usize>(choices);
    }
  }
  return all;
}

/**
 * Future costs: the best estimate for n words from i is at `i * (limit + 2) + n`, for n up to the distortion limit,
 * and for all the words from i at `n = limit + 1`. A gap in a hypothesis is one or the other.
 */
export function futureCosts(model: Model, sentence: Sentence, all: Span<usize>): Span<f32> {
  const stride = sentence.distortionLimit + 2;
  const costs = room<f32>((sentence.length + 1) * stride);
  for (let start = sentence.length; start >= 0; start--) {
    const own = costs.from(start * stride);
    for (let n = 0; n < stride; n++) own[n] = n == 0 || start == sentence.length ? 0 : -Infinity;
    for (let first = 1; first <= min(model.longest, sentence.length - start); first++) {
      const choices = changetype<Choices>(all[start * model.longest + first - 1]);
      if (changetype<usize>(choices) == 0) continue;
      const rest = own.from(first * stride);
      const estimate = choices.option(0).estimate;
      for (let n = first; n < stride - 1; n++) own[n] = max(own[n], estimate + rest[n - first]);
      own[stride - 1] = max(own[stride - 1], estimate + rest[stride - 1]);
    }
  }
  return costs;
}
