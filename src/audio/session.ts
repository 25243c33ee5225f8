// A network in onnxruntime: samples in, logits out.

import type { Bytes } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import { readTensorTable } from './safetensors.js';
import { type ModelConfig, unsupportedModel } from './settings.js';
import { wav2vec2Graph } from './wav2vec2.js';

/** The module `onnxruntime-node` or `onnxruntime-web`. Their types are not named, so that neither must be installed. */
export interface Runtime {
  InferenceSession: { create(model: any, options?: any): Promise<any> };
  Tensor: new (type: any, data: any, dims: number[]) => unknown;
}

/** A safetensors file on disk, which `onnxruntime-node` reads for itself. `bytes` gives the table at its start. */
export interface WeightsFile {
  folder: string;
  name: string;
  bytes: Bytes;
}

export interface Weights {
  /** model.safetensors. */
  safetensors?: Uint8Array | WeightsFile;
  /** In its place, an .onnx file: its bytes, its path in Node, or its URL in a page. */
  onnx?: Uint8Array | string;
}

/** The runtime's messages go into our errors, and not to the console. */
const FATAL_ONLY = 4;

function runtimeError(action: string, cause: unknown): EarshotError {
  const message = cause instanceof Error ? cause.message : String(cause);
  const code = /alloc|memory/i.test(message) ? 'OUT_OF_MEMORY' : 'DAMAGED_MODEL';
  const mend = code === 'OUT_OF_MEMORY' ? 'free some memory' : "check that the model's files belong together";
  return new EarshotError(`onnxruntime cannot ${action} the model (${message.trim()}); ${mend}`, {
    code,
    cause,
  });
}

/** The model that the runtime loads, and where it finds the weights. */
function graphOf(
  config: ModelConfig,
  { safetensors, onnx }: Weights,
): [Uint8Array | string, { externalData?: object[]; folder?: string }] {
  if (!safetensors) return [onnx!, {}];
  if (safetensors instanceof Uint8Array) {
    const graph = wav2vec2Graph(config, readTensorTable(safetensors), 'weights');
    return [graph, { externalData: [{ path: 'weights', data: safetensors }] }];
  }
  const { folder, name, bytes } = safetensors;
  return [wav2vec2Graph(config, readTensorTable(bytes), name), { folder }];
}

export class Session {
  private constructor(
    private readonly runtime: Runtime,
    private readonly session: any,
  ) {}

  static async open(
    runtime: Runtime,
    config: ModelConfig,
    weights: Weights,
    threads: number,
  ): Promise<Session> {
    const [graph, { externalData, folder }] = graphOf(config, weights);
    const settings = {
      ...(folder && { model_external_initializers_file_folder_path: folder }),
      // Idle threads that spin would take the cores from those with work, wherever other programs run too.
      'intra_op.allow_spinning': '0',
    };
    const session = await runtime.InferenceSession.create(graph, {
      ...(externalData && { externalData }),
      extra: { session: settings },
      intraOpNumThreads: threads,
      logSeverityLevel: FATAL_ONLY,
      // A plan of memory is kept for each length of input, and every file has another length.
      enableMemPattern: false,
    }).catch((error) => Promise.reject(runtimeError('load', error)));
    if (session.inputNames.filter((name: string) => name !== 'attention_mask').length === 1)
      return new Session(runtime, session);
    await session.release();
    throw unsupportedModel(`its network takes ${session.inputNames.join(', ')}, and not samples alone`);
  }

  async logits(samples: Float32Array): Promise<Float32Array> {
    const { runtime, session } = this;
    const shape = [1, samples.length];
    const inputs = session.inputNames.map((name: string) => [
      name,
      name === 'attention_mask'
        ? new runtime.Tensor('int64', new BigInt64Array(samples.length).fill(1n), shape)
        : new runtime.Tensor('float32', samples, shape),
    ]);
    try {
      const outputs = await session.run(Object.fromEntries(inputs), { logSeverityLevel: FATAL_ONLY });
      return (outputs.logits ?? outputs[session.outputNames[0]]).data;
    } catch (error) {
      throw runtimeError('run', error);
    }
  }

  release(): Promise<void> {
    return this.session.release();
  }
}
