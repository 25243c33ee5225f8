import { EarshotError, formatCount } from '../../core/errors.js';
import { MODEL_MAGIC } from '../../core/model-file.js';
import { invalidOption } from '../../core/options.js';
import { openContent } from '../../formats/gzip.js';
import { peekText } from '../../formats/lines.js';
import type { TranscriptFormat } from '../../formats/transcripts/read.js';
import { LANGUAGE_MODEL_OPTIONS, LanguageModel, type LanguageModelOptions } from '../../lm/language-model.js';
import { SENTENCE_OPTIONS, type SentenceOptions, spokenSentences } from '../../lm/sentences.js';
import { isEnglish } from '../../text/language.js';
import { statsOf } from '../file-use.js';
import { displayName, withFile } from '../input.js';
import { loadLanguageModel } from '../language-model.js';
import { deliver, extensionOf, isArpaName } from '../results.js';
import { openTranscript } from '../transcripts.js';
import { JOB_OPTIONS, type JobOptions, modelOutput, refuseUnused, runJob, stage } from './job.js';

const OPTIONS = { ...JOB_OPTIONS, ...LANGUAGE_MODEL_OPTIONS, ...SENTENCE_OPTIONS, format: 'string' } as const;

export interface LmJobOptions extends JobOptions, LanguageModelOptions, SentenceOptions {
  /** An ARPA file if it ends in .arpa, and else a model file. */
  output: string;
  format?: TranscriptFormat;
}

export interface LmReport {
  /** What the files were read as. */
  read: string;
  /** Whether the text was taken for English, and its numbers spoken. These three are absent if a model was converted. */
  english?: boolean;
  sentences?: number;
  words?: number;
  /** The number of each order. */
  ngrams: readonly number[];
  /** The size of the model's file. */
  bytes: number;
}

type Made = Omit<LmReport, 'ngrams' | 'bytes'> & { model: LanguageModel };

function holdsModel(path: string): boolean {
  // A pipe can be read only once, and is taken for text.
  if (!statsOf(path)?.isFile()) return false;
  const start = withFile(path, (source) => peekText(openContent(source)));
  return start.startsWith(MODEL_MAGIC) || /^\\data\\\s+ngram /im.test(start);
}

function convert(path: string, options: LmJobOptions): Made {
  refuseUnused(options, ['order', 'language', 'upperCase', 'format'], 'on a model that is already trained');
  return { model: loadLanguageModel(path), read: `${path} as a language model` };
}

function train(paths: readonly string[], options: LmJobOptions): Made {
  const kinds = new Set<string>();
  const texts = paths.map((path, i) => {
    stage(options, 'Reading')?.(i, paths.length);
    const { source, recordings } = openTranscript(path, { format: options.format, role: 'reference' });
    kinds.add(paths.length > 1 ? source!.split(', ')[0] : source!);
    // A blank line keeps a sentence from running on into the next recording.
    return recordings.flatMap(({ segments }) => [...segments.map(({ text }) => text), '']);
  });
  const name = displayName(paths[0]) + (paths.length > 1 ? ` and ${formatCount(paths.length - 1)} more` : '');
  const english = isEnglish(texts.flat(), options.language);
  // 'und' is the code for an undetermined language.
  const language = options.language ?? (english ? 'en' : 'und');
  const sentences = texts.flatMap((lines) =>
    spokenSentences(lines, { language, upperCase: options.upperCase }),
  );
  if (sentences.length === 0)
    throw new EarshotError(`${name}: it holds no words to train on; give some text`);
  stage(options, 'Training')?.(0, 1);
  return {
    model: LanguageModel.train(sentences, { order: options.order }),
    read: `${name} as ${[...kinds].join(' and ')}`,
    english,
    sentences: sentences.length,
    words: sentences.reduce((sum, { length }) => sum + length, 0),
  };
}

/** Trains a recogniser's language model on written text or on transcripts, or converts one, and writes it. */
export function lm(inputs: string | readonly string[], options: LmJobOptions): Promise<LmReport> {
  return runJob(options, OPTIONS, async () => {
    const output = modelOutput(options);
    if (extensionOf(output) === '.gz')
      throw invalidOption(`${output}: a model is written without gzip; leave .gz off its name`);
    const paths = [inputs ?? []].flat();
    if (paths.length === 0) throw invalidOption('name the text to train on');
    const trained = paths.find(holdsModel);
    if (trained && paths.length > 1)
      throw new EarshotError(
        `${trained}: it is a model, not text; give it alone to convert it, or leave it out`,
      );
    const { model, ...report } = trained ? convert(trained, options) : train(paths, options);
    await deliver([[output, isArpaName(output) ? model.toArpa() : [model.toBytes()]]]);
    return { ...report, ngrams: model.counts, bytes: Number(statsOf(output)?.size ?? 0) };
  });
}
