// Phrase-based beam search (Koehn et al. 2003). Stack n holds hypotheses that cover n source words. An edge joins a
// hypothesis to a span, and offers that span's options one at a time, so the language model scores only the few
// that look best without it.

import { push, replaceTop } from '../heap';
import { selectLeast } from '../select';
import { Span } from '../span';
import { Arena, create, room } from '../host';
import { List } from '../list';
import { END, advance, firstState, probabilityOf } from '../lm/ngrams';
import {
  Choices,
  DISTORTION,
  LANGUAGE,
  Model,
  Option,
  Sentence,
  TERMINAL,
  collectChoices,
  futureCosts,
} from './options';

/** Options scored for each place in a stack. */
const TRIES = 4;
/** In running text, a full stop ends the sentence where the model gives that at least even odds. */
const EVEN_ODDS: f32 = -0.30103;

@unmanaged
export class Hypothesis {
  /** Bit i: the word at `gap + i` is covered. All before `gap` are. */
  covered: u32;
  gap: i32;
  /** Where its last phrase ended, and its language model's state. */
  end: i32;
  state: i32;
  score: f32;
  /** The future cost of the words left. */
  future: f32;
  /** The score plus the future cost, with the distortion of jumping back to the gap. Stacks are pruned by it. */
  estimate: f32;
  /** What its last phrase added to the language model's log-probability. */
  language: f32;
  from: Hypothesis;
  choices: Choices;
  option: Option;
  /** The next of the worse hypotheses that were recombined into this one, or 0. */
  recombined: usize;
  /** For n-best.ts: the last derivation of `from` that this one has used, and its own best derivation. */
  cursor: usize;
  best: usize;
}

@unmanaged
class Edge {
  from: Hypothesis;
  choices: Choices;
  next: i32;
  /** The hypothesis' score, with the distortion of jumping to the span. */
  score: f32;
  /** The future cost of the words left after the span. */
  future: f32;
  /** That future cost, with the distortion of jumping back to the gap. */
  estimate: f32;
}

@unmanaged
class Search {
  model: Model;
  sentence: Sentence;
  arena: Arena;
  choices: Span<usize>;
  costs: Span<f32>;
  /** For the stacks to come, in a ring: a list of edges by priority, and the best priority. */
  edges: Span<usize>;
  peaks: Span<f32>;
  /** The stack being filled: a hash table of its hypotheses, then a list of them. */
  slots: Span<usize>;
  slotMask: i32;
  stack: List<u64>;

  @inline edgesFor(covered: i32): List<u64> {
    return changetype<List<u64>>(this.edges[covered % (this.model.longest + 1)]);
  }

  @inline cost(start: i32, end: i32): f32 {
    const stride = this.sentence.distortionLimit + 2;
    return this.costs[start * stride + (end == this.sentence.length ? stride - 1 : end - start)];
  }
}

/** Keys order as the scores do. Records are made in order of address, so ties fall the same way every time. */
function keyOf(score: f32, address: usize): u64 {
  const bits = reinterpret<i32>(score);
  return ((<u64>(<u32>(bits ^ ((bits >> 31) | i32.MIN_VALUE)))) << 32) | (<u64>~address);
}

function priorityOf(edge: Edge): f32 {
  return edge.score + edge.estimate + edge.choices.option(edge.next).estimate;
}

/** A phrase may start within the limit of the last one's end, and must end within it of the first gap. */
function addEdges(search: Search, from: Hypothesis, covered: i32): void {
  const sentence = search.sentence;
  const longest = search.model.longest;
  const limit = sentence.distortionLimit;
  const weight = sentence.weights[DISTORTION];
  let hole = from.gap;
  for (let start = from.gap; start < min(sentence.length, from.gap + max(limit, 1)); start++) {
    const ahead = from.covered >> (start - from.gap);
    if (ahead & 1) hole = start + 1;
    if (ahead & 1 || abs(start - from.end) > limit) continue;
    const holeEnd = ahead ? start + <i32>ctz(ahead) : sentence.length;
    const score = from.score + weight * <f32>abs(start - from.end);
    const others = from.future - search.cost(hole, holeEnd) + search.cost(hole, start);
    const reach = min(min(holeEnd, start + longest), start > from.gap ? from.gap + limit : holeEnd);
    for (let end = start + 1; end <= reach; end++) {
      const choices = changetype<Choices>(search.choices[start * longest + end - start - 1]);
      if (changetype<usize>(choices) == 0) continue;
      const future = others + search.cost(end, holeEnd);
      const owed =
        start > from.gap ? end - from.gap : end == holeEnd && ahead ? <i32>ctz(~(ahead >> (end - start))) : 0;
      const estimate = future + weight * <f32>owed;
      const priority = score + estimate + choices.option(0).estimate;
      const place = (covered + end - start) % (longest + 1);
      if (priority < search.peaks[place] - sentence.threshold) continue;
      search.peaks[place] = max(search.peaks[place], priority);
      const edge = search.arena.record<Edge>();
      edge.from = from;
      edge.choices = choices;
      edge.next = 0;
      edge.score = score;
      edge.future = future;
      edge.estimate = estimate;
      search.edgesFor(place).push(keyOf(priority, changetype<usize>(edge)));
    }
  }
}

