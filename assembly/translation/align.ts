// Word alignment by IBM model 2 with a diagonal prior (Dyer et al. 2013) and then by an HMM, in both directions at
// once, so that the two can be trained to agree (Liang et al. 2006). A direction is named for the side whose words it
// explains. A sentence pair's cells are a row for each source word.

import { Span } from '../span';
import { forwardBackward } from './hmm';
import { create, room, zeros } from '../host';
import { Lines, List } from '../list';
import { PairTable, createPairs } from '../lm/pair-table';
import { symmetrise } from './symmetrise';

const TENSION: f32 = 4;
/** The prior that a word is linked to the null word, which is to say to none. */
const NULL_PRIOR: f32 = 0.08;
const SMOOTHING: f32 = 1e-7;

@unmanaged
class Direction {
  text: Lines;
  /** By pair of words: the probability of this side's given the other's, and its expected count. */
  probabilities: Span<f32>;
  counts: Span<f32>;
  /** By word, the same given no word. */
  nullProbabilities: Span<f32>;
  nullCounts: Span<f32>;
  /** For the sentence in hand: by cell and by word, the posteriors; by word, e^(tension × its place). */
  links: Span<f32>;
  nullLinks: Span<f32>;
  places: Span<f32>;
  best: Span<i32>;
}

@unmanaged
export class Aligner {
  source: Direction;
  target: Direction;
  pairs: PairTable;
  /** The pair of words in each cell, and where each line's cells start. */
  cells: Span<i32>;
  firstCells: Span<i32>;
  /** By cell; or the HMM's scratch. */
  priors: Span<f32>;
  marks: Span<u8>;
  /** The result: a source place and a target place for each link, and where each line's end. */
  links: List<i32>;
  linkEnds: Span<i32>;
}

function createDirection(text: Lines, pairs: i32, longest: i32): Direction {
  const side = create<Direction>();
  side.text = text;
  side.probabilities = room<f32>(pairs);
  side.counts = zeros<f32>(pairs);
  side.nullProbabilities = room<f32>(text.vocabulary);
  side.nullCounts = zeros<f32>(text.vocabulary);
  for (let pair = 0; pair < pairs; pair++) side.probabilities[pair] = 1;
  for (let word = 0; word < text.vocabulary; word++) side.nullProbabilities[word] = 1;
  side.links = room<f32>(longest * longest);
  side.nullLinks = room<f32>(longest);
  side.places = room<f32>(longest);
  side.best = room<i32>(longest);
  return side;
}

/** No line is longer than `longest`, and they have `cellCount` cells in all. */
export function createAligner(source: Lines, target: Lines, longest: i32, cellCount: i32): Aligner {
  const aligner = create<Aligner>();
  aligner.source = createDirection(source, 0, 0);
  aligner.target = createDirection(target, 0, 0);
  aligner.pairs = createPairs(cellCount / 16);
  aligner.cells = room<i32>(cellCount);
  aligner.firstCells = zeros<i32>(source.count + 1);
  aligner.priors = room<f32>((longest + 5) * (longest + 1));
  aligner.marks = room<u8>((longest + 2) * (longest + 4));
  aligner.links = List.create<i32>(2 * source.starts[source.count]);
  aligner.linkEnds = room<i32>(source.count);
  return aligner;
}

export function numberCells(aligner: Aligner, from: i32, to: i32): void {
  const source = aligner.source.text;
  const target = aligner.target.text;
  for (let line = from, at = aligner.firstCells[from]; line < to; line++) {
    for (let i = source.starts[line]; i < source.starts[line + 1]; i++) {
      for (let j = target.starts[line]; j < target.starts[line + 1]; j++)
        aligner.cells[at++] = aligner.pairs.add(source.ids[i], target.ids[j]);
    }
    aligner.firstCells[line + 1] = at;
  }
}

/** Once all cells are numbered. */
export function startTraining(aligner: Aligner, longest: i32): void {
  aligner.source = createDirection(aligner.source.text, aligner.pairs.size, longest);
  aligner.target = createDirection(aligner.target.text, aligner.pairs.size, longest);
}

function weighByPriors(
  aligner: Aligner,
  side: Direction,
  words: i32,
  count: i32,
  step: i32,
  stride: i32,
): void {
  const links = side.links;
  for (let word = 0; word < words; word++) {
    let priors: f32 = 0;
    let sum: f32 = 0;
    for (let i = 0, at = word * stride; i < count; i++, at += step) {
      priors += aligner.priors[at];
      sum += links[at] *= aligner.priors[at];
    }
    const nullLink = (side.nullLinks[word] * priors * NULL_PRIOR) / (1 - NULL_PRIOR);
    const scale: f32 = 1 / (sum + nullLink + 1e-30);
    side.nullLinks[word] = nullLink * scale;
    for (let i = 0, at = word * stride; i < count; i++, at += step) links[at] *= scale;
  }
}

