// The tagger's network: summed embeddings, quasi-recurrent layers with residuals, and a linear layer of scores.
// With s(x) = x / √(1 + x²), a layer makes of its input x at step t:
//
//   z, f, o = W · [x(t-2), x(t-1), x(t)] + b
//   c(t)    = g · c(t-1) + (1 - g) · s(z),  where g = (1 + s(f)) / 2
//   y(t)    = x(t - delay) + c(t) · max(0, o)
//
// A layer looks ahead by answering late. So the scores at step t are those of the word at t less the sum of the delays.

import { PassStruct, ProductStruct, type PunctuationWorkspace } from '../wasm/punctuation.js';
import type { Ref } from '../wasm/struct.js';
import type { Pointer } from '../wasm/workspace.js';
import { FEATURES } from './features.js';

/** The steps that a layer reads, and the vectors z, f and o that it makes of them. */
export const [TAPS, GATES] = [3, 3];
/** Scores for each word, padded to what the matrix product needs. */
export const SCORES = 16;

export interface Shape {
  /** Rows of embeddings. */
  rows: number;
  /** A multiple of 8. */
  width: number;
  /** One for each layer, from 0 to 2. */
  delays: readonly number[];
}

/**
 * Where each matrix starts among the weights. The embeddings come first, then the layers, then the scores. Those
 * matrices have a row for each input, and a last one of biases.
 */
export function layoutOf({ rows, width, delays }: Shape): { layers: number[]; scores: number; size: number } {
  const start = (layer: number): number => rows * width + layer * (TAPS * width + 1) * GATES * width;
  const scores = start(delays.length);
  return { layers: delays.map((_, layer) => start(layer)), scores, size: scores + (width + 1) * SCORES };
}

export function delayOf({ delays }: Shape): number {
  return delays.reduce((sum, delay) => sum + delay, 0);
}

export type Product = Parameters<typeof ProductStruct.create>[1];

/** Weights and working memory, laid out in a workspace. Sizes named `line` are the bytes of a row. */
export class Network {
  readonly layout: ReturnType<typeof layoutOf>;
  readonly line: number;
  readonly weights: Pointer;
  readonly features: Pointer;
  /** The input of each layer and then of the scores. The rows before each hold the steps before this pass. */
  readonly inputs: Pointer[];
  readonly gates: Pointer[];
  readonly cells: Pointer[];
  readonly scores: Pointer;
  readonly pass: Ref<'Pass'>;
  private readonly product: Ref<'Product'>;

  /** A pass takes at most `capacity` words, which is a multiple of 4. */
  constructor(
    readonly workspace: PunctuationWorkspace,
    readonly shape: Shape,
    readonly capacity: number,
  ) {
    const line = (this.line = 4 * shape.width);
    const margin = TAPS - 1;
    const rows = (bytes: number): Pointer => this.zeros((capacity + 2 * margin) * bytes) + margin * bytes;
    this.layout = layoutOf(shape);
    this.weights = this.zeros(4 * this.layout.size);
    this.features = this.zeros(4 * FEATURES * capacity);
    this.inputs = [0, ...shape.delays].map(() => rows(line));
    this.gates = shape.delays.map(() => rows(GATES * line));
    this.cells = shape.delays.map(() => rows(line));
    this.scores = rows(4 * SCORES);
    this.pass = PassStruct.create(workspace, { words: 0, width: shape.width, dropout: 0, random: 0 });
    this.product = ProductStruct.allocate(workspace, 1);
  }

  zeros(bytes: number): Pointer {
    const pointer = this.workspace.allocate(bytes);
    this.workspace.bytes(pointer, bytes).fill(0);
    return pointer;
  }

  multiply(product: Product): void {
    for (const name in product)
      ProductStruct.set(this.workspace, this.product, name as keyof Product, product[name as keyof Product]);
    this.workspace.kernels.multiply(this.product);
  }

  /** Applies the matrix at `start` among the weights to the `depth` values from each row of `left` on. */
  private affine(
    start: number,
    rows: number,
    left: Pointer,
    depth: number,
    columns: number,
    out: Pointer,
  ): void {
    const right = this.weights + 4 * start;
    const initial = right + 4 * depth * columns;
    this.multiply({
      rows,
      columns,
      depth,
      left,
      rowStep: this.line,
      depthStep: 4,
      right,
      initial,
      initialStep: 0,
      out,
    });
  }

  /** From `features` to `scores`. */
  forward(words: number): void {
    const { workspace, inputs, gates, cells, line, pass, layout } = this;
    const { width, delays } = this.shape;
    PassStruct.set(workspace, pass, 'words', words);
    workspace.kernels.embed(pass, this.features, FEATURES, this.weights, inputs[0]);
    delays.forEach((delay, i) => {
      this.affine(
        layout.layers[i],
        words,
        inputs[i] - (TAPS - 1) * line,
        TAPS * width,
        GATES * width,
        gates[i],
      );
      workspace.kernels.gate(pass, gates[i], cells[i], inputs[i] - delay * line, inputs[i + 1]);
    });
    this.affine(layout.scores, words, inputs[delays.length], width, SCORES, this.scores);
  }

  /** All that a pass needs of the text before it: each layer's last two inputs and its last cells. */
  newState(): Uint8Array {
    return new Uint8Array(this.shape.delays.length * TAPS * this.line);
  }

  /** A forward pass that goes on from `state`, and brings it up to date. */
  advance(words: number, state: Uint8Array): void {
    const { workspace, line } = this;
    const eachPart = (step: number, copy: (memory: Uint8Array, saved: Uint8Array) => void): void =>
      this.cells.forEach((cells, i) => {
        const [start, inputBytes] = [i * TAPS * line, (TAPS - 1) * line];
        copy(workspace.bytes(cells + (step - 1) * line, line), state.subarray(start, start + line));
        copy(
          workspace.bytes(this.inputs[i] + step * line - inputBytes, inputBytes),
          state.subarray(start + line, start + line + inputBytes),
        );
      });
    eachPart(0, (memory, saved) => memory.set(saved));
    this.forward(words);
    eachPart(words, (memory, saved) => saved.set(memory));
  }
}
