// Joins the results of a job's shards into what one machine would have written.

import { crc32 } from 'node:zlib';
import { ByteReader, CHUNK } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import { describedArrays } from '../formats/posteriors/npz-description.js';
import { writeNpz } from '../formats/posteriors/npz.js';
import { readNeighbours } from '../formats/results/neighbours.js';
import { npyHeader, readNpyHeader, readNpyLabels, writeNpy } from '../formats/posteriors/npy.js';
import {
  type Neighbours,
  allocateNeighbours,
  emptyNeighbours,
  mergeNeighbours,
} from '../search/neighbours.js';
import type { Matrix, RowRange } from '../core/types.js';
import { streamFile, withFile } from './input.js';
import { loadMatrix } from './posteriors.js';
import { type Part, byShard, checkOneJob, openPart } from './shard-record.js';

const [NEW_LINE, QUOTE] = [10, 34];
const PIECE = 16 * CHUNK;

interface SearchSummary extends RowRange {
  k: number;
}

/** A group for each shard of the input, in order, with a part for each shard of the exemplars. */
export function openParts(paths: readonly string[]): Part[][] {
  const parts = paths.map(openPart);
  checkOneJob(
    parts.map(({ path, job, kind, format, shard, exemplars }) => ({
      path,
      job: {
        ...job,
        'the kind of result': kind,
        'their format': kind === 'neighbours' ? undefined : format,
        'the number of shards': `${shard.count} ${exemplars?.count}`,
      },
    })),
  );
  if (!parts[0].exemplars) return byShard(parts, ({ shard }) => shard);
  const groups = byShard(parts, ({ shard }) => shard, { single: false }).map((group, i, { length }) =>
    byShard(group, ({ exemplars }) => exemplars!, {
      noun: 'exemplar shard',
      suffix: length > 1 ? ` for query shard ${i + 1}/${length}` : '',
    }).flat(),
  );
  for (const at of groups[0].keys())
    checkOneJob(
      groups.map((group) => ({ path: group[at].path, job: { model: group[at].exemplars!.model } })),
    );
  return groups;
}

function restOf(path: string, skip?: (reader: ByteReader) => unknown): Generator<Uint8Array> {
  return streamFile(path, function* (source) {
    const reader = new ByteReader(source);
    skip?.(reader);
    while (reader.remaining > 0) {
      const piece = new Uint8Array(Math.min(PIECE, reader.remaining));
      reader.fill(piece);
      yield piece;
    }
  });
}

function skipHeader(reader: ByteReader): void {
  for (let quoted = false, byte; (byte = reader.take(1)[0]) !== NEW_LINE || quoted;)
    if (byte === QUOTE) quoted = !quoted;
}

/** With `headed`, only the first file's first row is kept. */
export function* joinFiles(paths: readonly string[], headed = false): Generator<Uint8Array> {
  for (const [i, path] of paths.entries()) yield* restOf(path, headed && i > 0 ? skipHeader : undefined);
}

/** .npy files, along their first axis. */
export function* joinArrays(paths: readonly string[]): Generator<Uint8Array> {
  const headers = paths.map((path) => withFile(path, (source) => readNpyHeader(new ByteReader(source))));
  const shape = [headers.reduce((sum, header) => sum + header.shape[0], 0), ...headers[0].shape.slice(1)];
  if (headers.every(({ type }) => type === headers[0].type)) {
    yield npyHeader(headers[0].type, shape);
    for (const path of paths) yield* restOf(path, readNpyHeader);
    return;
  }
  // Strings are padded to the longest of each part.
  const labels = paths.flatMap(
    (path) => withFile(path, (source) => readNpyLabels(new ByteReader(source))) as string[],
  );
  yield* writeNpy(labels, shape);
}

/** .npz files that describe themselves, one part at a time. A shard may have had no files, or only bad ones. */
export function joinPosteriors(parts: readonly Part[]): Generator<Uint8Array> {
  const filled = parts.filter(({ summary }) => (summary as { utterances: number }).utterances > 0);
  if (filled.length === 0)
    throw new EarshotError('no part holds any posteriors; see what the shards reported');
  function* utterances(): Generator<[string, Matrix]> {
    for (const { path } of filled) {
      const { data, dim, utterances: own } = loadMatrix(path);
      for (const { id, start, end } of own!) yield [id, { data: data.subarray(start * dim, end * dim), dim }];
    }
  }
  return writeNpz(describedArrays(loadMatrix(filled[0].path, { only: { start: 0, end: 0 } }), utterances()));
}

/** Each query's nearest neighbours over all shards of the exemplars. */
export function joinNeighbours(groups: readonly Part[][]): Neighbours {
  const { end: queries, k } = groups.at(-1)![0].summary as SearchSummary;
  const all = allocateNeighbours(queries, k);
  for (const group of groups) {
    const { start, end } = group[0].summary as SearchSummary;
    const read = ({ path, format }: Part): Neighbours => {
      const room = emptyNeighbours(allocateNeighbours(end - start, k));
      return withFile(path, (source) => readNeighbours(source, format!, start, room, crc32));
    };
    const nearest = read(group[0]);
    for (const part of group.slice(1)) mergeNeighbours(nearest, read(part));
    all.ids.set(nearest.ids, start * k);
    all.distances.set(nearest.distances, start * k);
    all.counts.set(nearest.counts, start);
  }
  return all;
}
