import { ByteReader, type ByteSource } from '../../core/byte-reader.js';
import { within, withinEach } from '../../core/errors.js';
import { checkChoice, option } from '../../core/options.js';
import type { Transcript } from '../../core/types.js';
import { readLineBlocks } from '../../formats/lines.js';
import { TRANSCRIPT_FORMATS, type TranscriptFormat, detectFormat } from '../../formats/transcripts/detect.js';
import { parseTranscript } from '../../formats/transcripts/read.js';
import {
  WRITTEN_FORMATS,
  type WrittenFormat,
  transcriptFormatOf,
  writeTranscript,
} from '../../formats/transcripts/write.js';
import { punctuate as punctuateTranscript } from '../../punctuation/punctuate.js';
import { Tagger } from '../../punctuation/tagger.js';
import { TextPunctuator } from '../../punctuation/text.js';
import { decodeTranscript } from '../../transcripts/decode.js';
import { type SubtitleOptions, toSubtitles } from '../../transcripts/subtitles.js';
import { segmentsOf } from '../../transcripts/transcript.js';
import { InputFile, displayName, withFile } from '../input.js';
import { writeFileAtomic, writeFilesAtomic } from '../output.js';
import { isFile } from '../results.js';
import { transcriptFiles } from '../save-transcript.js';
import { TALK } from '../transcripts.js';
import { ofType, refuseUnused, runJob } from './job.js';

export interface PunctuateJobOptions extends SubtitleOptions {
  /** Standard input and standard output by default. */
  input?: string;
  output?: string;
  /** The path of a model from `punctuator`. Default: the built-in English one. */
  model?: string;
  /** The input's format. Default: told from its content. */
  format?: TranscriptFormat;
  /** The output's format. Default: by the name of `output`, or else the input's. */
  to?: WrittenFormat;
  sentences?: boolean;
  separate?: boolean;
  /** Cuts subtitles into new cues, as is done for any other timed input. */
  reflow?: boolean;
}

const LAYOUT = ['lineLength', 'lines', 'duration'] as const;
const OPTIONS = {
  ...ofType('string', 'input', 'output', 'model', 'format', 'to'),
  ...ofType('boolean', 'sentences', 'separate', 'reflow'),
  ...ofType('number', ...LAYOUT),
} as const;

/** The format is told from this many lines or characters of a file, and from a pipe's first words. */
const SAMPLE = { lines: 100, characters: 2 ** 16, words: 10 };

/** The start of the input, and a source that gives all of it again. */
function sample(source: ByteSource): { lines: string[]; source: ByteSource } {
  const seen: Uint8Array[] = [];
  const recording = (target: Uint8Array): number => {
    const count = source.read(target);
    if (count > 0) seen.push(target.slice(0, count));
    return count;
  };
  let text = '';
  for (const block of readLineBlocks({ size: source.size, read: recording }, true, true)) {
    text += block.join('\n');
    const enough =
      source.size === undefined && text.trim().split(/\s+/, SAMPLE.words).length === SAMPLE.words;
    if (enough || text.length > SAMPLE.characters) break;
  }
  const read = (target: Uint8Array): number => {
    if (seen.length === 0) return source.read(target);
    const piece = seen[0].subarray(0, target.length);
    target.set(piece);
    if (piece.length === seen[0].length) seen.shift();
    else seen[0] = seen[0].subarray(piece.length);
    return piece.length;
  };
  // The last line may be unfinished.
  const lines = text.split('\n');
  return {
    lines: lines.slice(0, Math.min(Math.max(lines.length - 1, 1), SAMPLE.lines)),
    source: { size: source.size, read },
  };
}

function* inPlace(source: ByteSource, text: TextPunctuator): Generator<string> {
  for (const block of readLineBlocks(source, true, true)) yield text.push(block.join('\n'));
  yield text.end();
}

/** The format that keeps the most of an input whose own cannot be written. */
function fullestFormat(transcript: Transcript): WrittenFormat {
  const segments = segmentsOf(transcript);
  if (
    transcript.recordings.length > 1 ||
    segments.some(({ start, speaker }) => (start ?? speaker) !== undefined)
  )
    return 'json';
  return 'text';
}

