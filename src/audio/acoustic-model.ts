// A CTC network that turns samples into posteriors.

import { concatenate } from '../core/byte-reader.js';
import { EarshotError, freedError } from '../core/errors.js';
import { allocateArray } from '../core/memory.js';
import { checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import { Posteriorgram } from '../frames/posteriorgram.js';
import { type Runtime, Session, type Weights } from './session.js';
import { type ModelSettings, checkConfig, columnsOf, framingOf, unsupportedModel } from './settings.js';
import { type Framing, overWindows } from './windows.js';

/** Attention costs more for each second as a window grows, and a shorter one spends more on its overlap. */
const [WINDOW_SECONDS, OVERLAP_SECONDS] = [30, 4];
/** What Transformers adds to the variance, so that silence can be normalised. */
const VARIANCE_FLOOR = 1e-7;

/** One channel at the model's `sampleRate`, from -1 to 1, whole or in pieces of any length. */
export type Samples = Float32Array | AsyncIterable<Float32Array>;

export interface AcousticModelOptions extends ModelSettings, Weights {
  runtime: Runtime;
  /** For `onnxruntime-node`. Default: the runtime's choice. */
  threads?: number;
}

function normalized(samples: Float32Array): Float32Array {
  let [sum, squares] = [0, 0];
  for (let i = 0; i < samples.length; i++) sum += samples[i];
  const mean = sum / samples.length;
  for (let i = 0; i < samples.length; i++) squares += (samples[i] - mean) ** 2;
  const scale = 1 / Math.sqrt(squares / samples.length + VARIANCE_FLOOR);
  const result = new Float32Array(samples.length);
  for (let i = 0; i < samples.length; i++) result[i] = (samples[i] - mean) * scale;
  return result;
}

/** In place. */
function logSoftmax(logits: Float32Array, dim: number): Float32Array {
  for (let start = 0; start < logits.length; start += dim) {
    let [most, sum] = [-Infinity, 0];
    for (let at = start; at < start + dim; at++) most = Math.max(most, logits[at]);
    for (let at = start; at < start + dim; at++) sum += Math.exp(logits[at] - most);
    if (!(sum > 0))
      throw new EarshotError("the network gave values that are not numbers; check the model's weights", {
        code: 'DAMAGED_MODEL',
      });
    const total = most + Math.log(sum);
    for (let at = start; at < start + dim; at++) logits[at] -= total;
  }
  return logits;
}

export class AcousticModel {
  /** The label of each class. */
  readonly columns: string[];
  /** The column of the CTC blank. */
  readonly blank: number;
  /** Seconds from one frame to the next. */
  readonly frameShift: number;
  readonly sampleRate: number;
  private readonly normalizes: boolean;
  private readonly framing: Framing;
  private session?: Session;

  private constructor(settings: ModelSettings) {
    const { config, preprocessor } = settings;
    const { hop, span } = framingOf(checkConfig(config));
    this.columns = columnsOf(settings);
    const dim = this.columns.length;
    this.blank = checkInteger("config.json's pad_token_id", config.pad_token_id ?? 0, 0, dim - 1);
    this.sampleRate = checkInteger('sampling_rate', preprocessor?.sampling_rate ?? 16000, 1000, 192_000);
    this.normalizes = preprocessor?.do_normalize ?? true;
    this.frameShift = hop / this.sampleRate;
    const [window, overlap] = [WINDOW_SECONDS, OVERLAP_SECONDS].map((time) =>
      Math.round(time / this.frameShift),
    );
    this.framing = { hop, span, window, overlap, dim };
  }

  /** From a model's files. In Node, `loadAcousticModel` finds those and the runtime. */
  static async create(options: AcousticModelOptions): Promise<AcousticModel> {
    const { runtime, config, safetensors, onnx, threads } = checkOptions(options, {
      runtime: 'object',
      config: 'object',
      vocabulary: 'object',
      preprocessor: 'object',
      safetensors: 'object',
      onnx: ['object', 'string'],
      threads: 'number',
    });
    if (!runtime?.InferenceSession)
      throw invalidOption(
        `${option('runtime')} must be the module onnxruntime-web; run "npm install onnxruntime-web"`,
      );
    if (!safetensors === !onnx || safetensors instanceof ArrayBuffer)
      throw invalidOption(`give either ${option('safetensors')} or ${option('onnx')}, as a Uint8Array`);
    const model = new AcousticModel(options);
    model.session = await Session.open(
      runtime,
      config,
      options,
      checkInteger('threads', threads ?? 0, 0, 256),
    );
    return model;
  }

  /** Log-probabilities for all of the audio. */
  async posteriors(samples: Samples): Promise<Posteriorgram> {
    const parts: Float32Array[] = [];
    for await (const { data } of this.stream(samples)) parts.push(data);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    return this.described(concatenate(parts, allocateArray(Float32Array, length, 'the posteriors')));
  }

  /** The same frames, a window at a time. Memory does not grow with the length of the audio. */
  async *stream(samples: Samples): AsyncGenerator<Posteriorgram, void> {
    const pieces = ArrayBuffer.isView(samples) ? [samples] : samples;
    let empty = true;
    for await (const rows of overWindows(pieces, this.framing, (window) => this.run(window))) {
      empty = false;
      yield this.described(rows);
    }
    if (empty)
      throw new EarshotError(
        `the audio is shorter than one frame, which is ${(1000 * this.framing.span) / this.sampleRate} ms; check the recording`,
      );
  }

  private async run(samples: Float32Array): Promise<Float32Array> {
    if (!this.session) throw freedError('acoustic model');
    if (!samples.every(Number.isFinite))
      throw new EarshotError('the audio has samples that are not finite numbers; export it again');
    const logits = await this.session.logits(this.normalizes ? normalized(samples) : samples);
    const { hop, span, dim } = this.framing;
    const frames = Math.floor((samples.length - span) / hop) + 1;
    if (logits instanceof Float32Array && logits.length === frames * dim) return logSoftmax(logits, dim);
    throw unsupportedModel(`the network does not give ${dim} floats for each frame, as its config.json says`);
  }

  private described(data: Float32Array): Posteriorgram {
    const { columns, blank, frameShift } = this;
    return new Posteriorgram({
      data,
      dim: columns.length,
      input: 'log-probabilities',
      columns,
      blank,
      frameShift,
    });
  }

  free(): void {
    void this.session?.release();
    this.session = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
