// Plain values that pass between the layers.

/** The kind of values that a network gave. Logarithms are natural ones. */
export type Input = 'probabilities' | 'log-probabilities' | 'logits';

/** Rows of `dim` values, one after another. Nothing is promised of them: a Posteriorgram is a checked one. */
export interface Matrix {
  data: Float32Array;
  dim: number;
  /** Which rows belong to which utterance, in order. */
  utterances?: Utterance[];
  /** The name of each class. */
  columns?: string[];
  input?: Input;
  /** Seconds from one row to the next. */
  frameShift?: number;
  /** The column of the CTC blank. */
  blank?: number;
  /** The shape of the array, if it was a tensor. `dim` is its last axis, and any padding is still in `data`. */
  dims?: readonly number[];
  /** Of a batch that has been cut into utterances: the frames that each item had with its padding. */
  paddedLength?: number;
  /** What a reader found, in words. */
  source?: string;
  /** @internal Where these are some of a file's rows: the number of the first, and how many it has in all. */
  firstRow?: number;
  totalRows?: number;
}

export interface Quantized {
  /** As probabilities. */
  posteriors: Matrix;
  /** Their keys, laid out alike: each class's level, from 0 to 2^bits - 1. */
  levels: Uint8Array;
  bits: number;
}

/** Rows `start` up to, and without, `end`. */
export interface RowRange {
  start: number;
  end: number;
}

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Utterance extends RowRange {
  id: string;
  speaker?: string;
}

/** A stretch of frames with one label, such as a phone or a word. */
export interface Segment<L extends Label = Label> extends RowRange {
  label?: L;
  utterance?: string;
}

export type Label = number | string;

export interface Labels {
  values: ArrayLike<Label>;
  /** Batch × frames, if the values are those of a padded batch. */
  dims?: readonly number[];
  /** Which values belong to which utterance, where the file says. */
  utterances?: Utterance[];
}

/** Called now and then during long work. */
export type Progress = (done: number, total: number) => void;

/** A line, a cue or a word, with its times in seconds if they are known. */
export interface TimedText {
  text: string;
  start?: number;
  end?: number;
}

/** Nodes are numbered from 0, in any order. */
export interface Lattice {
  nodes: number;
  start: number;
  end: number;
  /** `word` is empty on an arc that has none; `score` is a natural logarithm, and higher is better. */
  arcs: { from: number; to: number; word: string; score: number }[];
}

export interface Word extends TimedText {
  /** From 0 to 1. */
  confidence?: number;
  speaker?: string;
  channel?: string;
  /** In sclite's notation, where there is a choice of words: `{ a / b / @ }`. `text` then has the first branches. */
  alternation?: string;
  /** From forced alignment, if asked for: the word's letters, or the model's pieces of it. */
  letters?: Word[];
}

/** A line, an utterance or a cue. Its `text` holds only what was said: no markup, speaker label or id. */
export interface TranscriptSegment extends Word {
  id?: string;
  /** The words of `text` in order, where their own times or confidences are known. */
  words?: Word[];
  /** A stretch that a reference leaves out of scoring, with whatever was recognised in it. Its `text` is empty. */
  ignored?: boolean;
  /** Which reference, from 0, in a file that holds several. */
  reference?: number;
  /** The n best texts, best first. */
  alternatives?: string[];
  /** Until it is decoded, `text` is empty. */
  lattice?: Lattice;
}

export interface Recording {
  /** Absent where the file names no recordings. */
  id?: string;
  segments: TranscriptSegment[];
}

/** What was said, with whatever ids, times, speakers and confidences are known. Each step hands on what it did not change. */
export interface Transcript {
  recordings: Recording[];
  /** Of one that was read from a file: the file's name, its format, and what was found in it, in words. */
  name?: string;
  format?: string;
  source?: string;
  /** Whether the caller named the format, so that no other reading of the file is to be considered. */
  formatGiven?: boolean;
}

/** One entry of a transcript file as it streams past: a segment and its recording. In a CTM, each is a word. */
export interface Piece extends TranscriptSegment {
  document?: string;
}
