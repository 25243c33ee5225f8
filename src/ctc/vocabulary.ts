// What the columns of a CTC model mean: their text, where words part, and which is the blank.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { checkInteger, invalidOption, option } from '../core/options.js';
import { toNfc } from '../text/words.js';

/** A Posteriorgram will do. */
export interface VocabularyOptions {
  /** The name of each column. */
  columns?: readonly string[];
  /** The column of the blank. Default: found by its name. */
  blank?: number;
  /** The width of the matrix, if it is known. */
  dim?: number;
}

/**
 * How words are told apart: by a label between them (`|`, a space); by a mark on each first piece (▁, Ġ) or on
 * each later one (##); or not at all, so that each label is a word (phones, Chinese) or all are one word (none).
 */
export type Boundaries = 'delimiter' | '▁' | 'Ġ' | '##' | 'each' | 'none';

export interface CtcLabel {
  /** Special labels, such as `<unk>` and `[noise]`, are never written. */
  kind: 'blank' | 'delimiter' | 'special' | 'text';
  /** Without its boundary mark. Empty unless the kind is 'text'. */
  text: string;
  /** The text in UTF-8, one byte to a character. A byte-level label may hold only part of a letter. */
  bytes: string;
  /** Whether it ends the word before it. A delimiter does. */
  startsWord: boolean;
}

/** A word's labels, or the first of its letters that the model cannot write. */
export type Spelling = { labels: number[]; lacks?: undefined } | { labels?: undefined; lacks: string };

/** Names of the blank. A later pattern counts only if no earlier one matches. */
const BLANK_NAMES = [/^([<[](ctc[_-]?)?(blank|blk)[>\]]|<b>|)$/i, /^[<[](pad|eps|epsilon)[>\]]$/i, /^[_ε∅]$/];
const DELIMITERS = ['▁', ' ', '<space>', '[space]', '|'];
const SPECIAL = /^(<.+>|\[.+\])$/;
const BYTE = /^<0x([\dA-F]{2})>$/i;

