// CTC prefix beam search (Hannun et al., 2014). Probabilities are kept as such, in 64 bits, and rescaled now and
// then, so that adding up paths needs no logarithms.

import { mix } from '../hash';
import { create, room, zeros } from '../host';
import { firstState } from '../lm/ngrams';
import { selectLeast } from '../select';
import { Span } from '../span';
import { BOUNDARY, CONTINUES, Frame, SILENT, readFrame } from './frame';
import { BETWEEN } from './hotwords';
import { HYPOTHESIS_BYTES, Hypothesis, Settings, endSentence, endWord, lookAhead, spell } from './hypothesis';
import { ENDING, JOIN, Trace, WORD } from './trace';

/** The best score is brought back to 1 when it is this many times more or less. */
const MOST_DRIFT = 1e20;
/** Even with no threshold, a score this many times the best is dropped, before it can underflow. */
const LEAST_MARGIN = 1e-100;
/** Paths with this share of the score that a place in the beam needs are still added up. */
const FLOOR_SHARE = 0.25;
/** The low bits of a rank, which hold a candidate's number. */
const NUMBER_MASK: u64 = 0xfffff;

@unmanaged
export class Search {
  settings: Settings;
  trace: Trace;
  /** Frames so far. */
  frames: i32;
  /** The hypotheses, and the candidates for the next frame. These and the rest are private to the kernels. */
  beam: usize;
  size: i32;
  candidates: usize;
  count: i32;
  frame: usize;
  /** Open addressing over the candidates or the beam; -1 where empty. */
  slots: Span<i32>;
  mask: i32;
  ranks: Span<u64>;
  /** One number: the logarithm of what all probabilities have been divided by. */
  logScale: Span<f64>;
  /** Whether every path ends in a blank, and no two hypotheses can be recombined. */
  settled: i32;
}

function records(address: usize): Hypothesis {
  return changetype<Hypothesis>(address);
}

export function createSearch(settings: Settings): Search {
  const search = create<Search>();
  const most = settings.beam * (min(settings.dim, settings.mostLabels) + 1) + 1;
  search.settings = settings;
  search.trace = Trace.create();
  search.frames = search.settled = 0;
  search.beam = zeros<u8>(HYPOTHESIS_BYTES * settings.beam).address(0);
  search.size = 1;
  search.candidates = room<u8>(HYPOTHESIS_BYTES * most).address(0);
  search.frame = changetype<usize>(Frame.create(settings.dim));
  search.slots = room<i32>(4 * most);
  search.ranks = room<u64>(most);
  search.logScale = zeros<f64>(1);
  const empty = records(search.beam);
  empty.inBlank = empty.lookahead = 1;
  empty.label = -1;
  if (changetype<usize>(settings.lexicon)) {
    empty.lmState = firstState(settings.lexicon.ngrams);
    empty.letterState = firstState(settings.lexicon.letters);
  }
  if (changetype<usize>(settings.hotwords)) empty.hotState = BETWEEN;
  return search;
}

function clearSlots(search: Search, entries: i32): void {
  const size = 1 << (33 - clz(entries));
  search.mask = size - 1;
  for (let slot = 0; slot < size; slot += 4) search.slots.setVector(slot, i32x4.splat(-1));
}

/**
 * Adds the record after the last candidate, or adds its probabilities to the candidate with the same text and last
 * label. Returns the candidate if its times are now the record's, or else 0.
 */
function propose(search: Search): usize {
  const candidates = records(search.candidates);
  const fresh = candidates.at(search.count);
  fresh.greatest = fresh.inBlank + fresh.inLabel;
  let slot = <i32>(fresh.text ^ (fresh.word >> 7)) + fresh.label;
  for (; search.slots[(slot &= search.mask)] >= 0; slot++) {
    const known = candidates.at(search.slots[slot]);
    if (known.text != fresh.text || known.word != fresh.word || known.label != fresh.label) continue;
    const inBlank = known.inBlank + fresh.inBlank;
    const inLabel = known.inLabel + fresh.inLabel;
    const leads = fresh.greatest > known.greatest;
    if (leads) known.copy(fresh);
    known.inBlank = inBlank;
    known.inLabel = inLabel;
    return leads ? changetype<usize>(known) : 0;
  }
  search.slots[slot] = search.count++;
  return changetype<usize>(fresh);
}

/** Moves the last label of `source`, and its whole word if that has ended, into the trace of `target`. */
function record(trace: Trace, source: Hypothesis, target: Hypothesis, endsWord: bool): void {
  if (source.label < 0) return;
  const node = trace.add(source.label, source.spelling, 0, source.peak);
  trace.at(node).first = source.first;
  trace.at(node).last = source.last;
  target.spelling = endsWord ? 0 : node;
  if (endsWord) target.history = trace.add(WORD, source.history, node, 0);
}

