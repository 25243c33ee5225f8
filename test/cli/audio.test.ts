import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { readMatrix } from 'earshot/formats';
import { loadAcousticModel, loadPosteriors } from 'earshot/node';
import { expect, test } from 'vitest';
import { writeNpz } from '../../src/formats/posteriors/npz.js';
import { LABELS, noise, tinyModel, wav, writeModel } from '../support/audio.js';
import { ROOT, fixture, scratch } from '../support/files.js';

const { folder, path, write, run, earshot, expectFailure } = scratch();
writeModel(path('tiny'));
// Names that an object would reorder, or that an .npz from elsewhere would have for something else.
const NAMES = ['2', '1', 'lengths', 'é'];
const FILES = NAMES.map(
  (name, i) => (write(`${name}.wav`, wav([noise(400 + 3200 * i, i + 1)])), `${name}.wav`),
).join(' ');
const DESCRIBED = { input: 'log-probabilities', columns: LABELS, blank: 3, frameShift: 0.02 };

test('each file is an utterance, and no later step needs a flag', async () => {
  expect(earshot(`posteriors ${FILES} --model tiny -o all.npz`)).toBe(
    'Wrote 64 frames of 5 classes from 4 files (1.3 s) to all.npz\n',
  );
  const all = loadPosteriors(path('all.npz'));
  expect(all).toMatchObject(DESCRIBED);
  expect(all.utterances.map(({ id, start, end }) => [id, end - start])).toEqual(
    NAMES.map((id, i) => [id, 1 + 10 * i]),
  );
  const one = loadPosteriors(path('all.npz:lengths'));
  expect(one).toMatchObject({ ...DESCRIBED, utterances: [{ id: 'lengths', start: 0, end: 21 }] });
  const model = await loadAcousticModel(path('tiny'));
  expect(one.data).toEqual((await model.posteriors(noise(6800, 3))).data);
  earshot('index all.npz -o all.earshot');
  expect(earshot('search all.earshot all.npz -k 1 --shard 2/2')).toMatch(/\n63\t1\t63\t/);
});

test('audio may come from standard input', () => {
  earshot('posteriors - --model tiny -o piped.npz', fixture('audio/tone.mp3'));
  expect(loadPosteriors(path('piped.npz')).utterances).toEqual([{ id: 'stdin', start: 0, end: 99 }]);
});

test('shards merge into what one run writes, even with more shards than files', () => {
  earshot(`posteriors ${FILES} --model tiny -o whole.npz --threads 1`);
  for (const i of [1, 2, 3, 4, 5])
    earshot(`posteriors ${FILES} --model tiny --shard ${i}/5 -o ${i}.npz --threads 1`);
  earshot('merge 5.npz 4.npz 3.npz 2.npz 1.npz -o merged.npz');
  expect(readFileSync(path('merged.npz')).equals(readFileSync(path('whole.npz')))).toBe(true);
  writeModel(path('other'), tinyModel({ conv_bias: true }));
  earshot(`posteriors ${FILES} --model other --shard 1/5 -o 1.npz`);
  expectFailure('merge 5.npz 4.npz 3.npz 2.npz 1.npz -o merged.npz', /1.npz: it is from another job.*model/);
});

test('bad files are named and left out, and the others are kept', () => {
  write('blip.wav', wav([noise(9)]));
  write('notes.wav', 'hello');
  const { status, stdout, stderr } = run(
    'posteriors blip.wav 1.wav notes.wav gone.wav --model tiny -o some.npz --json',
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /^earshot: blip.wav: .*shorter.*\nearshot: notes.wav: it is not audio.*\nearshot: gone.wav: no such.*\n$/,
  );
  expect(JSON.parse(stdout)).toMatchObject({ utterances: 1, failed: { length: 3 } });
  expect(loadPosteriors(path('some.npz')).utterances).toEqual([{ id: '1', start: 0, end: 11 }]);
  expectFailure('posteriors blip.wav notes.wav --model tiny -o none.npz', /none of the 2 files/);
  expect(existsSync(path('none.npz'))).toBe(false);
});

test('what cannot work is refused before a model is looked for', () => {
  const refused = (line, pattern) => expectFailure(`posteriors ${line} --model ./absent`, pattern);
  refused('gone.wav -o x.npz', /gone.wav: no such file/);
  refused('tiny -o x.npz', /tiny: it is a folder/);
  refused('1.wav -o x.npy', /go to an .npz file; name one with (-o|--output)/);
  refused('1.wav 1.mp3 -o x.npz', /1.mp3: 1.wav is also named "1"/);
  write('sound.npz', wav([noise(999)]));
  refused('1.wav sound.npz -o sound.npz', /already uses that file/);
});

test('without the runtime, the error gives the command that installs it', () => {
  for (const name of ['dist', 'package.json']) cpSync(ROOT + name, path(`bare/${name}`), { recursive: true });
  const line = 'bare/dist/cli.js posteriors 1.wav --model tiny -o x.npz'.split(' ');
  expect(spawnSync(process.execPath, line, { cwd: folder, encoding: 'utf8' }).stderr).toMatch(
    /^earshot: audio needs onnxruntime-node, which is not installed; run "npm install .*onnxruntime-node".*\n$/,
  );
});

test('version 1 of the description opens, with a vocabulary of any size, and a later one is refused', () => {
  expect(loadPosteriors(`${ROOT}test/fixtures/posteriors-v1.npz`)).toMatchObject({
    ...DESCRIBED,
    utterances: [{ id: 'tone', start: 0, end: 99 }],
  });
  const columns = Array.from({ length: 5000 }, (_, i) => `▁piece${i}`);
  const read = (description) =>
    readMatrix(
      Buffer.concat([
        ...writeNpz({ __earshot__: [[description], []], a: [new Float32Array(5000), [1, 5000]] }),
      ]),
    );
  expect(read(JSON.stringify({ version: 1, columns })).columns).toEqual(columns);
  expect(() => read('{"version":2}')).toThrow(/newer earshot/);
  expect(() => read('{')).toThrow(/__earshot__ is damaged/);
});
