// From parallel text to an untuned model.

import { EarshotError, formatCount } from '../core/errors.js';
import { LONGEST_ALIGNED, linksOf } from './alignment.js';
import { takeCapitals } from './casing.js';
import { type ExtractionOptions, extractPairs } from './extraction.js';
import { LanguageModel } from '../lm/language-model.js';
import { type Model, asStored } from './model.js';
import { PhraseTable } from './phrase-table.js';
import { type Sequences, encode, lineOf, toSequences } from '../lm/sequences.js';
import { isPunctuation, joinsLeft, textOf } from './tokens.js';

export const COMBINATIONS = ['two-tables', 'union', 'concatenation'] as const;
export type Combination = (typeof COMBINATIONS)[number];

/** Lines this long recur only where the corpus itself is repeated. */
const LONG_LINE = 8;
const [MOST_MARKS, LEAST_MARK_SHARE] = [3, 0.002];

export interface Bitext {
  source: string[][];
  target: string[][];
  /** Whether to take the case and punctuation off its source, once it is aligned. */
  implicit?: boolean;
}

export interface EstimateOptions extends ExtractionOptions {
  oneLanguage: boolean;
  combination: Combination;
  order?: number;
  monolingual: string[][];
  table?: PhraseTable;
  languageModel?: LanguageModel;
}

export function asHeard(tokens: readonly string[]): string[] {
  return tokens.flatMap((token) => (isPunctuation(token) ? [] : token.toLowerCase()));
}

/** The translation paper's IMPLICIT: target punctuation whose partner is taken away is left unaligned. */
function stripSource(source: string[][], links: Sequences): [string[][], Sequences] {
  const kept = source.map((tokens, line) => {
    let next = 0;
    const places = tokens.map((token) => (isPunctuation(token) ? -1 : next++));
    const own = lineOf(links, line);
    return Array.from(own).flatMap((place, at) =>
      at % 2 === 0 && places[place] >= 0 ? [places[place], own[at + 1]] : [],
    );
  });
  const stripped = source.map(asHeard);
  return [stripped, toSequences(kept, (place) => place)];
}

/** Corpora that share a table are aligned together. */
function tableOf(corpora: readonly Bitext[], options: EstimateOptions): PhraseTable {
  let source = corpora.flatMap((corpus) => corpus.source);
  const target = corpora.flatMap((corpus) => corpus.target);
  let links = linksOf(source, target, options.oneLanguage);
  if (links.ids.length === 0) {
    throw new EarshotError(
      `no words could be aligned; give a sentence a line, of up to ${formatCount(LONGEST_ALIGNED)} tokens`,
    );
  }
  if (corpora.some(({ implicit }) => implicit)) [source, links] = stripSource(source, links);
  // A pair without links would teach that all its words have no partner.
  const aligned = (lines: string[][]): string[][] =>
    lines.map((tokens, line) => (links.starts[line + 1] > links.starts[line] ? tokens : []));
  return new PhraseTable(extractPairs(encode(aligned(source)), encode(aligned(target)), links, options));
}

/** N-best corpora, and second corpora, repeat every target line, which would wreck the language model's discounts. */
function withoutRepeats(lines: string[][]): string[][] {
  const counts = new Map<string, number>();
  const places = lines.map((tokens) => {
    const key = tokens.join(' ');
    return counts.set(key, (counts.get(key) ?? 0) + 1).get(key)! - 1;
  });
  const ofLong = lines.flatMap((tokens, line) =>
    places[line] === 0 && tokens.length >= LONG_LINE ? counts.get(tokens.join(' '))! : [],
  );
  const repeats = ofLong.sort((a, b) => a - b)[ofLong.length >> 1] ?? 1;
  return lines.filter((_, line) => places[line] % repeats === 0);
}

/** Closing punctuation that the target often has, and the source seldom. */
function marksOf(corpora: readonly Bitext[]): string[] {
  const [heard, written] = [new Map<string, number>(), new Map<string, number>()];
  let total = 0;
  for (const { source, target, implicit } of corpora) {
    for (const tokens of implicit ? [] : source)
      for (const token of tokens)
        if (isPunctuation(token)) heard.set(textOf(token), (heard.get(textOf(token)) ?? 0) + 1);
    for (const tokens of target) {
      total += tokens.length;
      for (const token of tokens)
        if (joinsLeft(token) && isPunctuation(token)) written.set(token, (written.get(token) ?? 0) + 1);
    }
  }
  return [...written]
    .filter(
      ([mark, count]) => count >= LEAST_MARK_SHARE * total && (heard.get(textOf(mark)) ?? 0) < count / 10,
    )
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_MARKS)
    .map(([mark]) => mark);
}

/** The targets lose their sentences' capitals in place. */
export function prepareTargets(
  corpora: readonly Bitext[],
  options: EstimateOptions,
): Pick<Model['settings'], 'casing' | 'marks' | 'longestSentence'> {
  const lengths = Int32Array.from(corpora[0].source, ({ length }) => length).sort();
  const lines = [...corpora.flatMap(({ target }) => target), ...options.monolingual];
  return {
    casing: takeCapitals(lines, options.oneLanguage),
    marks: marksOf(corpora),
    longestSentence: Math.min(LONGEST_ALIGNED, lengths[Math.floor(0.999 * lengths.length)]),
  };
}

export function estimate(
  corpora: readonly Bitext[],
  options: EstimateOptions,
): Pick<Model, 'table' | 'languageModel'> {
  const combine = (): PhraseTable => {
    if (corpora.length === 1 || options.combination === 'concatenation') return tableOf(corpora, options);
    const [first, second] = corpora.map((corpus) => tableOf([corpus], options));
    return options.combination === 'union'
      ? PhraseTable.union(first, second)
      : PhraseTable.twoTables(first, second);
  };
  const text = (): string[][] => [
    ...withoutRepeats(corpora.flatMap(({ target }) => target)),
    ...options.monolingual,
  ];
  return asStored(
    options.table ?? combine(),
    options.languageModel ?? LanguageModel.train(text(), { order: options.order }),
  );
}
