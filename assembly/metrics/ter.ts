// Translation edit rate (Snover et al. 2006): shifts of phrases, chosen greedily, plus the edits that remain.
// The limits and the order of preference are Tercom's, as sacreBLEU applies them; scores depend on all of them.

import { Span } from '../span';
import { Beam, fillRows, startBeam } from './beam';
import { Lines } from '../text/pairs';

const LONGEST_SHIFT = 10;
const FARTHEST_SHIFT = 50;
const MOST_TRIALS = 1000;

/** Each array has a slot for every word of the longest line, and one more. */
@unmanaged
export class Shifter {
  beam: Beam;
  words: Span<i32>;
  trial: Span<i32>;
  best: Span<i32>;
  /** For each reference word, the hypothesis word that it pairs with or follows. */
  partners: Span<i32>;
  /** For each word of either side, the first wrong word from there on. */
  nextWrong: Span<i32>;
  nextWrongInReference: Span<i32>;
  trials: i32;
  /** The best shift so far. */
  gain: i32;
  length: i32;
  start: i32;
  target: i32;
}

/** Traces the alignment back, preferring a pair, then an extra hypothesis word. */
function trace(shifter: Shifter): void {
  const beam = shifter.beam;
  let row = beam.length;
  let column = beam.referenceLength;
  let wrong = i32.MAX_VALUE;
  let wrongInReference = wrong;
  while (row > 0 || column > 0) {
    const value = beam.cell(row, column);
    const both = row > 0 && column > 0;
    const differ = both && shifter.words[row - 1] != beam.reference[column - 1];
    const paired = both && beam.cell(row - 1, column - 1) + <i32>differ == value;
    const extra = !paired && row > 0 && beam.cell(row - 1, column) + 1 == value;
    if (!extra) {
      shifter.partners[--column] = row - 1;
      if (!paired || differ) wrongInReference = column;
      shifter.nextWrongInReference[column] = wrongInReference;
    }
    if (paired || extra) {
      row--;
      if (extra || differ) wrong = row;
      shifter.nextWrong[row] = wrong;
    }
  }
}

function tryShift(shifter: Shifter, distance: i32, start: i32, length: i32, target: i32): void {
  const words = shifter.words;
  const trial = shifter.trial;
  const count = shifter.beam.length;
  // Where the phrase starts afterwards. A target within the phrase's own reach counts from its start.
  const landing = target > start + length ? target - length : min(target, count - length);
  trial.copyFrom(words, count);
  if (landing < start) trial.from(landing + length).copyFrom(words.from(landing), start - landing);
  else trial.from(start).copyFrom(words.from(start + length), landing - start);
  trial.from(landing).copyFrom(words.from(start), length);
  const gain = distance - fillRows(shifter.beam, trial, min(start, landing), shifter.beam.trialRows);
  shifter.trials++;

  let lead = gain - shifter.gain;
  if (lead == 0) lead = length - shifter.length;
  if (lead == 0) lead = shifter.start - start;
  if (lead == 0) lead = shifter.target - target;
  if (lead <= 0 || gain <= 0) return;
  shifter.gain = gain;
  shifter.length = length;
  shifter.start = start;
  shifter.target = target;
  shifter.trial = shifter.best;
  shifter.best = trial;
}

/** Tries each phrase that is wrong where it stands, and that the reference has at a place that is wrong too. */
function tryShifts(shifter: Shifter, distance: i32): void {
  const beam = shifter.beam;
  const words = shifter.words;
  const reference = beam.reference;
  const partners = shifter.partners;
  for (let start = 0; start < beam.length; start++) {
    if (shifter.nextWrong[start] - start >= LONGEST_SHIFT) continue;
    for (
      let place = max(0, start - FARTHEST_SHIFT), end = min(beam.referenceLength, start + FARTHEST_SHIFT + 1);
      place < end;
      place++
    ) {
      if (words[start] != reference[place]) continue;
      const longest = min(LONGEST_SHIFT, min(beam.length - start, beam.referenceLength - place));
      for (
        let length = 1;
        length <= longest && words[start + length - 1] == reference[place + length - 1];
        length++
      ) {
        if (
          shifter.nextWrong[start] >= start + length ||
          shifter.nextWrongInReference[place] >= place + length
        )
          continue;
        if (partners[place] >= start && partners[place] < start + length) continue;
        for (let after = place - 1, previous = -1; after < place + length; after++) {
          const target = after < 0 ? 0 : partners[after] + 1;
          if (target != previous) tryShift(shifter, distance, start, length, target);
          previous = target;
        }
        if (shifter.trials >= MOST_TRIALS) return;
      }
    }
  }
}

function editsOf(
  shifter: Shifter,
  words: Span<i32>,
  length: i32,
  reference: Span<i32>,
  referenceLength: i32,
): i32 {
  if (length == 0 || referenceLength == 0) return length + referenceLength;
  const beam = shifter.beam;
  startBeam(beam, reference, referenceLength, length);
  shifter.words.copyFrom(words, length);
  shifter.trials = 0;
  let shifts = 0;
  while (true) {
    const distance = fillRows(beam, shifter.words, 0, beam.rows);
    shifter.gain = 0;
    if (distance > 0) {
      trace(shifter);
      tryShifts(shifter, distance);
    }
    if (shifter.gain == 0 || shifter.trials >= MOST_TRIALS) return shifts + distance;
    shifter.words.copyFrom(shifter.best, length);
    shifts++;
  }
}

/** Lowers each line's entry of `edits` to what this reference needs. */
export function countTerEdits(
  shifter: Shifter,
  hypothesis: Lines,
  reference: Lines,
  from: i32,
  to: i32,
  edits: Span<i32>,
): void {
  for (let line = from; line < to; line++) {
    edits[line] = min(
      edits[line],
      editsOf(
        shifter,
        hypothesis.words(line),
        hypothesis.length(line),
        reference.words(line),
        reference.length(line),
      ),
    );
  }
}