/** Each piece is written before the next is read, so that the job can sit in a pipe. */
async function print(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) if (piece) await new Promise((resolve) => process.stdout.write(piece, resolve));
}

async function punctuateFile(
  file: InputFile,
  model: Tagger | undefined,
  options: PunctuateJobOptions,
): Promise<string | undefined> {
  const { output, sentences, separate } = options;
  const name = displayName(file.path);
  const { lines, source } = within(name, () => sample(file.source()));
  const format = options.format ?? within(name, () => detectFormat(lines, file.path.replace(/\.gz$/i, '')));
  let to =
    options.to ??
    (isFile(output) ? transcriptFormatOf(output) : WRITTEN_FORMATS.find((own) => own === format));
  const cued = ['srt', 'vtt', 'sbv'].includes(format);
  const subtitles = to === 'srt' || to === 'vtt';
  if (!subtitles) refuseUnused(options, ['reflow', ...LAYOUT], 'unless the output is SRT or WebVTT');
  else refuseUnused(options, ['sentences'], 'on subtitles');
  const reflow = subtitles && (!cued || options.reflow);
  if (!reflow) refuseUnused(options, LAYOUT, `on cues that are kept, without ${option('reflow')}`);
  // A name such as out.txt says nothing against ids.
  if (format === 'kaldi' && to === 'text' && !options.to) to = 'kaldi';
  if (format === 'kaldi') refuseUnused(options, ['sentences'], 'on utterances with ids');

  // Captions with times inside their cues repeat each line, which only their reader can undo.
  const keepsCues = subtitles && !reflow && !lines.some((line) => /<\d+:\d/.test(line));
  if (to === format && !output?.includes(TALK) && (format === 'text' || format === 'kaldi' || keepsCues)) {
    const layout = format === 'text' || format === 'kaldi' ? format : 'subtitles';
    const pieces = withinEach(
      name,
      inPlace(source, new TextPunctuator({ model, layout, sentences, separate })),
    );
    // While a file is being written, Ctrl-C waits for JavaScript, which may be waiting for the keyboard.
    const typed = file.stats.isCharacterDevice();
    await (isFile(output) ? writeFileAtomic(output, typed ? [...pieces] : pieces) : print(pieces));
    return undefined;
  }

  const given = within(name, () =>
    decodeTranscript(
      parseTranscript(source, { format: options.format, name: file.path, role: 'hypothesis' }),
      {},
    ),
  );
  to ??= fullestFormat(given);
  const hasIds = segmentsOf(given).some(({ id, start }) => id !== undefined && start === undefined);
  if (to === 'text' && hasIds && !options.to) to = 'kaldi';
  // A CTM has no lines or segments of its own to keep.
  let result = punctuateTranscript(given, {
    model,
    separate,
    sentences: sentences ?? (format === 'ctm' && to !== 'ctm' && !subtitles),
  });
  const { lineLength, lines: most, duration } = options;
  if (reflow) result = within(name, () => toSubtitles(result, { lineLength, lines: most, duration }));
  await (isFile(output)
    ? writeFilesAtomic(transcriptFiles(output, result, to))
    : print(writeTranscript(result, to)));
  return given.source;
}

/**
 * Punctuates a transcript of any format. Text, Kaldi text and subtitles that keep their format are changed in place, as
 * they come. Any other input is read whole, and `read` says what it was read as.
 */
export function punctuate(options: PunctuateJobOptions = {}): Promise<{ read?: string }> {
  return runJob(options, OPTIONS, async () => {
    const { input = '-', format, to } = options;
    if (format) checkChoice(option('format'), format, TRANSCRIPT_FORMATS);
    if (to) checkChoice(option('to'), to, WRITTEN_FORMATS);
    using model = options.model
      ? withFile(options.model, (source) => Tagger.fromBytes(new ByteReader(source).takeRest('the model')))
      : undefined;
    const file = within(displayName(input), () => new InputFile(input));
    try {
      return { read: await punctuateFile(file, model, options) };
    } finally {
      file.close();
    }
  });
}
