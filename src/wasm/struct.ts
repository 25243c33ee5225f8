/// <reference lib="esnext.disposable" preserve="true" />

// Reads and writes the kernels' structs by field name. scripts/bindings.js takes their layouts from assembly/.

import type { Pointer, Workspace } from './workspace.js';

/** The address of a struct of the named class, or 0 for none. Kernels return addresses signed; either sign will do. */
export type Ref<Name extends string> = (Pointer & { readonly struct: Name }) | 0;

type Memory = Pick<Workspace<unknown>, 'i32' | 'f32' | 'allocate'>;

/** The layout of one `@unmanaged` class. Every field has 32 bits. */
export class Struct<Name extends string, Fields extends Record<string, number>> {
  constructor(
    readonly bytes: number,
    /** In bytes, for loops too hot for `get` and `set`. */
    readonly offsets: Record<keyof Fields, number>,
    private readonly types: Record<keyof Fields, 'i32' | 'u32' | 'f32'>,
  ) {}

  create(memory: Memory, fields: Fields): Ref<Name> {
    const struct = this.allocate(memory, 1);
    for (const name in this.offsets) this.set(memory, struct, name, fields[name]);
    return struct;
  }

  /** Room for `count` structs in a row, which are not cleared. */
  allocate(memory: Memory, count: number): Ref<Name> {
    return memory.allocate(count * this.bytes) as Ref<Name>;
  }

  get<Field extends keyof Fields>(memory: Memory, struct: Ref<Name>, name: Field): Fields[Field] {
    const [at, type] = [(struct + this.offsets[name]) >>> 2, this.types[name]];
    const value = type === 'f32' ? memory.f32[at] : memory.i32[at];
    return (type === 'u32' ? value >>> 0 : value) as Fields[Field];
  }

  set<Field extends keyof Fields>(
    memory: Memory,
    struct: Ref<Name>,
    name: Field,
    value: Fields[Field],
  ): void {
    const at = (struct + this.offsets[name]) >>> 2;
    if (this.types[name] === 'f32') memory.f32[at] = value;
    else memory.i32[at] = value;
  }

  /** Every field of a struct. */
  read(memory: Memory, struct: Ref<Name>): Fields {
    const fields = {} as Fields;
    for (const name in this.offsets) fields[name] = this.get(memory, struct, name);
    return fields;
  }
}
