#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { EarshotError } from '../errors.js';
import { explain } from '../node/input.js';
import { classifyCommand } from './classify.js';
import { corpusCommand } from './corpus.js';
import { indexCommand } from './index.js';
import { infoCommand } from './info.js';
import { latticeCommand } from './lattice.js';
import { parseCommand } from './parse.js';
import { plotCommand } from './plot.js';
import { endProgress } from './progress.js';
import { resegmentCommand } from './resegment.js';
import { scoreCommand } from './score.js';
import { searchCommand } from './search.js';
import { tuneCommand } from './tune.js';

/** Set by the build. */
declare const EARSHOT_VERSION: string;

function fail(error: unknown): void {
  endProgress();
  const known = explain(error);
  const message =
    known instanceof EarshotError ? known.message : `internal error, please report it: ${String(error)}`;
  process.stderr.write(`earshot: ${message.replace(/\s*\n\s*/g, ' ')}\n`);
  process.exitCode = 1;
}

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new EarshotError(`standard output: ${(explain(error) as Error).message}`));
  process.exit();
});

const program = new Command('earshot')
  .description('The step after a speech recogniser. `earshot COMMAND --help` shows options and examples.')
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
for (const define of [
  indexCommand,
  searchCommand,
  classifyCommand,
  tuneCommand,
  parseCommand,
  plotCommand,
  infoCommand,
  resegmentCommand,
  scoreCommand,
  corpusCommand,
  latticeCommand,
])
  define(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  else fail(error);
}
