import { crc32 } from 'node:zlib';
import type { Shard, Transcript } from '../../core/types.js';
import { within } from '../../core/errors.js';
import { checkChoice, invalidOption, option } from '../../core/options.js';
import { readLineBlocks } from '../../formats/lines.js';
import { detectFormat } from '../../formats/transcripts/detect.js';
import { type TranscriptFormat, parseTranscript } from '../../formats/transcripts/read.js';
import { WRITTEN_FORMATS, type WrittenFormat, transcriptFormatOf } from '../../formats/transcripts/write.js';
import { type DecodeOptions, DECODINGS, decodeTranscript } from '../../transcripts/decode.js';
import { segmentsOf, toTranscript } from '../../transcripts/transcript.js';
import type { Edit } from '../../translation/edits.js';
import { transcriptFiles } from '../save-transcript.js';
import { threadsForTranslation } from '../../parallel/thread-count.js';
import type { TranslateOptions, Translator } from '../../translation/translator.js';
import { statsOf } from '../file-use.js';
import { displayName, streamFile } from '../input.js';
import { withOutputs } from '../output.js';
import { deliver, isFile } from '../results.js';
import { jobOf, recordPart } from '../shard-record.js';
import { shardRange } from '../shards.js';
import { loadTranslator } from '../translation.js';
import { type Read, ofType, refuseUnused, runJob } from './job.js';

export interface TranslateJobOptions
  extends
    Pick<TranslateOptions, 'running' | 'beam' | 'threshold' | 'distortionLimit' | 'rewrite'>,
    Pick<DecodeOptions, 'decode' | 'scale'> {
  /** Standard input and standard output by default. */
  input?: string;
  output?: string;
  /** The input's. Default: told from its content. */
  format?: TranscriptFormat;
  /** Default: by the output's name, or else the nearest to the input's. */
  outputFormat?: WrittenFormat;
  shard?: Shard;
  threads?: number;
  /** Hears of each edit that `rewrite` makes. */
  onEdit?: (edit: Edit) => void;
}

const OPTIONS = {
  ...ofType('string', 'input', 'output', 'format', 'outputFormat', 'decode'),
  ...ofType('number', 'beam', 'threshold', 'distortionLimit', 'threads', 'scale'),
  ...ofType('boolean', 'running', 'rewrite'),
  onEdit: 'function',
  shard: 'object',
} as const;

