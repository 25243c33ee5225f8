// Posterior search as plain loops in float64: the yardstick for the kernels, and the tests' oracle.

export interface Rows {
  data: ArrayLike<number>;
  dim: number;
}

export interface Neighbour {
  id: number;
  distance: number;
}

export function rowOf({ data, dim }: Rows, row: number): number[] {
  return Array.from({ length: dim }, (_, c) => data[row * dim + c]);
}

export function unitRows({ data, dim }: Rows): { data: Float64Array; dim: number } {
  const unit = new Float64Array(data.length);
  for (let first = 0; first < data.length; first += dim) {
    let squares = 0;
    for (let at = first; at < first + dim; at++) squares += data[at] * data[at];
    const norm = Math.sqrt(squares);
    for (let at = first; at < first + dim; at++) unit[at] = data[at] / norm;
  }
  return { data: unit, dim };
}

function halfSquaredDistance(
  x: ArrayLike<number>,
  from: number,
  y: ArrayLike<number>,
  otherFrom: number,
  dim: number,
): number {
  let sum = 0;
  for (let c = 0; c < dim; c++) {
    const difference = x[from + c] - y[otherFrom + c];
    sum += difference * difference;
  }
  return sum / 2;
}

/** 1 - cos between two unit rows. */
export function distance(a: Rows, i: number, b: Rows, j: number): number {
  return halfSquaredDistance(a.data, i * a.dim, b.data, j * b.dim, a.dim);
}

/** The k nearest unit rows, of all or of the rising `ids`. */
export function scan(rows: Rows, queries: Rows, query: number, k: number, ids?: number[]): Neighbour[] {
  const best: Neighbour[] = [];
  const { data, dim } = rows;
  const asked = Float64Array.from(rowOf(queries, query));
  const count = ids ? ids.length : data.length / dim;
  for (let i = 0; i < count; i++) {
    const id = ids ? ids[i] : i;
    const d = halfSquaredDistance(data, id * dim, asked, 0, dim);
    if (best.length === k && d >= best[k - 1].distance) continue;
    let at = best.length;
    while (at > 0 && best[at - 1].distance > d) at--;
    best.splice(at, 0, { id, distance: d });
    if (best.length > k) best.pop();
  }
  return best;
}

export function softmax({ data, dim }: Rows, out: Float32Array): void {
  for (let first = 0; first < data.length; first += dim) {
    let peak = -Infinity;
    let sum = 0;
    for (let at = first; at < first + dim; at++) peak = Math.max(peak, data[at]);
    for (let at = first; at < first + dim; at++) sum += out[at] = Math.exp(data[at] - peak);
    for (let at = first; at < first + dim; at++) out[at] /= sum;
  }
}

export function level(value: number, bits: number): number {
  return Math.min(Math.floor(value * (1 << bits)), (1 << bits) - 1);
}

/** Writes a row's key as the kernels lay it out: a plane of 16-bit groups for each level above 0. */
export function packKey({ data, dim }: Rows, row: number, bits: number, key: Uint16Array): void {
  const groups = (dim + 15) >> 4;
  key.fill(0);
  for (let c = 0; c < dim; c++) {
    for (let plane = level(data[row * dim + c], bits) - 1; plane >= 0; plane--)
      key[plane * groups + (c >> 4)] |= 1 << (c & 15);
  }
}

function popcount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Which packed key is most like `key`; the larger bucket wins a tie. */
export function nearestKey(key: Int32Array, keys: Int32Array, sizes: Int32Array): number {
  let best = 0;
  let bestSimilarity = -1;
  for (let i = 0; i < sizes.length; i++) {
    let shared = 0;
    let either = 0;
    for (let at = 0; at < key.length; at++) {
      shared += popcount(key[at] & keys[i * key.length + at]);
      either += popcount(key[at] | keys[i * key.length + at]);
    }
    const similarity = either ? shared / either : 1;
    if (similarity > bestSimilarity || (similarity === bestSimilarity && sizes[i] > sizes[best])) {
      best = i;
      bestSimilarity = similarity;
    }
  }
  return best;
}

