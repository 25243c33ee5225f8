// Back-propagation through the tagger's network, and the update of its weights.

import { OptimizerStruct, PassStruct } from '../wasm/punctuation.js';
import type { Ref } from '../wasm/struct.js';
import type { Pointer } from '../wasm/workspace.js';
import { FEATURES } from './features.js';
import { GATES, type Network, SCORES, TAPS } from './network.js';
import { HEADS } from './tags.js';

export type Head = keyof typeof HEADS;

const LOSS_WEIGHTS: Record<Head, number> = { mark: 1, case: 0.7, question: 0.15 };
export const HEAD_NAMES = /* @__PURE__ */ Object.keys(HEADS) as Head[];

/** A row of embeddings is updated only when its feature occurs, so it takes larger steps. */
const EMBEDDING_RATE = 3;
const [DECAY, EMBEDDING_DECAY] = [0.1, 0.05];

/** Learns from batches that fill the network. */
export class Learner {
  /** For each head, a signed byte for each step. */
  readonly labels: Record<Head, Pointer>;
  /** Laid out as the weights are. */
  readonly gradients: Pointer;
  private readonly optimizer: Ref<'Optimizer'>;
  /** The gradients of a layer's output and input, by turns. Rows of zeros follow each. */
  private readonly flows: Pointer[];
  private readonly transposed: Pointer;
  private readonly carried: Pointer;
  private readonly zeroRow: Pointer;

  /** Gives the network random weights. */
  constructor(
    private readonly network: Network,
    dropout: number,
    random: () => number,
  ) {
    const { workspace, layout, line, capacity, pass, weights } = network;
    const { width } = network.shape;
    const [gradients, means, squares] = [0, 1, 2].map(() => network.zeros(4 * layout.size));
    const [mark, kind, question] = HEAD_NAMES.map(() => network.zeros(capacity));
    this.labels = { mark, case: kind, question };
    this.gradients = gradients;
    this.optimizer = OptimizerStruct.create(workspace, { weights, gradients, means, squares });
    this.flows = [0, 1].map(() => network.zeros((capacity + TAPS) * line));
    this.transposed = network.zeros(TAPS * GATES * width * line);
    this.carried = network.zeros(line);
    this.zeroRow = network.zeros(line);
    const seeds = Uint32Array.from({ length: 4 }, () => 1 + random() * (2 ** 32 - 1));
    PassStruct.set(workspace, pass, 'random', workspace.put(seeds));
    PassStruct.set(workspace, pass, 'dropout', dropout);

    const values = workspace.floats(weights, layout.size);
    const draw = (start: number, count: number, deviation: number): void => {
      for (let i = start; i < start + count; i++) values[i] = (2 * random() - 1) * Math.sqrt(3) * deviation;
    };
    draw(0, network.shape.rows * width, 0.08);
    draw(layout.scores, width * SCORES, width ** -0.5);
    for (const start of layout.layers) {
      const biases = start + TAPS * width * GATES * width;
      draw(start, biases - start, (TAPS * width) ** -0.5);
      // Cells start with memories from under a word to a sentence, and with their outputs open.
      for (let i = 0; i < width; i++) values[biases + width + i] = -1.5 + 3.5 * (i / width) ** 2;
      values.fill(0.3, biases + 2 * width, biases + 3 * width);
    }
  }

  /** Adds the gradient of the batch's summed loss to `gradients`, and returns that loss. */
  backward(): number {
    const { network } = this;
    const { workspace, layout, line, capacity: rows, pass, scores, inputs, weights } = network;
    const { width, delays } = network.shape;
    const { kernels } = workspace;
    network.forward(rows);
    let loss = 0;
    for (const head of HEAD_NAMES) {
      const { first, classes } = HEADS[head];
      loss += kernels.softmaxLoss(
        rows,
        scores + 4 * first,
        4 * SCORES,
        classes,
        this.labels[head],
        LOSS_WEIGHTS[head],
      );
    }
    const used = HEADS.question.first + HEADS.question.classes;
    for (let at = scores / 4; at < scores / 4 + rows * SCORES; at += SCORES)
      workspace.f32.fill(0, at + used, at + SCORES);

    let [flow, next] = this.flows;
    const back = { rows, columns: width, depthStep: 4, right: this.transposed };
    this.addGradient(layout.scores, inputs[delays.length], width, scores, SCORES);
    kernels.transpose(weights + 4 * layout.scores, width, SCORES, this.transposed);
    network.multiply({
      ...back,
      depth: SCORES,
      left: scores,
      rowStep: 4 * SCORES,
      initial: this.zeroRow,
      initialStep: 0,
      out: flow,
    });

    for (let layer = delays.length - 1; layer >= 0; layer--) {
      const [gates, start] = [network.gates[layer], layout.layers[layer]];
      kernels.gateBackward(pass, gates, network.cells[layer], flow, this.carried);
      this.addGradient(start, inputs[layer] - (TAPS - 1) * line, TAPS * width, gates, GATES * width);
      // An input feeds its own step and the next two, so its gradient is a convolution with the taps reversed.
      const tapBytes = GATES * width * line;
      for (let tap = 0; tap < TAPS; tap++)
        kernels.transpose(
          weights + 4 * start + tap * tapBytes,
          width,
          GATES * width,
          this.transposed + (TAPS - 1 - tap) * tapBytes,
        );
      const residual = { initial: flow + delays[layer] * line, initialStep: line };
      network.multiply({
        ...back,
        ...residual,
        depth: TAPS * GATES * width,
        left: gates,
        rowStep: GATES * line,
        out: next,
      });
      [flow, next] = [next, flow];
    }
    kernels.embedBackward(pass, network.features, FEATURES, inputs[0], flow, this.gradients);
    return loss;
  }

  /** The gradient of the matrix at `start`, from its inputs and the gradient of its outputs. */
  private addGradient(start: number, left: Pointer, rows: number, right: Pointer, columns: number): void {
    const { network } = this;
    const { capacity: depth, line } = network;
    const out = this.gradients + 4 * start;
    network.multiply({
      rows,
      columns,
      depth,
      left,
      rowStep: 4,
      depthStep: line,
      right,
      initial: out,
      initialStep: 4 * columns,
      out,
    });
    network.workspace.kernels.sumRows(right, depth, columns, out + 4 * rows * columns);
  }

  /** Takes a step against the gradients, and clears them. */
  update(rate: number): void {
    const { workspace, layout, features, capacity, shape } = this.network;
    const dense = shape.rows * shape.width;
    workspace.kernels.adam(this.optimizer, dense, layout.size - dense, rate, DECAY);
    workspace.kernels.adamOnRows(
      this.optimizer,
      features,
      capacity * FEATURES,
      shape.width,
      rate * EMBEDDING_RATE,
      EMBEDDING_DECAY,
    );
  }
}
