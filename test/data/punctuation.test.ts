import { readdirSync } from 'node:fs';
import { punctuation } from 'earshot';
import { loadTranscript, openTranscript } from 'earshot/node';
import { punctuate } from 'earshot/punctuation';
import { expect, test } from 'vitest';
import { dataPath } from '../support/files.js';

const filesOf = (folder, ending) =>
  readdirSync(dataPath('transcripts', folder))
    .filter((name) => name.endsWith(ending))
    .toSorted()
    .map((name) => dataPath('transcripts', folder, name));
const joined = (segments) => segments.map(({ text }) => text).join(' ');
const textsOf = (folder, ending) =>
  filesOf(folder, ending).map((path) => joined(loadTranscript(path, { format: 'text' })));

/** Each recording is scored as running text. The figures are printed for docs/punctuator.md. */
function expectFloors(reference, hypothesis, floors) {
  const scores = Object.entries(punctuation({ reference, hypothesis })).map(([name, { f1 }]) => [
    name,
    100 * f1,
  ]);
  console.log(scores.map(([name, f1]) => `${name} ${f1.toFixed(1)}`).join(', '));
  expect(scores.filter(([name, f1]) => !(f1 >= (floors[name] ?? 0)))).toEqual([]);
}

test("Kaldi's output on the test calls, with times", () => {
  const punctuated = filesOf('earnings21/test', '.ctm.gz').map((path) => punctuate(openTranscript(path)));
  expectFloors(
    textsOf('earnings21/test', '.ref.txt'),
    punctuated.map(({ recordings }) => joined(recordings[0].segments)),
    { marks: 75, fullStop: 77, question: 63, case: 79 },
  );
});

test("Kaldi's output on the test calls, without times", () => {
  const punctuated = textsOf('earnings21/test', '.kaldi.txt').map((text) => punctuate(text));
  expectFloors(textsOf('earnings21/test', '.ref.txt'), punctuated, { marks: 70 });
});

test('the test podcasts, stripped of marks and case', () => {
  const reference = textsOf('written/rev16/test', '.txt.gz');
  const bare = reference.map((text) => text.toLowerCase().replace(/[.,?!;:…"]+(?= |$)|(?<=^| )"/g, ''));
  expectFloors(
    reference,
    bare.map((text) => punctuate(text)),
    { marks: 52 },
  );
});
