import { readdirSync } from 'node:fs';
import { parseTranscript, transcriptFormatOf, writeTranscript } from 'earshot/formats';
import { saveTranscript } from 'earshot/node';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, scratch, text } from '../support/files.js';

const { folder, path, read } = scratch();
const written = (transcript, format) => [...writeTranscript(transcript, format)].join('');
const one = (...segments) => ({ recordings: [{ segments }] });
const segmentsOf = ({ recordings }) => recordings.flatMap(({ segments }) => segments);
const wordsOf = (segments) => segments.flatMap((segment) => segment.text.match(/\S+/g) ?? []);
const reread = (transcript, format) => parseTranscript(text(written(transcript, format)), { format });

const AWKWARD =
  `<unk> --> -> & &amp; &#65; &lt "a" " 'b' ;; <i> </i> <v <b.x> > {\\an8} <00:01.000> 1 42 NOTE WEBVTT
  00:00:01,000 ! xmin = 3.5 -5 <exists> 中文 שלום 😀 é don't U.S. the a of`.split(/\s+/);
/** In other people's subtitles these are marks for the viewer, and no words. */
const MARKS = ['[Music]', '(laughs)', '-', '>>', '♪', 'JOHN:', 'Ann:', '[SPEAKER_00]:', 'Speaker', '1:'];

/** Segments in order of time, to the microsecond, with or without their words' times. */
const transcripts = (vocabulary) =>
  fc
    .tuple(
      fc.array(
        fc.record({
          pause: fc.oneof(fc.constant(0), fc.nat(2e9)),
          words: fc.array(fc.tuple(fc.constantFrom(...vocabulary), fc.integer({ min: 3e4, max: 2e6 })), {
            maxLength: 6,
          }),
          speaker: fc.constantFrom(undefined, 'Ann', 'B <"&> b'),
        }),
        { maxLength: 8 },
      ),
      fc.boolean(),
    )
    .map(([segments, timed]) => {
      let now = 0;
      return one(
        ...segments.map(({ pause, words: parts, speaker }) => {
          const start = (now += pause) / 1e6;
          const words = parts.map(([word, length]) => ({
            text: word,
            start: now / 1e6,
            end: (now += length) / 1e6,
          }));
          const said = words.map((word) => word.text).join(' ');
          return { text: said, start, end: now / 1e6, ...(speaker && { speaker }), ...(timed && { words }) };
        }),
      );
    });

function expectTimes(found, wanted, precision) {
  expect(found.map((each) => each.text)).toEqual(wanted.map((each) => each.text));
  for (const [i, { start, end }] of wanted.entries()) {
    expect(Math.abs(found[i].start - start)).toBeLessThanOrEqual(precision);
    expect(Math.abs(found[i].end - end)).toBeLessThanOrEqual(precision);
  }
}

const speakersOf = (transcript) =>
  segmentsOf(transcript).flatMap((each) => (each.text ? [each.speaker] : []));
const countOf = (transcript) => segmentsOf(transcript).length;
/** What else a format keeps. */
const KEPT = {
  text: countOf,
  kaldi: countOf,
  vtt: speakersOf,
  textgrid: speakersOf,
  json: ({ recordings }) => recordings,
};

test.each(['text', 'kaldi', 'ctm', 'srt', 'vtt', 'textgrid', 'json'])(
  'any transcript has the same words and times after a trip through %s',
  (format) => {
    const subtitles = format === 'srt' || format === 'vtt';
    const vocabulary = fc.constantFrom(['no', 'yes'], [...AWKWARD, ...MARKS]);
    fc.assert(
      fc.property(vocabulary.chain(transcripts), (transcript) => {
        const again = reread(transcript, format);
        const [found, all] = [segmentsOf(again), segmentsOf(transcript)];
        const wanted = all.filter((segment) => segment.text);
        expect(wordsOf(found)).toEqual(wordsOf(wanted));
        expect(KEPT[format]?.(again)).toEqual(KEPT[format]?.(transcript));
        if (subtitles || format === 'textgrid') expectTimes(found, wanted, subtitles ? 5.01e-4 : 1e-6);
        if ((format === 'ctm' || format === 'textgrid') && wanted[0]?.words)
          expectTimes(...[found, wanted].map((side) => side.flatMap(({ words }) => words)), 1e-6);
      }),
      { seed: 12, numRuns: 300 },
    );
  },
);

