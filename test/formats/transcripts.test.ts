import { gzipSync } from 'node:zlib';
import { readTranscript } from 'earshot/formats';
import { expect, test } from 'vitest';
import { text } from '../support/files.js';

const read = (content, options?) => [
  ...readTranscript(typeof content === 'string' ? text(content) : content, options),
];
const CUES = [
  { text: 'a & b <unk>', start: 1.5, end: 2 },
  { text: '42', start: 3600, end: 3601 },
];

test.each([
  [
    'plain text',
    'Q1 was good\n\nQ2 ### too\n',
    [{ text: 'Q1 was good' }, { text: '' }, { text: 'Q2 ### too' }],
  ],
  [
    'Kaldi text',
    'utt1 a b\n\nutt2\n',
    [
      { id: 'utt1', text: 'a b' },
      { id: 'utt2', text: '' },
    ],
  ],
  ['CTM', ';; note\nr A 1,5 0.5 a 0.9\n', [{ document: 'r', channel: 'A', text: 'a', start: 1.5, end: 2 }]],
  [
    'SRT',
    '1\n00:00:01,500 --> 00:00:02,000\n[SPEAKER_01]: <i>a</i> &\nb <unk>\n\n\n2\n01:00:00,000 --> 01:00:01,000\n42\n',
    CUES,
  ],
  [
    'WebVTT',
    'WEBVTT\n\nNOTE hi\n\nfirst\n00:01.500 --> 00:02.000 line:0\n<v Al>a &amp; b &lt;unk&gt;\n\nNOTE x\n\n01:00:00.000 --> 01:00:01.000\n42',
    CUES,
  ],
  ['Whisper JSON', JSON.stringify({ text: '', segments: CUES }, null, 1), CUES],
  ['Whisper TSV', 'start\tend\ttext\n1500\t2000\ta & b <unk>\n3600000\t3601000\t42\n', CUES],
  [
    'n-best',
    '0 ||| a ||| f= 1 ||| -1\n0 ||| b ||| -2\n2 ||| c\n',
    [{ text: 'a', alternatives: ['a', 'b'] }, { text: '' }, { text: 'c' }],
  ],
  [
    'IWSLT XML',
    '<?xml version="1.0"?>\n<mteval><refset><doc docid="7"><talkid>9</talkid><title>T</title>\n<seg id="1"> R&D &amp; 1 < 2\n<unk> </seg><seg id="2"/></doc></refset>\n<refset><doc docid="7"><seg>b</seg></doc></refset></mteval>',
    [
      { document: '7', reference: 0, text: 'R&D & 1 < 2 <unk>' },
      { text: '' },
      { document: '7', reference: 1, text: 'b' },
    ],
  ],
  [
    'WIT3 XML',
    '<xml language="en"><file id="1"><head><talkid>9</talkid><transcription><seekvideo id="0">a</seekvideo></transcription></head><content>a</content></file></xml>',
    [{ document: '9', text: 'a' }],
  ],
  [
    'train.tags',
    '<url>u</url>\n<talkid>9</talkid>\n<title>T</title>\na b\n',
    [{ document: '9', text: 'a b' }],
  ],
])('%s, plain, gzipped and saved on Windows', (_, content, pieces) => {
  for (const input of [
    content,
    gzipSync(content),
    Buffer.from(`\ufeff${content.replaceAll('\n', '\r\n')}`, 'utf16le'),
  ])
    expect(read(input)).toMatchObject(pieces);
});

test("Whisper's parts of words are joined as its text has them", () => {
  const words = [' e', '-mail', ' me'].map((word, i) => ({ word, start: i, end: i + 1 }));
  const content = JSON.stringify({ segments: [{ text: ' e-mail me', start: 0, end: 3, words }] });
  expect(read(content, { byWord: true })).toEqual([
    { text: 'e-mail', start: 0, end: 2 },
    { text: 'me', start: 2, end: 3 },
  ]);
});

test('lines and characters that straddle chunks stay whole', () => {
  const lines = Array.from({ length: 9 }, (_, i) => 'é😀'.repeat(20_000 + i));
  expect(read(lines.join('\r\n')).map((piece) => piece.text)).toEqual(lines);
});

test.each([
  ['r A 1.5 0.5 a\nr A x 0.5 b\n', 'x.ctm', /line 2 is/],
  ['1\n00:00:01,500 --> 00:00:02,000\na\n\n2\n00:00:03 -> 4\nb\n', 'x', /line 6 has the timing/],
  ['{"segments": [', 'x', /not valid JSON/],
  ['{"name": "x"}', 'x', /no "segments"/],
  ['a1 b\na1 c\n', 'data/text', /line 2 repeats the utterance id "a1"/],
  ['1 ||| a\n0 ||| b\n', 'x', /sort the list/],
  ['<doc docid="1"><seg>cut sh', 'x', /truncated/],
])('%j is refused', (content, name, message) => {
  expect(() => read(content, { name })).toThrow(message);
});
