// Word alignment, by IBM model 2 and an HMM between two languages and from the edit-distance path within one.

import { type OptionTypes, checkOptions } from '../core/options.js';
import { EarshotError, formatCount } from '../core/errors.js';
import { Lexicon, lineStarts } from '../text/lexicon.js';
import { alignPairs } from '../text/pairs.js';
import { plainWords } from '../text/words.js';
import { textModule } from '../wasm/text.js';
import { AlignerStruct, listOf, translationModule } from '../wasm/translation.js';
import {
  type Sequences,
  type Tokenised,
  checkParallel,
  encode,
  inCalls,
  lineOf,
  longestLine,
  putLines,
  toSequences,
  tokensOf,
} from '../lm/sequences.js';
import { isPunctuation } from './tokens.js';

/** Time grows with the product of a pair's lengths, and longer ones align badly. They get no links. */
export const LONGEST_ALIGNED = 200;
/** In one language, a longer stretch without a match is something missing, and not something misheard. */
const LONGEST_GAP = 12;
const MOST_CELLS = 6e8;
/** The rounds of training: which model, and whether the two directions must agree. */
const BETWEEN_LANGUAGES = ['ibm', 'ibm agreed', 'ibm agreed', 'hmm agreed', 'hmm agreed', 'hmm agreed'];
/** Agreement favours one word for one, and would leave half of "twenty five" without its 25. */
const IN_GAPS = ['ibm', 'ibm', 'ibm', 'ibm', 'ibm'];
/** Translations share names and a few short words; even a poor recogniser gets more right than this. */
const SHARED_IN_ONE_LANGUAGE = 0.35;

type Lines = readonly (readonly string[])[];

export function isOneLanguage(source: Lines, target: Lines): boolean {
  let [shared, all] = [0, 0];
  for (let line = 0; line < source.length; line += Math.ceil(source.length / 2000)) {
    const others = new Set(target[line].map((token) => token.toLowerCase()));
    const words = source[line].filter((token) => !isPunctuation(token));
    shared += words.filter((token) => others.has(token.toLowerCase())).length;
    all += words.length;
  }
  return shared > SHARED_IN_ONE_LANGUAGE * all;
}

/** A line of links is a source place and a target place for each. */
function modelLinks(sourceLines: Lines, targetLines: Lines, rounds = BETWEEN_LANGUAGES): Sequences {
  const fits = (line: number): boolean =>
    Math.max(sourceLines[line].length, targetLines[line].length) <= LONGEST_ALIGNED;
  const [source, target] = [sourceLines, targetLines].map((lines) =>
    encode(lines.map((tokens, line) => (fits(line) ? tokens : []))),
  );
  const cells = sourceLines.reduce(
    (sum, { length }, line) => sum + (fits(line) ? length * targetLines[line].length : 0),
    0,
  );
  if (cells > MOST_CELLS)
    throw new EarshotError(
      `aligning would compare ${formatCount(cells)} pairs of words, past the limit of ${formatCount(MOST_CELLS)}; use fewer lines`,
      { code: 'LIMIT_EXCEEDED' },
    );
  return translationModule().borrow((workspace) => {
    const { kernels } = workspace;
    const longest = longestLine(source, target);
    const aligner = kernels.createAligner(
      putLines(workspace, source),
      putLines(workspace, target),
      longest,
      cells,
    );
    inCalls(source, (from, to) => kernels.numberCells(aligner, from, to));
    kernels.startTraining(aligner, longest);
    for (const round of rounds) {
      inCalls(source, (from, to) =>
        kernels.expectLinks(aligner, from, to, round.endsWith('agreed'), round.startsWith('hmm')),
      );
      kernels.maximise(aligner);
    }
    inCalls(source, (from, to) => kernels.chooseLinks(aligner, from, to, rounds.at(-1)!.startsWith('hmm')));
    const starts = new Int32Array(sourceLines.length + 1);
    const { links, linkEnds } = AlignerStruct.read(workspace, aligner);
    starts.set(workspace.integers(linkEnds, sourceLines.length), 1);
    return { ids: listOf(workspace, links).slice(), starts };
  });
}

