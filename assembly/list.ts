import { Span } from './span';
import { create, room } from './host';

/** An array that grows. Growth moves its items. */
@unmanaged
export class List<T> {
  items: Span<T>;
  length: i32;
  capacity: i32;

  static create<T>(capacity: i32 = 256): List<T> {
    const list = create<List<T>>();
    list.items = room<T>(capacity);
    list.length = 0;
    list.capacity = capacity;
    return list;
  }

  @inline @operator('[]') get(index: i32): T {
    return this.items[index];
  }

  @inline @operator('[]=') set(index: i32, value: T): void {
    this.items[index] = value;
  }

  @inline push(value: T): void {
    if (this.length == this.capacity) this.grow();
    this.items[this.length++] = value;
  }

  grow(): void {
    const old = this.items;
    this.capacity = 2 * this.capacity + 16;
    this.items = room<T>(this.capacity);
    this.items.copyFrom(old, this.length);
  }
}

/** Lines of word numbers: line i is `ids` from `starts[i]` up to `starts[i + 1]`. */
@unmanaged
export class Lines {
  ids: Span<i32>;
  starts: Span<i32>;
  count: i32;
  /** Every id is below this. */
  vocabulary: i32;

  @inline words(line: i32): Span<i32> {
    return this.ids.from(this.starts[line]);
  }

  @inline lengthOf(line: i32): i32 {
    return this.starts[line + 1] - this.starts[line];
  }
}
