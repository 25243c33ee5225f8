import { parseTranscript, readTranscript } from 'earshot/formats';
import { expect, test } from 'vitest';
import { text } from '../support/files.js';

const parse = (content, options?) =>
  parseTranscript(text(typeof content === 'string' ? content : JSON.stringify(content, null, 1)), options);
const segments = (content, options?) => parse(content, options).recordings.flatMap((own) => own.segments);
const said = (content, options?) => segments(content, options).map((segment) => segment.text);

const TIMES = [
  ['red', 0, 0.5],
  ['boat', 1, 1.5],
];
const listed = (make) => TIMES.map((word) => make(...word));
const plain = listed((word, start, end) => ({ word, start, end }));
const googleWords = (more?) =>
  listed((word, start, end) => ({ word, startTime: `${start}s`, endTime: `${end}s`, ...more }));

test.each([
  ['OpenAI, words only', { text: 'Red boat.', words: plain }],
  ['OpenAI, both', { segments: [{ id: 0, text: ' Red boat.', start: 0, end: 30 }], words: plain }],
  [
    'AssemblyAI',
    {
      id: 'x',
      status: 'completed',
      text: 'Red boat.',
      utterances: null,
      words: listed((word, start, end) => ({ text: word, start: 1000 * start, end: 1000 * end })),
    },
  ],
  ['Deepgram', { results: { channels: [{ alternatives: [{ transcript: 'Red boat.', words: plain }] }] } }],
  [
    'Amazon',
    {
      results: {
        transcripts: [{ transcript: 'Red boat.' }],
        items: [
          ...listed((content, start, end) => ({
            start_time: `${start}`,
            end_time: `${end}`,
            alternatives: [{ confidence: '0.9', content }],
          })),
          { type: 'punctuation', alternatives: [{ confidence: '0.0', content: '.' }] },
        ],
      },
    },
  ],
  ['Google', { results: [{ alternatives: [{ transcript: 'Red boat.', words: googleWords() }] }] }],
  [
    'Google, with the words again for their speakers',
    {
      results: [
        { alternatives: [{ transcript: 'Red boat.', words: googleWords() }] },
        { alternatives: [{ words: googleWords({ speakerTag: 1 }) }] },
      ],
    },
  ],
  ['Vosk', `{\n"partial" : "red"\n}\n${JSON.stringify({ result: plain, text: 'Red boat.' }, null, 1)}\n`],
  [
    'Python',
    `{"segments": [{"text": "Red boat.", "p": NaN, "q": -Infinity, "words": ${JSON.stringify(plain)}}]}`,
  ],
  [
    'Rev',
    'token|speaker|ts|endTs|punctuation|case|tags\nRed|1|0|0.5||UC|\n<laugh>|1|||||\nboat|1|1|1.5|.|LC|\n',
  ],
  ['CTM', 'r 1 1.0 0.5 boat. 0.9\nr 1 0.0 0.5 Red 0.8\n'],
  [
    'TextGrid',
    '"ooTextFile" "TextGrid" 0 2 <exists> 3 "IntervalTier" "words" 0 2 3 0 0.5 "red" 0.5 1 "sp" 1 1.5 "boat" ' +
      '"IntervalTier" "phones" 0 2 1 0 2 "R" "IntervalTier" "line" 0 2 1 0 2 "Red boat."',
  ],
  [
    'highlighted captions',
    '00:00.000 --> 00:00.500\n<u>Red</u> boat.\n\n00:00.500 --> 00:01.000\nRed boat.\n\n00:01.000 --> 00:01.500\nRed <u>boat.</u>\n',
  ],
])('%s gives the words with their times', (_, content) => {
  expect(segments(content)).toMatchObject([
    {
      text: 'Red boat.',
      words: [
        { text: 'Red', start: 0, end: 0.5 },
        { text: 'boat.', start: 1, end: 1.5 },
      ],
    },
  ]);
  expect(segments(content)[0].id).toBeUndefined();
});

const AB = [
  { text: 'say "a", b', start: 1, end: 2.5 },
  { text: 'NaN', start: 3, end: 4 },
];

