import { type Command, Option } from 'commander';
import { EarshotError, within } from '../core/errors.js';
import { writeNbest } from '../formats/transcripts/nbest.js';
import { inPieces } from '../formats/results/tables.js';
import { displayName } from '../node/input.js';
import { streamPieces } from '../node/transcripts.js';
import { confusionNetwork } from '../transcripts/confusion-network.js';
import { DECODINGS, type DecodeOptions, decodeLattice } from '../transcripts/decode.js';
import { MOST_PATHS, nBest } from '../transcripts/lattice.js';
import type { Lattice } from '../core/types.js';
import { choiceOption, examples, integerOption } from './options.js';
import { checkPaths, deliver } from './print.js';
import { scaleOption } from './transcript-files.js';

interface Options extends DecodeOptions {
  output?: string;
  networks?: boolean;
}

function format(lattice: Lattice, number: number, options: Options): string {
  if (options.nbest) return [...writeNbest(number, nBest(lattice, options.nbest))].join('');
  return `${options.networks ? JSON.stringify(confusionNetwork(lattice, { scale: options.scale })) : decodeLattice(lattice, options)}\n`;
}

function* decodeAll(paths: string[], options: Options): Generator<string> {
  let number = 0;
  for (const path of paths) {
    const first = number;
    for (const { lattice } of streamPieces(path)) {
      if (!lattice) throw new EarshotError(`${displayName(path)}: it holds no lattices; give HTK SLF or PLF`);
      yield within(`${displayName(path)}: lattice ${number - first + 1}`, () =>
        format(lattice, number++, options),
      );
    }
  }
}

async function run(paths: string[], options: Options): Promise<void> {
  checkPaths(paths, [options.output]);
  await deliver([options.output, inPieces(decodeAll(paths, options))]);
}

export function define(program: Command): void {
  program
    .command('lattice')
    .description('decode lattices, or list their best paths')
    .argument('<files...>', 'HTK SLF or PLF')
    .addOption(
      choiceOption(
        '--decode <how>',
        'a line for each lattice: its best path (the default), or its confusion network',
        DECODINGS,
      ),
    )
    .addOption(
      integerOption(
        '--nbest <n>',
        'distinct paths, as `number ||| words ||| score`',
        1,
        MOST_PATHS,
      ).conflicts(['decode', 'networks']),
    )
    .addOption(new Option('--networks', 'each whole confusion network, as a line of JSON'))
    .addOption(scaleOption())
    .option('-o, --output <file>', 'by default standard output')
    .addHelpText(
      'after',
      examples(
        'earshot lattice dev.plf.gz --decode cn -o dev.txt',
        'earshot lattice lattices/*.slf --nbest 20',
      ),
    )
    .action(run);
}
