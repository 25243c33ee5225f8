import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RECORDED, REPORT, pagesWith, readResults } from '../bench/report/docs.js';
import { reportPage } from '../bench/report/page.js';
import { CLI, ROOT, blocksOf, scratch } from './support/files.js';
import { writeUsersFiles } from './support/users-files.js';

const pages = [
  'README.md',
  ...readdirSync(`${ROOT}docs`).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const examples = pages.flatMap((page) => blocksOf(page, 'js').map((code) => [page, code]));
const { path } = scratch();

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

/** Those that start with npm or Slurm are run by the package and Slurm tests. */
const scripts = pages
  .map((page) => [
    page,
    blocksOf(page, 'sh')
      .filter((code) => code.includes('earshot '))
      .join(''),
  ])
  .filter(([, code]) => code);

test.skipIf(process.platform === 'win32').each(scripts)('the commands in %s succeed', (page, code) => {
  const cwd = path(page);
  writeUsersFiles(cwd);
  const earshot = `earshot() { "${process.execPath}" "${CLI}" "$@"; }`;
  const { status, stderr } = spawnSync('bash', ['-ec', `${earshot}\n${code}`], { cwd, encoding: 'utf8' });
  expect({ status, stderr: stderr.replace(/^(AS-WER|Read ).*\n/gm, '') }).toEqual({
    status: 0,
    stderr: '',
  });
});

test('every link in the docs leads to a file, and to a heading in it', () => {
  const broken = pages.flatMap((page) =>
    [...readFileSync(ROOT + page, 'utf8').matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(
      ([, file, anchor]) => {
        const target = file ? join(ROOT, dirname(page), file) : ROOT + page;
        if (!anchor || !existsSync(target)) return !existsSync(target);
        const headings = readFileSync(target, 'utf8').match(/^#+ .*/gm);
        return !headings.some(
          (line) =>
            line
              .toLowerCase()
              .replace(/^#+ |[^\w -]/g, '')
              .replaceAll(' ', '-') === anchor,
        );
      },
    ),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the docs' tables and the report are those of the recorded results", async () => {
  const results = readResults(RECORDED);
  for (const [path, text] of await pagesWith(results)) expect(readFileSync(path, 'utf8')).toBe(text);
  expect(readFileSync(REPORT, 'utf8') === reportPage(results)).toBe(true);
});
