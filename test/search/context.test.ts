import { KnnClassifier, PosteriorIndex } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance, scan, stackedRows } from '../../bench/baseline/posteriors.js';
import { rowsFrom, softmaxRows, speech } from '../../bench/synthetic.js';
import { expectSameNeighbours } from '../support/neighbours.js';

const exemplars = speech(Array(20).fill(300), 10, 1);
const queries = speech([200, 1, 0, 2500, 40], 10, 2);
const context = [-6, -3, 0, 3, 6];
const index = PosteriorIndex.build(exemplars, { context, metric: 'hellinger' });

/** The greatest amount by which a distance is misreported, or is worse than a float64 scan's at that rank. */
function worstGap(result, rows, asked) {
  let gap = 0;
  for (const [query, count] of result.counts.entries()) {
    const truth = scan(rows, asked, query, result.k);
    const ids = result.ids.subarray(query * result.k, query * result.k + count);
    if (new Set(ids).size !== truth.length) return Infinity;
    for (const [rank, id] of ids.entries()) {
      const real = distance(rows, id, asked, query);
      gap = Math.max(
        gap,
        real - truth[rank].distance,
        Math.abs(real - result.distances[query * result.k + rank]),
      );
    }
  }
  return gap;
}

test('exact search finds what a scan of stacked rows finds, and equals exhaustive search', () => {
  const lengths = fc
    .array(fc.integer({ min: 0, max: 190 }), { minLength: 1, maxLength: 4 })
    .map((some) => [...some, 3]);
  const cases = fc.record({
    dim: fc.integer({ min: 2, max: 19 }),
    offsets: fc.array(fc.integer({ min: -30, max: 30 }), { maxLength: 6 }),
    metric: fc.constantFrom('cosine', 'hellinger'),
    k: fc.constantFrom(1, 7, 40, 600),
    partRows: fc.constantFrom(undefined, 200),
    own: lengths,
    asked: lengths,
    seed: fc.nat(1000),
  });
  fc.assert(
    fc.property(cases, ({ dim, offsets, metric, k, partRows, own, asked, seed }) => {
      const [rows, frames] = [speech(own, dim, seed), speech(asked, dim, seed + 1)];
      const built = PosteriorIndex.build(rows, { context: offsets, metric, partRows });
      const result = built.search(frames, { k });
      const [x, y] = [rows, frames].map((matrix) => stackedRows(matrix, built.context, metric));
      expect(worstGap(result, x, y)).toBeLessThan(1e-6);
      expectSameNeighbours(result, built.search(frames, { k, mode: 'exhaustive' }));
      built.free();
    }),
    { numRuns: 40, seed: 1 },
  );
});

test.each([
  ['near-one-hot', softmaxRows(3000, 5, 14, 1)],
  ['nearly flat', softmaxRows(3000, 40, 1e-4, 1)],
  ['identical', rowsFrom(3000, 4, (_, c) => c + 1)],
  ['wide', softmaxRows(300, 3000, 3, 1)],
])('rounding to 16 bits loses no neighbour among %s rows', (_, { data, dim }) => {
  const rows = { data, dim, utterances: [{ id: 'u', start: 0, end: data.length / dim }] };
  const asked = {
    data: data.subarray(50 * dim, 150 * dim),
    dim,
    utterances: [{ id: 'q', start: 0, end: 100 }],
  };
  const built = PosteriorIndex.build(rows, { context: 1 });
  expectSameNeighbours(built.search(asked), built.search(asked, { mode: 'exhaustive' }));
  expect([...built.search(asked, { mode: 'tracking' }).counts]).toEqual(Array(100).fill(20));
});

test('tracking finds most neighbours from a fraction of the rows, at nearly true distances', () => {
  const [exact, tracked] = ['exact', 'tracking'].map((mode) => index.search(queries, { k: 10, mode }));
  const [x, y] = [exemplars, queries].map((matrix) => stackedRows(matrix, context, 'hellinger'));
  const queryOf = (slot) => Math.floor(slot / 10);
  const found = tracked.ids.filter((id, slot) =>
    exact.ids.subarray(queryOf(slot) * 10, queryOf(slot) * 10 + 10).includes(id),
  );
  expect(found.length / exact.ids.length).toBeGreaterThan(0.7);
  expect(
    tracked.ids.findIndex(
      (id, slot) => Math.abs(distance(x, id, y, queryOf(slot)) - tracked.distances[slot]) > 1e-3,
    ),
  ).toBe(-1);
  expect(index.cost(queries, { k: 10, mode: 'tracking' }).rowsScanned).toBeLessThan(index.size / 10);
});

