// Text, a line at a time: UTF-8, or UTF-16 with a byte-order mark.

import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { EarshotError, formatCount } from '../core/errors.js';
import { type ByteReader, type Bytes, CHUNK } from '../core/byte-reader.js';
import { openContent } from './gzip.js';

const LONGEST_LINE = 2 ** 28;
/** V8 gives a larger string pages of its own, which costs more than decoding it. */
const SMALL_CHUNK = 2 ** 15;

function encodingOf(reader: ByteReader): string {
  return getBOMEncoding(reader.peek(3)) ?? 'utf-8';
}

/** The start of a file as text, to tell its format by. Never throws. */
export function peekText(reader: ByteReader): string {
  return new TextDecoder(encodingOf(reader)).decode(reader.peek(4096));
}

/**
 * Yields the lines of each chunk, without their endings. Blank lines count; a final ending adds none. With `eager`,
 * a pipe's chunk is whatever has come. With `partial`, a block ends with the whole words so far of the unfinished
 * line, which the next block goes on with; so no line is held, and the blocks joined by line feeds are the text.
 */
export function* readLineBlocks(
  input: Bytes | ByteReader,
  eager = false,
  partial = false,
): Generator<string[], void> {
  const reader = openContent(input);
  const encoding = encodingOf(reader);
  // The decoder would take a mark off the start of every chunk that it begins afresh with.
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  let ending: string | undefined;
  let open = '';
  let line = 1;
  for (let first = true, last = false; !last; first = false) {
    const size = eager || !ending ? CHUNK : SMALL_CHUNK;
    const waits = !eager || reader.remaining < Infinity;
    const bytes = waits ? reader.takeUpTo(size) : reader.takeSome(size);
    last = bytes.length < (waits ? size : 1);
    let text: string | undefined;
    try {
      // Node is several times as fast while it need not carry a character from one chunk to the next.
      text = decoder.decode(bytes, { stream: !last && (encoding !== 'utf-8' || bytes.at(-1)! > 127) });
    } catch {
      // Reported below, with its line.
    }
    if (text === undefined || text.includes('\0')) {
      line +=
        new TextDecoder(encoding)
          .decode(bytes)
          .split(/[\ufffd\0]/u, 1)[0]
          .split('\n').length - 1;
      throw new EarshotError(
        `line ${formatCount(line)} is not ${encoding.toUpperCase()} text; save the file as UTF-8`,
      );
    }
    if (first && text[0] === '\ufeff') text = text.slice(1);
    // Among line feeds a lone carriage return is stray white space; without them it ends lines.
    ending ??= text.includes('\n') ? '\n' : /\r[^]/.test(text) ? '\r' : undefined;
    const pieces = text.split(ending ?? '\n');
    if (open.length + pieces[0].length > LONGEST_LINE) {
      throw new EarshotError(
        `line ${formatCount(line)} is over ${formatCount(LONGEST_LINE)} characters; split it`,
        { code: 'LIMIT_EXCEEDED' },
      );
    }
    pieces[0] = open + pieces[0];
    open = pieces.pop()!;
    line += pieces.length;
    if (partial) {
      const cut = last ? open.length : Math.max(open.lastIndexOf(' '), open.lastIndexOf('\t')) + 1;
      pieces.push(open.slice(0, cut));
      open = open.slice(cut);
    } else if (last && open) pieces.push(open);
    yield pieces.map((piece) => (piece.endsWith('\r') ? piece.slice(0, -1) : piece));
  }
}

export function* readLines(input: Bytes | ByteReader): Generator<string, void> {
  for (const block of readLineBlocks(input)) yield* block;
}
