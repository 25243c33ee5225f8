// The common case of `parseNumber`, a row at a time and with no strings made.

import { acquireNumbers } from '../../wasm/formats.js';
import type { Pointer } from '../../wasm/workspace.js';

/** A longer line than this for each value is not worth copying. */
const LONGEST_CELL = 128;

class RowScanner {
  private readonly numbers = acquireNumbers();
  private readonly bottom: Pointer = this.numbers.workspace.top;
  private readonly encoder = new TextEncoder();
  private text: Uint8Array = new Uint8Array(0);
  private values: Float32Array = new Float32Array(0);

  private resize(dim: number): void {
    const { workspace } = this.numbers;
    workspace.top = this.bottom;
    const [values, text] = [4 * dim, LONGEST_CELL * dim].map((bytes) => workspace.allocate(bytes));
    [this.values, this.text] = [workspace.floats(values, dim), workspace.bytes(text, LONGEST_CELL * dim)];
  }

  scan(line: string, separator: string, row: Float32Array): boolean {
    if (row.length !== this.values.length) this.resize(row.length);
    const { text, values } = this;
    const { workspace, powers } = this.numbers;
    const { read, written } = this.encoder.encodeInto(line, text);
    if (read < line.length) return false;
    workspace.u8[text.byteOffset + written] = 10;
    if (
      !workspace.kernels.scanRow(
        text.byteOffset,
        separator.charCodeAt(0),
        values.byteOffset,
        row.length,
        powers,
      )
    )
      return false;
    row.set(values);
    return true;
  }
}

let scanner: RowScanner | undefined;

/**
 * Fills `row` from `line`, and returns false unless that is exactly a row of plain numbers.
 * A `separator` of ' ' stands for any run of spaces and tabs.
 */
export function scanRow(line: string, separator: string, row: Float32Array): boolean {
  return row.length <= 2 ** 16 && (scanner ??= new RowScanner()).scan(line, separator, row);
}