export function toBytes(text: string): string {
  // oxlint-disable-next-line no-control-regex
  if (/^[\0-\x7f]*$/.test(text)) return text;
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

export function fromBytes(bytes: string): string {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** Byte-level BPE writes the bytes that do not print as the letters from U+0100 on, in order. */
function unescapeBytes(piece: string): string {
  return piece.replace(/[\u0100-\u0143]/g, (letter) => {
    const place = letter.charCodeAt(0) - 0x100;
    return String.fromCharCode(place <= 32 ? place : place < 67 ? place + 94 : 173);
  });
}

function findBlank(columns: readonly string[]): number {
  const mend = `set ${option('blank')} to its column`;
  const doubt = (a: number, b: number): EarshotError =>
    new EarshotError(
      `the blank could be column ${a}, ${quote(columns[a])}, or column ${b}, ${quote(columns[b])}; ${mend}`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  for (const pattern of BLANK_NAMES) {
    const found = [...columns.keys()].filter((column) => pattern.test(columns[column]));
    if (found.length > 1) throw doubt(found[0], found[1]);
    // With labels in this order, fairseq's models take <s> as the blank and Transformers' take <pad>.
    if (found[0] === 1 && columns[0] === '<s>' && columns[1] === '<pad>') throw doubt(0, 1);
    if (found.length === 1) return found[0];
  }
  // torchaudio's models.
  if (columns[0] === '-') return 0;
  throw new EarshotError(`no column is named as the CTC blank is, such as <blank> or <pad>; ${mend}`, {
    code: 'AMBIGUOUS_INPUT',
  });
}

function findBoundaries(names: readonly string[]): Boundaries {
  const pieces = names.filter((name) => !SPECIAL.test(name));
  for (const mark of ['▁', '##', 'Ġ'] as const)
    if (pieces.some((name) => name.startsWith(mark) && name !== mark)) return mark;
  const arpabet = ['aa', 'iy', 'uw'].every((phone) =>
    pieces.some((name) => name.replace(/\d$/, '').toLowerCase() === phone),
  );
  if (arpabet) return 'each';
  if (DELIMITERS.some((name) => names.includes(name))) return 'delimiter';
  return pieces.some((name) => /..|[\u0250-\u02af\p{sc=Han}]/u.test(name)) ? 'each' : 'none';
}

/** The one case of the letters in `texts`, where `stray` as many texts may have the other. */
export function letterCaseOf(texts: readonly string[], stray = 0.1): 'upper' | 'lower' | 'mixed' {
  const upper = texts.filter((text) => text !== text.toLowerCase()).length;
  const lower = texts.filter((text) => text !== text.toUpperCase()).length;
  if (upper === lower) return 'mixed';
  return lower <= stray * upper ? 'upper' : upper <= stray * lower ? 'lower' : 'mixed';
}

export class CtcVocabulary {
  readonly columns: readonly string[];
  readonly blank: number;
  /** By column. */
  readonly labels: readonly CtcLabel[];
  readonly boundaries: Boundaries;
  /** The column to put between two words, where `boundaries` is 'delimiter'. */
  readonly delimiter?: number;
  /** 'mixed' also where the letters have no case. */
  readonly letterCase: 'upper' | 'lower' | 'mixed';
  /** Columns by their bytes, which have a space before them if the label starts a word. */
  private readonly pieces = new Map<string, number>();
  private longest = 0;

  constructor({ columns, blank, dim }: VocabularyOptions) {
    if (!Array.isArray(columns) || columns.length < 2 || columns.some((name) => typeof name !== 'string'))
      throw invalidOption(
        `the model's labels are needed; set ${option('columns')} to the name of each column`,
      );
    this.columns = columns;
    if (dim !== undefined) this.checkWidth(dim);
    this.blank = checkInteger(option('blank'), blank ?? findBlank(columns), 0, columns.length - 1);
    const names = columns.filter((_, column) => column !== this.blank);
    this.boundaries = findBoundaries(names);
    const between = DELIMITERS.find((name) => names.includes(name) && (name !== '|' || !this.hasSubwords));
    this.labels = columns.map((name, column) => this.describe(name, column, between));
    if (this.boundaries === 'delimiter')
      this.delimiter = this.labels.findIndex(({ kind }) => kind === 'delimiter');
    this.letterCase = letterCaseOf(
      this.labels.filter((_, column) => !BYTE.test(columns[column])).map(({ text }) => text),
    );
    for (const [column, { kind, bytes, startsWord }] of this.labels.entries()) {
      if (kind === 'blank' || kind === 'special') continue;
      const piece = (startsWord && this.hasSubwords ? ' ' : '') + bytes;
      if (!this.pieces.has(piece) || !BYTE.test(columns[column])) this.pieces.set(piece, column);
      this.longest = Math.max(this.longest, piece.length);
    }
  }

  get hasSubwords(): boolean {
    return ['▁', '##', 'Ġ'].includes(this.boundaries);
  }

  private describe(name: string, column: number, between?: string): CtcLabel {
    const { boundaries } = this;
    const silent = { text: '', bytes: '', startsWord: false };
    if (column === this.blank) return { ...silent, kind: 'blank' };
    if (name === between || !name.trim() || (name === 'Ġ' && boundaries === 'Ġ'))
      return { ...silent, kind: 'delimiter', startsWord: true };
    const byte = BYTE.exec(name);
    if (!byte && SPECIAL.test(name)) return { ...silent, kind: 'special' };
    const marked = this.hasSubwords && name.startsWith(boundaries) && name !== boundaries;
    const piece = marked ? name.slice(boundaries.length) : name;
    let bytes = boundaries === 'Ġ' ? unescapeBytes(piece) : toBytes(toNfc(piece));
    if (byte) bytes = String.fromCharCode(parseInt(byte[1], 16));
    if (/^[ \t\r\n]+$/.test(bytes)) return { ...silent, kind: 'delimiter', startsWord: true };
    const startsWord = boundaries === 'each' || (boundaries === '##' ? !marked : marked);
    return { kind: 'text', text: fromBytes(bytes), bytes, startsWord };
  }

  /** Refuses a matrix whose width is not the number of labels. */
  checkWidth(dim: number): void {
    const { length } = this.columns;
    if (dim === length) return;
    const mend =
      dim === length + 1
        ? 'if the blank is left out of the labels, as in NeMo, add <blank> in its place, which is mostly last'
        : 'use the labels of the model that gave these rows, with any added tokens';
    throw new EarshotError(
      `the rows have ${formatCount(dim)} columns, but there are ${formatCount(length)} labels; ${mend}`,
    );
  }

  /** The text composed, and in the model's case. */
  fold(text: string): string {
    const { letterCase } = this;
    return toNfc(
      letterCase === 'upper' ? text.toUpperCase() : letterCase === 'lower' ? text.toLowerCase() : text,
    );
  }

  /** The word that these labels make. */
  join(labels: Iterable<number>): string {
    let bytes = '';
    for (const label of labels) bytes += this.labels[label].bytes;
    return toNfc(fromBytes(bytes));
  }

  /** One word in the fewest labels, in the model's case. No delimiter is added, but a lone ▁ or Ġ may come first. */
  spell(word: string): Spelling {
    const spelling = this.spellExactly(this.fold(word));
    if (spelling.labels) return spelling;
    // A model may lack a capital that it has in lower case, or write accents as labels of their own.
    for (const form of [toNfc(word), this.fold(word.toLowerCase()), this.fold(word).normalize('NFD')]) {
      const other = this.spellExactly(form);
      if (other.labels) return other;
    }
    return spelling;
  }

  private spellExactly(word: string): Spelling {
    if (!word) return { labels: [] };
    const mark = this.hasSubwords ? ' ' : '';
    const bytes = mark + toBytes(word);
    // By place in the bytes: the fewest labels that reach it, and the last of them with its start.
    const best = [{ count: 0, label: -1, from: 0 }];
    for (let from = 0; from < best.length; from++) {
      for (let to = from + 1; best[from] && to <= Math.min(bytes.length, from + this.longest); to++) {
        const label = this.pieces.get(bytes.slice(from, to));
        const count = best[from].count + 1;
        if (label !== undefined && count <= (best[to]?.count ?? count)) best[to] = { count, label, from };
      }
    }
    if (!best[bytes.length]) {
      let reached = best.length - 1 - mark.length;
      return { lacks: [...word].find((letter) => (reached -= toBytes(letter).length) < 0)! };
    }
    const labels: number[] = [];
    for (let at = bytes.length; at > 0; at = best[at].from) labels.push(best[at].label);
    return { labels: labels.reverse() };
  }
}