/** For each source word, the place of the target word that it matches but for case, or -1. */
function matchesOf(source: Lines, target: Lines): Sequences {
  return textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const [own, other] = [source, target].map((lines) =>
      lexicon.encode(
        lines.map((tokens) => tokens.join(' ').toLowerCase().replaceAll('\x85', '?')),
        plainWords(),
      ),
    );
    const { partners } = alignPairs(workspace, lexicon.size, own, other);
    const [starts, otherStarts] = [own, other].map((side) => lineStarts(workspace, side));
    const ids = workspace.integers(partners, own.count).slice();
    const [words, others] = [own, other].map((side) => workspace.integers(side.ids, side.count));
    for (let line = 0; line < source.length; line++) {
      for (let at = starts[line]; at < starts[line + 1]; at++)
        if (words[at] !== others[otherStarts[line] + ids[at]]) ids[at] = -1;
    }
    return { ids, starts };
  });
}

/** Matches are links. What lies between two matches is a little sentence pair, and the model is trained on those. */
function editLinks(source: Lines, target: Lines): Sequences {
  const spoken = (tokens: readonly string[]): number[] =>
    [...tokens.keys()].filter((at) => !isPunctuation(tokens[at]));
  const places = [source, target].map((lines) => lines.map(spoken));
  const [said, written] = [source, target].map((lines, side) =>
    lines.map((tokens, line) => places[side][line].map((at) => tokens[at])),
  );
  const matches = matchesOf(said, written);
  const links = source.map((): number[] => []);
  const link = (line: number, i: number, j: number): number =>
    links[line].push(places[0][line][i], places[1][line][j]);
  const gaps: { line: number; i: number; j: number; source: string[]; target: string[] }[] = [];
  for (let line = 0; line < source.length; line++) {
    const partners = lineOf(matches, line);
    for (let at = 0, i = 0, j = 0; at <= partners.length; at++) {
      const partner = at < partners.length ? partners[at] : written[line].length;
      if (partner < 0) continue;
      if (at > i && partner > j && Math.max(at - i, partner - j) <= LONGEST_GAP)
        gaps.push({ line, i, j, source: said[line].slice(i, at), target: written[line].slice(j, partner) });
      if (at < partners.length) link(line, at, partner);
      [i, j] = [at + 1, partner + 1];
    }
  }
  const inGaps = modelLinks(
    gaps.map((gap) => gap.source),
    gaps.map((gap) => gap.target),
    IN_GAPS,
  );
  for (const [gap, { line, i, j }] of gaps.entries()) {
    const own = lineOf(inGaps, gap);
    for (let at = 0; at < own.length; at += 2) link(line, i + own[at], j + own[at + 1]);
  }
  return toSequences(links, (place) => place);
}

export function linksOf(source: Lines, target: Lines, oneLanguage: boolean): Sequences {
  return (oneLanguage ? editLinks : modelLinks)(source, target);
}

export interface ParallelText {
  source: Tokenised;
  target: Tokenised;
  /** Default: whether over 35% of the source words stand in their target line. */
  oneLanguage?: boolean;
}

export const ALIGN_WORDS_OPTIONS: OptionTypes<ParallelText> = {
  source: 'object',
  target: 'object',
  oneLanguage: 'boolean',
};

export function checkParallelText<Input extends ParallelText>(
  text: Input,
  types: OptionTypes<Input>,
): {
  source: Lines;
  target: Lines;
  oneLanguage: boolean;
} {
  const [source, target] = [tokensOf('source', text?.source), tokensOf('target', text?.target)];
  checkOptions(text, types);
  checkParallel('the source', source, 'the target', target);
  return { source, target, oneLanguage: text.oneLanguage ?? isOneLanguage(source, target) };
}

/** For each line, its links as [source place, target place], from 0. */
export function alignWords(text: ParallelText): [number, number][][] {
  const { source, target, oneLanguage } = checkParallelText(text, ALIGN_WORDS_OPTIONS);
  const links = linksOf(source, target, oneLanguage);
  return source.map((_, line) => {
    const own = lineOf(links, line);
    return Array.from({ length: own.length / 2 }, (__, i): [number, number] => [
      own[2 * i],
      own[2 * i + 1],
    ]).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  });
}
