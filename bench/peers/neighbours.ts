// Nearest-neighbour peers behind one interface. A peer that is not installed builds to undefined.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Matrix } from 'earshot';
import { rowOf } from '../baseline/posteriors.js';
import { once } from '../measure.js';
import type { Python } from './python.js';

export interface BuiltPeer {
  version?: string;
  seconds: number;
  search(queries: Matrix, k: number, effort?: number): Promise<{ seconds: number; ids: ArrayLike<number> }>;
}

const require = createRequire(import.meta.url);

function load(name: string): { library: any; version: string } | undefined {
  try {
    const { version } = JSON.parse(
      readFileSync(new URL(`node_modules/${name}/package.json`, import.meta.url), 'utf8'),
    );
    return { library: require(name), version };
  } catch {
    return undefined;
  }
}

function arrays(rows: Matrix): number[][] {
  return Array.from({ length: rows.data.length / rows.dim }, (_, row) => rowOf(rows, row));
}

function hnswlibNode(rows: Matrix): BuiltPeer | undefined {
  const peer = load('hnswlib-node');
  if (!peer) return undefined;
  const points = arrays(rows);
  const index = new peer.library.HierarchicalNSW('cosine', rows.dim);
  index.initIndex(points.length, 16, 100);
  const { seconds } = once(() => points.forEach((point, id) => index.addPoint(point, id)));
  const search: BuiltPeer['search'] = async (queries, k, effort) => {
    index.setEf(effort);
    const asked = arrays(queries);
    const run = once(() => asked.map((query) => index.searchKnn(query, k).neighbors));
    return { seconds: run.seconds, ids: run.result.flat() };
  };
  return { version: peer.version, seconds, search };
}

function usearch(rows: Matrix): BuiltPeer | undefined {
  const peer = load('usearch');
  if (!peer) return undefined;
  const settings = {
    metric: 'cos',
    quantization: 'f32',
    connectivity: 16,
    expansion_add: 100,
    expansion_search: 20,
  };
  const index = new peer.library.Index({ ...settings, dimensions: rows.dim });
  const keys = BigUint64Array.from({ length: rows.data.length / rows.dim }, (_, id) => BigInt(id));
  const { seconds } = once(() => index.add(keys, rows.data, 1));
  const search: BuiltPeer['search'] = async (queries, k) => {
    const run = once(() => index.search(queries.data, k, 1));
    return { seconds: run.seconds, ids: Array.from(run.result.keys, Number) };
  };
  return { version: peer.version, seconds, search };
}

export async function buildPeer(python: Python, peer: string, rows: Matrix): Promise<BuiltPeer | undefined> {
  if (peer === 'hnswlib-node') return hnswlibNode(rows);
  if (peer === 'usearch') return usearch(rows);
  const { dim } = rows;
  const built = await python.call('neighbours.build', { peer, path: python.file('rows', rows.data), dim });
  const search: BuiltPeer['search'] = async (queries, k, effort) => {
    const path = python.file('queries', queries.data);
    const { seconds } = (await python.call('neighbours.search', { peer, path, dim, k, effort }))!;
    return { seconds, ids: new Int32Array(new Uint8Array(readFileSync(`${path}.ids`)).buffer) };
  };
  return built && { ...built, search };
}
