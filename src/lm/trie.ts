// Phrases and n-grams as a trie in two arrays. Node 0 is the root, and a parent comes before its children.

import { damagedModel } from '../core/model-file.js';
import type { Ref } from '../wasm/struct.js';
import { type LmWorkspace, pairsOf } from '../wasm/translation.js';

export interface Trie {
  parents: Int32Array;
  /** The last word of each node. */
  lasts: Int32Array;
}

export function takeTrie(workspace: LmWorkspace, table: Ref<'PairTable'>): Trie {
  const pairs = pairsOf(workspace, table);
  const trie = { parents: new Int32Array(pairs.length / 2), lasts: new Int32Array(pairs.length / 2) };
  for (let node = 1; node < trie.parents.length; node++) {
    trie.parents[node] = pairs[2 * node];
    trie.lasts[node] = pairs[2 * node + 1];
  }
  return trie;
}

export function putTrie(workspace: LmWorkspace, { parents, lasts }: Trie): Ref<'PairTable'> {
  const table = workspace.kernels.loadTrie(workspace.put(parents), workspace.put(lasts), parents.length);
  if (pairsOf(workspace, table).length !== 2 * parents.length) throw damagedModel('it lists a phrase twice');
  return table;
}

/** Each node's number of words. Refuses a trie that the kernels could get lost in. */
export function depthsOf({ parents, lasts }: Trie, vocabulary: number, deepest: number): Uint8Array {
  const depths = new Uint8Array(parents.length);
  for (let node = 1; node < parents.length; node++) {
    depths[node] = depths[parents[node]] + 1;
    if (parents[node] >>> 0 >= node || lasts[node] >>> 0 >= vocabulary || depths[node] > deepest)
      throw damagedModel('its phrases are malformed');
  }
  return depths;
}

export function pathTo({ parents, lasts }: Trie, node: number): number[] {
  const path: number[] = [];
  for (let at = node; at > 0; at = parents[at]) path.push(lasts[at]);
  return path.reverse();
}
