import { PunctuationStream, punctuate, toSubtitles } from 'earshot/punctuation';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const SPEECH =
  'good morning everyone and thank you for joining us today revenue was sixty five million dollars in the third quarter and we expect it to grow next year';
const WORDS = SPEECH.split(' ');
/** Without what the model decides. */
const bare = (text) => text.toLowerCase().replace(/[.,?](?!\S)/g, '');
const timed = (words) =>
  words.map((text, at) => ({ text, start: at / 2, end: at / 2 + 0.25, confidence: 1 - at / 100 }));
const transcript = (...segments) => ({ recordings: [{ id: 'call', segments }] });
const texts = ({ recordings }) => recordings.flatMap(({ segments }) => segments.map(({ text }) => text));

test('a string, lines and a Transcript come back as they came, with one text', () => {
  const text = punctuate(SPEECH);
  expect(bare(text)).toBe(SPEECH.replace('sixty five million dollars', '$65 million'));
  expect(text).toMatch(/^Good .*\.$/);
  expect(punctuate(SPEECH.toUpperCase())).toBe(text);
  expect(punctuate(text)).toBe(text);
  const lines = [WORDS.slice(0, 6).join(' '), WORDS.slice(6).join(' ')];
  expect(punctuate(lines).join(' ')).toBe(text);
  expect(texts(punctuate(transcript(...lines.map((line) => ({ text: line })))))).toEqual(punctuate(lines));
  expect(punctuate(lines, { sentences: true })).toEqual(text.split(/(?<=[.?]) /));
  expect([punctuate(''), punctuate([]), punctuate(['', ''])]).toEqual(['', [], ['', '']]);
});

test('any text keeps all but its case and marks', () => {
  const letters = (text) => text.toLowerCase().replace(/[.,?]/g, '');
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 4 }),
    fc.constantFrom(' ', ' ', '\n', '\t', 'we', '[music]', 'Speaker 1:'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      expect(letters(punctuate(pieces.join('')))).toBe(letters(pieces.join('')));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a number has the time of its words and their lowest confidence, and stays in words across cues', () => {
  const words = timed('up twenty five percent today'.split(' '));
  const [segment] = punctuate(transcript({ text: 'up twenty five percent today', speaker: 'A', words }))
    .recordings[0].segments;
  expect(segment.speaker).toBe('A');
  expect(segment.words.map((word) => ({ ...word, text: bare(word.text) }))).toEqual([
    words[0],
    { text: '25%', start: 0.5, end: 1.75, confidence: 0.97 },
    words[4],
  ]);
  expect(punctuate(['up twenty', 'five percent']).map(bare)).toEqual(['up twenty', 'five percent']);
});

test.each([
  ['utterances', transcript({ id: 'a', text: 'thank you for' }, { id: 'b', text: 'joining us' })],
  ['speakers', transcript({ speaker: 'a', text: 'thank you for' }, { speaker: 'b', text: 'joining us' })],
  ['recordings', { recordings: ['thank you for', 'joining us'].map((text) => ({ segments: [{ text }] })) }],
])('no sentence runs across %s', (_, given) => {
  expect(texts(punctuate(given)).join('|')).toMatch(/[.?]\|Joining/);
});

test('separate lines are each a text of their own', () => {
  const lines = ['thank you for', 'joining us'];
  const expected = lines.map((line) => punctuate(line));
  expect(punctuate(lines, { separate: true })).toEqual(expected);
  expect(texts(punctuate(transcript(...lines.map((text) => ({ text }))), { separate: true }))).toEqual(
    expected,
  );
});

test('a stream hands back each word within ten more, as the whole text has it', () => {
  const stream = new PunctuationStream();
  const words = [...WORDS, ...WORDS];
  const written = words.flatMap((word, at) =>
    stream.push(word).map((own) => ({ ...own, delay: at + 1 - own.to })),
  );
  expect(written.at(-1).to).toBeGreaterThanOrEqual(words.length - 10);
  expect(Math.max(...written.map(({ delay }) => delay))).toBeLessThanOrEqual(10);
  expect([...written, ...stream.end()].map(({ text }) => text).join(' ')).toBe(punctuate(words.join(' ')));
});

test('subtitles break at sentences and clauses', () => {
  const text =
    'Good morning to all of you on the call. When we spoke to you at the end of last year, we said that sales would grow by half within a year.';
  const words = text.split(' ').map((own, at) => ({ text: own, start: at / 4, end: (at + 1) / 4 }));
  expect(texts(toSubtitles(transcript({ text, words })))).toEqual([
    'Good morning to all of you on the call.',
    'When we spoke to you\nat the end of last year,',
    'we said that sales would grow\nby half within a year.',
  ]);
});

test('subtitles keep every word, within the limits', () => {
  const word = fc.tuple(fc.stringMatching(/^[a-z]{1,14}[.,]?$/), fc.constantFrom(0, 0, 0, 0.3, 2));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 80, size: 'max' }), (pairs) => {
      let time = 0;
      const words = pairs.map(([text, pause]) => ({ text, start: (time += pause), end: (time += 0.4) }));
      const text = words.map((own) => own.text).join(' ');
      const cues = toSubtitles(transcript({ text, words })).recordings[0].segments;
      expect(cues.map((cue) => cue.text.replace('\n', ' ')).join(' ')).toBe(text);
      for (const [at, cue] of cues.entries()) {
        expect(cue.text).toMatch(/^.{1,42}(\n.{1,42})?$/);
        expect(cue.end - cue.start).toBeLessThanOrEqual(7 + 1e-9);
        expect(cue.end).toBeLessThanOrEqual(cues[at + 1]?.start ?? Infinity);
        expect(cue.words.slice(1).every(({ start }, i) => start - cue.words[i].end < 1.5)).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test('bad input gets a clear error', () => {
  expect(() => punctuate(undefined)).toThrow(/pass a string/);
  expect(() => punctuate('a', { model: new Uint8Array(1) })).toThrow(/Tagger.fromBytes/);
  expect(() => punctuate('a', { sentence: true })).toThrow(/no option/);
  expect(() => new PunctuationStream().push([3])).toThrow(/a word must be/);
  expect(() => toSubtitles(transcript({ text: 'a' }))).toThrow(/needs times/);
});
