// What the hypotheses have written, as nodes that point back to earlier ones. Node 0 is the start of every chain.

import { create, room } from '../host';
import { Span } from '../span';

/** A node is one label of a word, or has one of these in the label's place. */
export const WORD = -1;
export const JOIN = -2;
export const ENDING = -3;

/** Nodes that may be added before the first collection. */
const LEAST_DUE = 4096;

@unmanaged
export class TraceNode {
  label: i32;
  /** Of a label, the one before it in its word. Otherwise, the words before. */
  previous: i32;
  /** Of a word, its last label. Of a join, the words of the hypothesis that lost. */
  other: i32;
  /** Of a label, its first and last frames. */
  first: i32;
  last: i32;
  /** Of a label, its peak probability. Of a join or an ending, its log-score less that of the best. */
  value: f32;
}

@unmanaged
export class Trace {
  nodes: TraceNode;
  size: i32;
  capacity: i32;
  /** The size at which unreachable nodes are next dropped. */
  due: i32;
  /** During a collection, by node: whether it is reachable, and then its new number. */
  places: Span<i32>;

  static create(): Trace {
    const trace = create<Trace>();
    trace.size = 0;
    trace.reserve(2 * LEAST_DUE);
    trace.due = LEAST_DUE;
    trace.add(WORD, 0, 0, 0);
    return trace;
  }

  @inline at(index: i32): TraceNode {
    return changetype<TraceNode>(changetype<usize>(this.nodes) + <usize>index * offsetof<TraceNode>());
  }

  reserve(capacity: i32): void {
    const nodes = room<i32>(capacity * <i32>(offsetof<TraceNode>() / 4)).address(0);
    if (this.size) memory.copy(nodes, changetype<usize>(this.nodes), this.size * offsetof<TraceNode>());
    this.nodes = changetype<TraceNode>(nodes);
    this.places = room<i32>(capacity);
    this.capacity = capacity;
  }

  add(label: i32, previous: i32, other: i32, value: f32): i32 {
    if (this.size == this.capacity) this.reserve(2 * this.capacity);
    const node = this.at(this.size);
    node.label = label;
    node.previous = previous;
    node.other = other;
    node.value = value;
    return this.size++;
  }

  /** Keeps, in order, the nodes marked in `places` and all that they reach. */
  collect(): void {
    const places = this.places;
    for (let index = this.size - 1; index > 0; index--)
      if (places[index]) places[this.at(index).previous] = places[this.at(index).other] = 1;
    places[0] = 0;
    let kept = 1;
    for (let index = 1; index < this.size; index++) {
      if (!places[index]) continue;
      const node = this.at((places[index] = kept++));
      memory.copy(changetype<usize>(node), changetype<usize>(this.at(index)), offsetof<TraceNode>());
      node.previous = places[node.previous];
      node.other = places[node.other];
    }
    this.size = kept;
    this.due = 2 * kept + LEAST_DUE;
  }
}
