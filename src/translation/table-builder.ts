// Gathers phrase pairs in any order, and groups them by source phrase.

import { type TranslationWorkspace, translationModule } from '../wasm/translation.js';
import type { Ref } from '../wasm/struct.js';
import { type Sequences, Vocabulary } from '../lm/sequences.js';
import { type Trie, takeTrie } from '../lm/trie.js';

/** The trie is of the source phrases. Node n's pairs are from `firstPairs[n]` up to `firstPairs[n + 1]`. */
export interface Pairs extends Trie {
  sourceWords: string[];
  targetWords: string[];
  firstPairs: Int32Array;
  targets: Sequences;
  /** `width` natural logarithms for each pair. */
  features: Float32Array;
  width: number;
}

/** The places of items in order of their group, and where each group's start. */
export function groupsOf(count: number, groups: number, groupOf: (item: number) => number): Sequences {
  const starts = new Int32Array(groups + 2);
  for (let item = 0; item < count; item++) starts[groupOf(item) + 2]++;
  for (let group = 2; group < starts.length; group++) starts[group] += starts[group - 1];
  const ids = new Int32Array(count);
  for (let item = 0; item < count; item++) ids[starts[groupOf(item) + 1]++] = item;
  return { ids, starts: starts.subarray(0, -1) };
}

export class TableBuilder {
  readonly sourceWords = new Vocabulary();
  readonly targetWords = new Vocabulary();
  private readonly trie: Ref<'PairTable'>;
  private readonly nodes: number[] = [];
  private readonly targets: number[] = [];
  private readonly starts = [0];
  private features = new Float32Array(1024);
  private width = 0;

  private constructor(private readonly workspace: TranslationWorkspace) {
    this.trie = workspace.kernels.createTrie(1024);
  }

  static build(fill: (builder: TableBuilder) => void): Pairs {
    return translationModule().borrow((workspace) => {
      const builder = new TableBuilder(workspace);
      fill(builder);
      return builder.finish();
    });
  }

  add(source: readonly string[], target: readonly string[], features: readonly number[]): void {
    let node = 0;
    for (const word of source)
      node = this.workspace.kernels.addPair(this.trie, node, this.sourceWords.add(word));
    for (const word of target) this.targets.push(this.targetWords.add(word));
    const at = this.nodes.length * (this.width = features.length);
    if (at + this.width > this.features.length) {
      const old = this.features;
      (this.features = new Float32Array(2 * old.length)).set(old);
    }
    this.features.set(features, at);
    this.nodes.push(node);
    this.starts.push(this.targets.length);
  }

  private finish(): Pairs {
    const { nodes, width } = this;
    const trie = takeTrie(this.workspace, this.trie);
    const { ids: order, starts: firstPairs } = groupsOf(
      nodes.length,
      trie.parents.length,
      (pair) => nodes[pair],
    );
    const targets = { ids: new Int32Array(this.targets.length), starts: new Int32Array(nodes.length + 1) };
    const features = new Float32Array(nodes.length * width);
    for (let place = 0, at = 0; place < order.length; place++) {
      const pair = order[place];
      for (let from = this.starts[pair]; from < this.starts[pair + 1]; from++)
        targets.ids[at++] = this.targets[from];
      targets.starts[place + 1] = at;
      for (let i = 0; i < width; i++) features[place * width + i] = this.features[pair * width + i];
    }
    return {
      ...trie,
      sourceWords: this.sourceWords.words,
      targetWords: this.targetWords.words,
      firstPairs,
      targets,
      features,
      width,
    };
  }
}
