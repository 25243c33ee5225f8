// Trains a tagger for marks and case.

import { EarshotError, formatCount, within } from '../core/errors.js';
import { type OptionTypes, checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Progress, TimedText } from '../core/types.js';
import { isEnglish, targetLanguage } from '../text/language.js';
import { punctuationModule } from '../wasm/punctuation.js';
import { FEATURES, UNKNOWN_PAUSE } from './features.js';
import { Learner } from './learner.js';
import { Network, delayOf } from './network.js';
import { quantize, shapeOf } from './tagger-file.js';
import { Tagger } from './tagger.js';
import { endsSentence } from './tags.js';
import { TrainingSet } from './training-set.js';
import { type TaggedWord, asSpoken, carryTags, readPunctuated } from './training-text.js';

export interface PunctuatorText {
  /** Running text with marks and case. Line breaks do not end sentences. */
  text: string;
  /** A recogniser's words for the same speech, perhaps with times in seconds. They are learnt in place of the text's. */
  recognized?: string | readonly TimedText[];
  /** How many times it is seen in an epoch. Default 1. */
  weight?: number;
  /** What a message calls it. */
  name?: string;
}

export interface TrainPunctuatorOptions {
  texts: readonly (string | PunctuatorText)[];
  /** A code such as `de`, which the model keeps. English is detected, and its numbers are learnt as they are spoken. */
  language?: string;
  /** Passes over the texts. Default 8, and up to 40 for little text. */
  epochs?: number;
  /** Default 1. */
  seed?: number;
  /** Counts batches. */
  onProgress?: Progress;
}

export const TRAIN_PUNCTUATOR_OPTIONS: OptionTypes<TrainPunctuatorOptions> = {
  texts: 'object',
  language: 'string',
  epochs: 'number',
  seed: 'number',
  onProgress: 'function',
};
const TEXT_OPTIONS: OptionTypes<PunctuatorText> = {
  text: 'string',
  recognized: ['string', 'object'],
  weight: 'number',
  name: 'string',
};

const NETWORK = { width: 64, delays: [1, 1, 2, 1, 1] };
/** F1 is best when a mark is written at somewhat less than even odds. */
const BIASES = [0, 0.2, 0.35, 0.9, 0, 0.2, 0.2];
const BATCH = 768;
const RATE = 0.004;
const DROPOUT = 0.15;
/** The share of English texts that keep their digits and hyphens, as some recognisers write them. */
const WRITTEN = 0.15;
/** About 10 million words, each of which is an object until the training set is made. */
const MOST_CHARACTERS = 60_000_000;
/** A text whose sentences average this many words is taken to be unpunctuated. */
const LONGEST_SENTENCE = 200;