export interface Bucket {
  levels: number[];
  ids: number[];
}

export function buckets(rows: Rows, bits: number, minBucketSize: number): Bucket[] {
  const byKey = new Map<string, Bucket>();
  for (let id = 0; id < rows.data.length / rows.dim; id++) {
    const levels = rowOf(rows, id).map((value) => level(value, bits));
    if (!byKey.has(levels.join())) byKey.set(levels.join(), { levels, ids: [] });
    byKey.get(levels.join())!.ids.push(id);
  }
  return [...byKey.values()].filter(({ ids }) => ids.length >= minBucketSize);
}

/** Sum of minima over sum of maxima. */
export function jaccard(a: number[], b: number[]): number {
  const either = a.reduce((sum, value, c) => sum + Math.max(value, b[c]), 0);
  return either ? a.reduce((sum, value, c) => sum + Math.min(value, b[c]), 0) / either : 1;
}

/** The buckets that the paper's method may search: several if they tie. `kept[b - 1]` has those of b bits. */
export function chooseBuckets(kept: Bucket[][], query: number[], coarsest: number): Bucket[] {
  for (let bits = kept.length; ; bits--) {
    const levels = query.map((value) => level(value, bits));
    const similarity = Math.max(...kept[bits - 1].map((bucket) => jaccard(bucket.levels, levels)));
    if (similarity < 1 && bits > coarsest) continue;
    const nearest = kept[bits - 1].filter((bucket) => jaccard(bucket.levels, levels) === similarity);
    return nearest.filter(({ ids }) => nearest.every((other) => other.ids.length <= ids.length));
  }
}

/** Each label's share of the vote, in the order of its nearest neighbour. */
export function vote<L>(neighbours: Neighbour[], labels: ArrayLike<L>, weighted = false): Map<L, number> {
  const matches = neighbours.filter((neighbour) => neighbour.distance === 0);
  const voters = weighted && matches.length > 0 ? matches : neighbours;
  const weights = voters.map((voter) => (weighted && voter.distance > 0 ? 1 / voter.distance : 1));
  const total = weights.reduce((a, b) => a + b);
  const sums = new Map<L, number>();
  for (const [i, { id }] of voters.entries()) sums.set(labels[id], (sums.get(labels[id]) ?? 0) + weights[i]);
  return new Map([...sums].map(([label, sum]) => [label, sum / total]));
}

export interface Bounds {
  start: number;
  end: number;
}

/** Unit frames side by side, scaled to unit length again. The edge frames of an utterance are repeated. */
export function stackedRows(
  rows: Rows & { utterances?: Bounds[] },
  context: readonly number[],
  metric = 'cosine',
  type: new (length: number) => Float32Array | Float64Array = Float64Array,
) {
  const { dim, utterances = [{ start: 0, end: rows.data.length / dim }] } = rows;
  const unit = unitRows({
    dim,
    data: metric === 'hellinger' ? Float64Array.from(rows.data).map(Math.sqrt) : rows.data,
  });
  const data = new type(unit.data.length * context.length);
  const scale = Math.sqrt(context.length);
  let at = 0;
  for (const { start, end } of utterances) {
    for (let row = start; row < end; row++) {
      for (const offset of context) {
        const frame = Math.min(Math.max(row + offset, start), end - 1);
        for (let c = 0; c < dim; c++) data[at++] = unit.data[frame * dim + c] / scale;
      }
    }
  }
  return { data, dim: dim * context.length };
}

/** Each row's likeliest class, once the rows within `reach` of it in its utterance are averaged. */
export function smoothedArgmax(
  { data, dim, utterances }: Rows & { utterances: Bounds[] },
  reach: number,
): number[] {
  return utterances.flatMap(({ start, end }) =>
    Array.from({ length: end - start }, (_, i) => {
      const sums = new Float64Array(dim);
      for (let row = Math.max(start, start + i - reach); row < Math.min(end, start + i + reach + 1); row++)
        for (let c = 0; c < dim; c++) sums[c] += data[row * dim + c];
      return sums.indexOf(Math.max(...sums));
    }),
  );
}
