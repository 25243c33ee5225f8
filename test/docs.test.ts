import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RECORDED, REPORT, pagesWith, readResults } from '../bench/report/docs.js';
import { reportPage } from '../bench/report/page.js';
import { ROOT } from './support/files.js';

const pages = [
  'README.md',
  ...readdirSync(`${ROOT}docs`).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const examples = pages.flatMap((page) =>
  Array.from(readFileSync(ROOT + page, 'utf8').matchAll(/```js\n([^]*?)```/g), ([, code]) => [page, code]),
);

test.each(examples)('an example in %s prints what its comments say', (_, code) => {
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', code], {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(printed.trim().split('\n')).toEqual(
    Array.from(code.matchAll(/console\.log.*\/\/ (.*)/g), ([, said]) => said),
  );
});

test("the docs' tables and the report are those of the recorded results", async () => {
  const results = readResults(RECORDED);
  for (const [path, text] of await pagesWith(results)) expect(readFileSync(path, 'utf8')).toBe(text);
  expect(readFileSync(REPORT, 'utf8') === reportPage(results)).toBe(true);
});
