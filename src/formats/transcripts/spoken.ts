// Leaves only what was said in captions and recognisers' output: no speaker labels, dialogue dashes or sound tags.

import type { Piece } from '../../core/types.js';
import type { Reading } from './reading.js';
import { timeWords } from './word-times.js';

/** [SPEAKER_00]:, Speaker 1: and whisper.cpp's (speaker 0), which are labels wherever they start a line. */
export const SPEAKER_LABEL =
  /^\s*(?:\[(speaker[_ ]\w+)\]:?|\((speaker [\d?]+)\)|(speaker[_ ]?(?:\d+|[a-z])):)\s*/i;
/** Up to four words before a colon, the first and last of which start with a capital. */
const NAME =
  /^(\p{Lu}[\p{L}.'’-]*(?:(?:,? [\p{L}.'’-]+){0,2},? [\p{Lu}\d#][\p{L}\d.'’-]*)?)(?: \([^()]{1,40}\))?:(?:\s+|$)/u;
/** A dash before a digit is a minus sign. */
const DASH = /^(?:>>+\s*|[-–—](?![-\d])\s*)/;
const SOUND =
  '(?:music|applause|laugh(?:s|ter|ing)|silence|noise|inaudible|blank_audio|cough(?:s|ing)|sighs|cheer(?:s|ing)|chuckles)';
/** Round brackets may hold speech, so they are a tag only if they name a sound or fill their line. */
const TAG = /* @__PURE__ */ new RegExp(
  `\\[[^[\\]]{1,80}\\]:?|[(*](?:\\w+ ){0,2}${SOUND}(?: \\w+)?[)*]|^\\([^()]{1,80}\\)$|[♪♫]+`,
  'gi',
);
const TAG_LINE = /* @__PURE__ */ new RegExp(`^\\s*\\[ ?${SOUND} ?\\]\\s*$`, 'i');
/** Most texts have none of these, and need no further look. */
const SUSPECT = /[:[(*♪♫\n]|^[-–—>]/;

/**
 * A line of plain text. It may be a translation that other scorers take as written, so it loses only what nothing
 * but a recogniser writes: a numbered speaker, or a sound tag that fills the line.
 */
export function spokenLine(text: string, reading: Reading): Piece {
  const first = text[0] === ' ' ? text[1] : text[0];
  if (first !== '[' && first !== '(' && first !== 'S') return { text };
  const label = SPEAKER_LABEL.exec(text);
  if (label) reading.setAside('speaker label');
  let rest = label ? text.slice(label[0].length) : text;
  if (TAG_LINE.test(rest)) {
    reading.setAside('sound tag');
    rest = '';
  }
  return label ? { text: rest, speaker: label[1] ?? label[2] ?? label[3] } : { text: rest };
}

/** With a length limit, whisper.cpp writes a token a segment. One without a leading space continues a word. */
function joinTokens(pieces: Piece[]): Piece[] {
  if (pieces.some(({ text }) => /\S\s+\S/.test(text))) return pieces;
  const tokens = pieces.filter(({ text }) => text.trim());
  if (3 * tokens.filter(({ text }) => text[0] === ' ').length <= tokens.length) return pieces;
  const words: Piece[] = [];
  for (const token of tokens) {
    const last = words.at(-1);
    if (!last || token.text[0] === ' ') words.push(token);
    else Object.assign(last, { text: last.text + token.text, end: token.end ?? last.end, words: undefined });
  }
  return words;
}

/**
 * Whether "Name:" is a label in this file. One "Remember: ..." is speech; names that start most cues, or two names
 * that each come back, are not.
 */
function labelledNames(pieces: Piece[]): (name: string) => boolean {
  const counts = new Map<string, number>();
  let named = 0;
  for (const { text } of pieces) {
    const name = text.includes(':') && NAME.exec(text.trimStart().replace(DASH, ''))?.[1];
    if (!name) continue;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    named++;
  }
  const recurring = [...counts.values()].filter((count) => count > 1).length;
  const all = named > 1 && 2 * named > pieces.length;
  return (name) => all || (recurring > 1 && counts.get(name)! > 1);
}

/** Changes the pieces, whose texts are as the file has them, with line breaks and leading spaces. */
export function spokenPieces(raw: Piece[], reading: Reading, captions = false): Piece[] {
  const pieces = joinTokens(raw);
  const isLabel = captions ? labelledNames(pieces) : undefined;
  const spoken = (line: string, piece: Piece): string => {
    let text = line.trim();
    const dash = DASH.exec(text);
    if (dash) {
      reading.setAside('dialogue mark');
      text = text.slice(dash[0].length).replace(/(?<=[.?!…]) [-–—] ?(?=\p{L})/gu, ' ');
    }
    let label = SPEAKER_LABEL.exec(text);
    const name = !label && isLabel && NAME.exec(text);
    // Captions for the deaf put a name in capitals before speech that is not.
    if (name && (isLabel(name[1]) || (/^\p{Lu}{2}\P{Ll}*$/u.test(name[1]) && /\p{Ll}/u.test(text))))
      label = name;
    if (label) {
      reading.setAside('speaker label');
      piece.speaker ??= label[1] ?? label[2] ?? label[3];
      text = text.slice(label[0].length);
    }
    return text.replace(TAG, () => (reading.setAside('sound tag'), ' '));
  };
  for (const piece of pieces) {
    piece.text = piece.text.trim();
    if (!SUSPECT.test(piece.text)) continue;
    const { text, words } = piece;
    const lines = text.replace(/\[[^[\]]{1,80}\]/g, (tag) => tag.replaceAll('\n', ' ')).split('\n');
    piece.text = lines
      .map((line) => spoken(line, piece))
      .join(' ')
      .replace(/ {2,}/g, ' ')
      .trim();
    if (!words || piece.text === text) continue;
    delete piece.words;
    const said = piece.text.split(' ');
    let at = 0;
    const kept = words.filter((word) => word.text === said[at] && ++at > 0);
    if (!timeWords([piece], kept)) timeWords([piece], words);
  }
  return pieces;
}
