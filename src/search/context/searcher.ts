// Searches one part by stacked rows, a window of one utterance's queries at a time.

import { utteranceAt } from '../../frames/segments.js';
import type { RowRange } from '../../core/types.js';
import type { Ref } from '../../wasm/struct.js';
import { DiagonalsStruct, FAN, TrackerStruct, WindowStruct } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';
import { barOthers, rowsIn } from '../ids.js';
import { MAX_K, type Neighbours } from '../neighbours.js';
import { type CheckedRows, RowBuffer } from '../../frames/row-buffer.js';
import type { SearchJob, Searcher } from '../part.js';
import { TopLists } from '../top-lists.js';
import { Frames, paddedWidth } from './frames.js';
import { type ContextPart, LARGEST_CELL } from './part.js';

/** Tracking starts afresh at each utterance and after this many frames, so batches and threads change nothing. */
export const STRETCH = 2048;
/** Frames in a window, so that it stays in the nearest cache. */
const LANES = 160;
/** Values that one call scans. A longer first call would stay in unoptimised code. */
const SCAN_VALUES = 2 ** 19;

/** The rows that tracking carries from a query to the next, and takes from cells. */
function effort(k: number): [carry: number, fresh: number] {
  return [48 + 2 * k, 240 + 4 * k];
}

export class ContextSearcher implements Searcher {
  private readonly buffer: RowBuffer;
  private readonly lists: TopLists;
  private readonly frames: Frames;
  /** The query that each frame of the window is. */
  private readonly order: Int32Array;
  private readonly norms: Pointer;
  private readonly bars: Pointer;
  private readonly window: Ref<'Window'>;
  private readonly diagonals: Ref<'Diagonals'>;
  private readonly tracker: Ref<'Tracker'>;
  /** What the bars were last set from. */
  private barred?: { among?: Int32Array; removed?: number };

  constructor(private readonly part: ContextPart) {
    const { workspace, shape } = part;
    const { dim, metric, context } = part.space;
    const reach = part.frames.lead + part.frames.lag;
    const lanes = 16 * Math.ceil(Math.max(Math.min(LANES, 2 ** 20 / dim), 2 * reach) / 16);
    this.buffer = new RowBuffer(workspace, dim, metric);
    this.lists = new TopLists(workspace, lanes - reach, shape.size);
    this.frames = new Frames(workspace, dim, context, lanes);
    this.order = new Int32Array(lanes);
    this.norms = workspace.allocate(lanes * 4);
    this.bars = workspace.allocate(shape.size / 8);
    this.window = WindowStruct.create(workspace, {
      frames: this.frames.pointer,
      lists: this.lists.pointer,
      barred: this.bars,
      firstId: shape.firstId,
    });

    const ringRows = 2 ** Math.ceil(Math.log2(reach + 2));
    this.diagonals = DiagonalsStruct.create(workspace, {
      pairs: workspace.allocate(lanes * paddedWidth(dim) * 2),
      ring: workspace.allocate(ringRows * (lanes + 16) * 4),
      ringMask: ringRows - 1,
      ringStride: lanes + 16,
      floors: workspace.allocate((lanes + 16) * 4),
      lines: workspace.allocate(context.length * 4),
    });

    const [carry, fresh] = effort(MAX_K);
    const candidates = Math.min(shape.size, 2 * carry + fresh + LARGEST_CELL);
    this.tracker = TrackerStruct.create(workspace, {
      cells: part.cells,
      steps: part.frames.allocateSteps(),
      stack: workspace.allocate(part.frames.stackBytes),
      spare: workspace.allocate(part.frames.stackBytes),
      frontier: workspace.allocate(shape.cells * 8),
      distances: workspace.allocate(FAN * 4),
      rows: workspace.allocate(candidates * 4),
      rowCount: 0,
      keys: workspace.allocate(candidates * 8),
      carried: 0,
      holding: 0,
    });
  }

  search(job: SearchJob, first: number, result: Neighbours): number {
    const { workspace, shape } = this.part;
    const k = Math.min(result.k, shape.size);
    const most = this.lists.count(k);
    const utterances = job.queries.utterances ?? [];
    const last = first + result.counts.length;
    this.bar(job);
    let scanned = 0;
    for (let i = utteranceAt(utterances, first); i < utterances.length && utterances[i].start < last; i++) {
      const { start, end } = utterances[i];
      let at = Math.max(start, first);
      if (job.mode === 'tracking') at -= (at - start) % STRETCH;
      while (at < Math.min(end, last)) {
        const into = (at - start) % STRETCH;
        const count = Math.min(most, end - at, last - at, STRETCH - into);
        this.load(job.queries, utterances[i], at, count);
        workspace.kernels.clearLists(this.window, count, k);
        scanned += job.mode === 'tracking' ? this.track(count, k, into === 0) : this.scan(job, count, k);
        workspace.kernels.finishLists(this.window, count, k);
        const skipped = Math.min(count, Math.max(0, first - at));
        for (let query = skipped; query < count; query++)
          this.lists.read(query, k, result, at + query - first);
        at += count;
        job.advance?.(count - skipped);
      }
    }
    return scanned;
  }

  private bar({ among }: SearchJob): void {
    const { workspace, shape, removed } = this.part;
    if (this.barred && this.barred.among === among && this.barred.removed === shape.removed) return;
    const bars = workspace.bytes(this.bars, removed.length);
    if (among) barOthers(bars, rowsIn(among, shape), shape.firstId);
    else bars.set(removed);
    this.barred = { among, removed: shape.removed };
  }

  private load(queries: CheckedRows, { start, end }: RowRange, first: number, count: number): void {
    const { buffer, frames, order } = this;
    const { kernels } = this.part.workspace;
    const total = frames.lead + count + frames.lag;
    for (let i = 0; i < total; i++) order[i] = Math.min(Math.max(first - frames.lead + i, start), end - 1);
    for (let done = 0; done < total; done += buffer.capacity) {
      const chunk = Math.min(buffer.capacity, total - done);
      buffer.load(queries, done, chunk, order);
      kernels.storeFrames(frames.pointer, done, buffer.pointer, chunk, this.norms);
    }
    kernels.finishUtterance(frames.pointer, 0, total);
  }

  private track(count: number, k: number, restart: boolean): number {
    const { workspace, frames } = this.part;
    return workspace.kernels.track(
      frames.pointer,
      this.window,
      this.tracker,
      count,
      k,
      ...effort(k),
      restart,
    );
  }

  private scan({ mode }: SearchJob, count: number, k: number): number {
    const { workspace, frames, shape } = this.part;
    const { kernels } = workspace;
    const step = Math.max(1024, Math.floor(SCAN_VALUES / frames.width));
    kernels.startScan(this.window, this.diagonals, count, k);
    for (let from = 0; from < shape.size; from += step) {
      const to = Math.min(from + step, shape.size);
      if (mode === 'exhaustive') kernels.scanEveryRow(frames.pointer, this.window, count, k, from, to);
      else kernels.scanDiagonals(frames.pointer, this.window, this.diagonals, count, k, from, to, shape.size);
    }
    return count * shape.size;
  }
}
