import { readFileSync, readdirSync } from 'node:fs';
import { align } from 'earshot';
import { PunctuationStream } from 'earshot/punctuation';
import { expect, test } from 'vitest';
import { dataPath } from '../support/files.js';
import { NUMBER_WORD, says, spokenForms } from '../support/spoken-figures.js';

/** Develop on train and dev, by setting SPLIT. */
const folder = dataPath('transcripts/earnings21', process.env.SPLIT ?? 'test');
const wordsOf = (name) => readFileSync(`${folder}/${name}`, 'utf8').trim().split(/\s+/);
const bare = (word) => word.replace(/[.,?!;:…"]+$/, '').toLowerCase();
const PIECES = /^(\S*00 and \d\d?\b|\S*\d and (a half|\d\d? cents)|\S*\d billion \$?\d+ million)/;
const SCALES = { thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };

/** The values of the figures in a text, each both with and without a scale that follows it. */
function valuesIn(text) {
  return [...text.matchAll(/(\d[\d,]*(?:\.\d+)?|\.\d+)(?: (thousand|[mb]illion|trillion))?/g)].flatMap(
    ([, digits, scale]) => {
      const value = Number(digits.replaceAll(',', ''));
      return [value, Math.round(value * SCALES[scale])];
    },
  );
}

/** For each word of the reference, its place in `heard` if the two match. */
function placesOf(reference, heard) {
  const places = [];
  let reached = 0;
  for (const { type } of align({ reference: reference.map(bare), hypothesis: heard }).edits) {
    if (type !== 'insertion') places.push(type === 'match' ? reached : undefined);
    if (type !== 'deletion') reached++;
  }
  return places;
}

/** The reference's figures that the recogniser heard right, with where it said them. */
function rightFigures(reference, heard, places) {
  const isNumeral = (word = '') => /\d/.test(word) || NUMBER_WORD.test(bare(word));
  const found = [];
  let from = 0;
  for (const [i, word] of reference.entries()) {
    if (places[i] !== undefined) from = places[i] + 1;
    const figure = bare(word)
      .toUpperCase()
      .replace(/(?<=\d)[A-Z]+$/, (ending) => ending.toLowerCase());
    // Transcribers add a currency sign that was not said, and leave out one that was.
    const forms = places[i] === undefined && (spokenForms(figure.replace(/^\$|%$/g, '')) ?? false);
    if (!forms) continue;
    const pattern = new RegExp(`^(?:${figure[0] === '$' ? `${spokenForms(figure)}|` : ''}${forms})$`);
    const to = places.find((place, j) => j > i && place !== undefined) ?? heard.length;
    const spans = [];
    for (let start = from; start < to; start++)
      for (let end = Math.min(to, start + 14); end > start; end--) {
        if (pattern.test(heard.slice(start, end).join(' '))) spans.push({ start, end });
      }
    // One number may be written in pieces, as "2000 and 9", "1 billion 230 million" and "12 and a half" are.
    const isPiece = [i - 2, i].some((first) => PIECES.test(reference.slice(first, first + 4).join(' ')));
    if (spans.length === 0 || isPiece) continue;
    found.push({
      figure,
      scale: SCALES[bare(reference[i + 1] ?? '')],
      ...spans[0],
      context: reference.slice(i - 3, i + 4).join(' '),
    });
    from = spans[0].end;
  }
  // "Twenty" was not heard right if it is part of a "twenty five" that the reference lacks.
  const right = new Set(places);
  for (const { start, end } of found) for (let at = start; at < end; at++) right.add(at);
  const goesOn = (at) => heard[at - 1] === 'hundred' && heard[at] === 'and';
  const isStray = (at) => isNumeral(heard[at]) && !right.has(at);
  return found.filter(({ start, end }) => !isStray(start - 1) && !isStray(goesOn(end) ? end + 1 : end));
}

const calls = readdirSync(folder)
  .filter((name) => name.endsWith('.kaldi.txt'))
  .map((name) => {
    const heard = wordsOf(name);
    const stream = new PunctuationStream();
    const written = [...stream.push(heard), ...stream.end()];
    const reference = wordsOf(name.replace('kaldi', 'ref'));
    const places = placesOf(reference, heard);
    return { reference, heard, places, written, figures: rightFigures(reference, heard, places) };
  });

test('whatever is written in digits, said aloud again, is the words that were heard', () => {
  const changed = calls.flatMap(({ heard, written }) =>
    written
      .map(({ text, from, to }) => ({ text, spoken: heard.slice(from, to).join(' ') }))
      .filter(({ text, spoken }) => bare(text) !== bare(spoken)),
  );
  expect(changed.length).toBeGreaterThan(300);
  expect(changed.filter(({ text, spoken }) => !says(spoken, text))).toEqual([]);
});

test("no number that was heard right is damaged, and nine in ten of the reference's figures come out in digits", () => {
  const results = calls.flatMap(({ heard, written, figures }) =>
    figures.map(({ figure, scale, start, end, context }) => {
      const text = written
        .filter(({ from, to }) => from < end && to > start)
        .map((word) => word.text)
        .join(' ');
      const [value] = valuesIn(figure);
      const kept = valuesIn(text).some((own) => own === value || own === Math.round(value * scale));
      const outcome = /\d/.test(text) ? (kept ? 'digits' : 'damaged') : 'words';
      return { outcome, line: `${context} | ${heard.slice(start - 2, end + 3).join(' ')} | ${text}` };
    }),
  );
  const having = (wanted) => results.filter(({ outcome }) => outcome === wanted).map(({ line }) => line);
  console.log(
    `${results.length} heard right: ${having('digits').length} in digits, ${having('damaged').length} damaged`,
  );
  expect(results.length).toBeGreaterThan(300);
  expect(having('damaged')).toEqual([]);
  expect(having('digits').length / results.length).toBeGreaterThanOrEqual(0.9);
});

test('number words that the reference spells out and parts with a mark are not joined into one number', () => {
  const spelt = calls.flatMap(({ reference, places, written }) =>
    reference.flatMap((word, i) => {
      if (places[i] === undefined || !NUMBER_WORD.test(bare(word))) return [];
      const { text, to } = written.find((own) => own.to > places[i]);
      return {
        text,
        context: reference.slice(i - 3, i + 4).join(' '),
        joined: /[.,?]$/.test(word) && places[i + 1] < to,
      };
    }),
  );
  console.log(`${spelt.length} number words heard right`);
  expect(spelt.length).toBeGreaterThan(100);
  expect(spelt.filter(({ joined }) => joined)).toEqual([]);
});
