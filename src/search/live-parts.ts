// The parts of an index in use: searching them all, and changing them.

import { shiftRanges } from '../frames/segments.js';
import { Buckets, type KeptBuckets } from './buckets.js';
import type { Description } from './description.js';
import { rowsIn } from './ids.js';
import { LivePart } from './live-part.js';
import { type Neighbours, allocateNeighbours, emptyNeighbours, mergeNeighbours } from './neighbours.js';
import { type Loan, buildParts, joinParts, mostRows } from './parts.js';
import type { Posteriors } from '../frames/row-buffer.js';
import { type Part, type SearchJob, endOf, rowsLeft } from './searcher.js';
import { TreePart } from './tree/part.js';

/** A part joins the newer ones unless it is this many times their size. So n rows make about log n parts. */
const RATIO = 3;
/** Below this many rows, a part costs more to search than to repack. */
const SMALLEST_PART = 64;

/** One state of an index. Copies of it in workers, and work on it, end when it is over. */
export interface Edition {
  over: boolean;
}

export class LiveParts {
  readonly buckets: Buckets;
  members: LivePart[];
  edition: Edition = { over: false };

  constructor(
    parts: Part[],
    private readonly description: Description,
    kept: KeptBuckets,
    borrowed?: Loan[],
  ) {
    this.members = parts.map((part, i) => new LivePart(part, borrowed?.[i]));
    this.buckets = new Buckets(description.dim, description.levels, kept);
  }

  get parts(): Part[] {
    return this.members.map(({ part }) => part);
  }

  /** Searches `count` of a job's queries, from `first` on. Each part looks only for rows that beat those found. */
  search(
    job: SearchJob,
    k: number,
    first: number,
    count: number,
    room?: Neighbours,
  ): { neighbours: Neighbours; scanned: number } {
    const neighbours = allocateNeighbours(count, k, room);
    let [scanned, found] = [0, false];
    let more: Neighbours | undefined;
    for (const member of this.members) {
      if (!member.isSearched(job)) job.advance?.(count);
      else if (found) {
        more ??= allocateNeighbours(count, k);
        scanned += member.search(job, first, more, neighbours);
        mergeNeighbours(neighbours, more);
      } else [scanned, found] = [member.search(job, first, neighbours), true];
    }
    return { neighbours: found ? neighbours : emptyNeighbours(neighbours), scanned };
  }

  /** Changes nothing unless it succeeds. */
  add(rows: Posteriors, advance: (rows: number) => void): void {
    const { description, buckets, parts } = this;
    const firstId = endOf(parts.at(-1)!.shape);
    const census = buckets.place(rows);
    const added = buildParts(rows, description, census, advance);
    for (const part of added) part.shift(firstId);
    const end = endOf(added.at(-1)!.shape);
    const given = rows.utterances ?? [{ id: `added-${firstId}`, start: 0, end: end - firstId }];
    const utterances = description.utterances?.concat(shiftRanges(given, firstId));

    parts.push(...added);
    let first = parts.length - 1;
    for (let newer = rowsLeft(parts[first].shape); first > 0; first--) {
      const { shape } = parts[first - 1];
      if (rowsLeft(shape) >= Math.max(SMALLEST_PART, RATIO * newer)) break;
      if (end - shape.firstId > mostRows(description)) break;
      newer += rowsLeft(shape);
    }
    if (first < parts.length - 1) parts.push(joinParts(parts.splice(first), utterances));

    this.replace(parts, added);
    description.utterances = utterances;
    buckets.count(census.groups, census.parents, 1);
  }

  /** `rows` must all be there. A tree that has lost half of its rows is repacked. */
  remove(rows: Int32Array): void {
    for (const part of this.parts) {
      const own = rowsIn(rows, part.shape);
      if (own.length === 0) continue;
      if (part instanceof TreePart) this.buckets.count(part.groupsOf(own), part.map.parents, -1);
      part.remove(own, this.description.utterances);
    }
    this.renew();
    const sparse = this.parts.filter((part) => part instanceof TreePart && part.isSparse);
    for (const old of sparse)
      this.replace(this.parts.map((part) => (part === old ? joinParts([old]) : part)));
  }

  private replace(parts: Part[], added: Part[] = []): void {
    const old = this.members;
    this.members = parts.map((part) => old.find((member) => member.part === part) ?? new LivePart(part));
    for (const member of old) if (!parts.includes(member.part)) member.release();
    for (const part of added) if (!parts.includes(part)) part.workspace.release();
    this.renew();
  }

  private renew(): void {
    this.edition.over = true;
    this.edition = { over: false };
  }

  free(): void {
    this.edition.over = true;
    this.buckets.free();
    for (const member of this.members) member.release();
  }
}
