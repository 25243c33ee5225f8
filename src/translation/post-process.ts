// One language: the decoder proposes a mark and a case for each word, and text/written/ writes the words themselves.

import type { TranscriptSegment, Word } from '../core/types.js';
import { isUnspaced } from '../text/words.js';
import { spokenForm, toToken } from '../text/written/token.js';
import { type WordTag, type WriterOptions, type WrittenWord, writeWords } from '../text/written/writer.js';
import { splitAtSpaces, spread } from '../transcripts/times.js';
import type { Decoding } from './decoder.js';
import { type Edit, mayEdit } from './edits.js';
import type { Passage, TranslatedPassage } from './passages.js';
import { type Difference, markOf, project } from './projection.js';
import { JOINER, UNSPACED, detokenize, tokensOfChunk } from './tokens.js';

export interface PostProcessing extends WriterOptions {
  rewrite: boolean;
  decode: (tokens: string[]) => Decoding;
}

interface PlacedWord {
  text: string;
  /** Its segment in the passage, and which of that segment's runs between spaces it is in. */
  segment: number;
  place: number;
  /** Whether no space stands before it, as in Chinese. */
  glued: boolean;
  /** The input's own words that it stands for, where they are listed. */
  heard?: readonly Word[];
}

const CHARACTER = /* @__PURE__ */ new RegExp(
  `\\p{P}*(?:${UNSPACED}\\p{M}*\\p{P}*|(?:(?!${UNSPACED})[^])+)`,
  'gu',
);

/** In a script without spaces a mark may follow any character, so each is a word, except in a URL or an address. */
function wordsOf(passage: Passage): PlacedWord[] {
  const words: PlacedWord[] = [];
  for (const [segment, { text, words: listed }] of passage.entries()) {
    const chunks = splitAtSpaces(text);
    const owners = listed?.flatMap((word) => splitAtSpaces(word.text).map(() => word));
    const unspaced = isUnspaced(text);
    for (let place = 0; place < chunks.length; place++) {
      const heard = owners?.length === chunks.length ? [owners[place]] : undefined;
      if (!unspaced || /[/@\\_]/.test(chunks[place]))
        words.push({ text: chunks[place], segment, place, glued: false, heard });
      else
        for (const [at, part] of chunks[place].match(CHARACTER)!.entries())
          words.push({ text: part, segment, place, glued: at > 0, heard });
    }
  }
  return words;
}

function joinWords(words: readonly Pick<PlacedWord, 'text' | 'glued'>[]): string {
  let text = '';
  for (const word of words) text += word.glued || !text ? word.text : ` ${word.text}`;
  return text;
}

/** `firsts[w]` is word w's first token. Differences that cut through a word are left out, and the rest count words. */
function inWords(differences: readonly Difference[], firsts: readonly number[]): Difference[] {
  const wordAt = new Map(firsts.map((token, word) => [token, word]));
  const joined: Difference[] = [];
  for (const own of differences) {
    const last = joined.at(-1);
    if (last?.end === own.start) Object.assign(last, { end: own.end, to: own.to });
    else joined.push({ ...own });
  }
  return joined
    .filter(({ start, end }) => wordAt.has(start) && wordAt.has(end))
    .map((own) => ({ ...own, start: wordAt.get(own.start)!, end: wordAt.get(own.end)! }));
}

/** The words and tags after every change that may be made, and the list of those changes. */
function mend(
  passage: Passage,
  words: readonly PlacedWord[],
  tags: readonly WordTag[],
  differences: readonly Difference[],
  target: readonly string[],
): { words: PlacedWord[]; tags: WordTag[]; edits: Edit[] } {
  const tokens = words.map(({ text }) => toToken(text));
  const mended = { words: [] as PlacedWord[], tags: [] as WordTag[], edits: [] as Edit[] };
  let next = 0;
  const keepUntil = (end: number): void => {
    for (; next < end; next++) {
      mended.words.push(words[next]);
      mended.tags.push(tags[next]);
    }
  };
  for (const { start, end, from, to } of differences) {
    const proposed = wordsOf([{ text: detokenize(target.slice(from, to)) }]);
    const made = proposed.map(({ text }) => toToken(text));
    const taken = words.slice(start, end);
    // An inserted word joins the word before it.
    const home = end > start ? start : Math.max(0, start - 1);
    const { segment, place, glued } = words[home];
    // A cue that lost all its words would lose its times too.
    const empties = !made.length && words[start - 1]?.segment !== segment && words[end]?.segment !== segment;
    if (empties || taken.some((word) => word.segment !== segment) || !mayEdit(tokens, start, end, made))
      continue;
    keepUntil(start);
    const heard = words[home].heard && (end > start ? taken.flatMap((word) => word.heard!) : []);
    const { letters } = tokens[home];
    for (const [at, { core, lower, trail }] of made.entries()) {
      const [first, last] = [at === 0 && end > start, at === made.length - 1 && end > start];
      // The writer judges a text by its case, so a new word is cased as the old was.
      const word = letters === 'upper' ? core.toUpperCase() : letters === 'mixed' ? core : lower;
      const text = (first ? tokens[start].lead : '') + word + (last ? tokens[end - 1].trail : '');
      mended.words.push({ text, segment, place, glued: at > 0 ? proposed[at].glued : glued, heard });
      mended.tags.push({ cased: core, mark: last ? tags[end - 1].mark : markOf(trail) });
    }
    // The mark that follows an inserted word was put on the word before it.
    if (end === start && start > 0 && made.length > 0)
      [mended.tags.at(-1)!.mark, tags[home].mark] = [tags[home].mark, ''];
    if (made.length === 0 && mended.tags.length > 0) mended.tags.at(-1)!.mark ||= tags[end - 1].mark;
    next = end;
    const { id, start: time } = passage[segment];
    const when = words[home].heard?.[0].start ?? time;
    mended.edits.push({
      segment,
      word: end > start || start === 0 ? place : place + 1,
      from: joinWords(
        tokens.slice(start, end).map(({ core }, at) => ({ text: core, glued: taken[at].glued })),
      ),
      to: joinWords(made.map(({ core }, at) => ({ text: core, glued: proposed[at].glued }))),
      ...(id !== undefined && { id }),
      ...(when !== undefined && { start: when }),
    });
  }
  keepUntil(words.length);
  return mended;
}

