// Turns lines of text into word numbers inside a workspace.

import { EarshotError, formatCount } from '../core/errors.js';
import type { Ref } from '../wasm/struct.js';
import { LexiconStruct, LinesStruct, STRIP_ROWS, SplitterStruct, type TextWorkspace } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';
import type { Scheme } from './scheme.js';

const MOST_CHARACTERS = 100_000_000;
/** The alignment kernel reads this many words past the end. */
const PADDING = STRIP_ROWS + 8;

/** Lines as tokens, each followed by a space. */
export interface Split {
  tokens: Pointer;
  count: number;
  lineCount: number;
  lineEnds: Pointer;
  /** The number of tokens before each line, and after the last. */
  starts: Pointer;
  /** If tracked: each token's start and end in the text, and whether a sentence ends after it. */
  spans: Pointer;
  finals: Pointer;
}

/** Lines as word numbers, which start from 1. */
export interface Encoded extends Split {
  ids: Pointer;
  /** The kernels' view of `ids` and `starts`. */
  lines: Ref<'Lines'>;
}

function runSplit(
  workspace: TextWorkspace,
  scheme: Scheme,
  text: Pointer,
  length: number,
  lineEnds: Pointer,
  lineCount: number,
  tracked: boolean,
): Split {
  const tokens = workspace.allocate(6 * length);
  const starts = workspace.allocate(4 * (lineCount + 1));
  const [spans, finals] = tracked ? [workspace.allocate(8 * length), workspace.allocate(length)] : [0, 0];
  if (tracked) workspace.bytes(finals, length).fill(0);
  const splitter = SplitterStruct.create(workspace, {
    ...scheme,
    text,
    lineEnds,
    tokens,
    lineStarts: starts,
    spans,
    finals,
    width: 0,
  });
  return {
    tokens,
    count: workspace.kernels.split(splitter, lineCount),
    lineCount,
    lineEnds,
    starts,
    spans,
    finals,
  };
}

export function splitLines(
  workspace: TextWorkspace,
  lines: readonly string[],
  scheme: Scheme,
  tracked = false,
): Split {
  const length = lines.reduce((sum, line) => sum + line.length, 0);
  if (length > MOST_CHARACTERS) {
    throw new EarshotError(
      `the text has ${formatCount(length)} characters, over the limit of ${formatCount(MOST_CHARACTERS)}; split it`,
      { code: 'LIMIT_EXCEEDED' },
    );
  }
  const text = workspace.allocate(2 * length);
  const lineEnds = workspace.allocate(4 * lines.length);
  writeUnits(lines.join(''), new Uint16Array(workspace.memory.buffer, text, length));
  const ends = workspace.integers(lineEnds, lines.length);
  for (let i = 0, at = 0; i < lines.length; i++) ends[i] = at += lines[i].length;
  return runSplit(workspace, scheme, text, length, lineEnds, lines.length, tracked);
}

/** Only Node can copy a string's UTF-16 whole, which is thirty times as fast. */
function writeUnits(text: string, units: Uint16Array): void {
  if (globalThis.Buffer)
    globalThis.Buffer.from(units.buffer, units.byteOffset, units.byteLength).write(text, 'utf16le');
  else for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
}

/** Splits the tokens of an earlier split once more. */
export function splitAgain(
  workspace: TextWorkspace,
  { tokens, lineEnds, lineCount }: Split,
  scheme: Scheme,
): Split {
  return runSplit(
    workspace,
    scheme,
    tokens,
    lineCount && workspace.i32[lineEnds / 4 + lineCount - 1],
    lineEnds,
    lineCount,
    false,
  );
}

/** A copy of where each line's words start. */
export function lineStarts(workspace: TextWorkspace, { starts, lineCount }: Split): Int32Array {
  return workspace.integers(starts, lineCount + 1).slice();
}

