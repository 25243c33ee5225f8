// Seeded damage to a file's bytes.

import { pick } from '../../bench/synthetic.js';
import { ModelReader, modelToBytes } from '../../src/core/model-file.js';

const NUMBERS = [
  '0',
  '-1',
  '1.5',
  '1e309',
  '1e9',
  '16777215',
  '2147483647',
  '4294967296',
  '99999999999999999999',
  'nan',
  '-inf',
  '',
];
const MARKS = [...'()[]{}<>\'"\\,;:=|# \t\n\r\0é😀', '|||', '-->', '\\end\\', '__proto__'];
const INTEGERS = [0, 1, -1, 255, 65_535, 2 ** 24, 2 ** 30, 2 ** 31 - 1, -(2 ** 31), 0x7fc00000, 0x7f800000];
const VALUES = [null, true, 0, -1, 1, 2, 0.5, 65_536, 2 ** 31 - 1, 1e300, '', 'x', [], {}, [null], [[]]];
/** Enough that time which grows with its square is noticed. */
const LONG_RUN = 60_000;

function damage(bytes, random) {
  const place = () => Math.floor(random() * bytes.length);
  const at = place();
  const splice = (start, end, ...put) =>
    Buffer.concat([bytes.subarray(0, start), ...put.map((piece) => Buffer.from(piece)), bytes.subarray(end)]);
  const span = 1 + Math.floor(40 ** random());
  const lines = bytes.toString('latin1').split('\n');
  const line = () => Math.floor(random() * lines.length);
  return pick(random, [
    () => splice(at, at + 1, [bytes[at] ^ (1 << (8 * random()))]),
    () => splice(at, at + 4, Int32Array.of(pick(random, INTEGERS)).buffer),
    () => splice(at & ~3, (at & ~3) + 4, Int32Array.of(pick(random, INTEGERS)).buffer),
    () => bytes.subarray(0, at),
    () => splice(at, at + span),
    () => splice(at, at, bytes.subarray(place()).subarray(0, span)),
    () => splice(at, at + Math.round(random()), pick(random, MARKS)),
    () =>
      splice(at, at, bytes.toString('latin1', at, at + (span % 4) + 1).repeat(random() < 0.1 ? LONG_RUN : 3)),
    () => splice(at, at, pick(random, MARKS).repeat(random() < 0.1 ? LONG_RUN : 3)),
    () => Buffer.from(lines.toSpliced(line(), Math.round(random()), lines[line()]).join('\n'), 'latin1'),
    () => {
      const found = pick(random, [...bytes.toString('latin1').matchAll(/-?[\d.]+/g)]);
      return found ? splice(found.index, found.index + found[0].length, pick(random, NUMBERS)) : bytes;
    },
  ])();
}

export function mutate(bytes, random) {
  let result = Buffer.from(bytes);
  do result = damage(result, random);
  while (random() < 0.4);
  return result;
}

function changeValue(value, random) {
  if (typeof value !== 'object' || !value || random() < 0.05)
    return typeof value === 'number' && random() < 0.4 ? value + pick(random, [-1, 1]) : pick(random, VALUES);
  const key = pick(random, Object.keys(value));
  value[key] = random() < 0.1 ? undefined : changeValue(value[key], random);
  return value;
}

/** Damage that the checksums do not give away. */
export function mutateSection(bytes, random) {
  const reader = new ModelReader(bytes);
  const sections = [];
  while (reader.next !== 'end') sections.push([reader.next, Buffer.from(reader.bytes(reader.next))]);
  const section = random() < 0.3 ? sections[0] : pick(random, sections);
  const [name, payload] = section;
  if (['index', 'classifier', 'translation', 'words'].includes(name))
    section[1] = Buffer.from(JSON.stringify(changeValue(JSON.parse(payload), random)));
  else mutate(payload, random).copy(payload);
  return modelToBytes(sections);
}