function scoreWords(search: Search, made: Hypothesis, last: bool): void {
  const ngrams = search.model.ngrams;
  const option = made.option;
  let state = made.from.state;
  let sum: f32 = 0;
  let closed = false;
  for (let i = 0; i < option.length + <i32>(option.mark >= 0); i++) {
    const word = i < option.length ? option.words[i] : option.mark;
    const step = advance(ngrams, state, word);
    sum += probabilityOf(step);
    state = <i32>step;
    if (!search.sentence.running) continue;
    const ending =
      search.model.kindOf(word) & TERMINAL ? probabilityOf(advance(ngrams, state, END)) : -Infinity;
    closed = ending >= EVEN_ODDS;
    if (!closed) continue;
    sum += ending;
    state = firstState(ngrams);
  }
  made.language = last && !closed ? sum + probabilityOf(advance(ngrams, state, END)) : sum;
  made.state = last ? 0 : state;
}

function extend(search: Search, edge: Edge, last: bool): Hypothesis {
  const from = edge.from;
  const choices = edge.choices;
  const made = search.arena.record<Hypothesis>();
  made.from = from;
  made.choices = choices;
  made.option = choices.option(edge.next);
  const covered =
    (<u64>from.covered) | ((((<u64>1) << (choices.end - choices.start)) - 1) << (choices.start - from.gap));
  made.gap = from.gap + <i32>ctz(~covered);
  made.covered = <u32>(covered >> ctz(~covered));
  made.end = last ? 0 : choices.end;
  scoreWords(search, made, last);
  made.score = edge.score + made.option.fixed + search.sentence.weights[LANGUAGE] * made.language;
  made.future = edge.future;
  made.estimate = made.score + edge.estimate;
  made.recombined = made.cursor = made.best = 0;
  return made;
}

/** Of hypotheses that nothing to come can tell apart, the best stands for all. */
function recombine(search: Search, made: Hypothesis): void {
  const hash = (((made.state * 31 + made.end) * 31 + made.gap) * 0x9e3779b1 + <i32>made.covered) * 0x85ebca6b;
  for (let slot = (hash >>> 8) & search.slotMask; ; slot = (slot + 1) & search.slotMask) {
    const other = changetype<Hypothesis>(search.slots[slot]);
    if (search.slots[slot] == 0) search.stack.push(slot);
    else if (
      other.state != made.state ||
      other.end != made.end ||
      other.gap != made.gap ||
      other.covered != made.covered
    )
      continue;
    else if (other.score >= made.score) {
      made.recombined = other.recombined;
      other.recombined = changetype<usize>(made);
      return;
    }
    made.recombined = search.slots[slot];
    search.slots[slot] = changetype<usize>(made);
    return;
  }
}

/** Leaves the stack's best hypotheses in `search.stack`, and returns the least estimate worth keeping. */
function fillStack(search: Search, covered: i32): f32 {
  const sentence = search.sentence;
  const edges = search.edgesFor(covered);
  const place = covered % (search.model.longest + 1);
  const floor = search.peaks[place] - sentence.threshold;
  const heap = edges.items;
  let size = 0;
  for (let i = 0; i < edges.length; i++)
    if (heap[i] >= keyOf(floor, usize.MAX_VALUE)) push(heap, size++, heap[i]);
  edges.length = search.stack.length = 0;
  search.peaks[place] = -Infinity;
  let peak: f32 = -Infinity;
  for (let tries = TRIES * sentence.beam; tries > 0 && size > 0; tries--) {
    const edge = changetype<Edge>(~(<usize>heap[0]));
    const made = extend(search, edge, covered == sentence.length);
    peak = max(peak, made.estimate);
    if (made.estimate >= peak - sentence.threshold) recombine(search, made);
    const more = ++edge.next < edge.choices.count && priorityOf(edge) >= floor;
    if (!more) size--;
    replaceTop(heap, size, more ? keyOf(priorityOf(edge), changetype<usize>(edge)) : heap[size]);
  }
  const stack = search.stack;
  for (let i = 0; i < stack.length; i++) {
    const slot = <i32>stack[i];
    stack[i] = ~keyOf(changetype<Hypothesis>(search.slots[slot]).estimate, search.slots[slot]);
    search.slots[slot] = 0;
  }
  selectLeast(stack.items, stack.length, sentence.beam);
  stack.length = min(stack.length, sentence.beam);
  return peak - sentence.threshold;
}

/** The best whole hypothesis. Every other that was found is recombined into it, or into one before it. */
export function findBest(model: Model, sentence: Sentence, arena: Arena): Hypothesis {
  const search = create<Search>();
  search.model = model;
  search.sentence = sentence;
  search.arena = arena;
  search.choices = collectChoices(model, sentence, arena);
  search.costs = futureCosts(model, sentence, search.choices);
  search.edges = room<usize>(model.longest + 1);
  search.peaks = room<f32>(model.longest + 1);
  for (let place = 0; place <= model.longest; place++) {
    search.edges[place] = changetype<usize>(List.create<u64>(1024));
    search.peaks[place] = -Infinity;
  }
  search.slotMask = (1 << (33 - clz(TRIES * sentence.beam))) - 1;
  search.slots = room<usize>(search.slotMask + 1);
  search.slots.fill(0, search.slotMask + 1);
  search.stack = List.create<u64>();

  const empty = arena.record<Hypothesis>();
  memory.fill(changetype<usize>(empty), 0, offsetof<Hypothesis>());
  empty.state = firstState(model.ngrams);
  empty.future = search.cost(0, sentence.length);
  addEdges(search, empty, 0);
  for (let covered = 1; covered <= sentence.length; covered++) {
    const floor = fillStack(search, covered);
    for (let i = 0; i < search.stack.length; i++) {
      const kept = changetype<Hypothesis>(<usize>search.stack[i]);
      if (kept.estimate >= floor) addEdges(search, kept, covered);
    }
  }
  return changetype<Hypothesis>(<usize>search.stack[0]);
}
