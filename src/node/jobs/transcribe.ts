import type { AcousticModel } from '../../audio/acoustic-model.js';
import { ByteReader } from '../../core/byte-reader.js';
import { within } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import type { Progress, Recording, Transcript } from '../../core/types.js';
import { SEARCH_OPTIONS, type SearchOptions } from '../../ctc/decoder-options.js';
import { CtcDecoder } from '../../ctc/decoder.js';
import { readLines } from '../../formats/lines.js';
import type { WrittenFormat } from '../../formats/transcripts/write.js';
import { isEnglish } from '../../text/language.js';
import { toSubtitles } from '../../transcripts/subtitles.js';
import { segmentsOf } from '../../transcripts/transcript.js';
import { streamAudio } from '../audio.js';
import { displayName, streamFile, withFile } from '../input.js';
import { loadLanguageModel } from '../language-model.js';
import { deliver } from '../results.js';
import {
  CTC_JOB_OPTIONS,
  type CtcJobOptions,
  loadUtterances,
  modelFor,
  outputFormat,
  recordShard,
  transcriptResults,
} from './ctc-job.js';
import { ofType, refuseUnused, runJob } from './job.js';
import { type Failure, type SpeechFile, eachFile, listFiles } from './speech-files.js';

export interface TranscribeJobOptions extends CtcJobOptions, Omit<SearchOptions, 'hotwords'> {
  /** The path of a language model, or of an ARPA file. */
  lm?: string;
  /** A file with a word or phrase on each line. */
  hotwords?: string;
  /** Default: for English text and subtitles, or with `punctuator`. */
  punctuate?: boolean;
  /** The path of a model from `punctuator`. */
  punctuator?: string;
}

export interface Transcribed {
  transcript: Transcript;
  punctuated: boolean;
  failed: Failure[];
  /** What the last file of posteriors was read as. */
  read: { posteriors?: string };
}

const OPTIONS = {
  ...CTC_JOB_OPTIONS,
  ...SEARCH_OPTIONS,
  ...ofType('string', 'lm', 'hotwords', 'punctuator'),
  punctuate: 'boolean',
} as const;

/** Fewer words than this say little about their language. */
const TELLING_WORDS = 30;

/** A short text counts as English if the model's letters are just those of English. */
function soundsEnglish(transcript: Transcript, { vocabulary }: CtcDecoder): boolean {
  const texts = segmentsOf(transcript).map(({ text }) => text);
  if (isEnglish(texts)) return true;
  const isShort = texts.join(' ').split(' ', TELLING_WORDS).length < TELLING_WORDS;
  return isShort && vocabulary.labels.every(({ kind, text }) => kind !== 'text' || /^[a-z']$/i.test(text));
}

async function punctuated(transcript: Transcript, format: WrittenFormat, path?: string): Promise<Transcript> {
  // The built-in model is large, and most other jobs do without it.
  const { Tagger, punctuate } = await import('../../punctuation/index.js');
  using model = path
    ? withFile(path, (source) => Tagger.fromBytes(new ByteReader(source).takeRest('the model')))
    : undefined;
  return punctuate(transcript, { model, sentences: format === 'text' || format === 'textgrid' });
}

/** The audio is decoded as the network gives its frames, so only the words are kept. */
async function listen(
  { path, id }: SpeechFile,
  model: AcousticModel,
  decoder: CtcDecoder,
  onProgress: Progress,
): Promise<Recording> {
  try {
    for await (const rows of model.stream(streamAudio(path, model.sampleRate, { onProgress })))
      decoder.push(rows);
    return { id, segments: [decoder.peek()] };
  } finally {
    decoder.end();
  }
}

/** Decodes audio, or a CTC model's posteriors. Each file, or each utterance of one, is a recording. */
export function transcribe(
  paths: readonly string[],
  options: TranscribeJobOptions = {},
): Promise<Transcribed> {
  return runJob(options, OPTIONS, async () => {
    const { output, nbest, lattice, punctuator } = options;
    const files = listFiles(paths);
    const usual = nbest || lattice ? 'json' : 'text';
    if (outputFormat(options, usual, files.length > 1) !== 'json')
      refuseUnused(options, ['nbest', 'lattice'], 'unless the output is JSON');
    if (options.punctuate === false) refuseUnused(options, ['punctuator'], 'on text that is not punctuated');
    if ((nbest || lattice) && (options.punctuate || punctuator))
      throw invalidOption(
        `n-best lists and lattices hold bare words; leave out ${option(punctuator ? 'punctuator' : 'punctuate')}`,
      );
    if (!options.lm) refuseUnused(options, ['lmWeight', 'unknownPenalty'], `without ${option('lm')}`);
    if (!options.hotwords) refuseUnused(options, ['hotwordWeight'], `without ${option('hotwords')}`);
    const hotwords = options.hotwords
      ? [...streamFile(options.hotwords, readLines)].filter((line) => line.trim())
      : undefined;
    const search = pickOptions<SearchOptions>({ ...options, hotwords }, SEARCH_OPTIONS);
    using lm = options.lm ? loadLanguageModel(options.lm) : undefined;
    using model = await modelFor(files, options);

    const [recordings, read]: [Recording[], Transcribed['read']] = [[], {}];
    let decoder = model && new CtcDecoder({ ...search, lm, columns: model.columns, blank: model.blank });
    try {
      const sharded = !model && files.length === 1;
      const failed = await eachFile(
        files,
        sharded ? { ...options, shard: undefined } : options,
        async (file, onProgress) => {
          if (model) return void recordings.push(await listen(file, model, decoder!, onProgress));
          const rows = loadUtterances(file, options, sharded);
          read.posteriors = rows.source;
          within(displayName(file.path), () => {
            decoder ??= new CtcDecoder({ ...search, lm, columns: rows.columns, blank: rows.blank });
            if (rows.utterances!.length > 0)
              for (const own of decoder.transcribe(rows).recordings) recordings.push(own);
          });
        },
      );

      let transcript: Transcript = { recordings };
      const format = outputFormat(options, usual, files.length > 1 || recordings.length > 1);
      const forReading = ['text', 'kaldi', 'srt', 'vtt'].includes(format);
      const punctuates =
        options.punctuate ??
        (punctuator !== undefined || (forReading && !!decoder && soundsEnglish(transcript, decoder)));
      if (punctuates) transcript = await punctuated(transcript, format, punctuator);
      if (format === 'srt' || format === 'vtt') transcript = toSubtitles(transcript);
      await deliver(transcriptResults(transcript.recordings, format, output));
      await recordShard('transcribe', files, options, {
        lm: options.lm,
        hotwords: options.hotwords,
        punctuator,
      });
      return { transcript, punctuated: punctuates, failed, read };
    } finally {
      decoder?.free();
    }
  });
}
