// Sounds, and wav2vec2 models small enough to make for each test.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { normal, seeded } from '../../bench/synthetic.js';

export const LABELS = ['a', 'é', '|', '<pad>', 'b'];
const [CHANNELS, WIDTH, INNER, LAYERS, GROUPS] = [6, 8, 12, 2, 2];

/** The family's two layouts, as its base and its large models have them, and HuBERT's variant. */
export const LAYOUTS = {
  group: { feat_extract_norm: 'group', conv_bias: false, do_stable_layer_norm: false },
  stable: {
    feat_extract_norm: 'layer',
    conv_bias: true,
    do_stable_layer_norm: true,
    num_conv_pos_embeddings: 5,
  },
  hubert: { architectures: ['HubertForCTC'], model_type: 'hubert', feat_proj_layer_norm: false },
};

function shapesOf(config) {
  const shapes = {};
  const layer = (name, shape, bias = true) =>
    Object.assign(shapes, { [`${name}.weight`]: shape }, bias && { [`${name}.bias`]: [shape[0]] });
  const own = config.model_type;
  for (const [i, kernel] of config.conv_kernel.entries()) {
    const name = `${own}.feature_extractor.conv_layers.${i}`;
    layer(`${name}.conv`, [CHANNELS, i ? CHANNELS : 1, kernel], config.conv_bias ?? false);
    if (i === 0 || config.feat_extract_norm === 'layer') layer(`${name}.layer_norm`, [CHANNELS]);
  }
  if (config.feat_proj_layer_norm ?? true) layer(`${own}.feature_projection.layer_norm`, [CHANNELS]);
  layer(`${own}.feature_projection.projection`, [WIDTH, CHANNELS]);
  const [conv, taps] = [`${own}.encoder.pos_conv_embed.conv`, config.num_conv_pos_embeddings];
  // PyTorch has had two names for the parts of a normed weight.
  const [length, direction] = config.do_stable_layer_norm
    ? ['parametrizations.weight.original0', 'parametrizations.weight.original1']
    : ['weight_g', 'weight_v'];
  shapes[`${conv}.${length}`] = [1, 1, taps];
  shapes[`${conv}.${direction}`] = [WIDTH, WIDTH / GROUPS, taps];
  shapes[`${conv}.bias`] = shapes[`${own}.masked_spec_embed`] = [WIDTH];
  layer(`${own}.encoder.layer_norm`, [WIDTH]);
  for (let i = 0; i < LAYERS; i++) {
    const name = `${own}.encoder.layers.${i}`;
    for (const part of ['q', 'k', 'v', 'out']) layer(`${name}.attention.${part}_proj`, [WIDTH, WIDTH]);
    for (const part of ['layer_norm', 'final_layer_norm']) layer(`${name}.${part}`, [WIDTH]);
    layer(`${name}.feed_forward.intermediate_dense`, [INNER, WIDTH]);
    layer(`${name}.feed_forward.output_dense`, [WIDTH, INNER]);
  }
  return layer('lm_head', [LABELS.length, WIDTH]);
}

function safetensorsOf(shapes) {
  const random = seeded(7);
  const [table, parts] = [{}, []];
  let end = 0;
  for (const [name, shape] of Object.entries<number[]>(shapes)) {
    const [mean, scale] = name.endsWith('norm.weight') ? [1, 0.2] : [0, name.endsWith('bias') ? 0.1 : 0.4];
    const values = Float32Array.from(
      { length: shape.reduce((a, b) => a * b) },
      () => mean + scale * normal(random),
    );
    table[name] = { dtype: 'F32', shape, data_offsets: [end, (end += values.byteLength)] };
    parts.push(Buffer.from(values.buffer));
  }
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...table }));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...parts]);
}

/** A model's files by name, with seeded weights. */
export function tinyModel(changes = {}) {
  const config = {
    architectures: ['Wav2Vec2ForCTC'],
    model_type: 'wav2vec2',
    vocab_size: LABELS.length,
    pad_token_id: LABELS.indexOf('<pad>'),
    conv_dim: Array(7).fill(CHANNELS),
    conv_kernel: [10, 3, 3, 3, 3, 2, 2],
    conv_stride: [5, 2, 2, 2, 2, 2, 2],
    hidden_size: WIDTH,
    intermediate_size: INNER,
    num_hidden_layers: LAYERS,
    num_attention_heads: 2,
    num_conv_pos_embeddings: 4,
    num_conv_pos_embedding_groups: GROUPS,
    ...changes,
  };
  return {
    'config.json': JSON.stringify(config),
    'vocab.json': JSON.stringify(Object.fromEntries(LABELS.map((label, column) => [label, column]))),
    'model.safetensors': safetensorsOf(shapesOf(config)),
  };
}

export function writeModel(folder, files = tinyModel()) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files))
    if (content) writeFileSync(join(folder, name), content);
  return folder;
}

export function noise(length, seed = 1) {
  const random = seeded(seed);
  return Float32Array.from({ length }, () => random() - 0.4);
}

export const tone = (hertz, rate, length) =>
  Float32Array.from({ length }, (_, i) => 0.5 * Math.sin((2 * Math.PI * hertz * i) / rate));

export function riffChunk(name, body) {
  const size = Buffer.from(Uint32Array.of(body.length).buffer);
  return Buffer.concat([Buffer.from(name), size, body, Buffer.alloc(body.length % 2)]);
}

/** A WAV file of floats. `extra` chunks stand before the samples. */
export function wav(channels, rate = 16000, ...extra) {
  const { length } = channels;
  const format = Uint32Array.of(3 + (length << 16), rate, 4 * length * rate, 4 * length + (32 << 16));
  const samples = new Float32Array(length * channels[0].length).map(
    (_, i) => channels[i % length][Math.floor(i / length)],
  );
  const chunks = [
    riffChunk('fmt ', Buffer.from(format.buffer)),
    ...extra,
    riffChunk('data', Buffer.from(samples.buffer)),
  ];
  return riffChunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
}

export async function* inPieces(values, size) {
  for (let at = 0; at < values.length; at += size) yield values.subarray(at, at + size);
}

export async function collect(pieces) {
  const parts = [];
  for await (const piece of pieces) parts.push(Buffer.from(piece.slice().buffer));
  return new Float32Array(new Uint8Array(Buffer.concat(parts)).buffer);
}

export function largestDifference(a, b) {
  return a.length === b.length
    ? a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0)
    : Infinity;
}

/** The best class of each frame, with repeats and blanks dropped. */
export function greedyText({ data, dim, columns, blank }) {
  let [text, last] = ['', -1];
  for (let at = 0; at < data.length; at += dim) {
    const row = Array.from<number>(data.slice(at, at + dim));
    const best = row.indexOf(Math.max(...row));
    if (best !== last && best !== blank) text += columns[best];
    last = best;
  }
  return text.replaceAll(/\|+/g, ' ').trim();
}
