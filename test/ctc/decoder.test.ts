import { Posteriorgram, confusionNetwork, nBest } from 'earshot';
import { CtcDecoder, LanguageModel, transcribe } from 'earshot/ctc';
import { describe, expect, test } from 'vitest';
import { plainCtcDecode } from '../../bench/baseline/ctc.js';
import { seeded } from '../../bench/synthetic.js';

const LETTERS = ['_', '|', ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ'"];
const EXHAUSTIVE = { beam: 10_000, beamThreshold: Infinity, labelThreshold: Infinity };

/** A frame for each name. `A/B` gives 0.6 to A and 0.4 to B. */
function frames(names, columns = LETTERS) {
  return names.split(' ').map((name) => {
    const [first, second] = name.split('/');
    return columns.map((column) => (column === first ? (second ? 0.6 : 1) : column === second ? 0.4 : 0));
  });
}
const say = (text) => [...text.replaceAll(' ', '|')].join(' _ ');
const segmentOf = (rows, options = {}) =>
  transcribe(rows, { columns: LETTERS, ...options }).recordings[0].segments[0];
const textOf = (names, options = {}) => segmentOf(frames(names, options.columns), options).text;

/** In eighths, so that many texts tie exactly and some labels have no probability at all. */
function randomRows(random, count, dim) {
  return Array.from({ length: count }, () => {
    const row = Array(dim).fill(0);
    for (let i = 0; i < 8; i++) row[Math.floor(random() * dim)] += 1 / 8;
    return row;
  });
}

describe('against brute force', () => {
  const KINDS = {
    letters: { columns: ['<pad>', '|', 'a', 'b'], writes: ['', ' ', 'a', 'b'] },
    'the blank last': { columns: ['a', '<unk>', ' ', 'b', ''], writes: ['a', '', ' ', 'b', ''] },
    '▁': { columns: ['▁a', '▁ab', '<blk>', 'b', '▁'], writes: [' a', ' ab', '', 'b', ' '] },
    '##': { columns: ['[PAD]', 'a', 'b', '##b', '##ab'], writes: ['', ' a', ' b', 'b', 'ab'] },
  };

  function expectSame(decoder, rows, plain) {
    const { text, lattice, alternatives } = decoder.decode(rows, { nbest: 4, lattice: true });
    expect(text).toBe(plain[0].text);
    expect(decoder.decode(rows).text).toBe(text);
    const scores = new Map(nBest(lattice, 10_000).map((path) => [path.text, path.score]));
    expect(scores.size).toBe(plain.length);
    expect(Math.max(...plain.map((path) => Math.abs(scores.get(path.text) - path.score)))).toBeLessThan(1e-4);
    expect(alternatives).toEqual(plain.slice(0, 4).map((path) => path.text));
  }

  test.each(Object.keys(KINDS))('every text has its score, and ties go to the first: %s', (kind) => {
    const { columns, writes } = KINDS[kind];
    const random = seeded(1);
    using decoder = new CtcDecoder({ columns, ...EXHAUSTIVE });
    let ties = 0;
    for (let round = 0; round < 150; round++) {
      const rows = randomRows(random, 1 + (round % 5), columns.length);
      const plain = plainCtcDecode(rows, { writes });
      ties += Number(plain[0].score === plain[1]?.score);
      expectSame(decoder, Posteriorgram.from(rows, { keepUniform: true, transpose: false }), plain);
    }
    expect(ties).toBeGreaterThan(5);
  });

  test.each(Object.keys(KINDS))('with a language model, unknown words and hot phrases: %s', (kind) => {
    const { columns, writes } = KINDS[kind];
    const lm = LanguageModel.train(['a b ab', 'ab ab a', 'b a b', 'abb a'], { order: 3 });
    const known = ['a', 'b', 'ab', 'abb'];
    const letters = LanguageModel.train(
      known.map((word) => [...word]),
      { order: 5 },
    );
    const unknownUnigram = Number(/^(\S+)\t<unk>/m.exec([...lm.toArpa()].join(''))[1]);
    const hotwords = ['bb', 'a b', 'a b a', 'b a'];
    const scoreWords = (words) => {
      let total = 0;
      for (const [at, score] of lm.score(words).entries()) {
        let logarithm = Math.LN10 * score;
        if (at < words.length) {
          const spelling = letters.score([...words[at]]).reduce((a, b) => a + b);
          if (!known.includes(words[at])) logarithm += Math.LN10 * (spelling - unknownUnigram) - 7;
          const said = ` ${words.slice(0, at + 1).join(' ')}`;
          for (const phrase of hotwords.map((hot) => hot.split(' '))) {
            if (said.endsWith(` ${phrase.join(' ')}`)) total += 1.5 * phrase.length;
            if (phrase.some((_, i) => said.endsWith(` ${phrase.slice(0, i + 1).join(' ')}`)))
              logarithm = Math.max(logarithm, -10);
          }
          total += 0.25;
        }
        total += 0.5 * logarithm;
      }
      return total;
    };
    const weights = { lmWeight: 0.5, wordBonus: 0.25, hotwordWeight: 1.5, unknownPenalty: 7 };
    using decoder = new CtcDecoder({ columns, lm, hotwords, ...weights, ...EXHAUSTIVE });
    const random = seeded(2);
    for (let round = 0; round < 60; round++) {
      const rows = randomRows(random, 1 + (round % 5), columns.length);
      const plain = plainCtcDecode(rows, { writes, scoreWords });
      expectSame(decoder, Posteriorgram.from(rows, { keepUniform: true, transpose: false }), plain);
    }
  });

  test('the default pruning nearly always finds the best text', () => {
    const { columns, writes } = KINDS.letters;
    const random = seeded(3);
    using decoder = new CtcDecoder({ columns, beam: 32 });
    let right = 0;
    for (let round = 0; round < 100; round++) {
      const rows = randomRows(random, 6, 4).map((row) => row.map((value) => value ** 3));
      const found = decoder.decode(rows, { keepUniform: true, transpose: false }).text;
      const plain = plainCtcDecode(rows, { writes });
      right += Number(plain.find(({ text }) => text === found).score > plain[0].score - 1e-6);
    }
    expect(right).toBeGreaterThan(90);
  });
});

describe.each([{}, { beam: 8 }])('with the options %o', (options) => {
  test('a doubled letter needs a blank between', () => {
    expect(textOf('H H E L L _ L O O | | T O _ O', options)).toBe('HELLO TOO');
  });

  test.each([
    ['_,▁he,llo,▁you', '▁he llo _ ▁you', 'hello you'],
    ['_,he,##llo,you', 'he ##llo _ you', 'hello you'],
    ['_,Ġcaf,Ã,©,Ġnoir', 'Ġcaf Ã © Ġnoir', 'café noir'],
    ['HH,AY,_', 'HH HH _ AY', 'HH AY'],
    ['_,<unk>,|,a', '| a <unk> | | <unk> | a |', 'a a'],
  ])('%s gives timed words', (names, said, text) => {
    const columns = names.split(',');
    const { words } = segmentOf(frames(said, columns), { columns, ...options });
    expect(words.map((word) => word.text).join(' ')).toBe(text);
    expect(words[0].start < words[0].end && words[0].end <= words[1].start).toBe(true);
    expect(words[1].start).toBeLessThan(words[1].end);
  });

  test('a word does not swallow a pause, wherever the delimiter is', () => {
    const pause = '_ '.repeat(100);
    for (const between of [`| ${pause}`, `${pause}| `, '| '.repeat(101)]) {
      const { words } = segmentOf(frames(`${pause}H I ${between}Y O U ${pause}_`), options);
      expect(words.map(({ start, end }) => [start, end].map((time) => Math.round(5 * time) / 5))).toEqual([
        [2, 2.2],
        [4, 4.2],
      ]);
    }
  });

  test('confidence falls with doubt, for probabilities, logarithms and logits alike', () => {
    const rows = frames('A _ | B/D E/A | C/K C');
    const kinds = { probabilities: (p) => p, 'log-probabilities': Math.log, logits: (p) => Math.log(p) + 9 };
    for (const [input, convert] of Object.entries(kinds)) {
      const { words } = segmentOf(
        rows.map((row) => row.map(convert)),
        { input, ...options },
      );
      expect(words.map(({ confidence }) => confidence)).toEqual([1, 0.36, 1]);
    }
  });

  test('no frames, and silence, have no words', () => {
    for (const rows of [[], frames('_ _ | _')])
      expect(segmentOf(rows, options)).toEqual({ text: '', start: 0, end: 0, words: [] });
  });
});

describe('a language model', () => {
  const lines = ['the cat sat', 'the cat ran', 'a cat sat', 'the dog sat'];
  const doubtful = `${say('THE ')} K/C A T ${say(' SAT')}`;

  test.each([(line) => line, (line) => line.toUpperCase(), (line) => line.replace('cat', 'Cat')])(
    'mends a word, whatever its case',
    (recase) => {
      expect(textOf(doubtful)).toBe('THE KAT SAT');
      expect(textOf(doubtful, { lm: LanguageModel.train(lines.map(recase)) })).toBe('THE CAT SAT');
    },
  );

  test('of bare words serves a recogniser that writes capitals and marks', () => {
    const columns = ['_', '▁The', '▁kat', '▁cat', '.', '▁', ...'acdeghnorst'];
    expect(textOf('▁The ▁kat/▁cat .', { columns, lm: LanguageModel.train(lines) })).toBe('The cat.');
  });

  test('neither drops nor glues words that it lacks', () => {
    const names = `${say('THE ZORBLAX')} |/_ ${say('QUUX SAT')}`;
    const long = LanguageModel.train([...lines, 'zebras quietly box six lazy ravens']);
    expect(textOf(names.replace('|/_', '|/_ |'), { lm: long })).toBe('THE ZORBLAX QUUX SAT');
    expect(textOf(`${say('THE')} |/_ ${say('ZORBLAX')} |/_ ${say('SAT')}`, { lm: long })).toBe(
      'THE ZORBLAX SAT',
    );
  });

  test('of another script, or of words for a model of phones, is refused', () => {
    expect(() => textOf('A', { lm: LanguageModel.train(['да нет']) })).toThrow(/"да".* language and script/);
    const phones = { columns: ['_', 'DH', 'AH'], lm: LanguageModel.train(lines) };
    expect(() => textOf('DH', phones)).toThrow(/recogniser's labels, with spaces between/);
  });
});

describe('hot words', () => {
  const names = `${say('TO ')} N E W | Y/F O R K`;

  test('count as whole words and whole phrases only', () => {
    const heard = (...hotwords) => textOf(names, { hotwords });
    expect([heard('fork'), heard('New  Fork'), heard('new-fork.'), heard('to old', 'new fork')]).toEqual(
      Array(4).fill('TO NEW FORK'),
    );
    expect([heard('for'), heard('forks'), heard('old fork'), heard('ew fork'), heard('')]).toEqual(
      Array(5).fill('TO NEW YORK'),
    );
  });

  test('may change with each call', () => {
    using decoder = new CtcDecoder({ columns: LETTERS, hotwords: ['fork'] });
    const heard = (options?) => decoder.decode(frames(names), options).text.slice(-4);
    expect([heard(), heard({ hotwords: ['cork'] }), heard({ hotwords: [] }), heard()]).toEqual([
      'FORK',
      'YORK',
      'YORK',
      'FORK',
    ]);
  });

  test('that cannot be written are refused', () => {
    expect(() => textOf('A', { hotwords: ['R2D2'] })).toThrow(/"R2D2" has "2"/);
    expect(() => textOf('A', { hotwords: new Set(['a']) })).toThrow(/must be an array/);
  });
});

test('alternatives and the lattice keep doubts from long ago, in a narrow beam', () => {
  const rows = frames(Array(40).fill('C/B A T | S A T | _').join(' '));
  const { text, alternatives, lattice } = segmentOf(rows, { beam: 4, nbest: 41, lattice: true });
  expect(alternatives[0]).toBe(text);
  expect(new Set(alternatives.map((other) => other.indexOf('BAT'))).size).toBe(41);
  const { slots } = confusionNetwork(lattice);
  expect(slots).toHaveLength(80);
  expect(slots[0].map(({ word, posterior }) => [word, posterior.toFixed(3)])).toEqual([
    ['CAT', '0.600'],
    ['BAT', '0.400'],
  ]);
});

test('frames may come in any pieces, for long enough that the trace is collected', () => {
  const lm = LanguageModel.train(['the cat sat']);
  const rows = frames(Array(1500).fill('T H E/A | K/C A T _ | S/Z A T | _').join(' '));
  using decoder = new CtcDecoder({ columns: LETTERS, lm, nbest: 2 });
  const whole = decoder.decode(rows);
  expect(whole.text).toBe(Array(1500).fill('THE CAT SAT').join(' '));
  const random = seeded(4);
  decoder.push(rows.slice(0, 8));
  expect(decoder.peek().text).toBe('THE CAT');
  for (let at = 8, count = 1; at < rows.length; at += count, count = Math.floor(random() * 50)) {
    decoder.push(rows.slice(at, at + count));
  }
  expect(() => decoder.decode(rows)).toThrow(/call end first/);
  expect(decoder.end()).toEqual(whole);
  expect(decoder.end().text).toBe('');
});

test('the memory of a stream does not grow with frames that add no words', () => {
  using decoder = new CtcDecoder({ columns: LETTERS, beam: 1 });
  const noise = Posteriorgram.from(frames(Array(500).fill('_/A _ _/B _ _/| _').join(' ')));
  decoder.push(frames('H I'));
  const { top } = decoder.workspace;
  for (let round = 0; round < 100; round++) decoder.push(noise);
  expect(decoder.workspace.top).toBe(top);
  expect(decoder.end().text).toBe('HI');
});

test('each utterance is a recording, timed by its own frames', () => {
  const utterances = [
    { id: 'a', start: 0, end: 2 },
    { id: 'b', start: 2, end: 5 },
  ];
  const rows = Posteriorgram.from(frames('H I I _ T'), { columns: LETTERS, utterances, frameShift: 0.08 });
  expect(transcribe(rows).recordings).toMatchObject([
    { id: 'a', segments: [{ text: 'HI', start: 0, end: 0.16 }] },
    { id: 'b', segments: [{ text: 'IT', start: 0, end: 0.24 }] },
  ]);
  expect(() => new CtcDecoder({ columns: LETTERS }).decode(rows)).toThrow(/2 utterances; call transcribe/);
});

test('rows and options that do not fit are refused', () => {
  const decoder = new CtcDecoder({ columns: ['_', 'a', 'b'] });
  expect(() => decoder.decode([[1, 0, 0, 0]])).toThrow(/4 columns, but there are 3 labels/);
  expect(() => decoder.decode([1, 0, 0, 0])).toThrow(/4 values/);
  expect(() => decoder.decode([[-1, -2, -3]])).toThrow(/for logarithms set `input/);
  expect(() => decoder.decode([[NaN, 0, 1]])).toThrow(/NaN/);
  const row = { data: [1, 0, 0], dim: 3 };
  expect(() => decoder.decode({ ...row, columns: ['_', 'b', 'a'] })).toThrow(/column 1 of the rows is "b"/);
  expect(() => decoder.decode({ ...row, blank: 2 })).toThrow(/blank is column 2/);
  for (const options of [{ beam: 0 }, { nbest: 1.5 }, { lmWeight: NaN }, { beamThreshold: -1 }, { alpha: 1 }])
    expect(() => decoder.decode(row, options)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  expect(() => new CtcDecoder({ columns: LETTERS, lm: {} })).toThrow(/must be a LanguageModel/);
  decoder.free();
  expect(() => decoder.decode(row)).toThrow(/freed/);
});
