import { KnnClassifier, PosteriorIndex } from 'earshot';
import { saveModel } from 'earshot/node';
import { predict, search } from 'earshot/parallel';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buckets, unitRows } from '../../bench/baseline/posteriors.js';
import { head, rowsFrom, seeded, softmaxRows, speech } from '../../bench/synthetic.js';
import { fixture, scratch } from '../support/files.js';
import { expectSameNeighbours, faultOf } from '../support/neighbours.js';

const { path } = scratch();
const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);
const slice = ({ data, dim }, start, end) => ({ data: data.subarray(start * dim, end * dim), dim });

/** The first k of a search for every row that are among `ids`. */
function filtered(index, queries, k, ids) {
  const all = index.search(queries, { k: index.size, mode: 'exhaustive' });
  const allowed = new Set(ids);
  const count = all.counts.length;
  const result = {
    ids: new Int32Array(count * k).fill(-1),
    distances: new Float32Array(count * k).fill(Infinity),
    counts: new Int32Array(count),
  };
  for (const [slot, id] of all.ids.entries()) {
    const query = Math.floor(slot / all.k);
    if (!allowed.has(id) || result.counts[query] === k) continue;
    result.ids[query * k + result.counts[query]] = id;
    result.distances[query * k + result.counts[query]++] = all.distances[slot];
  }
  return result;
}

const steps = fc.array(
  fc.record({
    add: fc.constantFrom(0, 1, 5, 70, 400),
    drop: fc.constantFrom(0, 0.01, 0.3, 0.9, 1),
    run: fc.boolean(),
    reload: fc.boolean(),
  }),
  { minLength: 1, maxLength: 7 },
);

