import type { Command } from 'commander';
import { readLineBlocks } from '../formats/lines.js';
import { streamFile } from '../node/input.js';
import { withOutputs } from '../node/output.js';
import { loadTranslator } from '../node/translation.js';
import { type ThreadOptions, coreCount } from '../parallel/pool.js';
import type { TranslateOptions, Translator } from '../translation/translator.js';
import { examples, threadsOption } from './options.js';
import { checkPaths, isStandardOutput } from './print.js';
import { addSearchOptions } from './search-settings.js';

/** Characters that repay loading a model in one more worker. Reordering makes each take longer. */
const [MONOTONE_CHARACTERS, REORDERED_CHARACTERS] = [350_000, 120_000];

interface Options extends TranslateOptions, ThreadOptions {
  input: string;
  output?: string;
}

/** A line is answered as soon as it has come, so that the command can sit in a pipe. */
async function* translated(translators: Translator[], options: Options): AsyncGenerator<string> {
  let [seen, size] = [0, 0];
  for (let lines of streamFile(options.input, (source) => {
    size = source.size ?? 0;
    return readLineBlocks(source, true);
  })) {
    for (const line of lines) seen += line.length;
    for (const translator of translators) {
      const reorders = options.distortionLimit ?? translator.settings.distortionLimit;
      const worth = Math.max(seen, size) / (reorders ? REORDERED_CHARACTERS : MONOTONE_CHARACTERS);
      const threads = options.threads ?? Math.min(coreCount(), Math.floor(worth));
      lines =
        threads > 1 && lines.length > 1
          ? await (
              await import('../parallel/translate.js')
            ).translate(translator, lines, { ...options, threads })
          : translator.translate(lines, options);
    }
    if (lines.length > 0) yield `${lines.join('\n')}\n`;
  }
}

async function run(models: string[], options: Options): Promise<void> {
  const { input, output } = options;
  checkPaths([...models, input], [output]);
  const pieces = translated(models.map(loadTranslator), options);
  if (isStandardOutput(output)) {
    for await (const piece of pieces) await new Promise((resolve) => process.stdout.write(piece, resolve));
    return;
  }
  await withOutputs([output], async ([file]) => {
    for await (const piece of pieces) await file.write([piece]);
  });
}

export function define(program: Command): void {
  addSearchOptions(program.command('translate'))
    .description('post-process or translate text, a line for each line')
    .argument('<models...>', 'from `earshot train`; several are applied in turn')
    .option('-i, --input <file>', 'the text', '-')
    .option('-o, --output <file>', 'by default standard output')
    .option('--running', 'any line may hold several sentences; by default only very long ones')
    .addOption(threadsOption())
    .addHelpText(
      'after',
      examples(
        'earshot translate post.earshot -i asr.txt -o clean.txt',
        'recognise call.wav | earshot translate post.earshot en-fr.earshot',
      ),
    )
    .action(run);
}
