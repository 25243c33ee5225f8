// The speed of the tagger for marks and case: alone, inside `punctuate`, and in training.

import { englishTagger, punctuate, trainPunctuator } from 'earshot/punctuation';
import { dequantize, readTagger, shapeOf } from '../../src/punctuation/tagger-file.js';
import { scoreSteps } from '../baseline/punctuation.js';
import { loadCalls } from '../data.js';
import { type Table, measure, once } from '../measure.js';

export function punctuation(): Table[] {
  const calls = loadCalls('kaldi');
  const words = calls.flatMap(({ hypothesis }) => hypothesis.split(' ')).slice(0, 20_000);
  const text = words.join(' ');
  using model = englishTagger();
  const stored = readTagger(model.toBytes());
  const weights = new Float32Array(stored.codes.length);
  dequantize(stored, weights);
  const features = Int32Array.from({ length: 6 * 200 }, (_, i) => i);
  const stream = model.stream();
  const row = (work: string, count: number, call: () => unknown): Table['rows'][number] => {
    const { seconds, error } = measure(call);
    return { work, 'words a second': count / seconds, error };
  };
  const lines = calls
    .slice(0, 5)
    .flatMap(({ reference }) => reference.map((line) => line.replace(/\b$/, '.')));
  const training = once(() => trainPunctuator({ texts: [lines.join('\n')], epochs: 2 }).free());
  const rows = [
    row('punctuate', words.length, () => punctuate(text, { model })),
    row('The tagger alone', words.length, () => stream.push(words)),
    row('The tagger, a word at a time', 2000, () => words.slice(0, 2000).map((word) => stream.push([word]))),
    row('Its network in plain JavaScript', 200, () => scoreSteps(shapeOf(stored), weights, features)),
    {
      work: 'Training, for each epoch',
      'words a second': (2 * lines.join(' ').split(' ').length) / training.seconds,
    },
  ];
  return [{ title: 'Punctuation on one thread', rows }];
}
