// grow-diag-final-and (Koehn et al. 2003).

import { Span } from '../span';
import { List } from '../list';

const PROPOSED: u8 = 1;
const TAKEN: u8 = 2;

/**
 * Joins each source word's best target place and each target word's best source place, -1 for none, and appends
 * the links in order. `marks` needs (longest + 2) × (longest + 4) bytes.
 */
export function symmetrise(
  ofSource: Span<i32>,
  rows: i32,
  ofTarget: Span<i32>,
  columns: i32,
  marks: Span<u8>,
  links: List<i32>,
): void {
  // The grid has an empty border. After it comes a byte for each word, set once it is linked.
  const width = columns + 2;
  marks.fill(0, (rows + 2) * width + rows + columns);
  const grid = marks.from(width + 1);
  const linkedSource = marks.from((rows + 2) * width);
  const linkedTarget = linkedSource.from(rows);
  for (let i = 0; i < rows; i++) {
    const j = ofSource[i];
    if (j < 0) continue;
    grid[i * width + j] = ofTarget[j] == i ? TAKEN : PROPOSED;
    if (ofTarget[j] == i) linkedSource[i] = linkedTarget[j] = 1;
  }
  for (let j = 0; j < columns; j++) {
    if (ofTarget[j] >= 0 && ofSource[ofTarget[j]] != j) grid[ofTarget[j] * width + j] = PROPOSED;
  }
  // Passes grow from neighbours until nothing changes; a last one takes links between two unlinked words.
  for (let growing = true, over = false; !over;) {
    over = !growing;
    let grown = false;
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) {
        const at = i * width + j;
        if (grid[at] != PROPOSED || linkedSource[i] + linkedTarget[j] > <u8>growing) continue;
        let around: u8 = 0;
        for (let near = at - width; near <= at + width; near += width)
          around |= grid[near - 1] | grid[near] | grid[near + 1];
        if (growing && !(around & TAKEN)) continue;
        grid[at] = TAKEN;
        linkedSource[i] = linkedTarget[j] = 1;
        grown = true;
      }
    }
    growing = grown;
  }
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      if (grid[i * width + j] != TAKEN) continue;
      links.push(i);
      links.push(j);
    }
  }
}
