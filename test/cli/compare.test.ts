import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/files.js';

const { earshot, expectFailure, path, read, write } = scratch();
write('a.ref.txt', 'The kettle is on.\nAnd that is all.\n');
write('b.ref.txt', 'Acme sold the shop.\nThey left.\n');
write('a.old.txt', 'the cattle is on and that is\n');
write('b.old.txt', 'acne sold the shop they left\n');
write('a.new.srt', '1\n00:00:00,000 --> 00:00:02,000\nThe kettle is on. And that is all.\n');
write('b.new.srt', '1\n00:00:00,000 --> 00:00:02,000\nAcme sold a shop. They left.\n');
write('terms.txt', '\ufeffACME\r\n\r\nkettle\r\n');
write('a.half.txt', 'the kettle is on\n');
const BOTH = 'compare -r {talk}.ref.txt --system old={talk}.old.txt --system new={talk}.new.srt';

test('prints the systems best first, says what it read, and writes the report', () => {
  const printed = earshot(`${BOTH} --keywords terms.txt -o report.html`);
  expect(printed).toMatch(/^System +WER.*Keyword recall\nnew +7\.14% .* 100\.00%\nold +21\.43% .* 0\.00%\n/);
  expect(printed).toMatch(/norm:english[^]*2 whole recordings, too few/);
  expect(read('report.html')).toContain('<bdi>new</bdi></b> has the lowest word error rate, 7.14%');
  expect(read('report.html')).not.toContain('.ref.txt');
});

test.each(['basic', 'english'])('gives the error rate of score under %s', (normalizer) => {
  const { systems } = JSON.parse(earshot(`${BOTH} --normalize ${normalizer} --json`));
  const score = `score -r {talk}.ref.txt -t {talk}.old.txt --resegment -m wer --normalize ${normalizer} --json`;
  expect(systems.old.wer).toBe(3 / 14);
  expect(JSON.parse(earshot(score)).wer).toMatchObject({ wer: systems.old.wer });
});

test.each([
  ['--system a.old.txt', /Give a name and a path/],
  ['--system x={talk}.old.txt --system x={talk}.new.srt', /its own name/],
  ['--system half={talk}.half.txt -o none.html', /system "half".*"b"/],
  ['--system x={talk}.lost.txt', /no file matches/],
  ['--system x={talk}.old.txt -o a.old.txt', /--output a name that ends in \.html/],
  ['--system x={talk}.old.txt --title T', /--title has no effect/],
])('%s is refused', (flags, message) => {
  expectFailure(`compare -r {talk}.ref.txt ${flags}`, message);
  expect(existsSync(path('none.html'))).toBe(false);
});
