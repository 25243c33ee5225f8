// Tables with a header: Whisper's TSV, whisper.cpp's CSV, Rev's token tables, and manifests.

import Papa from 'papaparse';
import { EarshotError, quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { withoutDocument } from '../../transcripts/transcript.js';
import { lineError } from '../table.js';
import { type Keys, chooseText, findKeys, toPiece } from './fields.js';
import { AS_TEXT, type Reading } from './reading.js';
import { spokenPieces } from './spoken.js';
import { segmentOfWords } from './word-times.js';

/** A title may stand above the header. */
const HEADER_LINES = 6;
/** Nobody says this many words a second, so times that imply it are not milliseconds. */
const FASTEST = 20;

interface Header {
  at: number;
  separator: string;
  names: string[];
}

function findHeader(lines: readonly string[]): Header | undefined {
  for (const [at, line] of lines.slice(0, HEADER_LINES).entries()) {
    const separator = line.length < 1000 && /[\t|;,]/.exec(line)?.[0];
    if (!separator) continue;
    const names = line.split(separator).map((name) => name.trim().replace(/^"(.*)"$/, '$1'));
    const keys = findKeys(names);
    const known = Object.keys(keys).length;
    // A sentence can list two of these words, but it has spaces after its commas.
    if ((keys.text ?? keys.prediction) && known > (/[,;] /.test(line) ? Math.max(2, names.length - 1) : 1))
      return { at, separator, names };
  }
  return undefined;
}

export function looksLikeTable(lines: readonly string[]): boolean {
  return findHeader(lines) !== undefined;
}

/** Hands on each row's cells, with their spaces, and the number of its line. */
function eachRow(
  lines: string[],
  { at, separator }: Header,
  take: (cells: string[], line: number) => void,
): void {
  for (let i = at + 1; i < lines.length; i++) {
    const number = i + 1;
    let line = lines[i];
    if (/^[\s,;|"]*$/.test(line) || line === lines[at]) continue;
    // Whisper and Rev quote nothing, so with their separators only a row that starts with a quote is quoted.
    if (!line.includes('"') || ('\t|'.includes(separator) && line[0] !== '"' && !line.includes('""'))) {
      take(line.split(separator), number);
      continue;
    }
    // Older releases of whisper.cpp escape a quote with a backslash.
    if (/^\d+,\d+,.*\\"./.test(line)) line = line.replace(/\\(["\\])/g, (_, c) => (c === '"' ? '""' : c));
    for (let open = line.split('"').length % 2 === 0; open && i + 1 < lines.length;) {
      line += ` ${lines[++i]}`;
      open = lines[i].split('"').length % 2 === 1;
    }
    line = line.replace(/^([^"]*[,;]) +"/, '$1"');
    const { data, errors } = Papa.parse<string[]>(line, { delimiter: separator, newline: '\n' });
    if (errors.length > 0 || line.split('"').length % 2 === 0)
      throw lineError(number, 'has a stray quote; put the cell in quotes, and double those inside it');
    take(data[0], number);
  }
}

/** A segment ends with its sentence or its speaker. Tags such as <laugh> are no words, but <unk> stands for one. */
function sentencesOf(tokens: Piece[], reading: Reading): Piece[] {
  const sentences: Piece[][] = [];
  let last: Piece | undefined;
  for (const token of tokens) {
    if (/^<(?!unk>)[^<>]+>\p{P}*$/u.test(token.text)) reading.setAside('sound tag');
    else if (token.text) {
      if (
        !last ||
        last.speaker !== token.speaker ||
        last.document !== token.document ||
        /[.?!]$/.test(last.text)
      )
        sentences.push([]);
      sentences.at(-1)!.push((last = token));
    }
  }
  return sentences.map((own) => ({
    ...segmentOfWords(own.map(withoutDocument)),
    ...(own[0].document && { document: own[0].document }),
  }));
}

export function readTable(input: Iterable<string>, reading: Reading): Piece[] {
  const lines = [...input];
  const header = findHeader(lines);
  if (!header) throw new EarshotError(`no header names a "text" column and another; add one, or ${AS_TEXT}`);
  const { names, separator } = header;
  const named = chooseText(findKeys(names), reading);
  const keys: Keys<number> = Object.fromEntries(
    Object.entries(named).map(([field, name]) => [field, names.indexOf(name)]),
  );
  const byToken = /^(token|word)$/i.test(named.text!);
  const textColumn = keys.text!;
  reading.kind = `the column ${quote(named.text)} of a table`;

  const pieces: Piece[] = [];
  let wholeTimes = named.start?.toLowerCase() === 'start';
  eachRow(lines, header, (cells, number) => {
    while (cells.length > names.length && !cells.at(-1)!.trim()) cells.pop();
    // Separators in an unquoted text can only be told from the others if it comes last.
    if (cells.length > names.length && textColumn === names.length - 1)
      cells.push(cells.splice(textColumn).join(separator));
    if (cells.length > names.length || cells.length < textColumn)
      throw lineError(number, `has ${cells.length} cells under a header of ${names.length}; mend the row`);
    const piece = toPiece(cells, keys, 1);
    const start = keys.start !== undefined && cells[keys.start]?.trim();
    if (start && piece.start === undefined)
      throw lineError(number, `has the start ${quote(start)}; give a time, or leave the cell empty`);
    wholeTimes &&=
      !start || (!start.includes(':') && Number.isInteger(piece.start) && Number.isInteger(piece.end));
    if (byToken) piece.text = piece.text.trim() + (cells[keys.punctuation ?? -1]?.trim() ?? '');
    pieces.push(piece);
  });
  const timed = pieces.filter(({ start }) => start !== undefined);
  if (wholeTimes && timed.length > 0) {
    const sample = timed.slice(0, 100);
    const words = sample.reduce((sum, { text }) => sum + text.trim().split(' ').length, 0);
    const span = sample.reduce((sum, { start, end }) => sum + end! - start!, 0);
    if (words < (FASTEST * span) / 1000 || (span === 0 && sample.at(-1)!.start! > 1000)) {
      reading.kind += ' in milliseconds';
      for (const piece of timed) {
        piece.start! /= 1000;
        piece.end! /= 1000;
      }
    }
  }
  if (byToken) return sentencesOf(pieces, reading);
  if (timed.length > 0) return spokenPieces(pieces, reading);
  for (const piece of pieces) piece.text = piece.text.trim();
  return pieces;
}
