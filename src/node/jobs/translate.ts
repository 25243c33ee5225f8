import { crc32 } from 'node:zlib';
import type { Shard } from '../../core/types.js';
import { readLineBlocks } from '../../formats/lines.js';
import { threadsForTranslation } from '../../parallel/thread-count.js';
import type { TranslateOptions, Translator } from '../../translation/translator.js';
import { statsOf } from '../file-use.js';
import { streamFile } from '../input.js';
import { withOutputs } from '../output.js';
import { isFile } from '../results.js';
import { jobOf, recordPart } from '../shard-record.js';
import { shardRange } from '../shards.js';
import { loadTranslator } from '../translation.js';
import { ofType, runJob } from './job.js';

export interface TranslateJobOptions extends Pick<
  TranslateOptions,
  'running' | 'beam' | 'threshold' | 'distortionLimit'
> {
  /** Standard input and standard output by default. */
  input?: string;
  output?: string;
  shard?: Shard;
  threads?: number;
}

const OPTIONS = {
  ...ofType('string', 'input', 'output'),
  ...ofType('number', 'beam', 'threshold', 'distortionLimit', 'threads'),
  running: 'boolean',
  shard: 'object',
} as const;

interface Text {
  blocks: Iterable<string[]>;
  /** About how many characters are to come, once that is known. */
  size: number;
  checksum?: string;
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
  return { blocks: blocks(), size: size / shard.count, checksum: `${count}:${sum}` };
}

/** A line is answered as soon as it has come, so that the job can sit in a pipe. */
async function* translated(
  translators: Translator[],
  text: Text,
  options: TranslateJobOptions,
): AsyncGenerator<string> {
  let seen = 0;
  for (let lines of text.blocks) {
    for (const line of lines) seen += line.length;
    for (const translator of translators) {
      const reorders = options.distortionLimit ?? translator.settings.distortionLimit;
      const threads = threadsForTranslation(Math.max(seen, text.size), Boolean(reorders), options.threads);
      const { running, beam, threshold, distortionLimit } = options;
      const settings = { running, beam, threshold, distortionLimit };
      lines =
        threads > 1 && lines.length > 1
          ? await (
              await import('../../parallel/translate.js')
            ).translate(translator, lines, { ...settings, threads })
          : translator.translate(lines, settings);
    }
    if (lines.length > 0) yield `${lines.join('\n')}\n`;
  }
}

/** Translates a file line by line, with each model in turn. */
export function translate(models: readonly string[], options: TranslateJobOptions = {}): Promise<void> {
  return runJob(options, OPTIONS, async () => {
    const { input = '-', output, shard } = options;
    const translators = models.map(loadTranslator);
    const text = shard ? openShard(input, shard) : openText(input);
    const pieces = translated(translators, text, options);
    if (!isFile(output)) {
      for await (const piece of pieces) await new Promise((resolve) => process.stdout.write(piece, resolve));
      return;
    }
    // While a file is being written, a signal waits for JavaScript, which may be waiting for a pipe.
    const held: Buffer[] = [];
    if (input === '-' || !statsOf(input)?.isFile())
      for await (const piece of pieces) held.push(Buffer.from(piece));
    await withOutputs([output], async ([file]) => {
      await file.write(held);
      for await (const piece of pieces) await file.write([piece]);
    });
    if (!shard) return;
    const model = translators.map(({ file }) => crc32(file)).join();
    const job = { ...jobOf('translate', options, {}), input: text.checksum, model };
    await recordPart(output, { kind: 'lines', shard, job });
  });
}
