// The kernels of assembly/text, where each is described.

import { binary } from './binaries/text.js';
import type { Kernels } from './bindings/text.js';
import { HEAP_START, KernelModule, type Pointer, type Workspace } from './workspace.js';

export * from './bindings/text.js';

export type TextWorkspace = Workspace<Kernels>;

/** Each scheme has two tables of roles at the start of every memory. They outlast jobs, and fill as characters are met. */
const ROLE_TABLE_BYTES = 6 * 65536;
const MOST_SCHEMES = 24;

const roleFunctions: ((code: number) => number)[] = [];

export function registerRoles(roleOf: (code: number) => number): {
  scheme: number;
  roles: Pointer;
  plain: Pointer;
} {
  const scheme = roleFunctions.push(roleOf) - 1;
  if (scheme >= MOST_SCHEMES) throw new RangeError('too many schemes');
  const roles = HEAP_START + scheme * ROLE_TABLE_BYTES;
  return { scheme, roles, plain: roles + 4 * 65536 };
}

let instance: KernelModule<Kernels> | undefined;

export function textModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, {
    reserved: MOST_SCHEMES * ROLE_TABLE_BYTES,
    growth: 1.5,
    imports: { split: { roleOf: (scheme: number, code: number) => roleFunctions[scheme](code) } },
  }));
}
