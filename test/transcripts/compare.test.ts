import { bootstrap, compare, editDistance, punctuation } from 'earshot';
import { comparisonReport } from 'earshot/plots';
import { expect, test } from 'vitest';
import { misheard, seeded, sentences } from '../../bench/synthetic.js';

const toTranscript = (calls) => ({
  recordings: calls.map((lines, i) => ({ id: `call${i}`, segments: lines.map((text) => ({ text })) })),
});

/** Calls as lines, and what systems of several error rates heard in each, unsegmented. */
function made(count, lines = 12) {
  const random = seeded(count);
  const calls = Array.from({ length: count }, () => sentences(random, lines, 20, 500));
  const heard = (rate) => calls.map((call) => [misheard(random, call.flat(), rate).join(' ')]);
  const outputs = { poor: heard(0.4), good: heard(0.1), close: heard(0.1) };
  const reference = calls.map((call) => call.map((words) => words.join(' ')));
  const systems = Object.fromEntries(Object.entries(outputs).map(([name, own]) => [name, toTranscript(own)]));
  return { reference, outputs, input: { reference: toTranscript(reference), systems, normalize: false } };
}

test('each recording is one sequence, and whole recordings are resampled', () => {
  const { reference, outputs, input } = made(8);
  const { ranking, systems, differences, resampled } = compare(input);
  const whole = reference.map((lines) => lines.join(' '));
  for (const [name, own] of Object.entries(outputs)) {
    const errors = whole.map((text, i) => editDistance({ reference: text, hypothesis: own[i][0] }));
    expect(systems[name].recordings.map((each) => each.errors)).toEqual(errors);
    expect(systems[name].wer).toBe(errors.reduce((a, b) => a + b) / whole.join(' ').match(/\S+/g).length);
  }
  expect(ranking[2]).toBe('poor');
  expect(resampled).toEqual({ by: 'recordings', count: 8, enough: true });
  // Winning all eight has a chance of 2 in 2^8.
  expect(differences.map(({ significant }) => significant)).toEqual([false, true, true]);
  expect(differences[1].pValue).toBe(2 / 256);
  const { low, high } = bootstrap({
    metric: 'wer',
    reference: whole,
    hypothesis: outputs.good.flat(),
    recordings: [...whole.keys()],
  });
  expect(systems.good).toMatchObject({ low, high });
});

test('too few recordings prove nothing, and one is resampled by passage', () => {
  const few = compare(made(3).input);
  expect(few.differences.filter(({ significant }) => significant)).toEqual([]);
  expect(comparisonReport(few)).toContain('With only 3 recordings');
  const two = compare({ reference: ['a', 'b'], systems: { right: ['a', 'b'], wrong: ['c', 'd'] } });
  expect(two.differences[0].pValue).toBe(0.5);
  const { resampled, systems } = compare(made(1, 60).input);
  expect(resampled.by).toBe('passages');
  expect(systems.good.high).toBeLessThan(systems.poor.low);
  const short = compare({ reference: 'a b', systems: { one: 'a' } });
  expect([short.resampled, short.systems.one.low, short.systems.one.wer]).toEqual([
    undefined,
    undefined,
    0.5,
  ]);
  expect(comparisonReport(short)).not.toMatch(/NaN|undefined/);
});

test('segmented and unsegmented systems stand side by side', () => {
  const reference = ['one two three', 'four five six'];
  const systems = { cut: ['one two', 'four five six'], whole: 'one two three four five six' };
  const { ranking, systems: scored } = compare({ reference, systems, normalize: 'basic' });
  expect(ranking).toEqual(['whole', 'cut']);
  expect([scored.whole.errors, scored.cut.errors]).toEqual([0, 1]);
});

test.each([
  ['And that is the plan.', undefined, 'english', 'word'],
  ['And that is the plan.', 'de', 'basic', 'word'],
  ['Good morning.', 'en-GB', 'english', 'word'],
  ['Was will er um die Zeit in der Stadt, also hier?', undefined, 'basic', 'word'],
  ['我们今天讨论这个问题的解决办法以及下一步的工作安排 the plan', undefined, 'basic', 'mixed'],
])('%s with the language %s is normalised as %s', (reference, language, normalize, unit) => {
  expect(compare({ reference, systems: { a: reference }, language })).toMatchObject({ normalize, unit });
});

test('punctuation, keywords and confusions are those of each system', () => {
  const [reference, hypothesis] = ['Yes, Acme won. Acme is here.', 'Yes Acme won. Acne is here.'];
  const { a } = compare({ reference, systems: { a: hypothesis }, keywords: ['ACME'] }).systems;
  expect(a.punctuation).toEqual(punctuation({ reference, hypothesis }));
  expect(a.keywords).toMatchObject({ recall: 0.5, precision: 1, missed: [{ keyword: 'ACME', count: 1 }] });
  expect(a.confusions).toEqual([{ type: 'substitution', reference: 'acme', hypothesis: 'acne', count: 1 }]);
});

test('the worst passage is found, and a runaway one is counted whole but quoted short', () => {
  const words = Array.from({ length: 300 }, (_, i) => `w${i}`);
  const looping = words.toSpliced(160, 0, ...Array(200).fill('again'));
  const { passages } = compare({
    reference: words.join(' '),
    systems: { right: words.join(' '), looping: looping.join(' ') },
  });
  expect(passages).toHaveLength(1);
  expect(passages[0]).toMatchObject({ position: 0.5, reference: words.slice(150, 180) });
  expect(passages[0].systems.map(({ errors, edits }) => [errors, edits.length])).toEqual([
    [0, 30],
    [200, 61],
  ]);
});

test('the report stops growing with the recordings', () => {
  const [some, many] = [500, 1500].map((count) => comparisonReport(compare(made(count, 1).input)).length);
  expect(many).toBeLessThan(Math.min(1.1 * some, 200_000));
});

test.each([
  [{ systems: {} }, /`systems` must be an object/],
  [{ systems: ['a'] }, /`systems` must be an object/],
  [{ reference: '' }, /has no words/],
  [{ normalise: true }, /no option "normalise"/],
])('%o is refused', (input, message) => {
  expect(() => compare({ reference: 'a', systems: { a: 'a' }, ...input })).toThrow(message);
});
