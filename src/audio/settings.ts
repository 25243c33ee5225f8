// What a model's JSON files say, as Transformers saves them.

import { EarshotError, quote } from '../core/errors.js';

/** The fields of config.json that are used. */
export interface ModelConfig {
  architectures?: string[];
  model_type?: string;
  vocab_size: number;
  pad_token_id?: number;
  conv_kernel: number[];
  conv_stride: number[];
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_conv_pos_embeddings: number;
  num_conv_pos_embedding_groups: number;
  feat_extract_norm?: string;
  feat_extract_activation?: string;
  hidden_act?: string;
  do_stable_layer_norm?: boolean;
  layer_norm_eps?: number;
  add_adapter?: boolean;
}

export interface ModelSettings {
  /** config.json. */
  config: ModelConfig;
  /** vocab.json, with added_tokens.json if there is one: the column of each label. */
  vocabulary: Record<string, number>;
  /** preprocessor_config.json. Default: 16 kHz, normalised. */
  preprocessor?: { sampling_rate?: number; do_normalize?: boolean };
}

export const DEFAULT_MODEL = 'facebook/wav2vec2-base-960h';

export function unsupportedModel(cause: string): EarshotError {
  return new EarshotError(`${cause}; use a CTC model of the wav2vec2 family, such as ${DEFAULT_MODEL}`, {
    code: 'UNSUPPORTED',
  });
}

/** Needs config.json alone, so that a model of the wrong kind is refused before its weights are fetched. */
export function checkConfig(config: ModelConfig): ModelConfig {
  const kinds = [config?.architectures ?? []].flat();
  if (kinds.length > 0 && !kinds.some((kind) => String(kind).endsWith('ForCTC')))
    throw unsupportedModel(`it is a ${quote(kinds[0])}, which is not a CTC model`);
  const { conv_kernel: kernels, conv_stride: strides } = config ?? {};
  if (!Array.isArray(kernels) || kernels.length !== strides?.length || !(config.vocab_size > 1))
    throw unsupportedModel('its config.json describes no CTC network that takes samples');
  if (config.add_adapter) throw unsupportedModel('its adapter changes the frame rate');
  return config;
}

/** Each frame is computed from `span` samples, and starts `hop` samples after the one before. */
export function framingOf(config: ModelConfig): { hop: number; span: number } {
  let [hop, span] = [1, 1];
  for (const [i, kernel] of config.conv_kernel.entries()) {
    span += (kernel - 1) * hop;
    hop *= config.conv_stride[i];
  }
  return { hop, span };
}

/** The label of each column. A tokenizer may have more labels than the network, which never gives those. */
export function columnsOf({ config, vocabulary }: ModelSettings): string[] {
  const labels = new Map(Object.entries(vocabulary ?? {}).map(([label, column]) => [column, label]));
  if ([...labels.keys()].some((column) => typeof column !== 'number'))
    throw unsupportedModel('its vocab.json has a vocabulary for each of several languages');
  return Array.from({ length: config.vocab_size }, (_, column) => {
    if (labels.has(column)) return labels.get(column)!;
    throw new EarshotError(
      `the network has ${config.vocab_size} classes, but vocab.json has no label for class ${column}; use the vocabulary that it was trained with`,
      { code: 'DAMAGED_MODEL' },
    );
  });
}
