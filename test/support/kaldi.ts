// Builds binary Kaldi archives by hand.

const raw = (Type, values) => Buffer.from(Type.from(values).buffer);
const sized = (Type, value) => Buffer.concat([Buffer.of(Type.BYTES_PER_ELEMENT), raw(Type, [value])]);
const int = (value) => sized(Int32Array, value);

export const ark = (entries) =>
  Buffer.concat(Object.entries(entries).flatMap(([key, value]) => [Buffer.from(`${key} \0B`), value]));

export const matrix = (rows, Type = Float32Array) =>
  Buffer.concat([
    Buffer.from(Type === Float32Array ? 'FM ' : 'DM '),
    int(rows.length),
    int(rows[0]?.length ?? 0),
    raw(Type, rows.flat()),
  ]);

export const integers = (values) => Buffer.concat([values.length, ...values].map(int));

export const posterior = (frames) =>
  Buffer.concat([
    int(frames.length),
    ...frames.flatMap((pairs) => [
      int(pairs.length),
      ...pairs.flatMap(([c, weight]) => [int(c), sized(Float32Array, weight)]),
    ]),
  ]);

export const compressed = (token, rows, dim, words, bytes = []) =>
  Buffer.concat([
    Buffer.from(`${token} `),
    raw(Float32Array, [0, 1]),
    raw(Int32Array, [rows, dim]),
    raw(Uint16Array, words),
    Buffer.from(bytes),
  ]);