test('after any adding and removing, search finds what a scan of the rows left finds', () => {
  const cases = fc.record({
    steps,
    dim: fc.constantFrom(2, 7, 70),
    distinct: fc.constantFrom(3, 1e9),
    k: fc.constantFrom(1, 20, 600),
    share: fc.constantFrom(0.002, 0.05, 0.6),
    seed: fc.nat(1000),
  });
  fc.assert(
    fc.property(cases, ({ steps: changes, dim, distinct, k, share, seed }) => {
      const random = seeded(seed);
      const kinds = softmaxRows(Math.min(distinct, 4000), dim, 3, seed);
      const rows = rowsFrom(4000, dim, (row, c) => kinds.data[(row % distinct) * dim + c]);
      const queries = softmaxRows(6, dim, 3, seed + 1);
      const whole = PosteriorIndex.build(rows);
      let index = PosteriorIndex.build(head(rows, 1000), { minBucketSize: 20 });
      let [left, next] = [range(0, 1000), 1000];
      for (const { add, drop, run, reload } of changes) {
        expect(index.add(slice(rows, next, next + add))).toEqual({ start: next, end: next + add });
        left.push(...range(next, (next += add)));
        const gone = left.filter((_, i) => (run ? i / left.length : random()) < drop);
        expect(index.remove(gone.toReversed())).toBe(gone.length);
        left = left.filter((id) => !gone.includes(id));
        if (reload) index = PosteriorIndex.fromBytes(index.toBytes());
        expect(index.size).toBe(left.length);
        for (const mode of ['exact', 'exhaustive'])
          expectSameNeighbours(index.search(queries, { k, mode }), filtered(whole, queries, k, left));
        const among = range(0, next).filter(() => random() < share);
        const found = index.search(queries, { k, among });
        const allowed = among.filter((id) => left.includes(id));
        expectSameNeighbours(found, filtered(whole, queries, k, allowed));
        expect(faultOf(found, unitRows(rows), unitRows(queries), 0, allowed)).toBeUndefined();
      }
      expect(range(0, 4000).filter((id) => index.has(id))).toEqual(left);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('the same holds with context, where removed frames stay context for the others', () => {
  const rows = speech(Array(40).fill(30), 6, 1);
  const queries = speech([20, 5], 6, 2);
  const options = { context: [-3, 0, 2], metric: 'hellinger' };
  const whole = PosteriorIndex.build(rows, options);
  const utterances = (start, end) => ({
    ...slice(rows, 30 * start, 30 * end),
    utterances: rows.utterances.slice(0, end - start),
  });
  let index = PosteriorIndex.build(utterances(0, 20), options);
  const random = seeded(1);
  const gone = new Set(range(60, 120));
  for (let next = 20; next < 40; next += 2) {
    index.add(utterances(next, next + 2));
    for (let i = 0; i < 25; i++) gone.add(Math.floor(random() * 30 * next));
    index.remove(gone);
    if (next % 4) index = PosteriorIndex.fromBytes(index.toBytes());
    const left = range(0, 30 * next + 60).filter((id) => !gone.has(id));
    expectSameNeighbours(index.search(queries), filtered(whole, queries, 20, left));
    const among = left.filter((id) => id % 7 === 0);
    expectSameNeighbours(index.search(queries, { among }), filtered(whole, queries, 20, among));
    expect(index.search(queries, { mode: 'tracking', among }).ids.every((id) => among.includes(id))).toBe(
      true,
    );
    expect(index.search(queries, { mode: 'tracking' }).ids.some((id) => id < 0 || gone.has(id))).toBe(false);
  }
  expect(() => index.add(slice(rows, 0, 5))).toThrow(/no utterance bounds/);
});

test("added rows join the paper's buckets, and removed ones leave them", () => {
  const rows = softmaxRows(6000, 4, 2, 1);
  const options = { bits: 2, minBucketSize: 1 };
  const first = buckets(head(rows, 3000), 2, 1).map(({ key }) => String(key));
  expect(buckets(rows, 2, 1).every(({ key }) => first.includes(String(key)))).toBe(true);
  const index = PosteriorIndex.build(head(rows, 3000), options);
  for (let start = 3000; start < 6000; start += 250) index.add(slice(rows, start, start + 250));
  const expectAsBuilt = (count) => {
    const built = PosteriorIndex.build(head(rows, count), options);
    expect(index.levels).toEqual(built.levels);
    for (const mode of ['single-level', 'multi-level'])
      expectSameNeighbours(index.search(head(rows, 500), { mode }), built.search(head(rows, 500), { mode }));
  };
  expectAsBuilt(6000);
  index.remove(range(3000, 6000));
  expectAsBuilt(3000);
});

test('rows added one at a time make few parts, and removing most frees their memory', () => {
  const rows = softmaxRows(40_000, 40, 3, 1);
  const index = PosteriorIndex.build(head(rows, 39_000), { minBucketSize: 500 });
  for (let row = 39_000; row < 40_000; row++) index.add(slice(rows, row, row + 1));
  expect(index.store.parts.length).toBeLessThan(6);
  const before = index.toBytes().length;
  index.remove(range(0, 36_000));
  expect(index.toBytes().length).toBeLessThan(before / 5);
});

test.each([0, 2])('a removed utterance leaves nothing of itself in the file, with context %i', (context) => {
  const rows = speech([300, 40, 300], 5, 1);
  const classifier = KnnClassifier.fit(rows, rows.labels, { context });
  const norms = range(300, 340).map((row) => Math.hypot(...slice(rows, row, row + 1).data));
  const secrets = norms.flatMap((norm, i) => [norm, (rows.data[(300 + i) * 5] / norm) * 2 ** 20]);
  const traces = () => {
    const bytes = Buffer.from(classifier.toBytes());
    return secrets.filter((value) => bytes.includes(Buffer.from(Float32Array.of(value).buffer))).length;
  };
  expect(traces()).toBeGreaterThan(40);
  classifier.remove(range(300, 340));
  expect(traces()).toBeLessThan(3);
});

test('a classifier learns new labels, and forgets removed rows even as context of a vote', () => {
  const rows = {
    data: Float32Array.of(9, 1, 8, 2, 1, 9),
    dim: 2,
    utterances: [{ id: 'u', start: 0, end: 3 }],
  };
  const classifier = KnnClassifier.fit(rows, ['b', 'b', 'c'], { k: 1 });
  expect(classifier.add([5, 5], ['a'])).toEqual({ start: 3, end: 4 });
  expect(classifier.classes).toEqual(['a', 'b', 'c']);
  expect(
    classifier.predict([
      [9, 1],
      [5, 5],
      [1, 9],
    ]),
  ).toEqual(['b', 'a', 'c']);
  expect(classifier.predict([5, 5], { among: [0, 2] })).not.toEqual(['a']);
  classifier.remove([2]);
  const loaded = KnnClassifier.fromBytes(classifier.toBytes());
  const asked = { data: Float32Array.of(8, 2, 8, 2), dim: 2, utterances: [{ id: 'q', start: 0, end: 2 }] };
  expect([...loaded.predictProba(asked, { spread: 1 }).data]).toEqual([0, 1, 0, 1]);
  expect(() => loaded.predict([1, 1], { among: [2] })).toThrow(/no exemplar is left/);
  expect(() => loaded.add([1, 1], [7])).toThrow(/labels are strings/);
  expect(() => loaded.index.add([1, 1])).toThrow(/classifier's add/);
});

test('a change that fails changes nothing', () => {
  const index = PosteriorIndex.build(softmaxRows(100, 2, 1, 1));
  const before = index.toBytes();
  expect(() =>
    index.add([
      [1, 1],
      [NaN, 1],
    ]),
  ).toThrow(/row 1 .*NaN/);
  expect(() => index.add([1, 2, 3])).toThrow(/3 classes/);
  for (const id of [100, -1, 1.5, '7'])
    expect(() => index.remove([3, id])).toThrow(/is no row's id.*0 to 99/);
  expect(() => index.remove(3)).toThrow(/list of ids/);
  expect(() => index.search([1, 1], { among: [1], mode: 'multi-level' })).toThrow(/use exact/);
  expect(index.toBytes()).toEqual(before);
  expect([index.remove(BigInt64Array.of(3n, 3n)), index.remove([3])]).toEqual([1, 0]);
});

test('workers see each change, and a call that one overtakes is rejected', async () => {
  const rows = speech([9000], 8, 1);
  const classifier = KnnClassifier.fit(head(rows, 6000), rows.labels.slice(0, 6000), { k: 3 });
  const { index } = classifier;
  const among = range(0, 2000).map((i) => 3 * i);
  for (const change of [
    () => 0,
    () => classifier.remove(range(0, 4000)),
    () => classifier.add(slice(rows, 6000, 6500), rows.labels.slice(6000, 6500)),
  ]) {
    change();
    for (const options of [{}, { among }]) {
      expectSameNeighbours(
        await search(index, rows, { ...options, threads: 2 }),
        index.search(rows, options),
      );
      expect(await predict(classifier, rows, { ...options, threads: 2 })).toEqual(
        classifier.predict(rows, options),
      );
    }
  }
  const calls = [search(index, rows), saveModel(path('model'), classifier)];
  classifier.remove([5000]);
  for (const { reason } of await Promise.allSettled(calls))
    expect(reason.message).toMatch(/added or removed/);
  expect(() => index.search(rows, { onProgress: () => classifier.remove([5001]) })).toThrow(
    /added or removed/,
  );
});

test.each(['changed-tree-v2.earshot', 'changed-context-v2.earshot'])('%s opens whole', (name) => {
  const rows = speech([90, 30], 3, 1);
  const index = PosteriorIndex.fromBytes(fixture(name));
  const left = range(0, 120).filter((id) => id % 9 > 0);
  expect(range(0, 200).filter((id) => index.has(id))).toEqual(left);
  const whole = PosteriorIndex.build(rows, { context: index.context });
  expectSameNeighbours(index.search(rows), filtered(whole, rows, 20, left));
});
