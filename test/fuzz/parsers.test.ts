import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files.js';

test('a damaged file loads or gets a clear error, within a cap on time and memory', () => {
  const args = ['--max-old-space-size=512', '--import', 'tsx', 'test/fuzz/run.ts', '400'];
  const report = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' }));
  expect(Object.keys(report)).toEqual(
    expect.arrayContaining(['ark', 'slf', 'plf', 'ctm', 'arpa', 'phrase table']),
  );
  for (const [format, { loaded, refused, failures }] of Object.entries(report)) {
    expect({ format, failures, both: loaded > 0 && refused > 0 }).toEqual({
      format,
      failures: {},
      both: true,
    });
  }
});
