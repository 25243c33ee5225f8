// A range of whole utterances, searched by stacked rows. assembly/search/context explains the arrays.

import { type ModelReader, type Section, damagedModel } from '../../core/model-file.js';
import { utteranceAt } from '../../frames/segments.js';
import type { Utterance } from '../../core/types.js';
import type { Ref } from '../../wasm/struct.js';
import { CellsStruct, FAN, type PosteriorWorkspace, posteriorModule } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';
import { hasBit, setBit } from '../ids.js';
import { type Part, type PartRange, type Space, rowsLeft } from '../part.js';
import { Frames, paddedWidth } from './frames.js';

/** A cell is split into children of about the first size until it is no larger than the second. */
export const [USUAL_CELL, LARGEST_CELL] = [48, 96];

export interface ContextShape extends PartRange {
  cells: number;
}

/** About what an index with context holds for each row. */
export function bytesPerStackedRow({ dim, context }: Space): number {
  return paddedWidth(dim) * (6 + (2.5 * context.length) / USUAL_CELL) + 16;
}

export class ContextPart implements Part {
  /** Removed frames stay as context, so repacking would gain nothing. */
  readonly isSparse = false;
  readonly frames: Frames;
  /** The address of each array. */
  readonly at: Record<string, Pointer>;
  /** The kernels' view of the cells. */
  cells: Ref<'Cells'> = 0;

  /** Allocates the frames. The cells follow once their number is known. */
  constructor(
    readonly space: Space,
    readonly shape: ContextShape,
    readonly workspace: PosteriorWorkspace = posteriorModule().acquire(
      shape.size * bytesPerStackedRow(space),
    ),
  ) {
    this.frames = new Frames(workspace, space.dim, space.context, shape.size);
    this.at = {
      frames: this.frames.units,
      norms: workspace.allocate(shape.size * 4),
      order: workspace.allocate(shape.size * 4),
      removed: workspace.allocate(shape.size / 8),
    };
  }

  /** A bit for each row. */
  get removed(): Uint8Array {
    return this.workspace.bytes(this.at.removed, Math.ceil(this.shape.size / 8));
  }

  holds(row: number): boolean {
    return !hasBit(this.removed, row - this.shape.firstId);
  }

  copyRow(row: number, target: Float32Array): number {
    const [{ workspace, at, frames }, frame] = [this, row - this.shape.firstId];
    target.set(workspace.floats(at.frames + frame * frames.width * 4, target.length));
    return workspace.f32[at.norms / 4 + frame];
  }

  /** A removed frame is still context for those around it, so it is wiped only once its whole utterance has gone. */
  remove(rows: Int32Array, utterances: readonly Utterance[]): void {
    const { removed, shape, workspace, frames, at } = this;
    const { firstId } = shape;
    for (const row of rows) setBit(removed, row - firstId);
    shape.removed = (shape.removed ?? 0) + rows.length;
    let done = 0;
    for (const row of rows) {
      if (row < done) continue;
      const utterance = utterances[utteranceAt(utterances, row)];
      const [start, end] = [utterance.start - firstId, (done = utterance.end) - firstId];
      let left = start;
      while (left < end && hasBit(removed, left)) left++;
      if (left < end) continue;
      workspace.floats(at.frames + start * frames.width * 4, (end - start) * frames.width).fill(0);
      workspace.floats(at.norms + start * 4, end - start).fill(0);
      workspace.kernels.finishUtterance(frames.pointer, start, end);
    }
  }

  shift(by: number): void {
    this.shape.firstId += by;
  }

  /** Works out all else from the stored frames. */
  finishFrames(utterances: readonly Utterance[]): void {
    const { firstId, size } = this.shape;
    for (let i = utteranceAt(utterances, firstId), done = 0; done < size; i++) {
      const [start, end] = [utterances[i].start - firstId, utterances[i].end - firstId];
      if (start !== done || end > size) throw damagedModel('a part splits an utterance');
      this.workspace.kernels.finishUtterance(this.frames.pointer, start, (done = end));
    }
  }

  allocateCells(): void {
    const { workspace, at, frames, shape } = this;
    at.links = workspace.allocate(shape.cells * 8);
    at.centres = workspace.allocate(shape.cells * frames.stackBytes);
    at.squares = workspace.allocate(shape.cells * 4);
    this.cells = CellsStruct.create(workspace, {
      order: at.order,
      links: at.links,
      centres: at.centres,
      squares: at.squares,
    });
  }

  /** Once the centres are written. */
  finishCells(): void {
    this.workspace.kernels.squareCentres(
      this.frames.pointer,
      this.at.centres,
      this.at.squares,
      this.shape.cells,
    );
  }

  sections(): Section[] {
    const { size, cells } = this.shape;
    const bytes = {
      frames: size * this.frames.width * 4,
      norms: size * 4,
      order: size * 4,
      ...(this.shape.removed && { removed: Math.ceil(size / 8) }),
      links: cells * 8,
      centres: cells * this.frames.stackBytes,
    };
    return Object.entries(bytes).map(([name, length]) => [name, this.workspace.bytes(this.at[name], length)]);
  }

  read(reader: ModelReader, utterances: readonly Utterance[]): void {
    this.removed.fill(0);
    for (const [name, target] of this.sections()) reader.into(name, target);
    if (!this.isTree()) throw damagedModel('its cells are malformed');
    this.finishFrames(utterances);
    this.finishCells();
  }

  /** The kernels check no bounds. Cells are numbered breadth first, so each has one parent before it. */
  private isTree(): boolean {
    const { size, cells } = this.shape;
    const links = this.workspace.integers(this.at.links, 2 * cells);
    for (let cell = 0, next = 1; cell < cells; cell++) {
      const [first, count] = [links[2 * cell], links[2 * cell + 1]];
      const sound =
        count > 0
          ? first === next && first > cell && count <= FAN && (next += count) <= cells
          : first >= 0 && -count <= LARGEST_CELL && first - count <= size;
      if (!sound) return false;
    }
    const [order, { removed }] = [this.workspace.integers(this.at.order, size), this];
    let left = size;
    for (let row = 0; row < size; row++) {
      if (order[row] < 0 || order[row] >= size) return false;
      if (hasBit(removed, row)) left--;
    }
    return left === rowsLeft(this.shape);
  }
}
