import { forcedAlign } from 'earshot/ctc';
import { parseTranscript, writeTranscript } from 'earshot/formats';
import { describe, expect, test } from 'vitest';
import { bestPaths, bestScore, collapse } from '../../bench/baseline/forced-align.js';
import { seeded } from '../../bench/synthetic.js';
import { wordTimes } from '../../src/ctc/word-times.js';

const ENGLISH = ['<pad>', '|', ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ'"];

/** A frame for each label, with `_` for the blank. */
function framesOf(labels, columns = ENGLISH) {
  const data = new Float32Array(labels.length * columns.length).fill(-14);
  for (const [frame, label] of [...labels].entries())
    data[frame * columns.length + columns.indexOf(label === '_' ? '<pad>' : label)] = 0;
  return { data, dim: columns.length, columns, input: 'log-probabilities' };
}

/** Each letter is followed by two blanks, and each sentence by a pause. */
const pathOf = (...sentences) =>
  sentences.map((text) => `${text} `.replaceAll(' ', '|').replace(/./g, '$&__') + '_'.repeat(30)).join('');
const said = (...sentences) => framesOf(pathOf(...sentences));
const segmentsOf = ({ transcript }) => transcript.recordings.flatMap(({ segments }) => segments);
const wordsOf = (alignment) => segmentsOf(alignment).flatMap(({ words }) => words);
const timesOf = (words) => words.map(({ start, end }) => [start, end]);
const matrixOf = (rows, columns) => ({
  data: Float32Array.from(rows.flat()),
  dim: columns.length,
  columns,
  input: 'logits',
});

function randomSentences(count, seed) {
  const random = seeded(seed);
  const some = (least, most, make) =>
    Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, make);
  const word = () => some(2, 7, () => ENGLISH[2 + Math.floor(random() * 26)]).join('');
  return some(count, count, () => some(4, 12, word).join(' '));
}

describe('the path', () => {
  test('is one of the best of all paths, with ties, repeats and the blank anywhere', () => {
    const random = seeded(1);
    const below = (count) => Math.floor(random() * count);
    const impossible = [];
    let tied = 0;
    for (let run = 0; run < 400; run++) {
      const columns = (run % 2 ? ['a', 'b', '|'] : ['a', 'b']).toSpliced(below(3), 0, '<blank>');
      const [blank, delimiter] = [columns.indexOf('<blank>'), columns.indexOf('|')];
      const rows = Array.from({ length: 1 + below(6) }, () => columns.map(() => -below(3)));
      const text = Array.from({ length: 1 + below(2) }, () => ['a', 'b', 'aa', 'ab'][below(4)]).join(' ');
      const labels = [...text.replace(' ', run % 2 ? '|' : '')].map((letter) => columns.indexOf(letter));
      // Delimiters before and after the text are free.
      const trim = (own) =>
        own.slice(
          own.findIndex((l) => l !== delimiter),
          own.findLastIndex((l) => l !== delimiter) + 1,
        );
      const paths = bestPaths(rows, blank, (own) => trim(own).join() === labels.join());
      const align = () =>
        forcedAlign(matrixOf(rows, columns), text, {
          gaps: false,
          frameLabels: true,
          keepUniform: true,
          transpose: false,
        });
      if (paths.length === 0) impossible.push(align);
      const found = paths.length > 0 ? [[...align().frameLabels]] : [];
      expect(paths).toEqual(expect.arrayContaining(found));
      tied += paths.length > 1;
    }
    expect(tied).toBeGreaterThan(50);
    expect(impossible.length).toBeGreaterThan(20);
    for (const align of impossible) expect(align).toThrow('more text than the audio could hold');
  });

  test('inside the band scores as the whole table does, on noisy frames', () => {
    const random = seeded(2);
    const columns = ENGLISH.toSpliced(1, 1);
    const text = randomSentences(30, 3).join('').replaceAll(' ', '');
    const rows = [...text.replace(/./g, '$&__')].map((label) =>
      columns.map(
        (name) =>
          Math.floor(random() * 6) + (name === (label === '_' ? '<pad>' : label) && random() < 0.9 ? 6 : 0),
      ),
    );
    const labels = [...text].map((letter) => columns.indexOf(letter));
    const path = [
      ...forcedAlign(matrixOf(rows, columns), text, { gaps: false, frameLabels: true }).frameLabels,
    ];
    expect(rows.length * labels.length).toBeGreaterThan(2 ** 21);
    expect(collapse(path, 0)).toEqual(labels);
    expect(path.reduce((sum, label, frame) => sum + rows[frame][label], 0)).toBe(bestScore(rows, 0, labels));
  });

  test('and the confidences are the same for probabilities, logarithms and logits', () => {
    const columns = ['<pad>', 'a', 'b'];
    const rows = [
      [0.2, 0.8, 0],
      [0.9, 0.1, 0],
      [0.3, 0.1, 0.6],
    ];
    const forms = { probabilities: (p) => p, 'log-probabilities': Math.log, logits: (p) => Math.log(p) + 5 };
    for (const [input, form] of Object.entries(forms)) {
      const matrix = {
        ...matrixOf(
          rows.map((row) => row.map(form)),
          columns,
        ),
        input,
      };
      expect(wordsOf(forcedAlign(matrix, 'Ab', { letters: true }))).toEqual([
        {
          text: 'Ab',
          start: 0,
          end: 0.06,
          confidence: 0.7,
          letters: [
            { text: 'A', start: 0, end: 0.04, confidence: 0.8 },
            { text: 'b', start: 0.04, end: 0.06, confidence: 0.6 },
          ],
        },
      ]);
    }
  });
});

