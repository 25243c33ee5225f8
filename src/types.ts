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
