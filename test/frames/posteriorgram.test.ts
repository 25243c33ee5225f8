import { KnnClassifier, PosteriorIndex, Posteriorgram, SegmentParser, quantize, tune } from 'earshot';
import { expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { expectSameNeighbours } from '../support/neighbours.js';

const [FRAMES, DIM] = [30, 10];
const rows = softmaxRows(3 * FRAMES, DIM, 2, 1);
const asKind = { probabilities: (p) => p, 'log-probabilities': Math.log, logits: (p) => Math.log(p) + 3 };
const lengths = [30, 12, 29];
const isReal = (row) => row % FRAMES < lengths[Math.floor(row / FRAMES)];

/** A batch of three items, with `padding` after each one's real frames. */
function batchOf(input, padding) {
  const data = rows.data.map((p, at) => (isReal(Math.floor(at / DIM)) ? asKind[input](p) : padding));
  return { data, dims: [3, FRAMES, DIM] };
}

function transposed({ data, dim }) {
  const frames = data.length / dim;
  return data.map((_, at) => data[(at % frames) * dim + Math.floor(at / frames)]);
}

test.each([
  ['probabilities', 0],
  ['probabilities', 1],
  ['probabilities', 1 / DIM],
  ['probabilities', -100],
  ['log-probabilities', 0],
  ['log-probabilities', -Math.log(DIM)],
  ['log-probabilities', -100],
  ['log-probabilities', -Infinity],
  ['logits', 0],
  ['logits', -100],
  ['logits', NaN],
])('%s padded with %d are refused without their lengths, and cut with them', (input, padding) => {
  const batch = batchOf(input, padding);
  expect(() => Posteriorgram.from(batch, { input })).toThrow(/row 42 \(utterance "1", frame 12\).*`lengths`/);
  expect(() => PosteriorIndex.build({ data: batch.data, dim: DIM }, { input })).toThrow(/row 42 .*padding/);
  const cut = Posteriorgram.from(batch, { input, lengths });
  expect(cut.utterances).toEqual([
    { id: '0', start: 0, end: 30 },
    { id: '1', start: 30, end: 42 },
    { id: '2', start: 42, end: 71 },
  ]);
  expect(cut.data).toEqual(batch.data.filter((_, at) => isReal(Math.floor(at / DIM))));
  expect(cut.input).toBe(input);
});

test('a few equal values are no padding, and many can be kept', () => {
  expect(
    Posteriorgram.from([
      [0.5, 0.5],
      [1, 1],
      [1, 0],
    ]).frames,
  ).toBe(3);
  expect(Posteriorgram.from(Array(DIM).fill(0.1)).frames).toBe(1);
  expect(Posteriorgram.from(batchOf('logits', 0), { input: 'logits', keepUniform: true }).frames).toBe(90);
});

test("a batch's labels are cut with it, whether flat, nested or a tensor", () => {
  const batch = { ...batchOf('logits', -100), lengths: BigInt64Array.from(lengths, BigInt), input: 'logits' };
  const flat = Array.from({ length: 90 }, (_, row) => (isReal(row) ? row : -100));
  const nested = [0, 30, 60].map((start) => flat.slice(start, start + 30));
  const real = flat.filter((label) => label >= 0);
  for (const labels of [flat, nested, { data: BigInt64Array.from(flat, BigInt), dims: [3, 30] }, real])
    expect(KnnClassifier.fit(batch, labels, { k: 1 }).predict(batch)).toEqual(real);
  expect(() => KnnClassifier.fit(rows, flat)).toThrow(/label of row 42 is -100, which marks padding/);
});

test("a tensor's fields may be getters, and its raw float16 is refused", () => {
  class Tensor {
    dims = [1, 90, DIM];
    get data() {
      return rows.data;
    }
  }
  const index = PosteriorIndex.build(rows);
  expectSameNeighbours(index.search(new Tensor()), index.search(rows));
  expect(() => index.search({ data: new Uint16Array(10), dims: [1, 10], type: 'float16' })).toThrow(
    /float16/,
  );
  expect(() => index.search({ data: rows.data, dims: [9, 9] })).toThrow(/dims is "9,9" for 900 values/);
  expect(() => index.search(batchOf('probabilities', 0), { lengths: [1, 2] })).toThrow(
    /2 values, but the batch has 3/,
  );
  expect(() => index.search(batchOf('probabilities', 0), { lengths: [1, 2, 31] })).toThrow(
    /item 2 .* 0 to 30/,
  );
});

test.each(['probabilities', 'log-probabilities'])(
  'classes × frames of %s are told by their sums',
  (input) => {
    const right = rows.data.map(asKind[input]);
    const data = transposed({ data: right, dim: DIM });
    for (const dims of [
      [DIM, 90],
      [1, DIM, 90],
    ])
      expect(Posteriorgram.from({ data, dims }, { input })).toMatchObject({
        data: right,
        dim: DIM,
        source: expect.stringMatching(/transposed/),
      });
    const stated = { data, dim: 90 };
    expect(() => Posteriorgram.from(stated, { input })).toThrow(/`transpose: true`, or `transpose: false`/);
    expect(Posteriorgram.from(stated, { input, transpose: true }).data).toEqual(right);
    expect(Posteriorgram.from(stated, { input, transpose: false }).dim).toBe(90);
  },
);

test('transposed logits, which have no sums, are named where the labels or the index show them', () => {
  const logits = { data: transposed(rows).map(asKind.logits), dim: 90, input: 'logits' };
  expect(() => KnnClassifier.fit(logits, Array(90).fill(0))).toThrow(/`transpose: true`/);
  expect(() => PosteriorIndex.build(rows).search(logits)).toThrow(/`transpose: true`/);
});

test('a posteriorgram keeps its logarithms and its facts, and a model keeps the facts', () => {
  const facts = { input: 'log-probabilities', frameShift: 0.02, blank: 9 };
  const data = rows.data.map(Math.log);
  const logs = Posteriorgram.from({ data, dim: DIM }, facts);
  expect(logs.data).toBe(data);
  const plain = logs.toProbabilities();
  expect(plain).toMatchObject({ ...facts, input: 'probabilities' });
  plain.data.forEach((value, at) => expect(value).toBeCloseTo(rows.data[at], 6));
  expect(PosteriorIndex.fromBytes(PosteriorIndex.build(logs).toBytes())).toMatchObject(facts);
  expect([...PosteriorIndex.build(rows).search(logs, { k: 1 }).ids]).toEqual([...Array(90).keys()]);
  expect(() => Posteriorgram.from(rows, { frameShift: 0 })).toThrow(/positive number of seconds/);
  expect(() => Posteriorgram.from(rows, { blank: 10 })).toThrow(/blank must be/);
});

test('every call refuses an unknown option, and one of the wrong type, with a code', () => {
  const labels = Array(90).fill(0);
  const classifier = KnnClassifier.fit(rows, labels);
  const segments = [{ start: 0, end: 9, label: 'a' }];
  for (const call of [
    (options) => Posteriorgram.from(rows, options),
    (options) => PosteriorIndex.build(rows, options),
    (options) => PosteriorIndex.build(rows).add(rows, options),
    (options) => classifier.index.search(rows, options),
    (options) => classifier.index.cost(rows, options),
    (options) => KnnClassifier.fit(rows, labels, options),
    (options) => classifier.predict(rows, options),
    (options) => classifier.predictProba(rows, options),
    (options) => classifier.evaluate(rows, labels, options),
    (options) => classifier.add(rows, labels, options),
    (options) => tune(rows, labels, options),
    (options) => quantize(rows, options),
    (options) => SegmentParser.fit(rows, segments, options),
    (options) => SegmentParser.fit(rows, segments, { method: 'exact' }).parse(rows, segments, options),
  ]) {
    for (const options of [{ imput: 'logits' }, { transpose: 'no' }, 5])
      expect(() => call(options)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  }
});