/** Proposes each hypothesis as it is, after a blank or a repeat of its last label. Returns the best score. */
function stay(search: Search, frame: Frame, silence: f64): f64 {
  let best: f64 = 0;
  for (let i = 0; i < search.size; i++) {
    const source = records(search.beam).at(i);
    const repeat = source.label < 0 ? 0 : frame.probabilities[source.label];
    const inBlank = (source.inBlank + source.inLabel) * silence;
    const inLabel = source.inLabel * repeat;
    if (inBlank + inLabel == 0) continue;
    const fresh = records(search.candidates).at(search.count);
    fresh.copy(source);
    fresh.inBlank = inBlank;
    fresh.inLabel = inLabel;
    if (inLabel > inBlank) {
      fresh.last = search.frames;
      fresh.peak = max(fresh.peak, <f32>repeat);
    }
    best = max(best, fresh.score);
    propose(search);
  }
  return best;
}

/**
 * Proposes each hypothesis with one more label, where that is within `margin` of the best and at least `floor`.
 * Returns the best score.
 */
function extend(search: Search, label: i32, probability: f64, bestSoFar: f64, margin: f64, floor: f64): f64 {
  const settings = search.settings;
  const kind = settings.kinds[label];
  let best = bestSoFar;
  for (let i = 0; i < search.size; i++) {
    const source = records(search.beam).at(i);
    // A label is written twice only with a blank between.
    let mass = (source.inBlank + (source.label == label ? 0 : source.inLabel)) * probability;
    if (mass == 0 || mass * source.lookahead < max(best * margin, floor)) continue;
    const fresh = records(search.candidates).at(search.count);
    fresh.copy(source);
    if (kind != CONTINUES) mass *= endWord(settings, fresh);
    if (kind != BOUNDARY) spell(settings, fresh, label);
    lookAhead(settings, fresh);
    if (mass * fresh.lookahead < max(best * margin, floor)) continue;
    best = max(best, mass * fresh.lookahead);
    fresh.inBlank = kind == BOUNDARY ? mass : 0;
    fresh.inLabel = kind == BOUNDARY ? 0 : mass;
    fresh.first = fresh.last = search.frames;
    fresh.peak = <f32>probability;
    const target = propose(search);
    if (target) record(search.trace, source, records(target), kind != CONTINUES);
  }
  return best;
}

/** Positive floats are ordered as their bits are, so the least rank has the best score. */
function rankOf(score: f64, candidate: i32): u64 {
  return (~reinterpret<u64>(score) & ~NUMBER_MASK) | candidate;
}

/** The worst score that the beam would keep of the candidates so far, which must be more than it holds. */
function leastKept(search: Search): f64 {
  const ranks = search.ranks;
  for (let i = 0; i < search.count; i++) ranks[i] = rankOf(records(search.candidates).at(i).score, i);
  selectLeast(ranks, search.count, search.settings.beam);
  let worst: u64 = 0;
  for (let i = 0; i < search.settings.beam; i++) worst = max(worst, ranks[i]);
  return reinterpret<f64>(~worst & ~NUMBER_MASK);
}

/** Makes the best candidates the beam. Of those that tie, the earlier are kept. */
function prune(search: Search, best: f64, margin: f64): void {
  const candidates = records(search.candidates);
  const ranks = search.ranks;
  let size = 0;
  for (let i = 0; i < search.count; i++) {
    const score = candidates.at(i).score;
    ranks[size] = rankOf(score, i);
    size += <i32>(score >= best * max(margin, LEAST_MARGIN));
  }
  if (size > search.settings.beam) selectLeast(ranks, size, search.settings.beam);
  search.size = min(size, search.settings.beam);
  const beam = records(search.beam);
  for (let i = 0; i < search.size; i++) beam.at(i).copy(candidates.at(<i32>(ranks[i] & NUMBER_MASK)));
  if (best < MOST_DRIFT && best > 1 / MOST_DRIFT) return;
  // A power of two changes no digit, so ties stay ties.
  const power = reinterpret<f64>(reinterpret<u64>(best) & 0x7ff0000000000000);
  search.logScale[0] += Math.log(power);
  for (let i = 0; i < search.size; i++) {
    beam.at(i).inBlank /= power;
    beam.at(i).inLabel /= power;
  }
}

/**
 * Of hypotheses that differ only in words that can no longer change a score, keeps the best. Otherwise the beam
 * would fill with variants of the distant past. It waits for the next word to begin, by when the paths into the
 * last one have been added up.
 */
