// A run of queries from one utterance, and what has been found for each.

import { Span } from '../../span';
import { hasBit } from '../../lanes';
import { clearList, finishList, listSlots } from '../top-k';
import { Frames } from './frames';

@unmanaged
export class Window {
  /** Query i is frame `lead + i`. The frames around the run are there too, the edge ones repeated. */
  frames: Frames;
  lists: Span<u64>;
  /** A bit for each row that must not be found. */
  barred: Span<u8>;
  /** The id of row 0. */
  firstId: i32;

  @inline list(query: i32, k: i32): Span<u64> {
    return this.lists.from(query * listSlots(k));
  }

  @inline isBarred(row: i32): bool {
    return hasBit(this.barred.address(0), row);
  }
}

export function clearLists(window: Window, count: i32, k: i32): void {
  for (let i = 0; i < count; i++) clearList(window.list(i, k), k, f32.MAX_VALUE);
}

export function finishLists(window: Window, count: i32, k: i32): void {
  for (let i = 0; i < count; i++) finishList(window.list(i, k), k);
}
