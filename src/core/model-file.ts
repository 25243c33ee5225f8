// The container of every stored model: named, checksummed sections, written and read in order.
// docs/formats.md gives the layout.

import { EarshotError, quote } from './errors.js';
import { allocateArray } from './memory.js';
import { ByteReader, type Bytes, bytesOf, concatenate, latin1, viewOf } from './byte-reader.js';
import { type Checksum, crc32 } from './checksum.js';

export const MODEL_VERSION = 3;

export const MODEL_MAGIC = 'EARSHOT\0';
const NAME_BYTES = 20;
const HEADER_BYTES = NAME_BYTES + 8 + 4;
const END = 'end';
/** Sections are checksummed and written in pieces, each while it is in the cache. */
const PIECE = 2 ** 22;

/** Each kind of model, by the section that marks it. That is the first, but a classifier's follows its index. */
const MODEL_KINDS = {
  index: 'an index of posteriors',
  classifier: 'a classifier of posteriors',
  translation: 'a translation model',
  punctuator: 'a punctuator',
  languageModel: 'a language model',
};

export type ModelKind = keyof typeof MODEL_KINDS;

export type Section = [name: string, payload: ArrayBufferView];

function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function jsonSection(name: string, value: unknown): Section {
  return [name, encode(JSON.stringify(value))];
}

export function damagedModel(detail: string): EarshotError {
  return new EarshotError(`the model is damaged (${detail}); copy or build it again`, {
    code: 'DAMAGED_MODEL',
  });
}

/** The bytes of a model file, in pieces that are views of the sections. */
export function* writeModel(sections: Section[], checksum: Checksum = crc32): Generator<Uint8Array> {
  yield encode(MODEL_MAGIC);
  yield bytesOf(Uint32Array.of(MODEL_VERSION));
  for (const [name, payload] of [...sections, [END, new Uint8Array(0)] as Section]) {
    const header = new Uint8Array(HEADER_BYTES);
    header.set(encode(name));
    viewOf(header).setBigUint64(NAME_BYTES, BigInt(payload.byteLength), true);
    viewOf(header).setUint32(NAME_BYTES + 8, checksum(header.subarray(0, NAME_BYTES + 8), 0), true);
    yield header;
    let sum = 0;
    for (let at = 0; at < payload.byteLength; at += PIECE) {
      const piece = bytesOf(payload).subarray(at, at + PIECE);
      sum = checksum(piece, sum);
      yield piece;
    }
    yield bytesOf(Uint32Array.of(sum));
  }
}

export function modelToBytes(sections: Section[]): Uint8Array {
  const pieces = [...writeModel(sections)];
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return concatenate(
    pieces,
    allocateArray(Uint8Array, size, 'the model as one array, which saveModel does without,'),
  );
}

export class ModelReader {
  /** The name and size of the section that comes next. */
  next = '';
  private size = 0;
  private readonly reader: ByteReader;

  constructor(
    input: Bytes | ByteReader,
    private readonly checksum: Checksum = crc32,
  ) {
    this.reader = input instanceof ByteReader ? input : new ByteReader(input);
    if (latin1(this.reader.takeUpTo(MODEL_MAGIC.length)) !== MODEL_MAGIC) {
      throw new EarshotError('this is not an earshot model; give a model file that earshot wrote');
    }
    const version = viewOf(this.reader.take(4)).getUint32(0, true);
    if (version === 0) throw damagedModel('its version is 0');
    if (version > MODEL_VERSION) {
      throw new EarshotError(
        `the model has format version ${version}, newer than the ${MODEL_VERSION} that this earshot reads; upgrade earshot`,
        { code: 'UNSUPPORTED' },
      );
    }
    this.readHeader();
  }

  private readHeader(): void {
    const position = this.reader.position;
    const header = this.reader.take(HEADER_BYTES);
    if (
      this.checksum(header.subarray(0, NAME_BYTES + 8), 0) !== viewOf(header).getUint32(NAME_BYTES + 8, true)
    ) {
      throw damagedModel(`the section header at byte ${position} fails its checksum`);
    }
    this.next = latin1(header.subarray(0, NAME_BYTES)).replaceAll('\0', '');
    this.size = Number(viewOf(header).getBigUint64(NAME_BYTES, true));
    this.reader.expect(this.size);
  }

  /** Refuses a file whose first section marks another kind of model than `wanted`, and says which. */
  expectKind(wanted: ModelKind, name = MODEL_KINDS[wanted]): void {
    if (this.next === wanted || !Object.hasOwn(MODEL_KINDS, this.next)) return;
    let found = this.next as ModelKind;
    while (found === 'index' && this.next !== END) {
      this.reader.skip(this.size + 4);
      this.readHeader();
      if (this.next === 'classifier') found = 'classifier';
    }
    throw new EarshotError(`it is ${MODEL_KINDS[found]}; give ${name}`);
  }

  /** Throws at once if fewer than `bytes` are left. */
  expect(bytes: number): void {
    this.reader.expect(bytes);
  }

  /** Reads the next section into `target`, which must be its size. */
  into<T extends ArrayBufferView>(name: string, target: T): T {
    this.open(name);
    if (this.size !== target.byteLength) throw damagedModel(`section ${quote(name)} has the wrong size`);
    this.check(name, bytesOf(target), (piece) => this.reader.fill(piece));
    return target;
  }

  /** A view of the input, if that is an array. */
  bytes(name: string): Uint8Array {
    this.open(name);
    const taken = this.reader.take(this.size);
    return this.check(name, this.reader.streams ? taken.slice() : taken);
  }

  private open(name: string): void {
    if (this.next !== name)
      throw damagedModel(`section ${quote(this.next)} stands where ${quote(name)} should`);
  }

  private check(name: string, payload: Uint8Array, fill?: (piece: Uint8Array) => void): Uint8Array {
    let sum = 0;
    for (let at = 0; at < this.size; at += PIECE) {
      const piece = payload.subarray(at, at + PIECE);
      fill?.(piece);
      sum = this.checksum(piece, sum);
    }
    if (sum !== viewOf(this.reader.take(4)).getUint32(0, true)) {
      throw damagedModel(`section ${quote(name)} fails its checksum`);
    }
    if (name !== END) this.readHeader();
    return payload;
  }

  json<T>(name: string): T {
    const text = new TextDecoder().decode(new Uint8Array(this.bytes(name)));
    try {
      return JSON.parse(text) as T;
    } catch {
      throw damagedModel(`section ${quote(name)} is not JSON`);
    }
  }

  /** Checks all that is left, so that a damaged file never loads in part. */
  finish(): void {
    while (this.next !== END) this.bytes(this.next);
    this.bytes(END);
    if (!this.reader.atEnd) throw damagedModel('bytes follow its end');
  }
}
