// The inside of an index: its parts and buckets, searching them all, and changing them.
// Everything that reaches it has been checked. Rows count from 0 here, even in a shard.

import { EarshotError, formatCount } from '../core/errors.js';
import { allocateArray } from '../core/memory.js';
import type { Section } from '../core/model-file.js';
import { counter } from '../core/progress.js';
import type { Progress, RowRange } from '../core/types.js';
import { rowCount } from '../frames/matrix.js';
import type { CheckedRows } from '../frames/row-buffer.js';
import { shiftRanges, utteranceAt } from '../frames/segments.js';
import { UNIT } from '../wasm/search.js';
import { Buckets, type LevelStatistics, levelOf } from './buckets.js';
import { buildParts, checkNewRows } from './build.js';
import { type Contents, type Description, MAX_ROWS, sectionsOf } from './description.js';
import { type Ids, rowsIn, toRows } from './ids.js';
import { kindOf, modesOf, mostRows } from './kinds.js';
import { type Mode, isHashed } from './modes.js';
import { type Neighbours, allocateNeighbours, emptyNeighbours, mergeNeighbours } from './neighbours.js';
import { OpenPart, type SharedMemory } from './open-part.js';
import { type Part, type PartKind, type SearchJob, endOf, rowsLeft } from './part.js';

/** A part joins the newer ones unless it is this many times their size. So n rows make about log n parts. */
const RATIO = 3;
/** Below this many rows, a part costs more to search than to repack. */
const SMALLEST_PART = 64;

/** One state of an index's rows. Copies of it in workers, and work on it, end when it is outdated. */
export interface Revision {
  outdated: boolean;
}

/** A search's options, once checked. */
export interface Scope {
  mode: Mode;
  among?: Int32Array;
  onProgress?: Progress;
}

export class RowStore {
  readonly description: Description;
  readonly kind: PartKind;
  readonly modes: readonly Mode[];
  readonly buckets: Buckets;
  revision: Revision = { outdated: false };
  /** The rows that are there, and all that there have been. */
  size = 0;
  span = 0;
  /** Whether a classifier keeps a label for each row. */
  labelled = false;
  private openParts?: OpenPart[];

  constructor({ description, parts, kept }: Contents, foreign?: SharedMemory[]) {
    this.description = description;
    this.kind = kindOf(description);
    this.modes = modesOf(description);
    this.buckets = new Buckets(description.dim, description.levels, kept);
    this.openParts = parts.map((part, i) => new OpenPart(part, this.kind, foreign?.[i]));
    this.renew();
  }

  get open(): OpenPart[] {
    if (this.openParts) return this.openParts;
    throw new EarshotError('this index has been freed; build or load it again', { code: 'FREED' });
  }

  get parts(): Part[] {
    return this.open.map(({ part }) => part);
  }

  /** The id of row 0. */
  get firstId(): number {
    return this.description.shard?.firstId ?? 0;
  }

  get byteLength(): number {
    return this.openParts?.reduce((sum, { part }) => sum + part.workspace.byteLength, 0) ?? 0;
  }

  get levels(): LevelStatistics[] {
    return this.buckets.sizes.map((sizes, i) =>
      levelOf(i + 1, this.description.levels[i].distinctKeys, sizes),
    );
  }

  private partOf(row: number): Part | undefined {
    for (const { part } of this.open) if (row < endOf(part.shape)) return part;
    return undefined;
  }

  holds(row: number): boolean {
    return row >= 0 && (this.partOf(row)?.holds(row) ?? false);
  }

  /** All the rows that are there, rising. */
  heldRows(): Int32Array {
    const rows = new Int32Array(this.span);
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    return this.toHeld(rows);
  }

  /** The rows that have these ids and are still there: rising, and distinct. */
  toRows(ids: Ids): Int32Array {
    const { firstId, span } = this;
    return this.toHeld(toRows(ids, { firstId, size: span, total: this.description.shard?.total ?? span }));
  }

