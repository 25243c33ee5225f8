// The wav2vec2 network with a CTC head, as an ONNX graph over the tensors of a safetensors file. HuBERT is the same
// network under another name. Baevski et al., "wav2vec 2.0", 2020.

import { EarshotError, quote } from '../core/errors.js';
import { ELEMENT_TYPES, Graph } from './onnx.js';
import type { StoredTensor } from './safetensors.js';
import { type ModelConfig, unsupportedModel } from './settings.js';

const FAMILY = ['wav2vec2', 'hubert'];
/** The convolutions' norms keep PyTorch's default, whatever config.json says. */
const USUAL_EPSILON = 1e-5;

function needsOnnx(cause: string): EarshotError {
  return new EarshotError(`${cause}; export the model to ONNX, and give that in place of its safetensors`, {
    code: 'UNSUPPORTED',
  });
}

/** Values are 1 × channels × frames in the convolutions, and frames × channels from there on. */
class Network {
  readonly graph = new Graph();
  /** By name without the family's prefix. A tensor leaves this map when the graph takes it. */
  readonly unused: Map<string, StoredTensor>;

  constructor(
    private readonly config: ModelConfig,
    tensors: Map<string, StoredTensor>,
    private readonly location: string,
  ) {
    const plain = (name: string): string =>
      name
        .replace(`${config.model_type}.`, '')
        .replace('parametrizations.weight.original0', 'weight_g')
        .replace('parametrizations.weight.original1', 'weight_v');
    this.unused = new Map(Array.from(tensors, ([name, tensor]) => [plain(name), tensor]));
  }

  private tensor(name: string): string {
    if (!this.unused.has(name))
      throw new EarshotError(
        `its weights lack ${quote(name)}; use the config.json that was saved with them`,
        {
          code: 'DAMAGED_MODEL',
        },
      );
    const { dtype, shape, offset, length } = this.unused.get(name)!;
    this.unused.delete(name);
    if (dtype !== 'F32' && dtype !== 'F16' && dtype !== 'BF16')
      throw needsOnnx(`its weights are of type ${quote(dtype)}`);
    const stored = this.graph.external(ELEMENT_TYPES[dtype], shape, {
      location: this.location,
      offset,
      length,
    });
    return dtype === 'F32' ? stored : this.graph.add('Cast', [stored], { to: ELEMENT_TYPES.F32 });
  }

  /** A layer's weight, and its bias if it has one. */
  private parameters(layer: string): string[] {
    const names = this.unused.has(`${layer}.bias`) ? ['weight', 'bias'] : ['weight'];
    return names.map((name) => this.tensor(`${layer}.${name}`));
  }

  private linear(x: string, layer: string): string {
    return this.graph.add('Gemm', [x, ...this.parameters(layer)], { transB: 1 });
  }

  private norm(x: string, layer: string, epsilon = this.config.layer_norm_eps ?? USUAL_EPSILON): string {
    return this.graph.add('LayerNormalization', [x, ...this.parameters(layer)], {
      epsilon: { float: epsilon },
    });
  }

  private gelu(x: string): string {
    return this.graph.add('Gelu', [x]);
  }

  private batched(x: string, axis = 0): string {
    return this.graph.add('Unsqueeze', [x, this.graph.integers(axis)]);
  }

  private unbatched(x: string): string {
    return this.graph.add('Squeeze', [x, this.graph.integers(0)]);
  }

  private toFrames(x: string): string {
    return this.graph.add('Transpose', [this.unbatched(x)], { perm: [1, 0] });
  }

  private toChannels(x: string): string {
    return this.batched(this.graph.add('Transpose', [x], { perm: [1, 0] }));
  }