test('each format is laid out as other programs expect', () => {
  const transcript = one({ text: 'R&D\n<unk> --> <i>', start: 59.9996, end: 3661.5, speaker: 'Ann' });
  expect(written(transcript, 'text')).toBe('R&D <unk> --> <i>\n');
  expect(written(transcript, 'kaldi')).toBe('utt_000001 R&D <unk> --> <i>\n');
  expect(written(transcript, 'srt')).toBe('1\n00:01:00,000 --> 01:01:01,500\nR&D\n<unk> --&gt; &lt;i>\n\n');
  expect(written(transcript, 'vtt')).toBe(
    'WEBVTT\n\n00:01:00.000 --> 01:01:01.500\n<v Ann>R&amp;D\n&lt;unk&gt; --&gt; &lt;i&gt;\n\n',
  );
});

test('words without times share the gap between their neighbours by their characters', () => {
  const words = [
    { text: 'a', start: 1, end: 2, confidence: 0.5 },
    { text: 'b' },
    { text: 'ccc' },
    { text: 'd', start: 6, end: 7 },
  ];
  expect(written(one({ text: 'a b ccc d', words }), 'ctm')).toBe(
    'recording 1 1.00 1.00 a 0.5\nrecording 1 2.00 1.00 b\nrecording 1 3.00 3.00 ccc\nrecording 1 6.00 1.00 d\n',
  );
});

test('a TextGrid keeps words that overlap or take no time', () => {
  const segments = [
    { text: 'a', start: 1, end: 1 },
    { text: 'b', start: 1, end: 3 },
    { text: 'c', start: 2, end: 4 },
  ];
  expectTimes(
    segmentsOf(reread(one(...segments), 'textgrid')),
    segments.with(1, { text: 'b', start: 1, end: 2 }),
    2e-6,
  );
});

test('a whole CTM becomes cues that fit a screen', () => {
  const ctm = Array.from({ length: 200 }, (_, i) => `call 1 ${i / 2} 0.4 word${i}\n`).join('');
  const transcript = parseTranscript(text(ctm), { format: 'ctm' });
  const cues = segmentsOf(reread(transcript, 'srt'));
  expect(wordsOf(cues)).toEqual(wordsOf(segmentsOf(transcript)));
  expect(cues.filter((cue) => cue.text.length > 84 || cue.end - cue.start > 7)).toEqual([]);
});

const TWO = { recordings: ['a', 'b'].map((id) => ({ id, segments: [{ text: id, start: 0, end: 1 }] })) };

test.each([
  [['no times'], 'srt', /SRT needs times, and "no times" has none; write \.txt/],
  [one({ text: 'a', start: 2, end: 1 }), 'ctm', /runs from 2 to 1/],
  [TWO, 'vtt', /2 recordings.*\{talk\}/],
  [{ recordings: [{ ...TWO.recordings[0], id: ';;a' }] }, 'ctm', /cannot be ";;a"/],
  [one({ id: 'a', text: '' }, { id: 'a', text: '' }), 'kaldi', /two utterances have the id "a"/],
  [['a'], 'docx', /format must be one of/],
])('what a format cannot hold is refused at once (%#)', (transcript, format, message) => {
  expect(() => writeTranscript(transcript, format)).toThrow(message);
});

test('the format comes from the name', () => {
  const names = ['a.txt', 'a.CTM', 'a.b.srt', 'a.vtt', 'a.TextGrid', 'a.json', 'data/text', 'out.de'];
  expect(names.map(transcriptFormatOf).join()).toBe('text,ctm,srt,vtt,textgrid,json,kaldi,text');
});

test('{talk} writes a file for each recording, or none, and never leaves the folder', async () => {
  const outside = { recordings: [TWO.recordings[0], { id: '../b', segments: [] }] };
  await expect(saveTranscript(path('{talk}.txt'), outside)).rejects.toThrow(/cannot name a file/);
  await expect(saveTranscript(path('both.srt'), TWO)).rejects.toThrow(/both\.srt: .*\{talk\}/);
  expect(readdirSync(folder)).toEqual([]);
  await saveTranscript(path('{talk}.txt'), TWO);
  expect([read('a.txt'), read('b.txt')]).toEqual(['a\n', 'b\n']);
});

test('JSON of version 1 opens whole, and a later or damaged one is refused', () => {
  const stored = fixture('transcript-v1.json').toString();
  const { recordings } = parseTranscript(text(stored));
  expect(recordings).toEqual(JSON.parse(stored).recordings);
  expect(JSON.parse(written({ recordings }, 'json'))).toEqual(JSON.parse(stored));
  expect(() => parseTranscript(text(stored.replace(/("version": ?)1/, '$12')))).toThrow(
    /version "2".*upgrade/,
  );
  expect(() => parseTranscript(text(stored.replace('0.25', '"soon"')))).toThrow(/segment 1 of recording 1/);
});