interface Text {
  blocks: Iterable<string[]>;
  /** About how many characters are to come, once that is known. */
  size: number;
  checksum?: string;
  /** Of a shard, in the whole input. */
  firstLine?: number;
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
function openShard(path: string, whole: Text, shard: Shard): Text {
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
  return {
    blocks: blocks(),
    size: size / shard.count,
    checksum: `${count}:${sum}`,
    firstLine: shardRange(shard, count).start,
  };
}

/** Tells the format from the lines that have come, and leaves them to be read. */
function formatOf(text: Text, path: string): TranscriptFormat {
  const rest = text.blocks[Symbol.iterator]();
  let head: string[] = [];
  // A lone 1 may be the number of a first cue.
  for (let next; (head.length === 0 || head.join() === '1') && !(next = rest.next()).done;)
    head = head.concat(next.value);
  text.blocks = (function* () {
    yield head;
    yield* { [Symbol.iterator]: () => rest };
  })();
  return within(displayName(path), () => detectFormat(head.slice(0, 100), path.replace(/\.gz$/i, '')));
}

/** What is written in place of a format that is only read. JSON holds whatever the others have. */
const NEAREST: Partial<Record<TranscriptFormat, WrittenFormat>> = {
  trn: 'kaldi',
  sbv: 'srt',
  nbest: 'text',
  slf: 'text',
  plf: 'text',
};

function outputFormatOf(
  read: TranscriptFormat,
  { output = '-', outputFormat }: TranslateJobOptions,
): WrittenFormat {
  if (outputFormat) return checkChoice('outputFormat', outputFormat, WRITTEN_FORMATS);
  const named = transcriptFormatOf(output);
  if (named !== 'text' && named !== 'kaldi') return named;
  const nearest = NEAREST[read] ?? WRITTEN_FORMATS.find((format) => format === read) ?? 'json';
  // Lines keep their ids under any name, and are given none that they lacked.
  if (nearest === 'text' || nearest === 'kaldi') return nearest;
  return named === 'kaldi' || /\.txt$/i.test(output) ? named : nearest;
}

/** Applies each model in turn. `size` is the characters of the whole input, and `before` the segments already done. */
async function throughAll(
  translators: Translator[],
  transcript: Transcript,
  { size, before }: { size: number; before: number },
  options: TranslateJobOptions,
): Promise<Transcript> {
  const { running, beam, threshold, distortionLimit } = options;
  for (const translator of translators) {
    const reorders = distortionLimit ?? translator.settings.distortionLimit;
    const threads = threadsForTranslation(size, Boolean(reorders), options.threads);
    const rewrite = options.rewrite && translator.settings.oneLanguage;
    const settings = { running, beam, threshold, distortionLimit, rewrite };
    const result =
      threads > 1 && segmentsOf(transcript).length > 1
        ? await (
            await import('../../parallel/translate.js')
          ).translate(translator, transcript, { ...settings, threads })
        : translator.translate(transcript, settings);
    transcript = 'edits' in result ? result.output : result;
    for (const edit of 'edits' in result ? result.edits : [])
      options.onEdit?.({ ...edit, segment: before + edit.segment });
  }
  return transcript;
}

/** A line is answered as soon as it has come, so that the job can sit in a pipe. */
async function* translated(
  translators: Translator[],
  text: Text,
  options: TranslateJobOptions,
): AsyncGenerator<string> {
  let [seen, before] = [0, text.firstLine ?? 0];
  for (const lines of text.blocks) {
    if (lines.length === 0) continue;
    for (const line of lines) seen += line.length;
    const place = { size: Math.max(seen, text.size), before };
    const done = await throughAll(translators, toTranscript(lines), place, options);
    before += lines.length;
    yield segmentsOf(done)
      .map((segment) => `${segment.text}\n`)
      .join('');
  }
}

async function translateLines(
  translators: Translator[],
  whole: Text,
  options: TranslateJobOptions,
): Promise<void> {
  const { input = '-', output, shard } = options;
  const text = shard ? openShard(input, whole, shard) : whole;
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
}

/** Translates plain text line by line, or a transcript whole, with each model in turn. Says what a transcript was read as. */
export function translate(models: readonly string[], options: TranslateJobOptions = {}): Promise<Read> {
  return runJob(options, OPTIONS, async () => {
    const { input = '-', output = '-', decode, scale } = options;
    const translators = models.map(loadTranslator);
    if (options.rewrite && !translators.some(({ settings }) => settings.oneLanguage))
      refuseUnused(options, ['rewrite'], 'between two languages');
    if (checkChoice('decode', decode ?? 'best', DECODINGS) !== 'cn')
      refuseUnused(options, ['scale'], `without ${option('decode', 'cn')}`);
    const text = openText(input);
    const format = options.format ?? formatOf(text, input);
    const written = outputFormatOf(format, options);
    if (!['slf', 'plf', 'json'].includes(format)) refuseUnused(options, ['decode'], 'without lattices');
    if (format === 'text' && written === 'text') {
      await translateLines(translators, text, options);
      return { read: {} };
    }
    if (options.shard)
      throw invalidOption(
        `${option('shard')} divides only plain text, and this job reads ${format} and writes ${written}; give each machine files of its own`,
      );
    const bytes = Buffer.from(
      [...text.blocks]
        .flat()
        .map((line) => `${line}\n`)
        .join(''),
    );
    const name = displayName(input);
    const given = within(name, () =>
      decodeTranscript(parseTranscript(bytes, { format, name, role: 'hypothesis' }), { decode, scale }),
    );
    const size = segmentsOf(given).reduce((sum, segment) => sum + segment.text.length, 0);
    const done = await throughAll(translators, given, { size, before: 0 }, options);
    await deliver(transcriptFiles(output, done, written));
    return { read: { input: given.source } };
  });
}
