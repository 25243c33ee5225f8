// Changes the rate of a stream of samples, with no shift in time.

import type { Speex } from '#speex';

/** From 44.1 to 16 kHz, this keeps 7 kHz to within 0.2 dB, and takes 111 dB off 9 kHz. */
const QUALITY = 5;
const BLOCK = 2 ** 14;

let loading: Promise<Speex> | undefined;

export class Resampler {
  private readonly state: number;
  /** A block of input, a block of output, and then the two counts. */
  private readonly memory: number;
  private taken = 0;
  private given = 0;

  private constructor(
    private readonly speex: Speex,
    readonly from: number,
    private readonly to: number,
  ) {
    this.memory = speex.malloc(4 * (2 * BLOCK + 2));
    this.state = speex.init(1, from, to, QUALITY, 0);
    speex.skipZeros(this.state);
  }

  static async create(from: number, to: number): Promise<Resampler> {
    loading ??= import('#speex').then(({ loadSpeex }) => loadSpeex());
    return new Resampler(await loading, from, to);
  }

  /** Takes as much of `samples` as gives a block of output or less. */
  private step(samples: Float32Array): { taken: number; output: Float32Array } {
    const { speex } = this;
    const [input, output, counts] = [0, BLOCK, 2 * BLOCK].map((offset) => this.memory / 4 + offset);
    const block = samples.subarray(0, BLOCK);
    speex.HEAPF32.set(block, input);
    speex.HEAPU32.set([block.length, BLOCK], counts);
    speex.process(this.state, 0, 4 * input, 4 * counts, 4 * output, 4 * counts + 4);
    return {
      taken: speex.HEAPU32[counts],
      output: speex.HEAPF32.slice(output, output + speex.HEAPU32[counts + 1]),
    };
  }

  *push(samples: Float32Array): Generator<Float32Array> {
    this.taken += samples.length;
    for (let at = 0; at < samples.length;) {
      const { taken, output } = this.step(samples.subarray(at));
      at += taken;
      this.given += output.length;
      yield output;
    }
  }

  /** Silence pushes the last samples through the filter, until the output lasts as long as the input. */
  *finish(): Generator<Float32Array> {
    for (let left = Math.round((this.taken * this.to) / this.from) - this.given; left > 0;) {
      const output = this.step(new Float32Array(1024)).output.subarray(0, left);
      left -= output.length;
      yield output;
    }
  }

  free(): void {
    this.speex.destroy(this.state);
    this.speex.free(this.memory);
  }
}