  private features(samples: string): string {
    const { graph, config } = this;
    let x = this.batched(samples, 1);
    for (const [i, stride] of config.conv_stride.entries()) {
      const layer = `feature_extractor.conv_layers.${i}`;
      x = graph.add('Conv', [x, ...this.parameters(`${layer}.conv`)], { strides: [stride] });
      if (config.feat_extract_norm === 'layer')
        x = this.toChannels(this.norm(this.toFrames(x), `${layer}.layer_norm`, USUAL_EPSILON));
      // The group norm has a group for each channel.
      else if (i === 0)
        x = graph.add('InstanceNormalization', [x, ...this.parameters(`${layer}.layer_norm`)]);
      x = this.gelu(x);
    }
    x = this.toFrames(x);
    if (this.unused.has('feature_projection.layer_norm.weight'))
      x = this.norm(x, 'feature_projection.layer_norm');
    return this.linear(x, 'feature_projection.projection');
  }

  /** The kernel is stored as a direction and a length for each of its taps. The runtime joins them once, as it loads. */
  private positions(x: string): string {
    const { graph, config } = this;
    const [direction, length, bias] = ['weight_v', 'weight_g', 'bias'].map((name) =>
      this.tensor(`encoder.pos_conv_embed.conv.${name}`),
    );
    const scale = graph.add('Div', [length, graph.add('ReduceL2', [direction, graph.integers(0, 1)])]);
    const taps = config.num_conv_pos_embeddings;
    const convolved = graph.add('Conv', [this.toChannels(x), graph.add('Mul', [direction, scale]), bias], {
      group: config.num_conv_pos_embedding_groups,
      pads: [taps >> 1, (taps - 1) >> 1],
    });
    return this.toFrames(this.gelu(convolved));
  }

  private attention(x: string, layer: string): string {
    const inputs = ['q', 'k', 'v'].map((part) =>
      this.batched(this.linear(x, `${layer}.attention.${part}_proj`)),
    );
    const mixed = this.graph.add('com.microsoft:MultiHeadAttention', inputs, {
      num_heads: this.config.num_attention_heads,
    });
    return this.linear(this.unbatched(mixed), `${layer}.attention.out_proj`);
  }

  private feedForward(x: string, layer: string): string {
    const wide = this.gelu(this.linear(x, `${layer}.feed_forward.intermediate_dense`));
    return this.linear(wide, `${layer}.feed_forward.output_dense`);
  }

  /** From 1 × samples to frames × classes. The stable layout normalises before each step, and the other after it. */
  logits(samples: string): string {
    const { graph, config } = this;
    const stable = config.do_stable_layer_norm;
    const residual = (x: string, norm: string, step: (input: string) => string): string =>
      stable
        ? graph.add('Add', [x, step(this.norm(x, norm))])
        : this.norm(graph.add('Add', [x, step(x)]), norm);
    let x = this.features(samples);
    x = graph.add('Add', [x, this.positions(x)]);
    if (!stable) x = this.norm(x, 'encoder.layer_norm');
    for (let i = 0; i < config.num_hidden_layers; i++) {
      const layer = `encoder.layers.${i}`;
      x = residual(x, `${layer}.layer_norm`, (input) => this.attention(input, layer));
      x = residual(x, `${layer}.final_layer_norm`, (input) => this.feedForward(input, layer));
    }
    return this.linear(stable ? this.norm(x, 'encoder.layer_norm') : x, 'lm_head');
  }
}

/** The bytes of an .onnx file that finds `tensors` in the file named `location`. */
export function wav2vec2Graph(
  config: ModelConfig,
  tensors: Map<string, StoredTensor>,
  location: string,
): Uint8Array {
  if (!tensors.has('lm_head.weight')) throw unsupportedModel('its weights have no CTC head');
  if (!FAMILY.includes(config.model_type!)) throw needsOnnx(`its network is a ${quote(config.model_type)}`);
  for (const activation of [config.hidden_act, config.feat_extract_activation])
    if ((activation ?? 'gelu') !== 'gelu') throw needsOnnx(`its activation is ${quote(activation)}`);
  const network = new Network(config, tensors, location);
  const logits = network.logits('samples');
  // Only training uses this one. Any other that is left over belongs to a layer that the graph lacks.
  network.unused.delete('masked_spec_embed');
  for (const name of network.unused.keys())
    throw needsOnnx(`its weights have the unknown part ${quote(name)}`);
  return network.graph.toBytes('samples', logits);
}
