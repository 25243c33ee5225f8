import { writeNpy, writeNpz } from 'earshot/formats';
import { expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { LABELS, said } from '../support/spoken-letters.js';

const { write, read, earshot, run, expectFailure } = scratch();
const FLAGS = '--classes labels.txt';

write('labels.txt', LABELS.join('\n'));
write('talk.npy', writeNpy(...said('THANK YOU ALL')));
write('doubt.npy', writeNpy(...said('THE bOAT CAME HOME')));
write('two.npz', writeNpz({ u1: said('THE RED BOAT'), u2: said('IT CAME HOME') }));
write('text', 'u1 The red boat.\nu2 It came home!\n');

test('text and subtitles are punctuated, and a CTM has the bare words with their times', () => {
  expect(earshot(`transcribe talk.npy ${FLAGS}`)).toMatch(/^Thank you,? all\.\n$/);
  expect(earshot(`transcribe talk.npy ${FLAGS} --to srt`)).toMatch(
    /^1\n00:00:00,000 --> 00:00:00,520\nThank you,? all\.\n/,
  );
  expect(earshot(`transcribe talk.npy ${FLAGS} --no-punctuate`)).toBe('THANK YOU ALL\n');
  const startOf = (flags) =>
    Number(
      earshot(`transcribe talk.npy ${FLAGS} --to ctm ${flags}`.trim()).match(/talk 1 (\S+) \S+ ALL /)[1],
    );
  // ALL starts between the U of YOU, which ends at frame 17, and its own A at frame 20.
  for (const frame of [startOf('') / 0.02, startOf('--frame-shift 0.04') / 0.04]) {
    expect(frame).toBeGreaterThan(17);
    expect(frame).toBeLessThan(20);
  }
});

test('a language model and hot words each mend a doubtful letter', () => {
  write('lm.txt', 'The boat came home.\nThe red boat sailed.\n');
  write('names.txt', 'boat\n\n');
  earshot('lm lm.txt -o lm.earshot');
  const heard = (flags) => earshot(`transcribe doubt.npy ${FLAGS} --no-punctuate ${flags}`.trim());
  expect(heard('')).toBe('THE COAT CAME HOME\n');
  expect(heard('--lm lm.earshot')).toBe('THE BOAT CAME HOME\n');
  expect(heard('--hotwords names.txt')).toBe('THE BOAT CAME HOME\n');
});

test('lattices and n-best lists go on to lattice and corpus', () => {
  earshot(`transcribe doubt.npy ${FLAGS} --lattice -o lattice.json`);
  expect(earshot('lattice lattice.json --decode cn')).toMatch(/THE COAT CAME HOME\n/);
  write('doubt.txt', 'The boat came home.\n');
  earshot(`transcribe doubt.npy ${FLAGS} --nbest 2 -o doubt.json`);
  earshot(
    'corpus --asr {talk}.json --transcript {talk}.txt --nbest 2 -o corpora'.replaceAll(
      '{talk}',
      'doub{talk}',
    ),
  );
  expect(read('corpora/asr-transcript.source')).toBe('THE COAT CAME HOME\nTHE BOAT CAME HOME\n');
});

test('several utterances keep their ids, and their shards merge into the same file', () => {
  expect(earshot(`transcribe two.npz ${FLAGS} --no-punctuate`)).toBe('u1 THE RED BOAT\nu2 IT CAME HOME\n');
  for (const command of ['transcribe two.npz', 'transcribe talk.npy doubt.npy', 'align two.npz text']) {
    for (const i of [1, 2, 3]) earshot(`${command} ${FLAGS} --shard ${i}/3 -o ${i}.ctm`);
    earshot('merge 1.ctm 2.ctm 3.ctm -o all.ctm');
    expect(read('all.ctm')).toBe(earshot(`${command} ${FLAGS} --to ctm`));
  }
});

test('a bad file is named, and the others are written', () => {
  write('bad.npy', 'not numbers');
  const { status, stderr } = run(`transcribe bad.npy talk.npy ${FLAGS} --no-punctuate -o some.txt`);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/^earshot: bad\.npy: /) });
  expect(read('some.txt')).toBe('talk THANK YOU ALL\n');
});

test('align gives the words as written, each utterance timed from its own start', () => {
  const words = earshot(`align two.npz text ${FLAGS}`)
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  expect(words.map(([id, , , , word]) => `${id} ${word}`)).toEqual([
    'u1 The',
    'u1 red',
    'u1 boat.',
    'u2 It',
    'u2 came',
    'u2 home!',
  ]);
  expect(Number(words[3][2])).toBe(0);
});

test('aligned frames teach a classifier whose shares decode better than the network', () => {
  const texts = ['THE bOAT', 'A bIG CAT', 'bOb CAME', 'THE bEST'];
  write('train.npz', writeNpz(Object.fromEntries(texts.map((text, i) => [`t${i}`, said(text, i)]))));
  write('train.txt', texts.map((text, i) => `t${i} ${text.toUpperCase()}\n`).join(''));
  earshot(`align train.npz train.txt --format kaldi ${FLAGS} --no-gaps --frame-labels frames.npz`);
  earshot(`index train.npz --labels frames.npz ${FLAGS} -k 1 -o accent.earshot`);
  earshot('classify accent.earshot doubt.npy -o frames.tsv --probabilities shares.npz');
  expect(earshot('transcribe shares.npz --no-punctuate')).toBe('THE BOAT CAME HOME\n');
});

test.each([
  [`transcribe talk.npy ${FLAGS} --nbest 2 -o x.srt`, /--nbest has no effect unless the output is JSON/],
  [`transcribe talk.npy ${FLAGS} --lm-weight 1`, /--lm-weight has no effect without --lm/],
  [`transcribe two.npz ${FLAGS} -o x.srt`, /holds one recording; put \{talk\}/],
  ['transcribe talk.npy', /talk\.npy: .*--classes/],
  ['transcribe missing.wav', /missing\.wav: no such file/],
  [`align talk.npy ${FLAGS}`, /and then the transcript/],
  [`align talk.npy doubt.npy text ${FLAGS}`, /no recording or utterance named "talk"/],
])('%s is refused', (command, message) => {
  expectFailure(command, message);
});
