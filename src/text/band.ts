// The part of one row of the edit-distance matrix that a best path can still cross.

import type { Ref } from '../wasm/struct.js';
import { RECORD_BYTES, STRIP_ROWS, StripStruct, type TextWorkspace } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';

/** The strip kernel may write this many steps beyond either end. */
const MARGIN = STRIP_ROWS + 8;

/** A band's columns and the distances at their ends. */
interface Extent {
  left: number;
  right: number;
  leftValue: number;
  rightValue: number;
}

export interface Checkpoint extends Extent {
  /** As if it held every column from 0. */
  steps: Pointer;
}

export class Band implements Extent {
  left = 0;
  right = 0;
  leftValue = 0;
  rightValue = 0;
  /** The hypothesis, and the last column that a path may use. */
  hypothesis: Pointer = 0;
  limit = 0;
  readonly strip: Ref<'Strip'>;
  private readonly steps: Pointer;

  constructor(
    readonly workspace: TextWorkspace,
    vocabulary: number,
    mostColumns: number,
  ) {
    const masks = workspace.allocate(32 * (vocabulary + 1));
    workspace.bytes(masks, 32 * (vocabulary + 1)).fill(0);
    this.steps = workspace.allocate(2 * (mostColumns + 2 * MARGIN)) + 2 * MARGIN;
    this.strip = StripStruct.create(workspace, {
      masks,
      steps: this.steps,
      records: 0,
      hypothesis: 0,
      reference: 0,
      height: 0,
      left: 0,
      right: 0,
    });
  }

  /** Row 0, where the distance is the column. */
  start(hypothesis: Pointer, columns: number): void {
    [this.hypothesis, this.limit] = [hypothesis, columns];
    this.left = this.right = this.leftValue = this.rightValue = 0;
    this.extendTo(columns);
  }

  valueAt(column: number): number {
    return this.leftValue + this.workspace.kernels.rise(this.steps, this.left, column);
  }

  /** Reaches further right by inserting words, so every value stays the cost of a real path. */
  extendTo(column: number): void {
    const right = Math.min(column, this.limit);
    if (right <= this.right) return;
    this.workspace.u8.fill(0, this.steps + 2 * this.right + 2, this.steps + 2 * right + 2);
    this.rightValue += right - this.right;
    this.right = right;
  }

  /** Drops cells from the left while value - slope × column > `low`, and from the right while value + slope × column > `high`. */
  trim(low: number, high: number, slope = 1): void {
    const { fallBy, rise } = this.workspace.kernels;
    const { steps } = this;
    const last = Math.max(this.left, Math.min(this.right, this.limit));
    const left = fallBy(steps, this.left, last, this.leftValue - slope * this.left - low, slope);
    this.leftValue += rise(steps, this.left, left);
    this.left = left;
    const lastValue = this.rightValue - rise(steps, last, this.right);
    this.right = fallBy(steps, last, left, lastValue + slope * last - high, slope);
    this.rightValue = lastValue - rise(steps, this.right, last);
  }

  /** Keeps the cells within `beam` of the row's best. That is a guess: a best path may lie outside. */
  trimToBeam(beam: number): void {
    const most = this.leftValue + this.workspace.kernels.lowest(this.steps, this.left, this.right) + beam;
    this.trim(most, most, 0);
    this.extendTo(this.right + most - this.rightValue);
  }

  /** Values never fall along a diagonal, so no cell further right than this can matter. */
  private aim(reference: Pointer, height: number): void {
    this.extendTo(this.right + height);
    const { i32 } = this.workspace;
    const [{ strip }, { offsets }] = [this, StripStruct];
    i32[(strip + offsets.hypothesis) >>> 2] = this.hypothesis;
    i32[(strip + offsets.reference) >>> 2] = reference;
    i32[(strip + offsets.height) >>> 2] = height;
    i32[(strip + offsets.left) >>> 2] = this.left;
    i32[(strip + offsets.right) >>> 2] = this.right;
  }

  /** Moves down by a strip of reference words. */
  advance(reference: Pointer, height: number): void {
    if (height === 0) return;
    this.aim(reference, height);
    this.workspace.kernels.advanceStrip(this.strip);
    this.leftValue += height;
    this.rightValue = this.valueAt(this.right);
  }

  /** Prepares a walk back through the strip below, in memory that the caller releases. */
  record(reference: Pointer, height: number): void {
    this.aim(reference, height);
    if (height > 0) this.allocateRecords(this.right - this.left);
    this.workspace.kernels.recordStrip(this.strip);
  }

  allocateRecords(columns: number): void {
    const records = this.workspace.allocate(RECORD_BYTES * (columns + 4));
    StripStruct.set(this.workspace, this.strip, 'records', records);
  }

  save(): Checkpoint {
    const { left, right, leftValue, rightValue } = this;
    const steps = this.workspace.allocate(2 * (right - left + 1)) - 2 * left;
    this.copy(this.steps, steps);
    return { left, right, leftValue, rightValue, steps };
  }

  restore(checkpoint: Checkpoint): void {
    ({
      left: this.left,
      right: this.right,
      leftValue: this.leftValue,
      rightValue: this.rightValue,
    } = checkpoint);
    this.copy(checkpoint.steps, this.steps);
  }

  private copy(from: Pointer, to: Pointer): void {
    this.workspace.u8.copyWithin(to + 2 * this.left, from + 2 * this.left, from + 2 * this.right + 2);
  }

  /** Takes the lesser of this row and another with the same columns. */
  merge(other: Checkpoint): void {
    this.workspace.kernels.mergeRows(
      this.steps,
      other.steps,
      this.left,
      this.right,
      other.leftValue - this.leftValue,
    );
    this.leftValue = Math.min(this.leftValue, other.leftValue);
    this.rightValue = Math.min(this.rightValue, other.rightValue);
  }
}