describe('word edges', () => {
  test('meet in running speech, and leave a pause to neither word', () => {
    const words = [
      { first: 10, last: 14 },
      { first: 19, last: 24 },
      { first: 100, last: 108 },
    ];
    expect(timesOf(wordTimes(words, 110, 0.02))).toEqual([
      [0.14, 0.324],
      [0.324, 0.625],
      [1.94, 2.2],
    ]);
  });

  test('ignore a delimiter that comes late in the pause', () => {
    const rows = framesOf(`HI${'_'.repeat(90)}|_______YOU|`);
    expect(timesOf(wordsOf(forcedAlign(rows, 'Hi, you.')))).toEqual([
      [0, 0.165],
      [1.94, 2.08],
    ]);
  });
});

describe('written text', () => {
  test.each([
    ['“Don’t,” said Mr. O’Neil — twice.', "DON'T SAID MISTER O'NEIL TWICE"],
    ['A naïve café, Ærø & Straße', 'A NAIVE CAFE AERO AND STRASSE'],
    [
      'In 1984, 25% paid $5.50',
      'IN NINETEEN EIGHTY FOUR TWENTY FIVE PERCENT PAID FIVE DOLLARS AND FIFTY CENTS',
    ],
    ['[music] ($3 million) on the 21st', 'THREE MILLION DOLLARS ON THE TWENTY FIRST'],
    ['well-known COVID-19 at -4°', 'WELL KNOWN COVID NINETEEN AT NEGATIVE FOUR DEGREES'],
  ])('%s is heard as spoken, and comes back as written', (text, spoken) => {
    const alignment = forcedAlign(said(spoken), text, { gaps: false });
    const words = wordsOf(alignment);
    expect(words.map((word) => word.text).join(' ')).toBe(text);
    expect(segmentsOf(alignment)[0]).toMatchObject({ text, confidence: 1 });
    expect(words.at(-1).end).toBe(wordsOf(forcedAlign(said(spoken), spoken)).at(-1).end);
  });

  test.each([
    ['a number that is said another way', 'about 2019 people', 'ABOUT TWO THOUSAND AND NINETEEN PEOPLE', {}],
    ['a number in another language', 'etwa 21 Leute', 'ETWA EINUNDZWANZIG LEUTE', { language: 'de' }],
    ['a name that is heard as another', 'about Featherstonehaugh people', 'ABOUT VANZIL PEOPLE', {}],
    ['a word in another script', 'about λόγος people', 'ABOUT LOGOS PEOPLE', {}],
  ])('%s takes the speech between its neighbours', (_, text, spoken, options) => {
    const plain = wordsOf(forcedAlign(said(spoken), spoken));
    const alignment = forcedAlign(said(spoken), text, options);
    const [first, last] = [plain[0], plain.at(-1)];
    expect(timesOf(wordsOf(alignment))).toEqual([
      [first.start, first.end],
      [first.end, last.start],
      [last.start, last.end],
    ]);
    expect([alignment.untranscribed, alignment.unspoken]).toEqual([[], []]);
  });

  test('a number does not swallow the untranscribed sentence after it', () => {
    const { untranscribed } = forcedAlign(said('PAGE TEN', 'THANK YOU', 'GO ON'), ['Page 10.', 'Go on.']);
    expect(untranscribed).toMatchObject([{ text: 'THANK YOU' }]);
  });

  test('keeps the accents that the model has, and is cut into its subwords', () => {
    const columns = ['▁ca', 'fé', 'fe', '▁no', 'ir', '<pad>'];
    const rows = framesOf(['▁ca', 'fé', '_', '▁no', 'ir'], columns);
    const { frameLabels } = forcedAlign(rows, 'Cafe\u0301 noir!', { frameLabels: true });
    expect([...frameLabels]).toEqual([0, 1, 5, 3, 4]);
  });

  test('letters are read back from JSON', () => {
    const { transcript } = forcedAlign(said('HI'), 'Hi!', { letters: true });
    const json = [...writeTranscript(transcript, 'json')].join('');
    expect(json).toContain('"letters":[{"text":"H"');
    expect(parseTranscript(Buffer.from(json)).recordings).toEqual(transcript.recordings);
  });

  test('subtitles are retimed, and the ones given are not changed', () => {
    const given = parseTranscript(
      Buffer.from('1\n00:01:00,000 --> 00:01:05,000\nGood day.\n\n2\n00:01:05,000 --> 00:01:09,000\nBye!\n'),
    );
    const copy = structuredClone(given);
    const { transcript } = forcedAlign(said('GOOD DAY', 'BYE'), given);
    expect([...writeTranscript(transcript, 'srt')].join('').match(/.* --> .*/g)).toEqual([
      '00:00:00,000 --> 00:00:00,565',
      '00:00:01,080 --> 00:00:01,405',
    ]);
    expect(given).toEqual(copy);
  });
});

