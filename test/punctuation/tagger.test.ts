import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../bench/synthetic.js';
import { jsonSection, modelToBytes } from '../../src/core/model-file.js';
import { englishTagger } from '../../src/punctuation/english.js';
import { readTagger, writeTagger } from '../../src/punctuation/tagger-file.js';
import { Tagger } from '../../src/punctuation/tagger.js';
import { trainPunctuator } from '../../src/punctuation/train.js';
import { fixture } from '../support/files.js';
import { bareWords, madeUpSentences, tagged } from '../support/punctuated.js';

const UNSEEN = madeUpSentences(12, 9).join(' ');

describe('the English tagger', () => {
  const english = englishTagger();

  test('punctuates plain speech, and is under 3 MB', () => {
    const text = "I'm pleased with our EBITDA in Europe. What do you think?";
    expect(tagged(english, bareWords(text))).toBe(text);
    expect(english.language).toBe('en');
    expect(english.toBytes().length).toBeLessThan(3e6);
  });

  test('changes only case, within 7 words, however the words are pushed and whatever other streams do', () => {
    const word = fc.oneof(
      fc.constantFrom('i', 'thank', 'you', 'what', 'ceo', 'ßa', 'ǆ', 'ı', '2020', '', '__proto__'),
      fc.string({ unit: 'grapheme', maxLength: 4 }).map((own) => own.toLowerCase()),
    );
    const push = fc.array(fc.tuple(word, fc.double()), { maxLength: 150, size: 'max' });
    fc.assert(
      fc.property(
        fc.array(
          fc.oneof(
            push,
            push.map((own) => own.slice(0, 1)),
          ),
          { maxLength: 5 },
        ),
        (pushes) => {
          const [stream, other, tags] = [english.stream(), english.stream(), []];
          const sides = (pairs) => [pairs.map(([own]) => own), pairs.map(([, pause]) => pause)];
          let count = 0;
          for (const pairs of pushes) {
            tags.push(...stream.push(...sides(pairs)));
            other.push(['why', 'not']);
            expect((count += pairs.length) - tags.length).toBeLessThanOrEqual(7);
          }
          tags.push(...stream.end());
          const [words, pauses] = sides(pushes.flat());
          expect(tags.map(({ cased }) => cased.toLowerCase())).toEqual(words);
          expect([...stream.push(words, pauses), ...stream.end()]).toEqual(tags);
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe('training', () => {
  test('learns marks, questions from their first word, and case; times do not mislead it', () => {
    using model = trainPunctuator({ texts: [madeUpSentences(800, 1).join('\n')], epochs: 5 });
    const words = bareWords(UNSEEN);
    expect(model.language).toBeUndefined();
    expect(tagged(model, words)).toBe(UNSEEN);
    using copy = Tagger.fromBytes(model.toBytes());
    expect(
      tagged(
        copy,
        words,
        words.map((_, i) => i / 50),
      ),
    ).toBe(UNSEEN);
  }, 60_000);

  test('learns pauses', () => {
    const random = seeded(1);
    let time = 0;
    const ends = Array.from({ length: 5000 }, () => random() < 0.15);
    const recognized = ends.map((_, i) => ({
      text: 'la',
      start: (time += ends[i - 1] ? 0.8 : 0),
      end: (time += 0.25),
    }));
    const text = ends.map((end) => (end ? 'la.' : 'la')).join(' ');
    using model = trainPunctuator({ texts: [{ text, recognized }], epochs: 5, language: 'IT' });
    expect(model.language).toBe('it');
    expect(tagged(model, bareWords('la la la la la la la'), [NaN, 0, 0, 0.8, 0, 0, 0])).toBe(
      'La la la. La la la la.',
    );
  }, 60_000);

  test('gives the same model for the same seed', () => {
    const [first, second, third] = [1, 1, 2].map((seed) =>
      Buffer.from(trainPunctuator({ texts: [UNSEEN], epochs: 9, seed }).toBytes()),
    );
    expect([first.equals(second), first.equals(third)]).toEqual([true, false]);
  });

  test.each([
    [{}, /`texts` must be an array/],
    [{ texts: [{}] }, /needs its `text`/],
    [{ texts: [''] }, /no sentence ends with a mark/],
    [{ texts: [UNSEEN, 'la '.repeat(300)] }, /text 2: its 300 words have 0 full stops/],
    [{ texts: ['你好，世界。再见。'] }, /put spaces between the words/],
    [{ texts: [{ text: UNSEEN, recognized: 'other '.repeat(50) }] }, /same speech/],
    [{ texts: [{ text: UNSEEN, recognized: ['lo'] }] }, /`recognized` must be/],
    [{ texts: [{ text: UNSEEN, weight: 0 }] }, /`weight` must be/],
    [{ texts: [UNSEEN], epochs: 0 }, /`epochs` must be/],
  ])('refuses bad input %#', (options, message) => {
    expect(() => trainPunctuator(options)).toThrow(message);
  });
});

describe('the model file', () => {
  const stored = fixture('punctuator-v1.earshot');

  test('of version 1 opens whole', () => {
    using model = Tagger.fromBytes(stored);
    expect(tagged(model, bareWords(UNSEEN))).toBe(UNSEEN);
    expect(stored.equals(model.toBytes())).toBe(true);
  });

  test.each([
    ['damaged', stored.map((byte, i) => (i === 9000 ? ~byte : byte)), /damaged/],
    ['impossible', writeTagger({ ...readTagger(stored), delays: [9] }), /settings are impossible/],
    ['newer', modelToBytes([jsonSection('punctuator', { version: 2 })]), /upgrade earshot/],
    [
      'of another kind',
      fixture('classifier-v3.earshot'),
      /it is a classifier of posteriors; give a punctuator/,
    ],
  ])('is refused if it is %s', (_, bytes, message) => {
    expect(() => Tagger.fromBytes(bytes)).toThrow(message);
  });

  test('a freed model refuses its streams', () => {
    const model = Tagger.fromBytes(stored);
    const stream = model.stream();
    model.free();
    expect(() => stream.push(['lo'])).toThrow(/has been freed/);
  });
});
