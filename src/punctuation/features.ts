// What the tagger sees of a word: rows of one table of embeddings, which are summed.

/** The word, its ending, its beginning, its shape, the pause before it, and which recent words it repeats. */
export const FEATURES = 6;
export const [WORD, PAUSE] = [0, 4];

/** The upper ends of the classes of pause, in seconds. They avoid the round values that recognisers give. */
const PAUSE_ENDS = [0.015, 0.045, 0.095, 0.155, 0.245, 0.345, 0.475, 0.645, 0.895, 1.295, 1.995];
const HASHED_ROWS = 2048;
const LONGEST_SHAPE = 12;
const RECENT_WORDS = 4;

/** The table's layout. Every feature of the padding around a text is row 0. */
export const [UNKNOWN_WORD, UNKNOWN_PAUSE] = [1, 2];
const PAUSES = 3;
const REPEATS = PAUSES + PAUSE_ENDS.length + 1;
const SHAPES = REPEATS + 2 ** (RECENT_WORDS + 1);
const ENDINGS = SHAPES + 4 * LONGEST_SHAPE;
const BEGINNINGS = ENDINGS + HASHED_ROWS;
export const FIRST_WORD = BEGINNINGS + HASHED_ROWS;

/** A word as the vocabulary has it. Numbers of one shape share an entry. */
export function keyOf(word: string): string {
  return /[\d’]/.test(word) ? word.replace(/\d/g, '0').replaceAll('’', "'") : word;
}

/** FNV-1a of a part of a word. */
function hashedRow(word: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = Math.max(0, start); at < Math.min(end, word.length); at++)
    hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & (HASHED_ROWS - 1);
}

/** Length, digits and vowels tell codes and initials from other unknown words. */
function shapeOf(key: string): number {
  const kind = (key.includes('0') ? 2 : 0) + (/[aeiouy]/.test(key) ? 1 : 0);
  return kind * LONGEST_SHAPE + Math.min(key.length, LONGEST_SHAPE - 1);
}

export function pauseRow(seconds: number): number {
  if (Number.isNaN(seconds)) return UNKNOWN_PAUSE;
  let bin = 0;
  while (seconds > PAUSE_ENDS[bin]) bin++;
  return PAUSES + bin;
}

export function pauseRows(): number[] {
  return Array.from({ length: REPEATS - PAUSES }, (_, bin) => PAUSES + bin);
}

export function wordRows(vocabulary: readonly string[]): Map<string, number> {
  return new Map(vocabulary.map((key, i) => [key, FIRST_WORD + i]));
}

/** Gives the features of one text's words, in order. */
export class FeatureWriter {
  /** The latest first. */
  private readonly recent: string[] = Array.from({ length: RECENT_WORDS }, () => '');

  constructor(private readonly rows: ReadonlyMap<string, number>) {}

  write(word: string, pause: number, out: Int32Array, at: number): void {
    const key = keyOf(word);
    const { recent } = this;
    // The top bit marks a word that completes a false start, as in "th this".
    let repeats = word.length > recent[0].length && word.startsWith(recent[0].replace(/-$/, '')) ? 1 : 0;
    for (let i = RECENT_WORDS - 1; i >= 0; i--) {
      repeats = 2 * repeats + (recent[i] === word ? 1 : 0);
      recent[i] = i > 0 ? recent[i - 1] : word;
    }
    out[at + WORD] = this.rows.get(key) ?? UNKNOWN_WORD;
    out[at + 1] = ENDINGS + hashedRow(key, key.length - 3, key.length);
    out[at + 2] = BEGINNINGS + hashedRow(key, 0, 4);
    out[at + 3] = SHAPES + shapeOf(key);
    out[at + PAUSE] = pauseRow(pause);
    out[at + 5] = REPEATS + repeats;
  }
}
