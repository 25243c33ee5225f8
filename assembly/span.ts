/**
 * An array that TypeScript allocated: a bare address with no length and no bounds check.
 * Kernels never allocate, so several instances can work in one shared memory.
 */
@unmanaged
export class Span<T> {
  @inline static of<T>(address: usize): Span<T> {
    return changetype<Span<T>>(address);
  }

  @inline address(index: i32): usize {
    return changetype<usize>(this) + <usize>index * sizeof<T>();
  }

  @inline @operator('[]') get(index: i32): T {
    return load<T>(this.address(index));
  }

  @inline @operator('[]=') set(index: i32, value: T): void {
    store<T>(this.address(index), value);
  }

  /** The span that starts at `index`. */
  @inline from(index: i32): Span<T> {
    return changetype<Span<T>>(this.address(index));
  }

  /** The 16 bytes that start at `index`. */
  @inline vector(index: i32): v128 {
    return v128.load(this.address(index));
  }

  @inline setVector(index: i32, value: v128): void {
    v128.store(this.address(index), value);
  }

  @inline splat(index: i32): v128 {
    return v128.load_splat<T>(this.address(index));
  }

  @inline fill(byte: u8, count: i32): void {
    memory.fill(changetype<usize>(this), byte, <usize>count * sizeof<T>());
  }

  /** Copies forwards. On short runs this beats `memory.copy`, which calls out of WebAssembly. */
  @inline copyFrom(source: Span<T>, count: i32): void {
    const step = <i32>(16 / sizeof<T>());
    let i = 0;
    for (; i + step <= count; i += step) this.setVector(i, source.vector(i));
    for (; i < count; i++) this[i] = source[i];
  }
}
