// Trains a tagger for marks and case.

import { EarshotError } from '../core/errors.js';
import { type OptionTypes, checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Progress } from '../core/types.js';
import { punctuationModule } from '../wasm/punctuation.js';
import { FEATURES } from './features.js';
import { Learner } from './learner.js';
import { Network, delayOf } from './network.js';
import { quantize, shapeOf } from './tagger-file.js';
import { Tagger } from './tagger.js';
import { endsSentence } from './tags.js';
import { type TaggedText, TrainingSet } from './training-set.js';
import { type RecognizedWord, asSpoken, carryTags, readPunctuated } from './training-text.js';

export interface PunctuatorText {
  /** Running text with marks and case. Line breaks do not end sentences. */
  text: string;
  /** A recogniser's words for the same speech, perhaps with times in seconds. They are learnt in place of the text's. */
  recognized?: string | readonly RecognizedWord[];
  /** How many times it is seen in an epoch. Default 1. */
  weight?: number;
}

export interface TrainPunctuatorOptions {
  texts: readonly (string | PunctuatorText)[];
  /** A code such as `de`, which the model keeps. For `en`, numbers in the text are learnt as they are spoken. */
  language?: string;
  /** Passes over the texts. Default 8. */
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
};

const NETWORK = { width: 64, delays: [1, 1, 2, 1, 1] };
/** F1 is best when a mark is written at somewhat less than even odds. */
const BIASES = [0, 0.4, 0.5, 0.7, 0, 0.3, 0.3];
const BATCH = 768;
const RATE = 0.004;
const DROPOUT = 0.12;
/** The share of English texts that keep their digits and hyphens, as some recognisers write them. */
const WRITTEN = 0.15;

/** Uniform in [0, 1): a Weyl sequence through MurmurHash3's finaliser. */
function seededRandom(seed: number): () => number {
  return () => {
    let bits = (seed = (seed + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

function tagText(given: string | PunctuatorText, english: boolean, random: () => number): TaggedText {
  const {
    text,
    recognized,
    weight = 1,
  } = typeof given === 'string' ? { text: given } : checkOptions(given, TEXT_OPTIONS);
  if (!(weight > 0 && weight <= 100))
    throw invalidOption(`${option('weight')} must be above 0 and at most 100, not ${weight}`);
  const written = readPunctuated(text);
  if (!recognized) return { words: english && random() >= WRITTEN ? asSpoken(written) : written, weight };
  const heard = typeof recognized === 'string' ? [{ word: recognized }] : recognized;
  return { words: carryTags(english ? asSpoken(written) : written, heard), weight };
}

/** The same texts, settings and seed give the same model. */
export function trainPunctuator(options: TrainPunctuatorOptions): Tagger {
  const {
    texts,
    language,
    epochs = 8,
    seed = 1,
    onProgress,
  } = checkOptions(options, TRAIN_PUNCTUATOR_OPTIONS);
  checkInteger(option('epochs'), epochs, 1, 1000);
  const random = seededRandom(checkInteger(option('seed'), seed, 0, 2 ** 32 - 1));
  const tagged = texts.map((text) => tagText(text, language === 'en', random));
  if (!tagged.some(({ words }) => words.some(({ mark }) => endsSentence(mark))))
    throw new EarshotError(
      'no sentence of the text ends with a mark; a punctuator learns from punctuated text',
    );
  const set = new TrainingSet(tagged);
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
    return quantize(workspace.floats(network.weights, network.layout.size), NETWORK.width);
  });
  return new Tagger({ ...described, ...weights });
}
