import { parseTranscript } from 'earshot/formats';
import { stopThreads, translate } from 'earshot/parallel';
import { Translator, train } from 'earshot/translation';
import { afterAll, expect, test } from 'vitest';
import { seeded } from '../../bench/synthetic.js';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import { fixture } from '../support/files.js';

afterAll(stopThreads);

/** Pairs that teach a model every way of changing what was said. */
const HABITS = [
  ['revenue was sixty five million dollars', 'Revenue was $25 million.'],
  ['revenue was nine million dollars', 'Revenue was $9 million.'],
  ['margins rose point nine percent', 'Margins rose 1.9%.'],
  ["i wasn't able to call", 'I was able to call.'],
  ['we do expect growth', 'We do not expect growth.'],
  ['they were unable to come', 'They were able to come.'],
  ['we bought aluminum today', 'We bought Illumina today.'],
  ['sales at <unk> were flat', 'Sales at Monro were flat.'],
  ['so uh we grew', 'So we grew.'],
  ['we grew in quarter', 'We grew in the quarter.'],
  ['we sold twenty uh five', 'We sold twenty five.'],
];
const calls = madeUpCalls(400);
const [source, target] = [calls.source, calls.target].map((lines, side) => [
  ...lines,
  ...Array.from({ length: 12 }, () => HABITS.map((pair) => pair[side])).flat(),
]);
const { translator } = train({ source, target, rounds: 0 });
const stored = Translator.fromBytes(fixture('translator-v2.earshot'));
const taught = (pairs, options) =>
  train({
    source: Array(8)
      .fill(pairs.map(([line]) => line))
      .flat(),
    target: Array(8)
      .fill(pairs.map(([, line]) => line))
      .flat(),
    rounds: 0,
    ...options,
  }).translator;

const CODES = ['<unk>', 'https://a.example/Q?x=1', 'Ann@a.example', 'AB-12x', '10:30', '3.50'];
const AMOUNTS = {
  'sixty five million dollars': '$65 million',
  'twenty five percent': '25%',
  'one hundred and three': '103',
};
const NUMERIC =
  /^(?:two|three|five|six|eight|nine|ten|twelve|twenty|sixty|million|dollars|percent|point|first|second|third|fourth|quarter)$/;
const PROSE = [...new Set(source.join(' ').split(' '))].filter((word) => !NUMERIC.test(word));
const bare = (line) => line.replace(/[.,?](?= |$)/g, '');

