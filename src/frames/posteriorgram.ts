// A matrix of posteriors that has been checked, with what is known about it.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { allocateArray } from '../core/memory.js';
import {
  type OptionTypes,
  checkChoice,
  checkInteger,
  checkOptions,
  invalidOption,
  option,
} from '../core/options.js';
import type { Input, Matrix, Utterance } from '../core/types.js';
import { posteriorModule } from '../wasm/search.js';
import {
  type Lengths,
  type Rows,
  type Tensor,
  checkColumns,
  checkUtterances,
  orderColumns,
  rowCount,
  toMatrix,
  transpose,
  unbatch,
} from './matrix.js';
import { INPUTS, RowBuffer } from './row-buffer.js';
import { checkValues, isClassesByFrames, refuseProbabilitiesAsLogits } from './values.js';

export const MAX_DIM = 65536;

/** How to read rows. Every call that takes rows takes these. */
export interface RowOptions {
  /** What the values are. Default: what the rows say; else what a model's exemplars were; else 'probabilities'. */
  input?: Input;
  /** The frames in each item of a padded batch. */
  lengths?: Lengths;
  /** Whether the array is classes × frames. By default the sums of a tensor's or a file's values decide. */
  transpose?: boolean;
  /** Takes rows whose values are all equal as frames. By default they are refused as padding. */
  keepUniform?: boolean;
}

export const ROW_OPTIONS: OptionTypes<RowOptions> = {
  input: 'string',
  lengths: 'object',
  transpose: 'boolean',
  keepUniform: 'boolean',
};

export interface PosteriorgramOptions
  extends RowOptions, Pick<Matrix, 'frameShift' | 'columns' | 'blank' | 'utterances'> {
  /** What messages call the first row, where these rows are some of a file's. */
  firstRow?: number;
}

export const POSTERIORGRAM_OPTIONS: OptionTypes<PosteriorgramOptions> = {
  ...ROW_OPTIONS,
  frameShift: 'number',
  columns: 'object',
  blank: 'number',
  utterances: 'object',
  firstRow: 'number',
};

/** The exemplars of a model, which its queries and its new rows must match. */
export interface Exemplars {
  dim: number;
  input: Input;
  columns?: readonly string[];
}

/** Frames of class posteriors. They are checked here, once, and every call then takes them as they are. */
export class Posteriorgram implements Matrix {
  /** Row after row. A Float32Array that was given is not copied, and must not be changed afterwards. */
  readonly data: Float32Array;
  /** The number of classes. */
  readonly dim: number;
  readonly input: Input;
  /** Seconds from one frame to the next. */
  readonly frameShift?: number;
  /** The name of each class. */
  readonly columns?: string[];
  /** The column of the CTC blank. */
  readonly blank?: number;
  readonly utterances?: Utterance[];
  /** Of a batch: the frames that each item had with its padding. */
  readonly paddedLength?: number;
  /** What was read, in words, if the rows came from a file or were transposed. */
  readonly source?: string;

  /** @internal Trusts the matrix, which must be made of rows that were checked. */
  constructor(matrix: Matrix) {
    this.data = matrix.data;
    this.dim = matrix.dim;
    this.input = matrix.input ?? 'probabilities';
    this.frameShift = matrix.frameShift;
    this.columns = matrix.columns;
    this.blank = matrix.blank;
    this.utterances = matrix.utterances;
    this.paddedLength = matrix.paddedLength;
    this.source = matrix.source;
  }

  /** The options say what the rows do not, or override it. */
  static from(rows: Rows, options: PosteriorgramOptions = {}): Posteriorgram {
    return toPosteriorgram(rows, checkOptions(options, POSTERIORGRAM_OPTIONS));
  }

  /** The number of rows. */
  get frames(): number {
    return rowCount(this);
  }

  /** These frames as probabilities: itself, or a copy if it holds logarithms or logits. */
  toProbabilities(): Posteriorgram {
    if (this.input === 'probabilities') return this;
    const data = allocateArray(Float32Array, this.data.length, 'the probabilities');
    posteriorModule().borrow((workspace) => {
      const buffer = new RowBuffer(workspace, this.dim);
      buffer.each(this, 0, this.frames, (start, count) =>
        data.set(workspace.floats(buffer.pointer, count * this.dim), start * this.dim),
      );
    });
    return new Posteriorgram({ ...this, data, input: 'probabilities' });
  }
}

