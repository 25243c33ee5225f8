// The edit distance inside TER. Its definition keeps only a beam of cells about the diagonal, so it may
// exceed the true distance, and the bit-parallel kernel cannot stand in for it.

import { Span } from '../span';

const BEAM = 25;
const FAR = 1 << 29;

/** Rows are hypothesis words here. Each stored row holds its beam, from one column before it. */
@unmanaged
export class Beam {
  /** Room for `beamCells` cells each: the rows of the current hypothesis, and of a trial one. */
  rows: Span<i32>;
  trialRows: Span<i32>;
  reference: Span<i32>;
  referenceLength: i32;
  length: i32;
  halfWidth: i32;
  stride: i32;

  firstColumn(row: i32): i32 {
    return max(0, this.diagonal(row) - this.halfWidth);
  }

  endColumn(row: i32): i32 {
    const end = this.referenceLength + 1;
    return row == this.length ? end : min(end, this.diagonal(row) + this.halfWidth);
  }

  diagonal(row: i32): i32 {
    return <i32>(<f64>row * (<f64>this.referenceLength / this.length));
  }

  /** A row, indexed by column. */
  rowIn(rows: Span<i32>, row: i32): Span<i32> {
    return rows.from(row * this.stride + 1 - this.firstColumn(row));
  }

  cell(row: i32, column: i32): i32 {
    if (row == 0) return column;
    return column >= this.firstColumn(row) && column < this.endColumn(row)
      ? this.rowIn(this.rows, row)[column]
      : FAR;
  }
}

/** Enough cells for any pair with no more words than these. */
export function beamCells(length: i32, referenceLength: i32): f64 {
  return <f64>(length + 2) * (2 * BEAM + 8) + <f64>referenceLength * 6;
}

export function startBeam(beam: Beam, reference: Span<i32>, referenceLength: i32, length: i32): void {
  const ratio = <f64>referenceLength / length;
  beam.reference = reference;
  beam.referenceLength = referenceLength;
  beam.length = length;
  beam.halfWidth = ratio / 2 > BEAM ? <i32>ceil(ratio / 2 + BEAM) : BEAM;
  // The next row reads up to one row's advance past this one's beam.
  beam.stride = min(referenceLength, 2 * beam.halfWidth + <i32>ratio) + 4;
  for (let column = 0, end = beam.endColumn(1); column < end; column++) beam.rows[column + 1] = column;
}

/** The distance of `words`, whose first `same` are those that `beam.rows` was filled for. Fills `rows` from there. */
export function fillRows(beam: Beam, words: Span<i32>, same: i32, rows: Span<i32>): i32 {
  const reference = beam.reference.from(-1);
  let above = beam.rowIn(beam.rows, same);
  let end = beam.endColumn(same + 1);
  for (let row = same + 1; row <= beam.length; row++) {
    const own = beam.rowIn(rows, row);
    const word = words[row - 1];
    let column = beam.firstColumn(row);
    let left = FAR;
    own[column - 1] = FAR;
    if (column == 0) own[column++] = left = above[0] + 1;
    let corner = above[column - 1];
    do {
      const up = above[column];
      left = min(min(corner + <i32>(word != reference[column]), up + 1), left + 1);
      own[column] = left;
      corner = up;
    } while (++column < end);
    if (row < beam.length) for (end = beam.endColumn(row + 1); column < end; column++) own[column] = FAR;
    above = own;
  }
  return above[beam.referenceLength];
}
