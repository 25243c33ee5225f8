#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { EarshotError } from '../core/errors.js';
import { asJob } from '../node/file-use.js';
import { explain } from '../node/input.js';
import { withFlags } from './flag-names.js';
import { endProgress } from './progress.js';
import { restartIfLimited } from './restart.js';

/** Set by the build. */
declare const EARSHOT_VERSION: string;

/** Loaded on demand, since loading them all would take longer than a small job. */
const COMMANDS = new Map<string, () => Promise<{ define(program: Command): void }>>([
  ['posteriors', () => import('./posteriors.js')],
  ['index', () => import('./index.js')],
  ['search', () => import('./search.js')],
  ['classify', () => import('./classify.js')],
  ['add', () => import('./add.js')],
  ['remove', () => import('./remove.js')],
  ['tune', () => import('./tune.js')],
  ['parse', () => import('./parse.js')],
  ['plot', () => import('./plot.js')],
  ['info', () => import('./info.js')],
  ['bench', () => import('./bench.js')],
  ['transcribe', () => import('./transcribe.js')],
  ['align', () => import('./align.js')],
  ['resegment', () => import('./resegment.js')],
  ['score', () => import('./score.js')],
  ['compare', () => import('./compare.js')],
  ['corpus', () => import('./corpus.js')],
  ['lattice', () => import('./lattice.js')],
  ['punctuate', () => import('./punctuate.js')],
  ['punctuator', () => import('./punctuator.js')],
  ['lm', () => import('./lm.js')],
  ['train', () => import('./train.js')],
  ['translate', () => import('./translate.js')],
  ['merge', () => import('./merge.js')],
]);

function fail(error: unknown): void {
  endProgress();
  const known = explain(error);
  const message =
    known instanceof EarshotError ? known.message : `internal error, please report it: ${String(error)}`;
  process.stderr.write(`earshot: ${message.replace(/\s*\n\s*/g, ' ')}\n`);
  process.exitCode = 1;
}

await restartIfLimited();

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new EarshotError(`standard output: ${(explain(error) as Error).message}`));
  process.exit();
});

// Past a limit on file size, the write then fails with a message. The signal would end the process without one.
process.on('SIGXFSZ', () => undefined);

const program = new Command('earshot')
  .description(
    'Speech tools, from audio to scored text. `earshot COMMAND --help` shows options and examples.',
  )
  .version(EARSHOT_VERSION)
  .configureOutput({
    outputError: (text, write) =>
      write(
        `${text
          .replace(/^error/, 'earshot')
          .trim()
          .replaceAll('\n', ' ')}\n`,
      ),
  })
  .exitOverride();
const named = COMMANDS.get(process.argv[2]);
for (const load of named ? [named] : process.argv[2] === '--version' ? [] : COMMANDS.values())
  (await load()).define(program);

let running = program;
program.hook('preAction', (_, command) => void (running = command));
try {
  await asJob(() => program.parseAsync());
} catch (error) {
  if (error instanceof EarshotError && error.message.includes('`')) {
    // A message may also name an option of the command that made its input.
    const all = new Command();
    for (const load of COMMANDS.values()) (await load()).define(all);
    error.message = withFlags(error.message, [running, ...all.commands]);
  }
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  else fail(error);
}
