import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

export const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures', name));
export const text = (content) => new TextEncoder().encode(content);

/** The examples in a page of the docs. */
export const blocksOf = (page, language) =>
  Array.from(
    readFileSync(ROOT + page, 'utf8').matchAll(new RegExp(`\`{3}${language}\n([^]*?)\`{3}`, 'g')),
    ([, code]) => code,
  );

export function dataPath(...parts) {
  if (!process.env.EARSHOT_DATA) throw new Error('set EARSHOT_DATA to the folder of the full data');
  return join(process.env.EARSHOT_DATA, ...parts);
}

/** A folder that lasts for the test file, and the command run inside it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const run = (line, input?) =>
    spawnSync(process.execPath, [CLI, ...(Array.isArray(line) ? line : line.split(' '))], {
      cwd: folder,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
  return {
    folder,
    path,
    read: (name) => readFileSync(path(name), 'utf8'),
    write(name, content) {
      writeFileSync(
        path(name),
        typeof content === 'string' || ArrayBuffer.isView(content) ? content : Buffer.concat([...content]),
      );
      return path(name);
    },
    run,
    /** Standard output of a command that must succeed, and say no more on standard error than what it read. */
    earshot(line, input?) {
      const { status, stdout, stderr } = run(line, input);
      expect({ status, stderr: stderr.replace(/^Read the .*\n/, '') }).toEqual({ status: 0, stderr: '' });
      return stdout;
    },
    expectFailure(line, pattern, input?) {
      const { status, stdout, stderr } = run(line, input);
      expect(stderr).toMatch(pattern);
      expect(stderr).toMatch(/^earshot: (?!internal)[^\n]+\n$/);
      expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    },
  };
}
