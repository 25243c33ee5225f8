import { mkdirSync, readdirSync } from 'node:fs';
import { writeNpy } from 'earshot/formats';
import { beforeAll, expect, test } from 'vitest';
import { speech } from '../../bench/synthetic.js';
import { scratch } from '../support/files.js';

const { path, read, write, earshot, expectFailure } = scratch();
const PARSE = 'parse rows.csv rows.csv --exemplar-segments known.tsv';

beforeAll(() => {
  const rows = speech(Array(6).fill(100), 5, 1, 3);
  write('speech.npy', writeNpy(rows.data, [600, 5]));
  write('speech.txt', rows.labels.join('\n'));
  write(
    'speech.tsv',
    ['utterance\tspeaker\tstart\tend', ...rows.utterances.map((one) => Object.values(one).join('\t'))].join(
      '\n',
    ),
  );
  write('rows.csv', 'a,b\n0.9,0.1\n0.8,0.2\n0.1,0.9\n0.2,0.8\n');
  write('rows.tsv', 'utterance\tstart\tend\n../u\t0\t2\nv\t2\t4\n');
  write('known.tsv', 'start\tend\tlabel\n0\t2\t=high\n2\t4\t<low>\n');
});

test('tune shows its table, and writes a model that info and classify understand', () => {
  const line = 'tune speech.npy --labels speech.txt --utterances speech.tsv --context -4,4 --ks 3,9 -o tuned';
  expect(earshot(line)).toMatch(
    /^3 folds by speaker \(there are only 3 speakers\)[^]*\n\* +\w+ +±4 +(tracking|exact) /,
  );
  const { chosen } = JSON.parse(earshot(`${line} --json`));
  expect(JSON.parse(earshot('info tuned --json'))).toMatchObject({
    context: [-4, 0, 4],
    mode: chosen.mode,
    k: chosen.k,
    mix: chosen.mix,
  });
  expect(
    JSON.parse(earshot('classify tuned speech.npy --utterances speech.tsv --labels speech.txt --json'))
      .accuracy,
  ).toBeGreaterThan(0.9);
  expectFailure('classify tuned speech.npy', /speech.npy: .*no utterance bounds/);
  expectFailure(`${line} --folds 10`, /3 speakers, too few for 10 folds/);
});

test('search stays exact on a model that classifies by tracking', () => {
  earshot(
    'index speech.npy --labels speech.txt --one-utterance --context 2 --metric Hellinger --mode tracking -o tracked',
  );
  expect(earshot('info tracked')).toMatch(
    /hellinger\nContext +±1,2\n[^]*Mode +tracking, which is approximate/,
  );
  expect(JSON.parse(earshot('search tracked speech.npy --one-utterance -k 1 --json')).mode).toBe('exact');
});

test('parse labels segments, and scores them if they came with labels', () => {
  write('asked.ctm', 'rec 1 0.02 0.02 word\n');
  expect(earshot(`${PARSE} --segments asked.ctm --method hashed`)).toBe(
    'utterance\tstart\tend\tstart_time\tend_time\tlabel\nrec\t2\t4\t0.02\t0.04\t<low>\n',
  );
  expect(earshot(`${PARSE} --segments known.tsv -o out.csv`)).toMatch(
    /2 folds by block[^]*100.00% of segments/,
  );
  expect(read('out.csv')).toContain(`,"'=high"`);
  write('bad.tsv', 'start\tend\n0\t3\n2\t4\n');
  expectFailure(`${PARSE} --segments bad.tsv`, /bad.tsv: line 3 .* overlaps line 2/);
});

test('TextGrids are written one for each utterance, inside their folder, and read back', () => {
  mkdirSync(path('grids'));
  const line = `${PARSE} --utterances rows.tsv --method exact --json --segments`;
  earshot(`${line} known.tsv -o grids/{utterance}.TextGrid`);
  expect(readdirSync(path('grids'))).toEqual(['%2e.%2fu.TextGrid', 'v.TextGrid']);
  expect(JSON.parse(earshot(`${line} grids`))).toMatchObject({ segments: 2, accuracy: 1 });
});

test('classify writes its labels as timed runs', () => {
  write('labels.txt', 'a\na\nb\nb\n');
  earshot('index rows.csv --labels labels.txt -k 1 -o model');
  earshot('classify model rows.csv --frame-shift 0.03 -o runs.ctm');
  expect(read('runs.ctm')).toBe('rows 1 0.00 0.06 a\nrows 1 0.06 0.06 b\n');
});

test('plot draws each kind from files', () => {
  earshot('index speech.npy --min-bucket-size 5 -o small');
  write('names.txt', 'A\nB\nC&\nD\nE\n');
  expect(
    earshot(
      'plot posteriorgram speech.npy --utterances speech.tsv --utterance u1 --labels speech.txt --classes names.txt',
    ),
  ).toContain('>C&amp;<');
  expect(earshot('plot tsne rows.csv --segments known.tsv')).toContain('&lt;low&gt; (2)');
  expect(earshot('plot confusion speech.txt --labels speech.txt --classes names.txt')).toContain(
    '>Predicted<',
  );
  expect(earshot('plot buckets small')).toContain('2 bits');
  expectFailure('plot posteriorgram rows.csv --frames 0:9', /only 4 frames/);
  expectFailure('plot buckets small -o small.png', /plots are SVG/);
});