test.each([
  ['stm', ';; note\nr 1 ada 1 2.5 <o,f0,female> say "a", b\nr 1 7 3.0 4 NaN\n'],
  ['sbv', '0:00:01.000,0:00:02.500\nsay "a",\nb\n\n0:00:03.000,0:00:04.000\nNaN\n'],
  [
    'whisper',
    'Detected language: English\n[00:01.000 --> 00:02.500]  say "a", b\n[00:03.000 --> 00:04.000]  NaN\n',
  ],
  ['whisper', '[1.00s -> 2.50s]  say "a", b\n[3.00s -> 4.00s]  NaN\nwhisper_print_timings: 1 ms\n'],
  ['table', 'start,end,text\n1000,2500," say ""a"", b"\n3000,4000," NaN"\n'],
  ['table', 'start,end,text\n1000,2500," say \\"a\\", b"\n3000,4000," NaN"\n'],
  ['table', 'start, end, text\n1000.0, 2.5e3, "say ""a"", b"\n3000, 4000, NaN\n'],
  ['table', 'My talk\n\nText;Start;End\n"say ""a"",\nb";1;2,5\nNaN;3;4\n'],
  ['json', AB.map((s) => ({ session_id: 'r', words: s.text, start_time: s.start, end_time: s.end }))],
  ['json', `{"x": NaN, "segments": ${JSON.stringify(AB)}}`],
])('%s gives timed segments, %#', (format, content) => {
  expect(parse(content)).toMatchObject({ format, recordings: [{ segments: AB }] });
});

test('trn has ids, and STM speakers and ignored stretches', () => {
  expect(segments('a (b) c (s-1)\n(s-2)\n')).toEqual([
    { id: 's-1', text: 'a (b) c' },
    { id: 's-2', text: '' },
  ]);
  expect(segments('r A s 0.0 1 yes\nr A s 1 2 IGNORE_TIME_SEGMENT_IN_SCORING\n')).toEqual([
    { channel: 'A', speaker: 's', start: 0, end: 1, text: 'yes' },
    { channel: 'A', speaker: 's', start: 1, end: 2, text: '', ignored: true },
  ]);
});

test.each([
  '{"audio_filepath": "a.wav", "duration": 2, "text": "on", "pred_text": "off"}\n',
  'path\treference\thypothesis\na.wav\ton\toff\n',
])('the role chooses the text of a manifest, %#', (content) => {
  expect(segments(content, { role: 'reference' })).toEqual([{ id: 'a.wav', text: 'on' }]);
  expect(said(content, { role: 'hypothesis' })).toEqual(['off']);
  expect(() => parse(content)).toThrow(/has both/);
});

test("whisper.cpp's tokens are joined into words, and Chinese segments are not", () => {
  const json = (texts) => ({ transcription: texts.map((own) => ({ text: own })) });
  expect(said(json(['', ' it', ' sail', 'ed', '.']))).toEqual(['it', 'sailed.']);
  expect(said(json(['你好', '世界']))).toEqual(['你好', '世界']);
});

const cues = (...texts) => texts.map((own, i) => `00:0${i}.000 --> 00:0${i + 1}.000\n${own}\n`).join('\n');

test.each([
  [['a b', 'a b\nc', 'c\nd'], 'a b c d'],
  [['a', 'a\nno', 'no\nno', 'no\nno', 'no\nb'], 'a no no no b'],
  [['a&nbsp;b', 'a b\nc', 'c\nd'], 'a b c d'],
  [['a', 'a b', 'a b c', 'd'], 'a b c d'],
  [['No.', 'No.', 'No.'], 'No. No. No.'],
  [['a\nb', 'a\nb', 'a\nb'], 'a b a b a b'],
  [['Go.\nNo.', 'No.\nWhy?', 'So.', 'Well.'], 'Go. No. No. Why? So. Well.'],
  [['<u>go</u> on', 'go <u>on</u>', '<u>go</u> on', 'go <u>on</u>'], 'go on go on'],
  [['<u>no</u> no', 'no <u>no</u>', '<u>no</u>', '<u>no</u>'], 'no no no no'],
  [['Ada Stone: a', 'Bo: b'], 'a b'],
  [['Remember: a', 'b', 'JOHN: c', '>> d'], 'Remember: a b c d'],
  [['- a\n- b', '-5 is cold', '- c. - d'], 'a b -5 is cold c. d'],
  [['[Music]', 'a [door\nslams] b (laughs) (or c)', '(thunder)', '♪ la ♪'], 'a b (or c) la'],
])('the captions %j say %j', (texts, words) => {
  expect(
    said(cues(...texts))
      .filter(Boolean)
      .join(' '),
  ).toBe(words);
});

test("YouTube's rolling captions count once, unless a line is said again", () => {
  const line = (second) => `go<00:0${second}.500><c> on</c>`;
  const content = `WEBVTT\n\n00:00.000 --> 00:00.990\n \n${line(0)}\n\n00:00.990 --> 00:01.000\ngo on\n \n\n00:01.000 --> 00:02.000\ngo on\n${line(1)}\n`;
  expect(parse(content).source).toBe('WebVTT, 2 segments, without 2 repeated captions');
  expect(segments(content)).toMatchObject([
    { text: 'go on', words: [{ start: 0 }, { start: 0.5 }] },
    { text: 'go on', words: [{ start: 1 }, { start: 1.5 }] },
  ]);
});

