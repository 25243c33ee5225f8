// Tables here grow as they are counted, so these kernels ask their workspace for memory. It is not cleared.

import { Span } from './span';

declare function allocate(bytes: f64): usize;

export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function room<T>(count: i32): Span<T> {
  return Span.of<T>(allocate(<f64>count * sizeof<T>()));
}

export function zeros<T>(count: i32): Span<T> {
  const span = room<T>(count);
  span.fill(0, count);
  return span;
}

/** Hands out many small records, which last until the workspace takes its memory back. */
@unmanaged
export class Arena {
  at: usize;
  end: usize;

  static create(): Arena {
    const arena = create<Arena>();
    arena.at = arena.end = 0;
    return arena;
  }

  @inline take(bytes: usize): usize {
    if (bytes > this.end - this.at) {
      const chunk = max<usize>(bytes, 65536);
      this.at = allocate(<f64>chunk);
      this.end = this.at + chunk;
    }
    this.at += bytes;
    return this.at - bytes;
  }

  @inline record<T>(): T {
    return changetype<T>(this.take((offsetof<T>() + 7) & ~7));
  }
}
