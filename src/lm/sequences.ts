// Lines of tokens as numbers.

import { EarshotError, formatCount } from '../core/errors.js';
import { checkLineArray } from '../text/references.js';
import type { Ref } from '../wasm/struct.js';
import { LinesStruct, type LmWorkspace } from '../wasm/translation.js';
import { splitTokens } from './tokens.js';

/** Every vocabulary starts with these. Tokens are escaped, so no text has them. */
export const SPECIAL_WORDS = ['<unk>', '<s>', '</s>'];
/** Lines to a call, so that the engine can swap in optimised code between calls. */
const LINES_A_CALL = 256;

/** Line i is `ids` from `starts[i]` up to `starts[i + 1]`. */
export interface Sequences {
  ids: Int32Array;
  starts: Int32Array;
}

export interface Text extends Sequences {
  words: string[];
}

/** Lines with spaces between their tokens, or as arrays of tokens. */
export type Tokenised = readonly string[] | readonly (readonly string[])[];

export class Vocabulary {
  readonly words: string[] = [];
  private readonly ids = new Map<string, number>();

  constructor(words: readonly string[] = SPECIAL_WORDS) {
    for (const word of words) this.ids.set(word, this.words.push(word) - 1);
  }

  find(word: string): number | undefined {
    return this.ids.get(word);
  }

  add(word: string): number {
    return this.ids.get(word) ?? this.ids.set(word, this.words.push(word) - 1).get(word)!;
  }
}

export function toSequences<T>(lines: readonly ArrayLike<T>[], numberOf: (item: T) => number): Sequences {
  const starts = new Int32Array(lines.length + 1);
  for (let line = 0; line < lines.length; line++) starts[line + 1] = starts[line] + lines[line].length;
  const ids = new Int32Array(starts[lines.length]);
  let at = 0;
  for (const items of lines) for (let i = 0; i < items.length; i++) ids[at++] = numberOf(items[i]);
  return { ids, starts };
}

export function encode(lines: readonly (readonly string[])[]): Text {
  const vocabulary = new Vocabulary();
  return { ...toSequences(lines, (word) => vocabulary.add(word)), words: vocabulary.words };
}

export function tokensOf(name: string, lines: Tokenised): readonly (readonly string[])[] {
  if (Array.isArray(lines) && Array.isArray(lines[0])) return lines as string[][];
  return checkLineArray(name, lines as string[]).map(splitTokens);
}

export function checkParallel(
  name: string,
  lines: { length: number },
  otherName: string,
  others: { length: number },
): void {
  if (lines.length === others.length) return;
  throw new EarshotError(
    `${name} has ${formatCount(lines.length)} lines, but ${otherName} has ${formatCount(others.length)}; give a line for each, blank if need be`,
  );
}

export function lineOf({ ids, starts }: Sequences, line: number): Int32Array {
  return ids.subarray(starts[line], starts[line + 1]);
}

export function longestLine(...texts: Sequences[]): number {
  let longest = 0;
  for (const { starts } of texts)
    for (let i = 1; i < starts.length; i++) longest = Math.max(longest, starts[i] - starts[i - 1]);
  return longest;
}

export function putLines(
  workspace: LmWorkspace,
  { ids, starts, words }: Sequences & { words?: string[] },
): Ref<'Lines'> {
  return LinesStruct.create(workspace, {
    ids: workspace.put(ids),
    starts: workspace.put(starts),
    count: starts.length - 1,
    vocabulary: words?.length ?? 0,
  });
}

export function inCalls({ starts }: Sequences, call: (from: number, to: number) => void): void {
  for (let from = 0; from < starts.length - 1; from += LINES_A_CALL)
    call(from, Math.min(from + LINES_A_CALL, starts.length - 1));
}