  /** Those of `rows` that have not been removed. */
  toHeld(rows: Int32Array): Int32Array {
    return this.open && this.size === this.span ? rows : rows.filter((row) => this.holds(row));
  }

  /** Turns a result's rows into ids. */
  withIds(neighbours: Neighbours): Neighbours {
    const [{ ids }, { firstId }] = [neighbours, this];
    if (firstId > 0) for (let i = 0; i < ids.length; i++) if (ids[i] >= 0) ids[i] += firstId;
    return neighbours;
  }

  /** Stored rows as probabilities again. They must all be there. */
  readRows(rows: ArrayLike<number>): CheckedRows {
    const { dim, metric } = this.description;
    const data = allocateArray(Float32Array, rows.length * dim, 'the rows');
    for (let i = 0; i < rows.length; i++) {
      const values = data.subarray(i * dim, (i + 1) * dim);
      const scale = this.partOf(rows[i])!.copyRow(rows[i], values) / UNIT;
      for (let c = 0; c < dim; c++)
        values[c] = metric === 'hellinger' ? (values[c] * scale) ** 2 : values[c] * scale;
    }
    return { data, dim, input: 'probabilities' };
  }

  checkRevision(revision: Revision): void {
    if (this.open && !revision.outdated) return;
    throw new EarshotError(
      'rows were added or removed during this call; let calls end before such a change',
      {
        code: 'CONFLICT',
      },
    );
  }

  /** Counts work for a callback. That may free or change the index, whose memory could then belong to another. */
  private guardedCounter(total: number, onProgress?: Progress): (count: number) => void {
    const { revision } = this;
    return counter(total, (done) => {
      onProgress?.(done, total);
      this.checkRevision(revision);
    });
  }

  /** Chooses each query's bucket. One with fewer than k rows, or `oneBitK` at 1 bit, gives way to all rows. */
  plan(queries: CheckedRows, { mode, among, onProgress }: Scope, k: number, oneBitK = k): SearchJob {
    const { buckets: table, open } = this;
    const bits = this.description.levels.length;
    const advance = onProgress && this.guardedCounter(rowCount(queries) * open.length, onProgress);
    if (!isHashed(mode)) return { queries, mode, among, advance };
    const buckets = table.route(queries, mode === 'single-level' ? bits : 1, bits, true);
    const ks = new Int32Array(buckets.length);
    for (let i = 0; i < buckets.length; i++) {
      ks[i] = (buckets[i] < 0 ? bits === 1 : buckets[i] < table.starts[1]) ? oneBitK : k;
      if (buckets[i] >= 0 && table.kept.sizes[buckets[i]] < ks[i]) buckets[i] = -1;
    }
    return { queries, mode, buckets, ks, advance };
  }

  /** Searches `count` of a job's queries, from `first` on. Each part looks only for rows that beat those found. */
  search(
    job: SearchJob,
    k: number,
    first = 0,
    count = rowCount(job.queries),
    room?: Neighbours,
  ): { neighbours: Neighbours; scanned: number } {
    const neighbours = allocateNeighbours(count, k, room);
    let [scanned, found] = [0, false];
    let more: Neighbours | undefined;
    for (const { part, searcher } of this.open) {
      if ((job.among ? rowsIn(job.among, part.shape).length : rowsLeft(part.shape)) === 0)
        job.advance?.(count);
      else if (found) {
        more ??= allocateNeighbours(count, k);
        scanned += searcher.search(job, first, more, neighbours);
        mergeNeighbours(neighbours, more);
      } else [scanned, found] = [searcher.search(job, first, neighbours), true];
    }
    return { neighbours: found ? neighbours : emptyNeighbours(neighbours), scanned };
  }

