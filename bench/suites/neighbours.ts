// Exact search against the peers, taking turns in one run, on one thread.

import { type Matrix, PosteriorIndex } from 'earshot';
import { distance, unitRows } from '../baseline/posteriors.js';
import { loadPosteriors } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { buildPeer } from '../peers/neighbours.js';
import { Python } from '../peers/python.js';
import { everyNth, jittered } from '../synthetic.js';
import { compareModes, footprint } from './modes.js';

export const K = 20;
const PAPER_ROWS = 3_174_011;

/** For each peer its settings: ef or probes, and for slow ones, which share of the queries it gets. */
type Field = Record<string, { effort?: number; step?: number }[]>;

/** The share of the true neighbours found; and the share of answers no farther than the k-th, give or take 1e-6. */
export function recallFor(
  index: PosteriorIndex,
  rows: Matrix,
): (ids: ArrayLike<number>, asked: Matrix) => Record<string, number> {
  const unit = unitRows(rows);
  return (ids, asked) => {
    const [truth, queries] = [index.search(asked, { k: K }), unitRows(asked)];
    let [found, near] = [0, 0];
    for (let slot = 0; slot < ids.length; slot++) {
      const query = Math.floor(slot / K);
      if (truth.ids.subarray(query * K, (query + 1) * K).includes(ids[slot])) found++;
      if (distance(unit, ids[slot], queries, query) <= truth.distances[(query + 1) * K - 1] + 1e-6) near++;
    }
    return { recall: found / truth.ids.length, 'within 1e-6': near / truth.ids.length };
  };
}

async function compare(index: PosteriorIndex, rows: Matrix, queries: Matrix, field: Field): Promise<Table> {
  const [build] = await race([timed(() => PosteriorIndex.build(rows).free())], 3);
  const total = queries.data.length / queries.dim;
  const recall = recallFor(index, rows);
  const results: Table['rows'] = [];
  for (const mode of ['exact', 'multi-level'] as const) {
    const [{ seconds, error }] = await race([timed(() => index.search(queries, { k: K, mode }))]);
    const found = recall(index.search(queries, { k: K, mode }).ids, queries);
    results.push({
      peer: `earshot, ${mode}`,
      'build, s': build.seconds,
      ...found,
      'queries a second': total / seconds,
      error,
    });
  }
  const python = new Python();
  for (const [name, settings] of Object.entries(field)) {
    const peer = await buildPeer(python, name, rows);
    if (!peer) results.push({ peer: `${name}: not installed` });
    for (const { effort, step = 1 } of peer ? settings : []) {
      const asked = everyNth(queries, step);
      let ids: ArrayLike<number> = [];
      const search = async (): Promise<number> => {
        const run = await peer!.search(asked, K, effort);
        ids = run.ids;
        return run.seconds;
      };
      const [theirs, ours] = await race(
        [search, timed(() => index.search(queries, { k: K }))],
        step > 1 ? 3 : 7,
      );
      const rate = asked.data.length / asked.dim / theirs.seconds;
      results.push({
        peer: `${name} ${peer!.version}${effort ? `, at ${effort}` : ''}`,
        'build, s': peer!.seconds,
        ...recall(ids, asked),
        'queries a second': rate,
        error: theirs.error,
        "earshot's exact": total / ours.seconds,
        ratio: total / ours.seconds / rate,
      });
    }
  }
  python.close();
  return { title: `Peers, ${index.size} rows, k = ${K}`, rows: results };
}

export async function neighbourPeers(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const field: Field = {
    hnswlib: [{ effort: 20 }, { effort: 50, step: 2 }, { effort: 200, step: 5 }],
    'hnswlib-node': [{ effort: 20 }],
    usearch: [{ effort: 20 }],
    'faiss IVF': [
      { effort: 2, step: 2 },
      { effort: 32, step: 10 },
    ],
    'SciPy cKDTree': [{ step: 10 }],
    'faiss Flat': [{ step: 25 }],
    'scikit-learn': [{ step: 50 }],
  };
  return [await compare(PosteriorIndex.build(exemplars.rows), exemplars.rows, queries.rows, field)];
}

export async function paperScale(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const rows = jittered(exemplars.rows, PAPER_ROWS, 1);
  const index = PosteriorIndex.build(rows);
  return [
    await compareModes(index, queries.rows),
    footprint(index),
    await compare(index, rows, queries.rows, { hnswlib: [{ effort: 20 }] }),
  ];
}
