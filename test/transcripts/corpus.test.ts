import { CorpusBuilder, pseudoAsr } from 'earshot';
import { expect, test } from 'vitest';
import { seeded, sentences } from '../../bench/synthetic.js';

const talk = {
  id: 't',
  transcript: ['So you can.', 'Yes!', 'It is 60%.'],
  translation: ['Donc.', 'Oui !', '60 %.'],
  recognition: 'so you can you can it is sixty',
};
const sides = (pairs) => pairs.map(({ source, target }) => `${source} > ${target}`);

test('pseudo ASR output keeps what is spoken', () => {
  expect(pseudoAsr('"Well — it\'s 3.5%, R&D’s e-mail—OK?"')).toBe("well it's 3.5% r&d’s e-mail ok");
  expect(pseudoAsr('好，我去。')).toBe('好我去');
});

test("a talk gives each of the paper's corpora, and one with no recognition is reported", () => {
  const builder = new CorpusBuilder({ corpora: CorpusBuilder.all(true), maxWer: 0.5 });
  const pairs = builder.add(talk);
  expect(sides(pairs['pseudo-translation'])).toEqual([
    'so you can > Donc.',
    'yes > Oui !',
    'it is 60% > 60 %.',
  ]);
  expect(sides(pairs['asr-translation'])).toEqual(['so you can you > Donc.', 'it is sixty > 60 %.']);
  expect(pairs['asr-transcript'][1]).toEqual({
    source: 'it is sixty',
    target: 'It is 60%.',
    talk: 't',
    line: 3,
    rank: 1,
    wer: 1 / 3,
  });
  expect(pairs['asr-translation+pseudo-translation']).toEqual([
    ...pairs['asr-translation'],
    ...pairs['pseudo-translation'],
  ]);
  expect(builder.add({ ...talk, id: 'silent', recognition: ' ' })['asr-translation']).toEqual([]);
  expect(builder.report()).toMatchObject({
    talks: 2,
    skipped: ['silent'],
    wer: 3 / 7,
    corpora: {
      'asr-translation': {
        sentences: 2,
        filtered: 1,
        source: { runningWords: 7, vocabulary: 6, singletons: 5 },
        target: { runningWords: 5, vocabulary: 4, singletons: 3 },
      },
      'asr-translation+pseudo-translation': { sentences: 8, source: { runningWords: 23, singletons: 1 } },
    },
  });
});

test('each of the n best adds its own pairs', () => {
  const pairs = new CorpusBuilder({ corpora: ['asr-translation'] }).add({
    ...talk,
    nbest: ['so you can', 'sew you can yes'],
  })['asr-translation'];
  expect(pairs.map(({ rank, source }) => `${rank} ${source}`)).toEqual([
    '1 so you can',
    '2 sew you can',
    '2 yes',
  ]);
});

test('statistics over many talks equal a plain count', () => {
  const random = seeded(1);
  const builder = new CorpusBuilder({ corpora: ['pseudo-transcript'] });
  const counts = new Map();
  for (let id = 0; id < 40; id++) {
    const lines = sentences(random, 100, 30, 1e6);
    for (const word of lines.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
    builder.add({ id: String(id), transcript: lines.map((words) => words.join(' ')) });
  }
  const values = [...counts.values()];
  expect(builder.report().corpora['pseudo-transcript'].target).toEqual({
    runningWords: values.reduce((a, b) => a + b),
    vocabulary: counts.size,
    singletons: values.filter((n) => n === 1).length,
  });
});

test('a translation of another length is refused', () => {
  expect(() => new CorpusBuilder().add({ ...talk, translation: ['a'] })).toThrow(
    /talk "t": it has 3 lines of transcript but 1/,
  );
});
