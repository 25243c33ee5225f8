// The kernels of assembly/translation and assembly/lm, where each is described. They are one module, since a
// decoder reads its language model in its own memory.

import { binary } from './binaries/translation.js';
import { type Kernels, ListStruct, PairTableStruct } from './bindings/translation.js';
import type { Ref } from './struct.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/translation.js';

export type TranslationWorkspace = Workspace<Kernels>;

/** The workspace of any module that exports the language model's kernels. */
export type LmWorkspace = Workspace<Pick<Kernels, 'loadTrie' | 'linkNgrams'>>;

let instance: KernelModule<Kernels> | undefined;

export function translationModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, { growth: 1.5 }));
}

/** A view of a list of 32-bit items, or of pairs of them. */
export function listOf(workspace: LmWorkspace, list: Ref<'List'>, width = 1): Int32Array {
  return workspace.integers(
    ListStruct.get(workspace, list, 'items'),
    width * ListStruct.get(workspace, list, 'length'),
  );
}

export function floatsOf(workspace: LmWorkspace, list: Ref<'List'>): Float32Array {
  return workspace.floats(
    ListStruct.get(workspace, list, 'items'),
    ListStruct.get(workspace, list, 'length'),
  );
}

/** A view of a pair table's pairs, by number. */
export function pairsOf(workspace: LmWorkspace, table: Ref<'PairTable'>): Int32Array {
  return listOf(workspace, PairTableStruct.get(workspace, table, 'keys'), 2);
}