/** Words that stand for the same listed word, as "$1.5" and "million" do, share its time. */
function listedWords(words: readonly PlacedWord[]): Word[] {
  const runs: { texts: PlacedWord[]; heard: Word[] }[] = [];
  for (const word of words) {
    const last = runs.at(-1);
    if (last && (word.glued || !word.heard!.length || last.heard.includes(word.heard![0]))) {
      last.texts.push(word);
      last.heard.push(...word.heard!.filter((own) => !last.heard.includes(own)));
    } else runs.push({ texts: [word], heard: [...word.heard!] });
  }
  return runs.flatMap(({ texts, heard }) => {
    const whole: Word = { ...heard[0], text: joinWords(texts) };
    if (heard.at(-1)?.end !== undefined) whole.end = heard.at(-1)!.end;
    if (whole.confidence !== undefined)
      whole.confidence = Math.min(...heard.map(({ confidence = 1 }) => confidence));
    const parts = splitAtSpaces(whole.text).map((text) => ({ ...whole, text }));
    const { start, end = start } = whole;
    return parts.length > 1 && start !== undefined ? spread(parts, start, end!) : parts;
  });
}

/** A number that runs across cues is written in the first, unless that would leave a later one empty. */
function toSegments(
  passage: Passage,
  words: readonly PlacedWord[],
  written: readonly WrittenWord[],
): Passage {
  const bySegment = passage.map((): PlacedWord[] => []);
  for (const { text, from, to } of written) {
    const word = words[from];
    const last = words[to - 1];
    if (
      last.segment !== word.segment &&
      (words[to]?.segment !== last.segment || last.segment > word.segment + 1)
    ) {
      // The number stays in words, and its last takes the mark.
      const mark = last.text === toToken(last.text).core ? toToken(text).trail : '';
      for (const own of words.slice(from, to))
        bySegment[own.segment].push(own === last ? { ...own, text: own.text + mark } : own);
      continue;
    }
    const heard =
      word.heard && to > from + 1
        ? words.slice(from, to).flatMap((own) => (own.segment === word.segment ? own.heard! : []))
        : word.heard;
    bySegment[word.segment].push({
      text,
      segment: word.segment,
      place: word.place,
      glued: word.glued,
      heard,
    });
  }
  return passage.map(({ words: _words, ...segment }, at): TranscriptSegment => {
    const own = bySegment[at];
    segment.text = joinWords(own);
    return own[0]?.heard ? { ...segment, words: listedWords(own) } : segment;
  });
}

export function postProcess(passage: Passage, settings: PostProcessing): TranslatedPassage {
  const heard = wordsOf(passage);
  const [source, firsts] = [[] as string[], [0]];
  for (const { text, glued } of heard) {
    for (const token of tokensOfChunk(spokenForm(text))) source.push(token);
    if (glued) source[firsts.at(-1)!] = JOINER + source[firsts.at(-1)!];
    firsts.push(source.length);
  }
  const decoding = settings.decode(source);
  const projection = project(source, decoding);
  const proposed = heard.map((_, word): WordTag => {
    if (firsts[word + 1] === firsts[word] + 1) return projection.tags[firsts[word]];
    const own = projection.tags.slice(firsts[word], firsts[word + 1]);
    return { cased: own.map(({ cased }) => cased).join(''), mark: own.at(-1)!.mark };
  });
  const { words, tags, edits } = settings.rewrite
    ? mend(passage, heard, proposed, inWords(projection.differences, firsts), decoding.tokens)
    : { words: heard, tags: proposed, edits: [] };
  const written = writeWords(
    words.map(({ text }) => text),
    tags,
    settings,
  );
  return { segments: toSegments(passage, words, written), edits };
}
