// An acoustic model from a folder, or by its name on Hugging Face.

import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { AcousticModel } from '../audio/acoustic-model.js';
import { nodeRuntime } from '../audio/node-runtime.js';
import { DEFAULT_MODEL, type ModelSettings, checkConfig } from '../audio/settings.js';
import { ByteReader } from '../core/byte-reader.js';
import { EarshotError, within } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Progress } from '../core/types.js';
import { threadCount } from '../parallel/thread-count.js';
import { statsOf } from './file-use.js';
import { HubModel, isModelName } from './hub.js';
import { InputFile, withFile } from './input.js';

export interface LoadAcousticModelOptions {
  /** Default: one for each core. */
  threads?: number;
  /** Of the download, in bytes. */
  onProgress?: Progress;
}

const WEIGHTS = ['model.safetensors', 'model.onnx', 'onnx/model.onnx'];

interface ModelFiles {
  /** The path of the first of these files that the model has. */
  find(...files: string[]): Promise<string | undefined>;
  offline?: boolean;
}

function filesOf(name: string, onProgress?: Progress): ModelFiles {
  const stats = statsOf(name);
  if (stats?.isDirectory())
    return { find: async (...files) => files.map((file) => join(name, file)).find((path) => statsOf(path)) };
  if (!stats && isModelName(name)) return new HubModel(name, onProgress);
  throw new EarshotError(
    `${stats ? 'it is a file' : 'no such folder'}; name the folder that holds config.json, or a model on Hugging Face, such as ${DEFAULT_MODEL}`,
    { code: 'FILE_ERROR' },
  );
}

function loadJson(path?: string): any {
  if (path === undefined) return undefined;
  return withFile(path, (source) => {
    const text = new TextDecoder().decode(new ByteReader(source).takeRest('it'));
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw new EarshotError('it is not JSON; delete it, and fetch it again', {
        code: 'DAMAGED_MODEL',
        cause,
      });
    }
  });
}

/** The small files come first, so that a model of the wrong kind costs no long download. */
async function findModel(files: ModelFiles): Promise<{ settings: ModelSettings; weights: string }> {
  const needed = async (...names: string[]): Promise<string> => {
    const path = await files.find(...names);
    if (path) return path;
    const message = files.offline
      ? `its ${names[0]} is not in the cache, and HF_HUB_OFFLINE is set; unset that for one run`
      : `it has no ${names.join(' or ')}; use a CTC model with its tokenizer, as Transformers' save_pretrained writes them`;
    throw new EarshotError(message, { code: 'FILE_ERROR' });
  };
  const config = checkConfig(loadJson(await needed('config.json')));
  const vocabulary = { ...loadJson(await needed('vocab.json')) };
  if (Object.keys(vocabulary).length < config.vocab_size)
    Object.assign(vocabulary, loadJson(await files.find('added_tokens.json')));
  const processor = loadJson(await files.find('preprocessor_config.json', 'processor_config.json'));
  const preprocessor = processor?.feature_extractor ?? processor;
  return { settings: { config, vocabulary, preprocessor }, weights: await needed(...WEIGHTS) };
}

/** With the path of the weights, by which a shard's record knows the model. */
export async function openAcousticModel(
  name: string = DEFAULT_MODEL,
  options: LoadAcousticModelOptions = {},
): Promise<{ model: AcousticModel; weights: string }> {
  checkOptions(options, { threads: 'number', onProgress: 'function' });
  const [threads, runtime] = [threadCount(options.threads), await nodeRuntime()];
  return within(name, async () => {
    const { settings, weights } = await findModel(filesOf(name, options.onProgress));
    const file = new InputFile(weights);
    try {
      // The runtime follows no link out of a folder, and Python's cache is made of links.
      const real = realpathSync(weights);
      const stored = weights.endsWith('.onnx')
        ? { onnx: weights }
        : { safetensors: { folder: dirname(real), name: basename(real), bytes: file.source() } };
      return { model: await AcousticModel.create({ runtime, threads, ...settings, ...stored }), weights };
    } finally {
      file.close();
    }
  });
}

/** Loads a CTC model from a folder or by name. A named one is downloaded once. */
export async function loadAcousticModel(
  nameOrFolder?: string,
  options?: LoadAcousticModelOptions,
): Promise<AcousticModel> {
  return (await openAcousticModel(nameOrFolder, options)).model;
}