/** Uniform in [0, 1): a Weyl sequence through MurmurHash3's finaliser. */
function seededRandom(seed: number): () => number {
  return () => {
    let bits = (seed = (seed + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

function checkTexts(texts: TrainPunctuatorOptions['texts']): PunctuatorText[] {
  if (!Array.isArray(texts) || texts.length === 0)
    throw invalidOption(`${option('texts')} must be an array of one or more punctuated texts`);
  let length = 0;
  return texts.map((given: string | PunctuatorText) => {
    const own = typeof given === 'string' ? { text: given } : checkOptions(given, TEXT_OPTIONS);
    const { text, recognized, weight } = own;
    if (typeof text !== 'string') throw invalidOption(`each of the texts needs its ${option('text')}`);
    if (!((weight ?? 1) >= 0.01 && (weight ?? 1) <= 100))
      throw invalidOption(`${option('weight')} must be from 0.01 to 100, not ${weight}`);
    const heard = recognized ?? '';
    if (
      typeof heard !== 'string' &&
      !(Array.isArray(heard) && heard.every((word) => typeof word?.text === 'string'))
    )
      throw invalidOption(`${option('recognized')} must be a string, or an array of { text, start, end }`);
    if ((length += text.length) > MOST_CHARACTERS) {
      throw new EarshotError(
        `a punctuator trains on at most ${formatCount(MOST_CHARACTERS)} characters; give it a part of the text`,
        { code: 'LIMIT_EXCEEDED' },
      );
    }
    return own;
  });
}

function tagWords(
  { text, recognized }: PunctuatorText,
  english: boolean,
  random: () => number,
): TaggedWord[] {
  const written = readPunctuated(text);
  if (!recognized) return english && random() >= WRITTEN ? asSpoken(written) : written;
  const heard = typeof recognized === 'string' ? [{ text: recognized }] : recognized;
  return carryTags(english ? asSpoken(written) : written, heard);
}

/** A text without marks would teach the model to write none. */
function checkMarks(words: readonly TaggedWord[]): void {
  if (words.filter(({ word }) => /[。，、]./.test(word)).length > words.length / 20)
    throw new EarshotError('its marks stand inside its words; put spaces between the words', {
      code: 'UNSUPPORTED',
    });
  const ends = words.filter(({ mark }) => endsSentence(mark)).length;
  if (words.length >= LONGEST_SENTENCE * (ends + 1)) {
    throw new EarshotError(
      `its ${formatCount(words.length)} words have ${formatCount(ends)} full stops or question marks; a punctuator learns from punctuated text`,
    );
  }
}

/** The same texts, settings and seed give the same model. */
export function trainPunctuator(options: TrainPunctuatorOptions): Tagger {
  const { seed, onProgress } = checkOptions(options, TRAIN_PUNCTUATOR_OPTIONS);
  const texts = checkTexts(options.texts);
  checkInteger(option('epochs'), options.epochs ?? 1, 1, 1000);
  const random = seededRandom(checkInteger(option('seed'), seed ?? 1, 0, 2 ** 32 - 1));
  const english = isEnglish(
    texts.flatMap(({ text }) => text.split('\n')),
    options.language,
  );
  const language = english ? 'en' : options.language ? targetLanguage(options.language) : undefined;
  const tagged = texts.map((text, i) =>
    within(text.name ?? `text ${i + 1}`, () => {
      const words = tagWords(text, english, random);
      checkMarks(words);
      return { words, weight: text.weight ?? 1 };
    }),
  );
  if (!tagged.some(({ words }) => words.some(({ mark }) => endsSentence(mark))))
    throw new EarshotError('no sentence ends with a mark; a punctuator learns from punctuated text');
  const set = new TrainingSet(tagged);
  const epochs = options.epochs ?? Math.max(8, Math.min(40, Math.round((500 * BATCH) / set.epochWords)));
  const described = { language, ...NETWORK, biases: BIASES, vocabulary: set.vocabulary, forms: set.forms };

  const weights = punctuationModule().borrow((workspace) => {
    const network = new Network(workspace, shapeOf(described), BATCH);
    const learner = new Learner(network, DROPOUT, random);
    const view = (pointer: number): Int8Array => new Int8Array(workspace.u8.buffer, pointer, BATCH);
    const { labels } = learner;
    const batches = set.batches(
      workspace.integers(network.features, BATCH * FEATURES),
      { mark: view(labels.mark), case: view(labels.case), question: view(labels.question) },
      delayOf(network.shape),
      random,
    );
    const steps = Math.ceil((epochs * set.epochWords) / BATCH);
    const warmUp = Math.min(200, steps / 10);
    for (let step = 0; step < steps; step++) {
      batches.next();
      learner.backward();
      learner.update(RATE * Math.min(1, (step + 1) / warmUp) * (1 - step / steps));
      onProgress?.(step + 1, steps);
    }
    const learnt = workspace.floats(network.weights, network.layout.size);
    const { width } = NETWORK;
    // A kind of pause that was not learnt counts as unknown, so times cannot mislead a model of plain text.
    for (const row of set.rarePauses())
      learnt.copyWithin(row * width, UNKNOWN_PAUSE * width, (UNKNOWN_PAUSE + 1) * width);
    return quantize(learnt, width);
  });
  return new Tagger({ ...described, ...weights });
}