/** The matrix with a row for each frame. Rows whose width the caller gave are never turned unasked. */
function orient(matrix: Matrix, input: Input, asked?: boolean): Matrix {
  if (!(asked ?? isClassesByFrames(matrix, input))) return matrix;
  if (!asked && (!(matrix.dims || matrix.source) || matrix.columns || matrix.utterances)) {
    throw new EarshotError(
      `the columns sum to 1 and the rows do not, as in classes × frames; set ${option('transpose', true)}, or ${option('transpose', false)} if the rows are frames`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
  const source = [matrix.source, 'transposed from classes × frames'].filter(Boolean).join(', ');
  return { ...transpose(matrix), columns: undefined, source };
}

function checkWidth(matrix: Matrix, wanted?: number): void {
  const { dim } = matrix;
  if (wanted !== undefined && dim !== wanted) {
    const turned = (matrix.paddedLength ?? rowCount(matrix)) === wanted;
    throw new EarshotError(
      `the rows have ${dim} classes, but the index has ${wanted}; ${turned ? `if they are classes × frames set ${option('transpose', true)}, or else ` : ''}use posteriors from the same network`,
    );
  }
  if (dim < 2 || dim > MAX_DIM)
    throw new EarshotError(
      `the rows have width ${dim}; give one column for each of 2 to ${formatCount(MAX_DIM)} classes`,
    );
}

export function checkFrameShift(seconds: number): number {
  if (seconds > 0 && seconds < Infinity) return seconds;
  throw invalidOption(`${option('frameShift')} must be a positive number of seconds, not ${quote(seconds)}`);
}

/** Checks everything but the values. */
function describe(rows: Rows, options: PosteriorgramOptions, exemplars?: Exemplars): Matrix {
  const given = toMatrix(rows, exemplars?.dim);
  const stated = options.input ?? given.input;
  const input = checkChoice('input', stated ?? exemplars?.input ?? 'probabilities', INPUTS);
  const { lengths = (rows as Tensor).lengths } = options;
  const matrix = unbatch(
    orient(given, input, options.transpose ?? (rows instanceof Posteriorgram ? false : undefined)),
    lengths,
  );
  checkWidth(matrix, exemplars?.dim);
  if (!stated && input === 'logits') refuseProbabilitiesAsLogits(matrix);
  const { utterances = matrix.utterances, columns = matrix.columns } = options;
  const { frameShift = matrix.frameShift, blank = matrix.blank } = options;
  matrix.input = input;
  matrix.paddedLength ??= (rows as Matrix).paddedLength;
  matrix.utterances = utterances && checkUtterances(utterances, rowCount(matrix));
  matrix.columns = columns && checkColumns(columns, matrix.dim);
  matrix.frameShift = frameShift === undefined ? frameShift : checkFrameShift(frameShift);
  matrix.blank = blank === undefined ? blank : checkInteger('blank', blank, 0, matrix.dim - 1);
  return matrix;
}

function* check(
  rows: Rows,
  options: PosteriorgramOptions,
  exemplars?: Exemplars,
): Generator<void, Posteriorgram> {
  const matrix = describe(rows, options, exemplars);
  const checked = rows instanceof Posteriorgram && matrix.data === rows.data && matrix.input === rows.input;
  if (!checked) yield* checkValues(matrix, matrix.input!, options);
  return new Posteriorgram(orderColumns(matrix, exemplars?.columns));
}

/** Where rows enter. With `exemplars`, they are read as a model's queries. A posteriorgram's values are not looked at again. */
export function toPosteriorgram(
  rows: Rows,
  options: PosteriorgramOptions,
  exemplars?: Exemplars,
): Posteriorgram {
  for (const steps = check(rows, options, exemplars); ;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** `toPosteriorgram`, letting other work run about every 10 ms. */
export async function toPosteriorgramAsync(
  rows: Rows,
  options: PosteriorgramOptions,
  exemplars?: Exemplars,
): Promise<Posteriorgram> {
  for (let steps = check(rows, options, exemplars), since = performance.now(); ;) {
    const { done, value } = steps.next();
    if (done) return value;
    if (performance.now() - since < 10) continue;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  }
}
