// Plain values that pass between the layers.

/** Rows of `dim` values, one after another. */
export interface Matrix {
  data: Float32Array;
  dim: number;
  /** Which rows belong to which utterance, in order. */
  utterances?: Utterance[];
  /** The name of each class. */
  columns?: string[];
}

/** Rows `start` up to, and without, `end`. */
export interface Utterance {
  id: string;
  start: number;
  end: number;
  speaker?: string;
}

export type Label = number | string;

export interface Labels {
  values: ArrayLike<Label>;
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

/** One entry of a transcript file. */
export interface Piece extends TimedText {
  /** The recording or talk, and its channel. */
  document?: string;
  channel?: string;
  /** The utterance. */
  id?: string;
  /** Which reference, from 0, in a file that holds several. */
  reference?: number;
  /** The n best texts, best first. */
  alternatives?: string[];
  /** Until it is decoded, `text` is empty. */
  lattice?: Lattice;
}