describe('text and audio that differ', () => {
  const sentences = randomSentences(400, 4);
  const rows = said(...sentences);
  const whole = segmentsOf(forcedAlign(rows, sentences));

  test.each([
    [0, 1],
    [399, 1],
    [17, 1],
    [0, 200],
    [100, 200],
    [200, 200],
  ])('speech with no text from %i, for %i sentences, is reported and moves nothing', (from, count) => {
    const alignment = forcedAlign(rows, sentences.toSpliced(from, count));
    expect(segmentsOf(alignment)).toEqual(whole.toSpliced(from, count));
    expect(alignment.untranscribed).toEqual([
      {
        start: whole[from].start,
        end: whole[from + count - 1].end,
        text: sentences.slice(from, from + count).join(' '),
      },
    ]);
  });

  test.each([
    [0, 1],
    [400, 1],
    [17, 1],
    [0, 300],
    [100, 300],
    [400, 300],
  ])('unspoken text at %i, of %i sentences, is reported and moves nothing', (at, count) => {
    const extra = randomSentences(count, 5);
    const alignment = forcedAlign(rows, sentences.toSpliced(at, 0, ...extra));
    expect(segmentsOf(alignment).toSpliced(at, count)).toEqual(whole);
    const time = whole[at - 1]?.end ?? 0;
    expect(alignment.unspoken).toEqual(
      extra.map((text, i) => ({ segment: at + i, word: 0, text, whole: true, time })),
    );
    expect(segmentsOf(alignment)[at]).toMatchObject({ start: time, end: time, confidence: 0 });
  });

  test('the rest is found again after a long stretch in which both differ', () => {
    const alignment = forcedAlign(rows, sentences.toSpliced(20, 300, ...randomSentences(250, 6)));
    expect(segmentsOf(alignment).toSpliced(20, 250)).toEqual(whole.toSpliced(20, 300));
    expect(alignment.unspoken).toHaveLength(250);
  });

  test('an unspoken sentence is found inside a paragraph', () => {
    const { unspoken } = forcedAlign(
      said('WE LEFT', 'WE CAME BACK'),
      'We left. We saw nothing. We came back.',
    );
    expect(unspoken).toEqual([{ segment: 0, word: 2, text: 'We saw nothing.', whole: false, time: 0.505 }]);
  });

  test('silence leaves all the text unspoken, and no text all the speech untranscribed', () => {
    expect(forcedAlign(framesOf('_'.repeat(50)), 'Hello').unspoken).toMatchObject([{ text: 'Hello' }]);
    expect(forcedAlign(said('HI'), []).untranscribed).toEqual([{ start: 0, end: 0.205, text: 'HI' }]);
  });
});