test('plain text loses only numbered speakers and lines that are a sound tag, unless it is named as text', () => {
  const content = '[SPEAKER_00]: a [sic]\n[Music]\nAda: - b\n';
  expect(segments(content)).toEqual([
    { text: 'a [sic]', speaker: 'SPEAKER_00' },
    { text: '' },
    { text: 'Ada: - b' },
  ]);
  expect(said(content, { format: 'text' })).toEqual(content.trim().split('\n'));
});

test.each([
  '0.0\t1.5\ta\n1.5\t2.0\tb\n',
  '0:01\na b\n0:04\nc d\n',
  '[00:01.20]a\n[00:02.00]b\n',
  'Ada Stone  0:03\na b\n\nBo  0:09\nc\n',
  'SPEAKER r 1 0.50 1.20 <NA> <NA> ada <NA> <NA>\nSPEAKER r 1 2.50 1.20 <NA> <NA> bo <NA> <NA>\n',
  'LJ001-0001|a|a\nLJ001-0002|b|b\n',
  'a1.wav,a b\na2.wav,c\n',
  'clip,text\na,b\n',
  'a (u_1)\nb (u_2)\nc\n',
  "{'text': 'a'}\n",
  '["a", "b"]\n',
  '#!MLF!#\n"a.lab"\nb\n.\n',
  '<tt xmlns="x"><p>a</p></tt>\n',
])('%j is no plain text, unless it is named as text', (content) => {
  expect(() => parse(content)).toThrow(/line 1 is .*`format: 'text'`/);
  expect(said(content, { format: 'text' })).toEqual(content.trimEnd().split('\n'));
});

test.each([
  'a (Applause)\nb (2019)\n',
  '10:30 suits me\n',
  '1,000 came\n2,000 left\n',
  'a.wav\tb c\nb.wav\t12\n',
  'Text, audio and more\nword, text\n',
  '<unk> a\n<unk> b\n',
])('%j is plain text', (content) => {
  expect(parse(content).format).toBe('text');
});

test('a guess at Kaldi ids may repeat one', () => {
  expect(said('a1 b\na1 c\n', { name: 'text' })).toEqual(['b', 'c']);
  expect(() => parse('a1 b\na1 c\n', { format: 'kaldi' })).toThrow(/repeats/);
});

test.each([
  ['{"text": "a"}\n{"text": "b\n', /line 2 is not valid JSON/],
  ['{"text": "a"}\n{"name": "b"}\n', /entry 2 has no/],
  ['[00:01.000 --> 00:02.000] a\nb\n', /line 2 is "b"/],
  ['i { a / { b } (u_1)\n', /line 1 has an alternation that is never closed/],
  ['r 1 0.0 0.5 a\nr 1 * * <ALT_BEGIN>\n', /line 2 ends inside an alternation/],
  ['start,end,text\nx,2,a\n', /line 2 has the start "x"/],
  ['start,end,text\n1,2,"a\n', /line 2 has a stray quote/],
  [
    '"ooTextFile" "TextGrid" 0 2 <exists> 2 "IntervalTier" "en" 0 2 1 0 2 "a" "IntervalTier" "fr" 0 2 1 0 2 "b"',
    /same time/,
  ],
])('%j is refused', (content, message) => {
  expect(() => parse(content)).toThrow(message);
});

test.each([
  ["((('a',0.5,1),),(('b',0,1),),)", [Math.log(0.5), -100]],
  ["((('a',7e-06,1),),)\n((('b',-1,1),),)\n((('c',0.5,1),),)", [7e-6, -1, 0.5]],
  ["VERSION=1.0\nbase=10 wdpenalty=-1\nN=2 L=1\nI=0\nI=1\nJ=0 S=0 E=1 W='a' a=-1\n", [-Math.LN10 - 1]],
  ['VERSION=1.0\nbase=1\nN=2 L=1\nI=0\nI=1\nJ=0 S=0 E=1 W=a a=-2\n', [-2]],
])('the lattice %j has the scores that Moses or HTK gives it', (content, scores) => {
  const arcs = [...readTranscript(text(content))].flatMap(({ lattice }) => lattice.arcs);
  expect(arcs.filter(({ word }) => /^\w$/.test(word)).map(({ score }) => score)).toEqual(scores);
});
