// What is done to text before it is compared.

import { quote } from '../core/errors.js';
import { checkChoice, invalidOption, option } from '../core/options.js';
import { textModule } from '../wasm/text.js';
import { normalizeEnglish } from './english.js';
import { splitLines } from './lexicon.js';
import { checkLines } from './references.js';
import type { Scheme } from './scheme.js';
import { foldedWords, linesToNfc, mixedWords, plainWords } from './words.js';

export const NORMALIZERS = ['basic', 'english'] as const;

/** `true` means 'basic'. A function is given each line. */
export type Normalizer = boolean | (typeof NORMALIZERS)[number] | ((line: string) => string);

export const NORMALIZER_TYPES = ['boolean', 'string', 'function'] as const;

/** What a signature calls a normaliser. */
export function normalizerName(normalizer?: Normalizer): 'none' | 'basic' | 'english' | 'custom' {
  if (typeof normalizer === 'function') return 'custom';
  if (normalizer === true) return 'basic';
  return (normalizer ?? false) === false
    ? 'none'
    : checkChoice('normalize', normalizer as 'basic', NORMALIZERS);
}

/** The first half of normalising: lines in NFC, ready for `wordScheme`. */
export function rewriteLines(lines: readonly string[], normalizer?: Normalizer): readonly string[] {
  if (normalizer === 'english') return linesToNfc(lines).map((line) => normalizeEnglish(line));
  if (typeof normalizer !== 'function') return linesToNfc(lines);
  return linesToNfc(
    lines.map((line) => {
      const result = normalizer(line);
      if (typeof result === 'string') return result;
      throw invalidOption(`${option('normalize')} must return a string, but gave none for ${quote(line)}`);
    }),
  );
}

/** The second half: how those lines fall into words. For 'basic' this is re-segmentation's own scheme. */
export function wordScheme(unit: 'word' | 'mixed', normalizer?: Normalizer): Scheme {
  if (normalizerName(normalizer) === 'basic') return foldedWords(unit);
  return unit === 'mixed' ? mixedWords() : plainWords();
}

/** Each line's normalised words or mixed units, with one space between them. */
export function normalizeLines(
  lines: readonly string[],
  normalizer?: Normalizer,
  unit: 'word' | 'mixed' = 'word',
): string[] {
  const [scheme, rewritten] = [wordScheme(unit, normalizer), rewriteLines(lines, normalizer)];
  return textModule().borrow((workspace) => {
    const { tokens, lineEnds } = splitLines(workspace, rewritten, scheme);
    const ends = workspace.integers(lineEnds, lines.length);
    const text = new TextDecoder('utf-16le', { ignoreBOM: true }).decode(
      workspace.bytes(tokens, 2 * (ends.at(-1) ?? 0)),
    );
    return lines.map((_, line) => text.substring(ends[line - 1] ?? 0, ends[line]).slice(0, -1));
  });
}

/** The words that `wer` compares under a normaliser, 'basic' by default, with one space between them. */
export function normalize(text: string, normalizer?: Normalizer): string;
export function normalize(text: readonly string[], normalizer?: Normalizer): string[];
export function normalize(text: string | readonly string[], normalizer?: Normalizer): string | string[] {
  if (typeof text !== 'string' && !Array.isArray(text))
    throw invalidOption('the text is missing; pass a string or an array of lines');
  const lines = normalizeLines(checkLines('the text', text), normalizer ?? 'basic');
  return typeof text === 'string' ? lines[0] : lines;
}
