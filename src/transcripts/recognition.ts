// A recogniser's output for one document as one text, which remembers the times of its pieces.

import { EarshotError, quote } from '../core/errors.js';
import { isUnspaced } from '../text/words.js';
import type { TimedText, TranscriptSegment, Word } from '../core/types.js';

/** Running text; or its lines, cues or words in order. */
export type Hypothesis = string | readonly (string | TranscriptSegment)[];

export type Details = Pick<TranscriptSegment, 'words' | 'speaker'>;

/** A word or a whole segment that has times, and where it starts in the text. */
interface Placed {
  piece: Word & Required<TimedText>;
  segment: TranscriptSegment;
  at: number;
}

const OPENING = /^[\p{Ps}\p{Pi}¿¡]/u;
const LINE_BREAKS = '\n\r\t\v\f\x85\u2028\u2029';
const LINE_BREAK = /* @__PURE__ */ new RegExp(`[${LINE_BREAKS}]`);
const WIDE_PUNCTUATION = /[\u3001-\u303f\uff01-\uff65]/;

function isSpace(char: string): boolean {
  return char === ' ' || ((char < ' ' || char > '~') && /\p{White_Space}/u.test(char));
}

export function isTimed<T extends TimedText>(piece: T): piece is T & Required<TimedText> {
  return typeof piece.start === 'number' && typeof piece.end === 'number' && piece.text.trim() !== '';
}

export class Recognition {
  readonly text: string;
  private readonly timed: Placed[] = [];
  private readonly broken: boolean;
  /** The first and last of `timed` in the range that `times` was last asked for. */
  private first = 0;
  private cursor = 0;
  /** Whether a straight quote is open before the one at `nextQuote`. */
  private quoteOpen = false;
  private nextQuote: number;

  constructor(hypothesis: Hypothesis) {
    if (typeof hypothesis !== 'string' && !Array.isArray(hypothesis)) {
      throw new EarshotError('the hypothesis is missing; pass { reference: lines, hypothesis: text }');
    }
    let at = 0;
    const texts = (typeof hypothesis === 'string' ? [hypothesis] : hypothesis).map(
      (given: string | TranscriptSegment, i: number) => {
        const piece = typeof given === 'string' ? { text: given } : given;
        if (typeof piece?.text !== 'string') {
          throw new EarshotError(
            `piece ${i + 1} of the hypothesis is ${quote(JSON.stringify(given))}; pass strings or { text, start, end }`,
          );
        }
        if (!this.placeWords(piece, at) && isTimed(piece)) this.timed.push({ piece, segment: piece, at });
        at += piece.text.length + 1;
        return piece.text;
      },
    );
    this.text = texts.join('\n');
    this.broken = [...LINE_BREAKS].some((char) => this.text.includes(char));
    this.nextQuote = this.text.indexOf('"');
  }

  /** Finds a segment's timed words in its text, which starts at `at`. It places all of them or none. */
  private placeWords(segment: TranscriptSegment, at: number): boolean {
    const before = this.timed.length;
    let from = 0;
    for (const piece of segment.words ?? []) {
      const found = segment.text.indexOf(piece.text, from);
      if (found < 0) {
        this.timed.length = before;
        break;
      }
      if (isTimed(piece)) this.timed.push({ piece, segment, at: at + found });
      from = found + piece.text.length;
    }
    return this.timed.length > before;
  }

  get hasTimes(): boolean {
    return this.timed.length > 0;
  }

  private opens(token: string, at: number, afterSentence: boolean): boolean {
    if (token[0] !== '"') return OPENING.test(token) || (afterSentence && /^\p{Pd}/u.test(token));
    for (; this.nextQuote < at; this.nextQuote = this.text.indexOf('"', this.nextQuote + 1))
      this.quoteOpen = !this.quoteOpen;
    return !this.quoteOpen;
  }

  /**
   * Where to cut between the letters of two words. Punctuation stays with the word that it touches. If it touches
   * both or neither, what opens (a bracket, a quote, a speaker's dash) goes with the next, and the rest stays.
   */
  cutBetween(last: number, first: number): number {
    const { text } = this;
    if (first - last <= 2 && text[first - 1] === ' ') return first;
    const gap = text.slice(last, first);
    const spaced = [...gap].some(isSpace);
    let afterSentence = false;
    for (const { 0: token, index } of gap.matchAll(spaced ? /\P{White_Space}+/gu : /./gu)) {
      const touchesNext = spaced && index + token.length === gap.length;
      if (touchesNext || ((index > 0 || !spaced) && this.opens(token, last + index, afterSentence)))
        return last + index;
      afterSentence ||= /\p{Sentence_Terminal}/u.test(token);
    }
    return first;
  }

  /** Moves from `at` towards `limit`, past white space. */
  skipSpace(at: number, limit: number, direction: 1 | -1): number {
    while (at !== limit && isSpace(this.text[direction > 0 ? at : at - 1])) at += direction;
    return at;
  }

  /** A range of the text as one line. A break becomes a space, or nothing inside text that has no spaces. */
  line(start: number, end: number, unspaced: boolean): string {
    const text = this.text.slice(start, end);
    if (!this.broken || !LINE_BREAK.test(text)) return text;
    const joins = (char: string): boolean => isUnspaced(char) || WIDE_PUNCTUATION.test(char);
    return text.replace(/\p{White_Space}+/gu, (space, at: number) => {
      if (!LINE_BREAK.test(space)) return space;
      return unspaced && space.length === 1 && joins(text[at - 1]) && joins(text[at + 1]) ? '' : ' ';
    });
  }

  /** The times of a range, to the millisecond. Ranges must come in order. Within a piece, time runs evenly over its characters. */
  times(start: number, end: number): { start: number; end: number } | null {
    const { timed } = this;
    while (
      this.cursor < timed.length &&
      timed[this.cursor].at + timed[this.cursor].piece.text.length <= start
    )
      this.cursor++;
    const first = timed[(this.first = this.cursor)];
    if (start === end || !first || first.at >= end) return null;
    while (timed[this.cursor + 1]?.at < end) this.cursor++;
    const timeAt = ({ piece, at }: Placed, position: number): number => {
      const from = this.skipSpace(at, at + piece.text.length, 1);
      const to = this.skipSpace(at + piece.text.length, from, -1);
      const share = Math.max(0, Math.min(1, (position - from) / (to - from)));
      return Math.round(1000 * (piece.start + share * (piece.end - piece.start))) / 1000;
    };
    return { start: timeAt(first, start), end: timeAt(timed[this.cursor], end) };
  }

  /** Of the range that `times` was last asked for: its words, unless the cut split one, and its speaker, if it has only one. */
  details(start: number, end: number): Details {
    const placed = this.timed.slice(this.first, this.cursor + 1);
    const [speaker, ...others] = new Set(
      placed.map(({ piece, segment }) => piece.speaker ?? segment.speaker),
    );
    const whole = placed.every(
      ({ piece, segment, at }) => piece !== segment && at >= start && at + piece.text.length <= end,
    );
    return {
      ...(whole && { words: placed.map(({ piece }) => piece) }),
      ...(speaker !== undefined && others.length === 0 && { speaker }),
    };
  }
}
