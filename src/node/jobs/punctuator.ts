import { existsSync } from 'node:fs';
import { EarshotError, formatCount } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import type { Recording, TimedText } from '../../core/types.js';
import {
  type PunctuatorText,
  type TrainPunctuatorOptions,
  trainPunctuator,
} from '../../punctuation/train.js';
import { statsOf } from '../file-use.js';
import { displayName } from '../input.js';
import { deliver } from '../results.js';
import { openTranscript } from '../transcripts.js';
import { loadCorpus } from '../translation.js';
import { JOB_OPTIONS, type JobOptions, modelOutput, runJob, stage } from './job.js';

const SETTINGS = { language: 'string', epochs: 'number', seed: 'number' } as const;
const OPTIONS = { ...JOB_OPTIONS, ...SETTINGS, asr: ['string', 'object'] } as const;

type Settings = Pick<TrainPunctuatorOptions, keyof typeof SETTINGS>;

export interface PunctuatorJobOptions extends JobOptions, Settings {
  output: string;
  /** Recogniser output for each of the texts, in their order: files, or patterns with {talk}. */
  asr?: string | readonly string[];
}

export interface PunctuatorReport {
  language?: string;
  /** Of the texts, and of the recogniser's output; `timedWords` of those have times of their own. */
  words: number;
  recognizedWords: number;
  timedWords: number;
  /** The size of the model's file. */
  bytes: number;
}

/** A corpus is aligned so many lines at a time. */
const CORPUS_LINES = 500;

/** A folder, FOLDER/NAME, or NAME.source. A corpus' other files can be read as text. */
function isCorpus(path: string): boolean {
  const stats = statsOf(path);
  if (stats) return stats.isDirectory() || path.endsWith('.source');
  return existsSync(`${path}.source`) || existsSync(`${path}.jsonl`);
}

function corpusTexts(path: string): PunctuatorText[] {
  const { source, target } = loadCorpus(path);
  return Array.from({ length: Math.ceil(source.length / CORPUS_LINES) }, (_, i) => {
    const part = (lines: readonly string[]): string =>
      lines.slice(i * CORPUS_LINES, (i + 1) * CORPUS_LINES).join('\n');
    return { name: path, text: part(target), recognized: part(source) };
  });
}

function textOf({ segments }: Recording): string {
  return segments.map(({ text }) => text).join('\n');
}

function wordsOf({ segments }: Recording): TimedText[] {
  return segments.flatMap((segment): TimedText[] => segment.words ?? [segment]);
}

function fileTexts(path: string, asr?: string): PunctuatorText[] {
  const { recordings } = openTranscript(path, { role: 'reference' });
  const heard = asr === undefined ? undefined : openTranscript(asr, { role: 'hypothesis' }).recordings;
  const byId = new Map(heard?.map((recording) => [recording.id, recording]));
  return recordings.map((recording) => {
    const name = displayName(path) + (recordings.length > 1 ? `, recording ${recording.id}` : '');
    if (!heard) return { name, text: textOf(recording) };
    const partner = recordings.length === 1 && heard.length === 1 ? heard[0] : byId.get(recording.id);
    if (!partner)
      throw new EarshotError(
        `${name}: ${displayName(asr!)} has no recording of that name; give both the same recordings`,
      );
    return { name, text: textOf(recording), recognized: wordsOf(partner) };
  });
}

function countWords(texts: readonly (string | TimedText)[]): number {
  return texts.reduce(
    (sum, own) => sum + ((typeof own === 'string' ? own : own.text).match(/\S+/g)?.length ?? 0),
    0,
  );
}

/** Trains a model for `punctuate` on punctuated texts or on corpora, and writes it. */
export function punctuator(
  inputs: string | readonly string[],
  options: PunctuatorJobOptions,
): Promise<PunctuatorReport> {
  return runJob(options, OPTIONS, async () => {
    const output = modelOutput(options);
    const [paths, asr] = [[inputs ?? []].flat(), [options.asr ?? []].flat()];
    if (paths.length === 0) throw invalidOption('name the punctuated text or the corpus to train on');
    const files = paths.filter((path) => !isCorpus(path));
    if (asr.length > 0 && asr.length !== files.length) {
      throw invalidOption(
        `${option('asr')} names ${formatCount(asr.length)} and the texts are ${formatCount(files.length)}; give one for each text, in the same order, or patterns with {talk}`,
      );
    }
    const texts = [
      ...files.flatMap((path, i) => fileTexts(path, asr[i])),
      ...paths.filter(isCorpus).flatMap(corpusTexts),
    ];
    const words = countWords(texts.map(({ text }) => text));
    if (words === 0) throw new EarshotError(`${displayName(paths[0])}: it holds no words to train on`);
    using model = trainPunctuator({
      ...pickOptions<Settings>(options, SETTINGS),
      texts,
      onProgress: stage(options, 'Training'),
    });
    const file = model.toBytes();
    await deliver([[output, [file]]]);
    const heard = texts.flatMap(({ recognized = [] }) =>
      typeof recognized === 'string' ? { text: recognized } : recognized,
    );
    return {
      language: model.language,
      words,
      recognizedWords: countWords(heard),
      timedWords: heard.filter(({ text, start }: TimedText) => start !== undefined && !text.includes(' '))
        .length,
      bytes: file.length,
    };
  });
}
