import { Command } from 'commander';
import { expect, test } from 'vitest';
import { withFlags } from '../../src/cli/flag-names.js';
import { option } from '../../src/core/options.js';
import { scratch } from '../support/files.js';

const running = new Command()
  .option('-k, --k <n>')
  .option('--input <kind>')
  .option('--classes <file>')
  .option('--transpose')
  .option('--one-language')
  .option('--no-one-language');
const other = new Command().option('--min-bucket-size <n>').option('--columns <n>');

test.each([
  [option('k', 5), '-k 5'],
  [option('input', 'log-probabilities'), '--input log-probabilities'],
  [option('columns'), '--classes'],
  [option('transpose', true), '--transpose'],
  [option('oneLanguage', false), '--no-one-language'],
  [option('minBucketSize'), '--min-bucket-size'],
  [option('onProgress'), '`onProgress`'],
  ['"a `k` b"', '"a `k` b"'],
])('%s is shown as %s', (named, shown) =>
  expect(withFlags(`give ${named} here`, [running, other])).toBe(`give ${shown} here`),
);

const { expectFailure } = scratch();

test("a command shows the library's options as its flags", () =>
  expectFailure('corpus -o out', /give a manifest, or --transcript and --asr\n/));
