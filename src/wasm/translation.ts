// The kernels of assembly/translation, where each is described.

import { binary } from './binaries/translation.js';
import { type Kernels, ListStruct, PairTableStruct } from './bindings/translation.js';
import type { Ref } from './struct.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/translation.js';

export type TranslationWorkspace = Workspace<Kernels>;

let instance: KernelModule<Kernels> | undefined;

export function translationModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, { growth: 1.5 }));
}

/** A view of a list of 32-bit items, or of pairs of them. */
export function listOf(workspace: TranslationWorkspace, list: Ref<'List'>, width = 1): Int32Array {
  return workspace.integers(
    ListStruct.get(workspace, list, 'items'),
    width * ListStruct.get(workspace, list, 'length'),
  );
}

export function floatsOf(workspace: TranslationWorkspace, list: Ref<'List'>): Float32Array {
  return workspace.floats(
    ListStruct.get(workspace, list, 'items'),
    ListStruct.get(workspace, list, 'length'),
  );
}

/** A view of a pair table's pairs, by number. */
export function pairsOf(workspace: TranslationWorkspace, table: Ref<'PairTable'>): Int32Array {
  return listOf(workspace, PairTableStruct.get(workspace, table, 'keys'), 2);
}
