// Seeded input for benchmarks and tests.

export interface Matrix {
  data: Float32Array;
  dim: number;
}

/** Uniform in (0, 1): a Weyl sequence through MurmurHash3's finaliser. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    let x = (state = (state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (((x ^ (x >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
}

export function normal(random: () => number): number {
  return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

/** Rows that sum to 1, from a weight for each row and class. */
export function rowsFrom(count: number, dim: number, weight: (row: number, c: number) => number): Matrix {
  const data = new Float32Array(count * dim);
  const weights = new Float64Array(dim);
  for (let row = 0; row < count; row++) {
    let sum = 0;
    for (let c = 0; c < dim; c++) sum += weights[c] = weight(row, c);
    for (let c = 0; c < dim; c++) data[row * dim + c] = weights[c] / sum;
  }
  return { data, dim };
}

/** A softmax of normal logits: flat at a `sharpness` near 0, peaked like a network's output at 5. */
export function softmaxRows(count: number, dim: number, sharpness: number, seed: number): Matrix {
  const random = seeded(seed);
  return rowsFrom(count, dim, () => Math.exp(sharpness * normal(random)));
}

/** Repeats rows up to `count`, each value times exp(0.3 × a standard normal). */
export function jittered({ data, dim }: Matrix, count: number, seed: number): Matrix {
  const random = seeded(seed);
  return rowsFrom(
    count,
    dim,
    (row, c) => data[(row * dim + c) % data.length] * Math.exp(0.3 * normal(random)),
  );
}

/** As `jittered`, and many times as fast: each row takes its noise from a random place in one table. */
export function noisy({ data, dim }: Matrix, count: number, seed: number): Matrix {
  const random = seeded(seed);
  const noise = Float32Array.from({ length: 2 ** 18 + dim }, () => Math.exp(0.3 * normal(random)));
  const rows = new Float32Array(count * dim);
  for (let to = 0; to < rows.length; to += dim) {
    const [from, at] = [to % data.length, Math.floor(random() * 2 ** 18)];
    let sum = 0;
    for (let c = 0; c < dim; c++) sum += data[from + c] * noise[at + c];
    for (let c = 0; c < dim; c++) rows[to + c] = (data[from + c] * noise[at + c]) / sum;
  }
  return { data: rows, dim };
}

export function head({ data, dim }: Matrix, count: number): Matrix {
  return { data: data.subarray(0, count * dim), dim };
}

export function everyNth({ data, dim }: Matrix, step: number): Matrix {
  const length = Math.ceil(data.length / dim / step) * dim;
  return {
    data: Float32Array.from({ length }, (_, at) => data[Math.floor(at / dim) * step * dim + (at % dim)]),
    dim,
  };
}

export function pick<T>(random: () => number, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)];
}

/** Sentences of up to `longest` words, the low-numbered words commoner. */
export function sentences(
  random: () => number,
  count: number,
  longest: number,
  vocabulary: number,
): string[][] {
  const word = (): string => `w${Math.floor(vocabulary ** random())}`;
  return Array.from({ length: count }, () =>
    Array.from({ length: Math.floor(random() * (longest + 1)) }, word),
  );
}

/** Words as a recogniser might hear them: this share of them changed, lost or doubled by a stray. */
export function misheard(random: () => number, words: string[], errorRate: number): string[] {
  return words.flatMap((word) =>
    random() >= errorRate
      ? [word]
      : pick(random, [[], [pick(random, words)], [pick(random, words)], [word, pick(random, words)]]),
  );
}

/** Made-up speech: utterances of a few recurring words, each a run of classes, heard through noise. */
export function speech(lengths: number[], dim: number, seed: number, speakers = 4) {
  const lexicon = seeded(dim);
  const words = Array.from({ length: 12 }, () =>
    Array.from({ length: 3 }, () => Math.floor(lexicon() * dim)),
  );
  const random = seeded(seed);
  const labels: number[] = [];
  const utterances = lengths.map((length, i) => {
    const start = labels.length;
    while (labels.length < start + length) {
      for (const c of words[Math.floor(random() * words.length)])
        for (let frames = 4 + Math.floor(random() * 4); frames > 0; frames--) labels.push(c);
    }
    labels.length = start + length;
    return { id: `u${i}`, speaker: `s${i % speakers}`, start, end: labels.length };
  });
  const rows = rowsFrom(labels.length, dim, (row, c) =>
    Math.exp(1.3 * normal(random) + (c === labels[row] ? 2.5 : 0)),
  );
  return { ...rows, utterances, labels };
}