test('tracking gives the same neighbours wherever a batch starts', () => {
  const whole = index.search(queries, { k: 3, mode: 'tracking' });
  const job = index.store.plan(index.toPosteriorgram(queries), { mode: 'tracking' }, 3);
  for (const [first, count] of [
    [0, 10],
    [150, 100],
    [2240, 300],
    [2740, 1],
  ])
    expect(index.store.search(job, 3, first, count).neighbours.ids).toEqual(
      whole.ids.slice(3 * first, 3 * (first + count)),
    );
});

test('tracking with k past the number of rows returns each once', () => {
  const few = speech([150, 150], 10, 3);
  const result = PosteriorIndex.build(few, { context }).search(few, { k: 400, mode: 'tracking' });
  expect(worstGap(result, stackedRows(few, context), stackedRows(few, context))).toBeLessThan(1e-3);
});

test('a model with context comes back the same', () => {
  const parts = PosteriorIndex.build(exemplars, { context, metric: 'hellinger', partRows: 2500 });
  const loaded = PosteriorIndex.fromBytes(parts.toBytes());
  expect(loaded).toMatchObject({ context, metric: 'hellinger' });
  for (const mode of ['exact', 'tracking'])
    expectSameNeighbours(loaded.search(queries, { mode }), parts.search(queries, { mode }));
  expectSameNeighbours(loaded.search(queries), index.search(queries));
});

test('spread and mixed votes are those of a plain count', () => {
  const [k, spread, mix] = [4, 3, 0.25];
  const classifier = KnnClassifier.fit(exemplars, exemplars.labels, { context, k, spread, mix });
  const { ids } = classifier.index.search(queries, { k });
  const boundsOf = ({ utterances }, row) => utterances.find(({ end }) => row < end);
  const expected = queries.labels.map((_, t) => {
    const votes = classifier.classes.map(() => 0);
    const { start, end } = boundsOf(queries, t);
    for (let other = Math.max(start, t - spread); other < Math.min(end, t + spread + 1); other++) {
      for (const id of ids.subarray(other * k, (other + 1) * k)) {
        const own = boundsOf(exemplars, id);
        votes[
          classifier.classes.indexOf(
            exemplars.labels[Math.min(Math.max(id + t - other, own.start), own.end - 1)],
          )
        ]++;
      }
    }
    const scores = votes.map(
      (vote, code) => vote ** (1 - mix) * queries.data[t * 10 + classifier.classes[code]] ** mix,
    );
    return scores.map((score) => score / scores.reduce((a, b) => a + b));
  });
  const shares = classifier.predictProba(queries).data;
  expect(expected.flat().findIndex((share, i) => Math.abs(share - shares[i]) > 1e-5)).toBe(-1);
  expect(classifier.predict(queries)).toEqual(
    expected.map((row) => classifier.classes[row.indexOf(Math.max(...row))]),
  );
});

test('a mix of 1 is argmax, and logarithms mix as probabilities do', () => {
  const classifier = KnnClassifier.fit(
    [
      [0.9, 0.1],
      [0.2, 0.8],
    ],
    [0, 1],
    { k: 1 },
  );
  expect(
    classifier.predict([
      [0.52, 0.48],
      [0.1, 0.9],
    ]),
  ).toEqual([1, 1]);
  expect(
    classifier.predict(
      [
        [0.52, 0.48],
        [0.1, 0.9],
      ],
      { mix: 1 },
    ),
  ).toEqual([0, 1]);
  for (const [row, input] of [
    [[0.8, 0.2], 'probabilities'],
    [[Math.log(8), Math.log(2)], 'logits'],
  ])
    expect(classifier.predictProba(row, { k: 2, mix: 0.5, input }).data[0]).toBeCloseTo(2 / 3, 6);
});

test('what context, spread and mix need is asked for by name', () => {
  const bare = { data: exemplars.data, dim: 10 };
  expect(() => PosteriorIndex.build(bare, { context })).toThrow(/no utterance bounds.*`utterances`/);
  expect(() => index.search(bare)).toThrow(/no utterance bounds/);
  expect(() => index.search({ ...bare, utterances: queries.utterances })).toThrow(/utterances cover/);
  expect(() => index.search(queries, { mode: 'multi-level' })).toThrow(/has context; use exact or tracking/);
  expect(() => PosteriorIndex.build(bare).search(bare, { mode: 'tracking' })).toThrow(/no context/);
  expect(() => PosteriorIndex.build(exemplars, { context: [1.5] })).toThrow(/whole number/);
  expect(() => KnnClassifier.fit(bare, exemplars.labels).predict(queries, { spread: 1 })).toThrow(
    /exemplars had no utterance/,
  );
  expect(() => KnnClassifier.fit([[1, 0]], ['yes'], { mix: 0.5 })).toThrow(/mix needs each label's column/);
  expect(index.search([]).counts).toHaveLength(0);
});