describe('several utterances', () => {
  const cut = pathOf('ONE').length;
  const rows = {
    ...said('ONE', 'TWO'),
    utterances: [
      { id: 'a', start: 0, end: cut },
      { id: 'b', start: cut, end: 2 * cut },
    ],
  };
  const lines = (...segments) => ({ recordings: [{ segments }] });
  const [one, two] = [
    { id: 'a', text: 'one' },
    { id: 'b', text: 'two' },
  ];

  test.each([
    ['by utterance id', lines(two, one)],
    ['by recording', { recordings: [two, one].map(({ id, text }) => ({ id, segments: [{ text }] })) }],
    ['in order', ['one', 'two']],
  ])('are matched %s, and timed from their own starts', (pairing, transcript) => {
    const alignment = forcedAlign(rows, transcript, { frameLabels: true });
    expect(alignment.pairing).toBe(pairing);
    expect(segmentsOf(alignment)).toMatchObject(Array(2).fill({ start: 0, end: 0.265, confidence: 1 }));
    expect(Array.from(alignment.frameLabels, (label) => (label ? ENGLISH[label] : '_')).join('')).toBe(
      pathOf('ONE', 'TWO'),
    );
  });

  test('one with no text is untranscribed, and text with no audio is refused', () => {
    expect(forcedAlign(rows, lines(one)).untranscribed).toMatchObject([{ utterance: 'b', text: 'TWO' }]);
    expect(() => forcedAlign(rows, lines(one, { id: 'c', text: 'x' }))).toThrow(
      'utterance "c" is not in the audio',
    );
    expect(() => forcedAlign(rows, lines(one, one))).toThrow('utterance "a" twice');
    expect(() => forcedAlign(rows, ['a', 'b', 'c'])).toThrow(
      '2 utterances and the transcript has 3 segments',
    );
    expect(() => forcedAlign(rows, ['one', 'два'])).toThrow(/^utterance "b": most of the text/);
  });
});

test('bad input gets one clear error', () => {
  expect(() => forcedAlign(said('HELLO'), 'Привет, мир')).toThrow(
    'letters that the model lacks, such as "П", "М"',
  );
  expect(() => forcedAlign(framesOf('HELLO'), 'hello')).toThrow('6 in all, and the audio has 5');
  expect(() => forcedAlign(said('HI'), 'hi', { columns: ENGLISH.slice(1) })).toThrow(/27|28/);
  expect(() => forcedAlign(said('HI'), 'hi', { beam: 3 })).toThrow('there is no option "beam"');
});
