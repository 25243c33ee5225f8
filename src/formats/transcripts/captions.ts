// Counts once what captions show several times: lines that roll up or grow, and cues that highlight each word in turn.

import type { Piece, Word } from '../../core/types.js';
import type { Reading } from './reading.js';
import { timeWords } from './word-times.js';

export interface Cue {
  start: number;
  end: number;
  /** Without markup. */
  lines: string[];
  speaker?: string;
  /** The one highlighted word, and how many characters come before it. */
  highlight?: { text: string; at: number };
  /** The words that have times of their own inside the cue. */
  words?: Word[];
}

/** Seconds. A caption that stays on the screen leaves no longer gap than this between its cues. */
const GAP = 0.1;
/** Seconds. YouTube shows each finished line once more for 10 ms, in which nothing can be said. */
const FLASH = 0.02;

function follows(cue: Cue, before?: Cue): before is Cue {
  return before !== undefined && cue.start - before.end <= GAP && cue.speaker === before.speaker;
}

function isFlash({ start, end }: Cue): boolean {
  return end > start && end - start <= FLASH;
}

function isSame(cue: Cue, before: Cue): boolean {
  return cue.lines.length === before.lines.length && cue.lines.every((line, i) => line === before.lines[i]);
}

/** The lines of `cue` that are new, if it starts with the last lines of `before`, the last of which may have grown. */
function newLines(cue: Cue, before: Cue): string[] | undefined {
  const { lines } = cue;
  // Lines that are all alike roll up into the same cue, so there the last is new.
  const resaid = !isFlash(cue) && isSame(cue, before) && lines.every((line) => line === lines[0]);
  for (let count = Math.min(lines.length - Number(resaid), before.lines.length, 8); count > 0; count--) {
    const last = before.lines.at(-1)!;
    const line = lines[count - 1];
    if (!line.startsWith(last) || (line.length > last.length && line[last.length] !== ' ')) continue;
    if (before.lines.slice(-count, -1).every((old, i) => old === lines[i]))
      return [line.slice(last.length + 1), ...lines.slice(count)].filter(Boolean);
  }
  return undefined;
}

/** One overlap may be words said again. In rolling captions, half of the cues overlap the one before. */
function isRolling(cues: Cue[]): boolean {
  const overlaps = cues.filter((cue, i) => {
    const before = cues[i - 1];
    return follows(cue, before) && newLines(cue, before) && (isFlash(cue) || !isSame(cue, before));
  });
  return overlaps.some(isFlash) || (overlaps.length > 1 && 2 * overlaps.length >= cues.length - 1);
}

/** The same text is said again when its highlight starts over. */
function mergeHighlights(cues: Cue[], reading: Reading): Cue[] {
  const merged: Cue[] = [];
  for (const cue of cues) {
    const { highlight, start, end } = cue;
    const last = merged.at(-1);
    let kept = cue;
    if (last && cue.speaker === last.speaker && isSame(cue, last)) {
      const lit = last.highlight;
      const unfinished = lit && /[\p{L}\p{N}]/u.test(last.lines.join(' ').slice(lit.at + lit.text.length));
      const moves = highlight ? (lit ? highlight.at > lit.at : follows(cue, last)) : unfinished;
      if (moves || (start === last.start && end === last.end && !highlight)) {
        reading.setAside('repeated caption');
        kept = Object.assign(last, { end, highlight: highlight ?? lit });
      }
    }
    if (kept === cue) merged.push(cue);
    if (highlight) (kept.words ??= []).push({ text: highlight.text, start, end });
  }
  return merged;
}

/** A piece for each cue that shows something new, with line feeds between its lines. */
export function shownOnce(all: Cue[], reading: Reading): Piece[] {
  const cues = mergeHighlights(all, reading);
  const rolling = isRolling(cues);
  const pieces: Piece[] = [];
  for (const [i, cue] of cues.entries()) {
    const { start, end, speaker, words } = cue;
    const fresh = rolling && follows(cue, cues[i - 1]) ? newLines(cue, cues[i - 1]) : undefined;
    if (fresh) reading.setAside('repeated caption');
    const lines = fresh ?? cue.lines;
    if (rolling && lines.length === 0) continue;
    const piece: Piece = { text: lines.length === 1 ? lines[0] : lines.join('\n'), start, end };
    if (speaker) piece.speaker = speaker;
    if (words && reading.wantsWords) timeWords([piece], words);
    pieces.push(piece);
  }
  return pieces;
}
