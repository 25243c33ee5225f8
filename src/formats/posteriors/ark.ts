// Kaldi archives: keys, each followed by its value, all binary or all text.

import { EarshotError, formatCount, quote, within } from '../../core/errors.js';
import type { Labels, Matrix, Utterance } from '../../core/types.js';
import type { ByteReader } from '../../core/byte-reader.js';
import { readBinaryIntegers, readBinaryValue } from './kaldi-binary.js';
import { readTextValue } from './kaldi-text.js';
import { KaldiMatrixBuilder, type KaldiOptions } from './kaldi-value.js';
import { readLines } from '../lines.js';

const LONGEST_KEY = 1024;

/** The length of the key at the reader, if " \0B" follows it; else -1. */
function binaryKeyLength(reader: ByteReader): number {
  const head = reader.peek(LONGEST_KEY + 3);
  const space = head.indexOf(32);
  return space > 0 && head[space + 1] === 0 && head[space + 2] === 66 && head.indexOf(0) > space ? space : -1;
}

export function isBinaryArk(reader: ByteReader): boolean {
  return binaryKeyLength(reader) >= 0;
}

/** Calls `read` with the reader at each value. */
function eachBinaryValue(reader: ByteReader, read: (key: string) => void): void {
  const decoder = new TextDecoder();
  while (!reader.atEnd) {
    const length = binaryKeyLength(reader);
    if (length < 0) {
      throw new EarshotError(
        `it is damaged or truncated at byte ${formatCount(reader.position)}, where a key should start; copy or write it again`,
      );
    }
    const key = decoder.decode(reader.take(length + 3).subarray(0, length));
    within(`utterance ${quote(key)}`, () => read(key));
  }
}

export function readArkMatrix(reader: ByteReader, options: KaldiOptions): Matrix {
  const binary = isBinaryArk(reader);
  const builder = new KaldiMatrixBuilder(options, binary ? reader.remaining / 4 : 0);
  if (binary) {
    eachBinaryValue(reader, (key) => builder.add(key, readBinaryValue(reader)));
    return builder.finish('Kaldi archive');
  }
  const lines = readLines(reader);
  let number = 0;
  const next = (): string | undefined => (number++, lines.next().value ?? undefined);
  for (let line = next(); line !== undefined; line = next()) {
    const key = /^\s*[^\s[]*/.exec(line)![0];
    if (!line.trim()) continue;
    const rest = line.slice(key.length);
    within(
      () => `line ${formatCount(number)}, utterance ${quote(key.trim())}`,
      () => builder.add(key.trim(), readTextValue(rest, next)),
    );
  }
  return builder.finish('Kaldi text archive');
}

/** Gathers the labels of utterances. */
export class LabelsBuilder implements Labels {
  readonly values: number[] = [];
  readonly utterances: Utterance[] = [];

  add(id: string, labels: readonly number[]): void {
    this.utterances.push({ id, start: this.values.length, end: this.values.length + labels.length });
    for (const label of labels) this.values.push(label);
  }
}

/** Binary integer vectors. The text form is a table of labels. */
export function readArkLabels(reader: ByteReader): Labels {
  const labels = new LabelsBuilder();
  eachBinaryValue(reader, (key) => labels.add(key, readBinaryIntegers(reader)));
  return { ...labels };
}
