// Builds a part with context: its frames, then its cells.

import { concatenate } from '../../core/byte-reader.js';
import type { Utterance } from '../../core/types.js';
import { FAN, SplitterStruct } from '../../wasm/search.js';
import { hasBit, setBit } from '../ids.js';
import { type CheckedRows, RowBuffer } from '../../frames/row-buffer.js';
import { type PartRange, type Space, endOf } from '../part.js';
import { ContextPart, LARGEST_CELL, USUAL_CELL } from './part.js';

function storeFrames({ workspace, space, shape, frames, at }: ContextPart, rows: CheckedRows): void {
  const buffer = new RowBuffer(workspace, rows.dim, space.metric);
  buffer.each(rows, shape.firstId, shape.firstId + shape.size, (start, count) => {
    const first = start - shape.firstId;
    workspace.kernels.storeFrames(frames.pointer, first, buffer.pointer, count, at.norms + first * 4);
  });
}

/** Sorts `order` into cells, breadth first. */
function growCells(
  { workspace, shape, frames, at }: ContextPart,
  advance?: (rows: number) => void,
): { links: number[]; centres: Uint8Array[] } {
  const { size } = shape;
  const fields = {
    steps: frames.allocateSteps(),
    stack: workspace.allocate(frames.stackBytes),
    squares: workspace.allocate(FAN * 4),
    sums: workspace.allocate(FAN * frames.stackBytes * 2),
    distances: workspace.allocate(FAN * 4),
    owners: workspace.allocate(size),
    moved: workspace.allocate(size * 4),
    centres: workspace.allocate(FAN * frames.stackBytes),
    sizes: workspace.allocate(FAN * 4),
  };
  const splitter = SplitterStruct.create(workspace, fields);
  const order = workspace.integers(at.order, size);
  for (let row = 0; row < size; row++) order[row] = row;
  const links = [0, -size];
  const centres = [new Uint8Array(frames.stackBytes)];
  for (let link = 0; link < links.length; link += 2) {
    const count = -links[link + 1];
    if (count <= LARGEST_CELL) {
      advance?.(count);
      continue;
    }
    let start = links[link];
    const fan = Math.min(FAN, Math.ceil(count / USUAL_CELL));
    workspace.kernels.splitCell(frames.pointer, splitter, at.order + start * 4, count, fan);
    links[link] = links.length / 2;
    links[link + 1] = fan;
    for (const rows of workspace.integers(fields.sizes, fan)) {
      links.push(start, -rows);
      start += rows;
    }
    centres.push(workspace.bytes(fields.centres, fan * frames.stackBytes).slice());
  }
  return { links, centres };
}

function build(
  space: Space,
  range: PartRange,
  utterances: readonly Utterance[],
  fill: (part: ContextPart) => void,
  advance?: (rows: number) => void,
): ContextPart {
  const part = new ContextPart(space, { ...range, cells: 0 });
  const { workspace, shape, at } = part;
  const scratch = workspace.top;
  part.removed.fill(0);
  fill(part);
  part.finishFrames(utterances);
  const { links, centres } = growCells(part, advance);
  workspace.top = scratch;
  shape.cells = links.length / 2;
  part.allocateCells();
  workspace.integers(at.links, links.length).set(links);
  concatenate(centres, workspace.bytes(at.centres, shape.cells * part.frames.stackBytes));
  part.finishCells();
  return part;
}

export function buildContextPart(
  rows: CheckedRows,
  space: Space,
  range: PartRange,
  advance: (rows: number) => void,
): ContextPart {
  return build(space, range, rows.utterances!, (part) => storeFrames(part, rows), advance);
}

/** One part in place of several that follow one another. */
export function joinContextParts(sources: ContextPart[], utterances: readonly Utterance[]): ContextPart {
  const { firstId } = sources[0].shape;
  const range = {
    firstId,
    size: endOf(sources.at(-1)!.shape) - firstId,
    removed: sources.reduce((sum, { shape }) => sum + (shape.removed ?? 0), 0),
  };
  return build(sources[0].space, range, utterances, ({ workspace, at, frames, removed }) => {
    for (const source of sources) {
      const [first, { size }, gone] = [source.shape.firstId - firstId, source.shape, source.removed];
      for (const [name, bytes] of Object.entries({ frames: 4 * frames.width, norms: 4 })) {
        const values = source.workspace.bytes(source.at[name], size * bytes);
        workspace.bytes(at[name] + first * bytes, values.length).set(values);
      }
      for (let row = 0; row < size; row++) if (hasBit(gone, row)) setBit(removed, first + row);
    }
  });
}
