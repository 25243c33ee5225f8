// The neighbours that a search found, as a table or as arrays.

import type { Neighbours } from '../../search/neighbours.js';
import { ByteReader, type Bytes } from '../../core/byte-reader.js';
import type { Checksum } from '../../core/checksum.js';
import { readLines } from '../lines.js';
import { readNpzInto, writeNpz } from '../posteriors/npz.js';
import { inPieces, neighbourTable } from './tables.js';

const separatorOf = (format: string): string => (format === '.csv' ? ',' : '\t');

/** `format` is the ending of the file's name. A table numbers its queries from `firstRow`. */
export function writeNeighbours(
  neighbours: Neighbours,
  format: string,
  firstRow = 0,
): Iterable<Uint8Array | string> {
  const { ids, distances, counts, k } = neighbours;
  const shape = [counts.length, k];
  return format === '.npz'
    ? writeNpz({ ids: [ids, shape], distances: [distances, shape] })
    : inPieces(neighbourTable(neighbours, { separator: separatorOf(format), firstRow }));
}

/** Fills `empty` from a file that `writeNeighbours` wrote, and that is known to be unchanged. */
export function readNeighbours(
  input: Bytes,
  format: string,
  firstRow: number,
  empty: Neighbours,
  checksum?: Checksum,
): Neighbours {
  const { ids, distances, counts, k } = empty;
  if (format === '.npz') {
    readNpzInto(new ByteReader(input).takeRest('the file'), { ids, distances }, checksum);
    for (let query = 0; query < counts.length; query++)
      while (counts[query] < k && ids[query * k + counts[query]] >= 0) counts[query]++;
    return empty;
  }
  const lines = readLines(input);
  lines.next();
  for (const line of lines) {
    const [row, , id, distance] = line.split(separatorOf(format));
    const query = Number(row) - firstRow;
    const slot = query * k + counts[query]++;
    ids[slot] = Number(id);
    distances[slot] = Number(distance);
  }
  return empty;
}