function recombine(search: Search): void {
  const beam = records(search.beam);
  clearSlots(search, search.size);
  let kept = 0;
  for (let i = 0; i < search.size; i++) {
    const next = beam.at(i);
    let slot = <i32>mix(next.word, ((<u64>next.lmState) << 32) | next.hotState);
    for (; next.word && search.slots[(slot &= search.mask)] >= 0; slot++) {
      const known = beam.at(search.slots[slot]);
      const same = known.word == next.word && known.label == next.label;
      if (same && known.lmState == next.lmState && known.hotState == next.hotState) break;
    }
    if (next.word && search.slots[slot] >= 0) {
      join(search, beam.at(search.slots[slot]), next);
      continue;
    }
    if (next.word) search.slots[slot] = kept;
    beam.at(kept++).copy(next);
  }
  search.size = kept;
}

/** Leaves the better of the two in the place of `known`. */
function join(search: Search, known: Hypothesis, next: Hypothesis): void {
  const ratio = min(known.score, next.score) / max(known.score, next.score);
  const loser = next.score > known.score ? known.history : next.history;
  if (next.score > known.score) known.copy(next);
  if (search.settings.keepsJoins)
    known.history = search.trace.add(JOIN, known.history, loser, <f32>Math.log(ratio));
}

function collect(search: Search): void {
  const trace = search.trace;
  const beam = records(search.beam);
  trace.places.fill(0, trace.size);
  for (let i = 0; i < search.size; i++)
    trace.places[beam.at(i).history] = trace.places[beam.at(i).spelling] = 1;
  trace.collect();
  for (let i = 0; i < search.size; i++) {
    beam.at(i).history = trace.places[beam.at(i).history];
    beam.at(i).spelling = trace.places[beam.at(i).spelling];
  }
}

export function searchFrames(search: Search, rows: Span<f32>, count: i32, input: i32): void {
  const settings = search.settings;
  const frame = changetype<Frame>(search.frame);
  const margin = Math.exp(-settings.beamThreshold);
  for (let row = 0; row < count; row++, search.frames++) {
    const dim = settings.dim;
    readFrame(frame, rows.from(row * dim), dim, input, settings.labelThreshold, settings.mostLabels);
    let silence: f64 = 0;
    let quiet = true;
    for (let i = 0; i < frame.count; i++) {
      if (settings.kinds[frame.labels[i]] == SILENT) silence += frame.probabilities[frame.labels[i]];
      else quiet = false;
    }
    // Most frames are a sure blank after another, which changes every score alike.
    if (quiet && search.settled) {
      search.logScale[0] += Math.log(silence);
      continue;
    }
    search.count = 0;
    clearSlots(search, search.size * (frame.count + 1));
    let best = stay(search, frame, silence);
    let floor: f64 = 0;
    for (let i = 0; i < frame.count; i++) {
      const label = frame.labels[i];
      if (settings.kinds[label] == SILENT) continue;
      // The two likeliest labels mostly fill the beam, and then few of the others' candidates could enter it.
      if (i >= 2 && floor == 0 && search.count > settings.beam) floor = FLOOR_SHARE * leastKept(search);
      best = extend(search, label, frame.probabilities[label], best, margin, floor);
    }
    prune(search, best, margin);
    // Recombining loses a little probability, so a search that prunes nothing else does without it.
    if (search.size > 1 && (margin > 0 || search.size == settings.beam)) recombine(search);
    search.settled = <i32>quiet;
    if (search.trace.size > search.trace.due) collect(search);
  }
}

/**
 * Ends every hypothesis, and adds to the trace an ending for each text, last of all. Returns the log-score of the
 * best. The beam is left as it was, so more frames may follow.
 */
export function finishSearch(search: Search): f64 {
  const candidates = records(search.candidates);
  search.count = 0;
  clearSlots(search, search.size);
  for (let i = 0; i < search.size; i++) {
    const source = records(search.beam).at(i);
    const fresh = candidates.at(search.count);
    fresh.copy(source);
    fresh.inBlank = (source.inBlank + source.inLabel) * endWord(search.settings, fresh);
    fresh.inBlank *= endSentence(search.settings, fresh);
    fresh.inLabel = 0;
    const target = propose(search);
    if (target) record(search.trace, source, records(target), true);
  }
  let best: f64 = 0;
  for (let i = 0; i < search.count; i++) best = max(best, candidates.at(i).inBlank);
  for (let i = 0; i < search.count; i++) {
    // Rounding makes scores equal that differ only by the order of their sums.
    const behind = nearest(1e9 * Math.log(max(candidates.at(i).inBlank / best, f64.MIN_VALUE))) / 1e9;
    search.trace.add(ENDING, candidates.at(i).history, 0, <f32>behind);
  }
  return search.logScale[0] + Math.log(best);
}