/** Numbers from outside, with 0 for none of them, as one line. */
export function encodeNumbers(
  workspace: TextWorkspace,
  numbers: Int32Array,
): Pick<Encoded, 'ids' | 'lines' | 'starts' | 'count' | 'lineCount'> {
  const ids = allocateIds(workspace, numbers.length);
  workspace.i32.set(numbers, ids / 4);
  const starts = workspace.put(Int32Array.of(0, numbers.length));
  return {
    ids,
    starts,
    count: numbers.length,
    lineCount: 1,
    lines: LinesStruct.create(workspace, { ids, starts }),
  };
}

function allocateIds(workspace: TextWorkspace, count: number): Pointer {
  const ids = workspace.allocate(4 * (count + PADDING));
  workspace.i32.fill(0, ids / 4 + count, ids / 4 + count + PADDING);
  return ids;
}

export class Lexicon {
  /** The end of the lexicon's own memory. What lies above may be released. */
  top: Pointer = 0;
  private pointer: Ref<'Lexicon'> = 0;
  private ends: Pointer = 0;
  private letters: Pointer = 0;
  private capacity = 0;
  private letterRoom = 0;

  constructor(readonly workspace: TextWorkspace) {}

  /** The number of distinct words, which is also the highest number. */
  get size(): number {
    return this.pointer && LexiconStruct.get(this.workspace, this.pointer, 'count');
  }

  private grow(capacity: number, letterRoom: number): void {
    const { workspace, pointer } = this;
    const slots = workspace.allocate(8 * capacity);
    workspace.bytes(slots, 8 * capacity).fill(0);
    this.ends = workspace.allocate(2 * capacity + 4);
    workspace.i32[this.ends / 4] = 0;
    this.letters = workspace.allocate(2 * letterRoom);
    this.pointer = LexiconStruct.create(workspace, {
      count: 0,
      position: 0,
      capacity,
      slots,
      ends: this.ends,
      letters: this.letters,
      letterRoom,
    });
    if (pointer) workspace.kernels.moveLexicon(pointer, this.pointer);
    [this.capacity, this.letterRoom, this.top] = [capacity, letterRoom, workspace.top];
  }

  number(split: Split): Encoded {
    const { workspace } = this;
    const { tokens, count, starts } = split;
    if (!this.pointer) {
      const capacity = 2 ** Math.min(14, Math.ceil(Math.log2(count + 64)));
      this.grow(capacity, 8 * capacity);
    }
    const ids = allocateIds(workspace, count);
    LexiconStruct.set(workspace, this.pointer, 'position', 0);
    for (
      let done = 0;
      (done += workspace.kernels.intern(this.pointer, tokens, count - done, ids + 4 * done)) < count;
    ) {
      if (2 * this.size >= this.capacity - 1) this.grow(4 * this.capacity, this.letterRoom);
      else this.grow(this.capacity, 4 * this.letterRoom);
    }
    return { ...split, ids, lines: LinesStruct.create(workspace, { ids, starts }) };
  }

  encode(lines: readonly string[], scheme: Scheme): Encoded {
    return this.number(splitLines(this.workspace, lines, scheme));
  }

  /** All its words, run together. */
  get spelling(): string {
    const { workspace } = this;
    return new TextDecoder('utf-16le', { ignoreBOM: true }).decode(
      workspace.bytes(this.letters, 2 * workspace.i32[this.ends / 4 + this.size]),
    );
  }

  /** Each word by its number, with '' for 0. */
  words(): string[] {
    const text = this.spelling.replaceAll('\n', ' ');
    const ends = this.workspace.integers(this.ends, this.size + 1);
    return Array.from(ends, (end, id) => text.slice(id && ends[id - 1], end));
  }

  word(id: number): string {
    const [start, end] = this.workspace.integers(this.ends + 4 * (id - 1), 2);
    const units = new Uint16Array(this.workspace.memory.buffer, this.letters + 2 * start, end - start);
    return Array.from(units, (unit) => (unit === 10 ? ' ' : String.fromCharCode(unit))).join('');
  }
}