  /** Changes nothing unless it succeeds. */
  add(rows: CheckedRows, onProgress?: Progress): RowRange {
    const { description, buckets, parts, span: start } = this;
    const end = start + rowCount(rows);
    if (description.shard)
      throw new EarshotError("it is a shard, whose next ids are the next shard's; merge the shards first");
    if (end > MAX_ROWS)
      throw new EarshotError(`an index has ${formatCount(MAX_ROWS)} ids to give; build it afresh`, {
        code: 'LIMIT_EXCEEDED',
      });
    if (end === start) return { start, end };
    checkNewRows(rows, description);
    const placement = buckets.place(rows);
    const added = buildParts(rows, description, placement, this.guardedCounter(end - start, onProgress));
    for (const part of added) part.shift(start);
    const given = rows.utterances ?? [{ id: `added-${start}`, start: 0, end: end - start }];
    const utterances = description.utterances?.concat(shiftRanges(given, start));

    parts.push(...added);
    let first = parts.length - 1;
    for (let newer = rowsLeft(parts[first].shape); first > 0; first--) {
      const { shape } = parts[first - 1];
      if (rowsLeft(shape) >= Math.max(SMALLEST_PART, RATIO * newer)) break;
      if (end - shape.firstId > mostRows(description)) break;
      newer += rowsLeft(shape);
    }
    if (first < parts.length - 1) parts.push(this.kind.join(parts.splice(first), utterances));

    this.replace(parts, added);
    description.utterances = utterances;
    buckets.count(placement, 1);
    return { start, end };
  }

  /** `rows` must rise, and all be there. `onRemoved` is called before any repacking, which may fail for want of memory. */
  remove(rows: Int32Array, onRemoved?: () => void): void {
    if (rows.length === 0) return;
    for (const part of this.parts) {
      const own = rowsIn(rows, part.shape);
      const placement = own.length > 0 && part.remove(own, this.description.utterances);
      if (placement) this.buckets.count(placement, -1);
    }
    this.renew();
    this.forgetEmptiedUtterances(rows);
    onRemoved?.();
    for (const old of this.parts.filter((part) => part.isSparse))
      this.replace(this.parts.map((part) => (part === old ? this.kind.join([old]) : part)));
  }

  /** An utterance loses its name and its speaker with its last row. Its bounds stay, since ids do. */
  private forgetEmptiedUtterances(removed: Int32Array): void {
    const { utterances } = this.description;
    let checked = 0;
    for (const row of utterances ? removed : []) {
      if (row < checked) continue;
      const place = utteranceAt(utterances!, row);
      const { start, end } = utterances![place];
      // Looking outwards soon finds a row that is left, in whatever order rows are removed.
      let [before, after] = [row - 1, row + 1];
      while (
        (before >= start || after < end) &&
        !this.holds(Math.max(before, start)) &&
        !this.holds(Math.min(after, end - 1))
      )
        [before, after] = [before - 1, after + 1];
      if (before < start && after >= end)
        utterances![place] = { id: `removed-${this.firstId + start}`, start, end };
      checked = end;
    }
  }

  private replace(parts: Part[], added: Part[] = []): void {
    const old = this.open;
    this.openParts = parts.map(
      (part) => old.find((open) => open.part === part) ?? new OpenPart(part, this.kind),
    );
    for (const open of old) if (!parts.includes(open.part)) open.release();
    for (const part of added) if (!parts.includes(part)) part.workspace.release();
    this.renew();
  }

  private renew(): void {
    const { parts } = this;
    this.size = parts.reduce((sum, { shape }) => sum + rowsLeft(shape), 0);
    this.span = endOf(parts.at(-1)!.shape);
    this.revision.outdated = true;
    this.revision = { outdated: false };
  }

  sections(): Section[] {
    const { description, levels, buckets, parts } = this;
    return sectionsOf({ description: { ...description, levels }, kept: buckets.kept, parts });
  }

  /** Hands the parts to a new owner, without their working memory. The store then counts as freed. */
  takeParts(): Part[] {
    const { open, parts } = this;
    for (const { part, dataEnd } of open) part.workspace.top = dataEnd;
    this.openParts = undefined;
    this.free();
    return parts;
  }

  free(): void {
    this.revision.outdated = true;
    this.buckets.free();
    for (const open of this.openParts ?? []) open.release();
    this.openParts = undefined;
  }
}
