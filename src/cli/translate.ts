import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Command } from 'commander';
import { readLineBlocks } from '../formats/lines.js';
import { streamFile } from '../node/input.js';
import { withOutputs } from '../node/output.js';
import { loadTranslator } from '../node/translation.js';
import { type ThreadOptions, threadsForTranslation } from '../parallel/thread-count.js';
import { shardRange } from '../node/shards.js';
import type { TranslateOptions, Translator } from '../translation/translator.js';
import type { Shard } from '../core/types.js';
import { examples, threadsOption } from './options.js';
import { checkPaths, isStandardOutput } from './print.js';
import { addSearchOptions } from './search-settings.js';
import { type ShardOptions, jobOf, seal, shardOption } from './shards.js';

interface Options extends TranslateOptions, ThreadOptions, ShardOptions {
  input: string;
  output?: string;
}

interface Text {
  blocks: Iterable<string[]>;
  /** About how many characters are to come, once that is known. */
  size: number;
  print?: string;
}

function openText(path: string): Text {
  const text: Text = {
    size: 0,
    blocks: streamFile(path, (source) => {
      text.size = source.size ?? 0;
      return readLineBlocks(source, true);
    }),
  };
  return text;
}

/** A first pass counts the lines. Those of a pipe must be kept from it. */
function openShard(path: string, shard: Shard): Text {
  const whole = openText(path);
  const kept: string[][] = [];
  let [count, size, sum] = [0, 0, 0];
  for (const lines of whole.blocks) {
    const text = lines.map((line) => `${line}\n`).join('');
    [count, size, sum] = [count + lines.length, size + text.length, crc32(text, sum)];
    if (whole.size === 0) kept.push(lines);
  }
  function* blocks(): Generator<string[]> {
    let { start, end } = shardRange(shard, count);
    for (const lines of whole.size === 0 ? kept : openText(path).blocks) {
      if (end <= 0) return;
      yield lines.slice(Math.max(0, start), end);
      [start, end] = [start - lines.length, end - lines.length];
    }
  }
  return { blocks: blocks(), size: size / shard.count, print: `${count}:${sum}` };
}

/** A line is answered as soon as it has come, so that the command can sit in a pipe. */
async function* translated(translators: Translator[], text: Text, options: Options): AsyncGenerator<string> {
  let seen = 0;
  for (let lines of text.blocks) {
    for (const line of lines) seen += line.length;
    for (const translator of translators) {
      const reorders = options.distortionLimit ?? translator.settings.distortionLimit;
      const threads = threadsForTranslation(Math.max(seen, text.size), Boolean(reorders), options.threads);
      const { running, beam, threshold, distortionLimit, tableLimit } = options;
      const settings = { running, beam, threshold, distortionLimit, tableLimit };
      lines =
        threads > 1 && lines.length > 1
          ? await (
              await import('../parallel/translate.js')
            ).translate(translator, lines, { ...settings, threads })
          : translator.translate(lines, settings);
    }
    if (lines.length > 0) yield `${lines.join('\n')}\n`;
  }
}

async function run(models: string[], options: Options): Promise<void> {
  const { input, output, shard } = options;
  checkPaths([...models, input], [output]);
  const translators = models.map(loadTranslator);
  const text = shard ? openShard(input, shard) : openText(input);
  const pieces = translated(translators, text, options);
  if (isStandardOutput(output)) {
    for await (const piece of pieces) await new Promise((resolve) => process.stdout.write(piece, resolve));
    return;
  }
  // While a file is being written, a signal waits for JavaScript, which may be waiting for a pipe.
  const held: Buffer[] = [];
  if (input === '-' || !statSync(input, { throwIfNoEntry: false })?.isFile())
    for await (const piece of pieces) held.push(Buffer.from(piece));
  await withOutputs([output], async ([file]) => {
    await file.write(held);
    for await (const piece of pieces) await file.write([piece]);
  });
  if (!shard) return;
  const model = translators.map(({ file }) => crc32(file)).join();
  await seal(output, {
    kind: 'lines',
    shard,
    job: { ...jobOf('translate', options, {}), input: text.print, model },
  });
}

export function define(program: Command): void {
  addSearchOptions(program.command('translate'))
    .description('post-process or translate text, a line for each line')
    .argument('<models...>', 'from `earshot train`; several are applied in turn')
    .option('-i, --input <file>', 'the text', '-')
    .option('-o, --output <file>', 'by default standard output')
    .option('--running', 'any line may hold several sentences; by default only very long ones')
    .addOption(shardOption('lines'))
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