/** A word's cells are `count` in number and `step` apart, and the next word's start `stride` on. */
function explain(
  aligner: Aligner,
  side: Direction,
  line: i32,
  count: i32,
  step: i32,
  stride: i32,
  hmm: bool,
): void {
  const cells = aligner.cells.from(aligner.firstCells[line]);
  const words = side.text.lengthOf(line);
  const links = side.links;
  for (let at = 0; at < words * count; at++) links[at] = side.probabilities[cells[at]];
  for (let word = 0; word < words; word++)
    side.nullLinks[word] = side.nullProbabilities[side.text.words(line)[word]];
  if (hmm && count > 0) forwardBackward(links, side.nullLinks, words, count, step, stride, aligner.priors);
  else weighByPriors(aligner, side, words, count, step, stride);
  for (let word = 0; word < words; word++) {
    let most = side.nullLinks[word];
    side.best[word] = -1;
    for (let i = 0, at = word * stride; i < count; i++, at += step) {
      if (links[at] <= most) continue;
      most = links[at];
      side.best[word] = i;
    }
  }
}

function placeWords(side: Direction, count: i32): void {
  for (let i = 0; i < count; i++) side.places[i] = Mathf.exp((TENSION * (<f32>i + 0.5)) / <f32>count);
}

function findPriors(aligner: Aligner, rows: i32, columns: i32): void {
  placeWords(aligner.source, rows);
  placeWords(aligner.target, columns);
  for (let i = 0; i < rows; i++) {
    const own = aligner.source.places.splat(i);
    for (let j = 0; j < columns; j += 4) {
      const others = aligner.target.places.vector(j);
      aligner.priors.setVector(i * columns + j, f32x4.div(f32x4.pmin(own, others), f32x4.pmax(own, others)));
    }
  }
}

function explainBoth(aligner: Aligner, line: i32, hmm: bool): void {
  const rows = aligner.source.text.lengthOf(line);
  const columns = aligner.target.text.lengthOf(line);
  if (!hmm) findPriors(aligner, rows, columns);
  explain(aligner, aligner.source, line, columns, 1, columns, hmm);
  explain(aligner, aligner.target, line, rows, columns, 1, hmm);
}

function collect(aligner: Aligner, side: Direction, other: Direction, line: i32, agree: bool): void {
  const first = aligner.firstCells[line];
  for (let at = 0; at < aligner.firstCells[line + 1] - first; at++)
    side.counts[aligner.cells[first + at]] += agree ? side.links[at] * other.links[at] : side.links[at];
  const words = side.text.words(line);
  for (let word = 0; word < side.text.lengthOf(line); word++)
    side.nullCounts[words[word]] += side.nullLinks[word];
}

/** The expectation step for some lines. With `agree`, a link counts as far as both directions believe in it. */
export function expectLinks(aligner: Aligner, from: i32, to: i32, agree: bool, hmm: bool): void {
  for (let line = from; line < to; line++) {
    explainBoth(aligner, line, hmm);
    collect(aligner, aligner.source, aligner.target, line, agree);
    collect(aligner, aligner.target, aligner.source, line, agree);
  }
}

function normalise(side: Direction, pairs: PairTable, givens: Span<i32>, vocabulary: i32): void {
  const totals = zeros<f64>(vocabulary);
  for (let pair = 0; pair < pairs.size; pair++) totals[givens[2 * pair]] += side.counts[pair] += SMOOTHING;
  for (let pair = 0; pair < pairs.size; pair++)
    side.probabilities[pair] = <f32>(side.counts[pair] / totals[givens[2 * pair]]);
  side.counts.fill(0, pairs.size);
  let total: f64 = 0;
  for (let word = 0; word < side.text.vocabulary; word++) total += side.nullCounts[word] += SMOOTHING;
  for (let word = 0; word < side.text.vocabulary; word++)
    side.nullProbabilities[word] = <f32>(side.nullCounts[word] / total);
  side.nullCounts.fill(0, side.text.vocabulary);
}

export function maximise(aligner: Aligner): void {
  const words = changetype<Span<i32>>(aligner.pairs.keys.items);
  normalise(aligner.source, aligner.pairs, words.from(1), aligner.target.text.vocabulary);
  normalise(aligner.target, aligner.pairs, words, aligner.source.text.vocabulary);
}

export function chooseLinks(aligner: Aligner, from: i32, to: i32, hmm: bool): void {
  for (let line = from; line < to; line++) {
    explainBoth(aligner, line, hmm);
    const rows = aligner.source.text.lengthOf(line);
    const columns = aligner.target.text.lengthOf(line);
    symmetrise(aligner.source.best, rows, aligner.target.best, columns, aligner.marks, aligner.links);
    aligner.linkEnds[line] = aligner.links.length;
  }
}
