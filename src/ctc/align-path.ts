// The best path of a text's labels through some frames: the tokens and the band go to the kernels, and a path comes back.

import { EarshotError, formatCount } from '../core/errors.js';
import { option } from '../core/options.js';
import type { RowRange } from '../core/types.js';
import type { Posteriorgram } from '../frames/posteriorgram.js';
import { CLOSED, type ForcedAlignWorkspace, TokenStruct, TrellisStruct } from '../wasm/forced-align.js';
import type { Ref } from '../wasm/struct.js';
import { type PlacedLabels, findBand } from './align-band.js';
import { ANY_LETTER, type SpeltWord } from './align-spelling.js';
import type { CtcVocabulary } from './vocabulary.js';

/**
 * Costs in nats, tuned on dev data. Lower ones report accented speech as gaps, and higher ones miss short sentences.
 */
const COSTS = { speechCost: 2, skipCost: 2 };
/** For a gap to begin or end between two sentences or segments, and between two words inside one. */
const BETWEEN_SENTENCES = 10;
const BETWEEN_WORDS = 15;

/** The labels in an anchor: about three words. */
const RUN_OF_LETTERS = 12;
const RUN_OF_SUBWORDS = 4;
/** Rows go to the kernels in blocks of about this many values. */
const BLOCK_VALUES = 2 ** 15;

export interface TextWord {
  spelt: SpeltWord;
  startsSentence: boolean;
}

export interface Path {
  /** For each frame, four times the number of a token, plus AT_LABEL, AT_GAP, or 0 in the pause before the token. */
  states: Int32Array;
  /** For each frame, the model's likeliest label. */
  best: Int32Array;
}

/** The words' labels in order are the tokens. Returns their address, and their letters for finding anchors. */
function putTokens(
  workspace: ForcedAlignWorkspace,
  words: readonly TextWord[],
  count: number,
  vocabulary: CtcVocabulary,
  gaps: boolean,
): { tokens: Ref<'Token'>; written: PlacedLabels; leastFrames: number } {
  const dim = vocabulary.columns.length;
  const [anyLetter, quiet, anything] = [dim, dim + 1, dim + 2];
  const tokens = TokenStruct.allocate(workspace, count + 1);
  const fields = workspace.integers(tokens, ((count + 1) * TokenStruct.bytes) / 4);
  const { offsets, bytes } = TokenStruct;
  const [labels, places] = [new Int32Array(count), new Int32Array(count)];
  let [token, letters, leastFrames, previous] = [0, 0, count, ANY_LETTER];
  const put = (label: number, pause: number, opening: number): void => {
    const repeats = Number(label === previous && label !== ANY_LETTER);
    const at = token * bytes;
    fields[(at + offsets.label) >> 2] = label === ANY_LETTER ? anyLetter : label;
    fields[(at + offsets.pause) >> 2] = pause;
    fields[(at + offsets.opening) >> 2] = gaps ? opening : CLOSED;
    fields[(at + offsets.repeats) >> 2] = repeats;
    if (vocabulary.labels[label]?.kind === 'text') {
      labels[letters] = label;
      places[letters++] = token;
    }
    leastFrames += repeats;
    previous = label;
    token++;
  };
  for (const { spelt, startsSentence } of words) {
    for (let i = 0; i < spelt.labels.length && token < count; i++) {
      if (i > 0) put(spelt.labels[i], spelt.guessed ? anything : vocabulary.blank, CLOSED);
      else if (token === 0) put(spelt.labels[0], quiet, BETWEEN_SENTENCES);
      else put(spelt.labels[0], vocabulary.blank, startsSentence ? BETWEEN_SENTENCES : BETWEEN_WORDS);
    }
  }
  put(ANY_LETTER, quiet, count > 0 ? BETWEEN_SENTENCES : 0);
  return { tokens, written: { labels: labels.subarray(0, letters), places }, leastFrames };
}

function heardLabels(best: Int32Array, vocabulary: CtcVocabulary): PlacedLabels {
  const [labels, places] = [new Int32Array(best.length), new Int32Array(best.length)];
  const isText = Uint8Array.from(vocabulary.labels, ({ kind }) => Number(kind === 'text'));
  let count = 0;
  for (let frame = 0, previous = -1; frame < best.length; previous = best[frame++]) {
    labels[count] = best[frame];
    places[count] = frame;
    count += isText[best[frame]] & Number(best[frame] !== previous);
  }
  return { labels: labels.subarray(0, count), places };
}

/** A delimiter must part the words. Before the first and after the last, the path may hold one or not. */
export function findPath(
  workspace: ForcedAlignWorkspace,
  { data, dim, input }: Posteriorgram,
  range: RowRange,
  words: readonly TextWord[],
  vocabulary: CtcVocabulary,
  gaps: boolean,
): Path {
  const { kernels } = workspace;
  const { blank, delimiter = blank } = vocabulary;
  const frames = range.end - range.start;
  const labelCount = words.reduce((sum, { spelt }) => sum + spelt.labels.length, 0);
  const count = Math.max(0, labelCount - Number(delimiter !== blank));
  const { tokens, written, leastFrames } = putTokens(workspace, words, count, vocabulary, gaps);
  if (leastFrames > frames)
    throw new EarshotError(
      `there is more text than the audio could hold: its labels need a frame each, ${formatCount(leastFrames)} in all, and the audio has ${formatCount(frames)}; give only the text of this audio`,
    );

  const capacity = Math.ceil(BLOCK_VALUES / dim);
  const [block, perFrame] = [workspace.allocate(4 * capacity * dim), workspace.allocate(4 * frames)];
  const eachBlock = (take: (first: number, rows: number) => void): void => {
    for (let first = 0; first < frames; first += capacity) {
      const [rows, from] = [Math.min(capacity, frames - first), (range.start + first) * dim];
      workspace.f32.set(data.subarray(from, from + rows * dim), block / 4);
      take(first, rows);
    }
  };
  eachBlock((first, rows) => kernels.bestLabels(block, rows, dim, perFrame + 4 * first));
  const best = workspace.integers(perFrame, frames).slice();
  const heard = heardLabels(best, vocabulary);

  // Without gaps, anchors may leave too few frames for the text between them. The diagonal is then the best guide.
  const mark = workspace.top;
  for (const runLength of [vocabulary.hasSubwords ? RUN_OF_SUBWORDS : RUN_OF_LETTERS, 0]) {
    workspace.top = mark;
    const band = findBand(heard, written, frames, count, runLength);
    const trellis = TrellisStruct.create(workspace, {
      frames,
      dim,
      blank,
      delimiter,
      count,
      tokens,
      ...COSTS,
      lows: workspace.put(band.lows),
      highs: workspace.put(band.highs),
      costs: workspace.allocate(4 * (dim + 4)),
      sums: workspace.allocate(24 * (count + 1)),
      moves: workspace.allocate(band.cells),
    });
    kernels.start(trellis);
    eachBlock((first, rows) => {
      if (input === 'probabilities') kernels.takeLogarithms(block, rows * dim);
      kernels.advance(trellis, block, first, rows);
    });
    if (kernels.finish(trellis, perFrame))
      return { states: workspace.integers(perFrame, frames).slice(), best };
  }
  throw new EarshotError(
    `the text is too dense to fit the audio word for word; give only the text of this audio, or set ${option('gaps', true)}`,
  );
}