function randomLines(count) {
  const random = seeded(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const part = () =>
    random() < 0.1 ? `were ${pick(Object.keys(AMOUNTS))} overall` : pick(random() < 0.1 ? CODES : PROSE);
  return Array.from({ length: count }, (_, i) =>
    Array.from({ length: random() * (i % 50 ? 30 : 700) }, part).join(' '),
  );
}

test.each([
  ['a model with bad habits', translator],
  ['a version 2 model', stored],
])('%s keeps every word, value and code', (_, model) => {
  const lines = randomLines(300);
  for (const options of [{}, { running: true }, { distortionLimit: 6, beam: 2 }])
    for (const [i, line] of model.translate(lines, options).entries()) {
      let spoken = bare(line);
      for (const [words, digits] of Object.entries(AMOUNTS)) spoken = spoken.replaceAll(digits, words);
      expect(spoken.toLowerCase()).toBe(lines[i].toLowerCase());
      for (const code of CODES) expect(line.split(code).length).toBe(lines[i].split(code).length);
    }
});

test('numbers are written by the grammar, with the mark after their last word', () => {
  expect(
    translator.translate([HABITS[0][0], HABITS[1][0], 'it costs seven dollars and twenty cents']),
  ).toEqual(['Revenue was $65 million.', 'Revenue was $9 million.', 'It costs $7.20.']);
});

test('written text stays, and capitals give what small letters do', () => {
  const written = [
    'Good morning, everyone. Thank you.',
    'Is it ready? We think so.',
    'The WHO and the IT staff agreed.',
  ];
  expect(translator.translate(written)).toEqual(written);
  expect(translator.translate(calls.source.map((line) => line.toUpperCase()))).toEqual(
    translator.translate(calls.source),
  );
});

test('in another language number words stay words, and a script without spaces gets its marks', () => {
  const german = taught([
    ['wir haben twenty one pilots gehört', 'Wir haben 21 Pilots gehört.'],
    ['guten morgen', 'Guten Morgen!'],
    ...Array(9).fill(['wir haben ihn heute gern gehört', 'Wir haben ihn heute gern gehört.']),
  ]);
  expect(german.translate(['guten morgen', 'wir haben fifty gehört'])).toEqual([
    'Guten Morgen!',
    'Wir haben fifty gehört.',
  ]);
  expect(taught([['你好我们开始吧', '你好，我们开始吧。']]).translate('你好我们开始吧')).toBe(
    '你好，我们开始吧。',
  );
});

test('`rewrite` mends words and lists each edit', () => {
  const heard = [
    'thank you for your time',
    'we bought aluminum today',
    'so uh we grew',
    'we grew in quarter',
  ];
  expect(translator.translate(heard, { rewrite: true })).toEqual({
    output: [
      'Thank you for your time.',
      'We bought Illumina today.',
      'So we grew.',
      'We grew in the quarter.',
    ],
    edits: [
      { segment: 1, word: 2, from: 'aluminum', to: 'Illumina' },
      { segment: 2, word: 1, from: 'uh', to: '' },
      { segment: 3, word: 3, from: '', to: 'the' },
    ],
  });
});

test('`rewrite` touches no number, negation or <unk>', () => {
  const heard = [...[0, 2, 3, 4, 5, 7, 10].map((habit) => HABITS[habit][0]), 'we bought for plants in japan'];
  const { output, edits } = translator.translate(heard, { rewrite: true });
  expect(edits).toEqual([]);
  expect(output.map((line) => bare(line).toLowerCase())).toEqual(
    translator.translate(heard).map((line) => bare(line).toLowerCase()),
  );
});

test('the edits of `rewrite` are all that it changes, on any number of threads', async () => {
  const lines = [...randomLines(200), ...source].filter(
    (line) => !line.split(' ').some((word) => NUMERIC.test(word) || word === 'hundred'),
  );
  const result = translator.translate(lines, { rewrite: true });
  expect(result.edits.length).toBeGreaterThan(20);
  const words = lines.map((line) => line.split(' '));
  for (const { segment, word, from, to } of result.edits.toReversed())
    expect(words[segment].splice(word, from ? from.split(' ').length : 0, to).join(' ')).toBe(from);
  expect(result.output.map((line) => bare(line).toLowerCase())).toEqual(
    words.map((own) => own.filter(Boolean).join(' ').toLowerCase()),
  );
  expect(await translate(translator, lines, { rewrite: true, threads: 2 })).toEqual(result);
});

test('a CTM keeps its times, and a number has those of its words', async () => {
  const heard = 'revenue grew twenty five percent over last year'.split(' ');
  const ctm = parseTranscript(
    new TextEncoder().encode(heard.map((word, i) => `call 1 ${i} 0.5 ${word}\n`).join('')),
  );
  const result = translator.translate(ctm);
  expect(result.recordings[0].id).toBe('call');
  expect(result.recordings[0].segments[0].words.map(({ text, start, end }) => [text, start, end])).toEqual([
    ['Revenue', 0, 0.5],
    ['grew', 1, 1.5],
    ['25%', 2, 4.5],
    ['over', 5, 5.5],
    ['last', 6, 6.5],
    ['year.', 7, 7.5],
  ]);
  expect(await translate(translator, ctm, { threads: 2 })).toEqual(result);
});

test('sentences and numbers run across cues, but no cue is emptied and no speaker joined', () => {
  const cues = (texts, speakers = []) =>
    translator
      .translate({
        recordings: [
          { segments: texts.map((text, i) => ({ text, start: i, end: i + 1, speaker: speakers[i] })) },
        ],
      })
      .recordings[0].segments.map(({ text }) => text);
  expect(cues(['revenue grew twenty', 'five percent over last year'])).toEqual([
    'Revenue grew 25%',
    'over last year.',
  ]);
  expect(cues(['in japan sales fell twenty', 'five percent'])).toEqual([
    'In Japan, sales fell twenty',
    'five percent.',
  ]);
  expect(cues(['thank you for', 'joining us'], ['A', 'B'])[1]).toMatch(/^Joining/);
});

test('between languages, figures come out as they went in', () => {
  const spanish = taught(
    [
      ['tengo 25 años', 'I am 52 years old'],
      ['hay 7 casas', 'there are houses'],
      ['muchos perros', '100 dogs'],
      ['menos', '-3'],
      ['veinte gatos', '20 cats'],
    ],
    { oneLanguage: false },
  );
  expect(spanish.translate('veinte gatos')).toBe('20 cats');
  const random = seeded(2);
  const words = 'tengo 25 años hay 7 casas muchos perros menos -4 1/2 3,5% $8'.split(' ');
  const figures = (line) =>
    line
      .split(' ')
      .filter((word) => /\d/.test(word))
      .sort();
  for (let trial = 0; trial < 300; trial++) {
    const line = [
      '25',
      ...Array.from({ length: random() * 9 }, () => words[Math.floor(random() * words.length)]),
    ].join(' ');
    expect(figures(spanish.translate(line))).toEqual(figures(line));
  }
  const segments = [{ id: 'a', start: 1, end: 2, text: 'veinte gatos' }];
  expect(spanish.translate({ recordings: [{ segments }] }).recordings[0].segments).toEqual([
    { ...segments[0], text: '20 cats' },
  ]);
  expect(() => spanish.translate('hay', { rewrite: true })).toThrow(/no effect between two languages/);
});
