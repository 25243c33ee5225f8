// A translation model and its file. docs/formats.md lists the sections.

import { type ModelReader, type Section, damagedModel, jsonSection } from '../core/model-file.js';
import { PackedLists, inUnits, packIntegers } from '../core/packed-integers.js';
import type { TranslationWorkspace } from '../wasm/translation.js';
import type { Casing } from './casing.js';
import { type SearchSettings, checkSearch } from './decoder.js';
import { LanguageModel } from '../lm/language-model.js';
import { NGRAM_UNIT, isWordList, ngramSections, readNgrams } from '../lm/ngram-file.js';
import { PhraseTable } from './phrase-table.js';
import { type Features, toVector } from './weights.js';

/** The logarithms of phrase pairs are stored as whole numbers of these. */
const FEATURE_UNIT = 1 / 32;

export interface TranslatorSettings extends Required<SearchSettings> {
  weights: Features;
  /** Whether it post-processes: any token may then pass through. */
  oneLanguage: boolean;
  casing: Casing;
  /** Punctuation that may be inserted after any phrase. */
  marks: string[];
  /** A line with more tokens than this is taken for running text. */
  longestSentence: number;
}

export interface Model {
  table: PhraseTable;
  languageModel: LanguageModel;
  settings: TranslatorSettings;
}

interface Description extends TranslatorSettings {
  sizes: Record<'ngrams' | 'phrases' | 'pairs' | 'targets' | 'width', number>;
}

/** Copies with the logarithms that a file would keep, so that a model translates the same once it is saved. */
export function asStored(
  table: PhraseTable,
  languageModel: LanguageModel,
): Pick<Model, 'table' | 'languageModel'> {
  const { ngrams } = languageModel;
  const rounded = (values: Float32Array, unit: number): Float32Array =>
    inUnits(values, unit).map((value) => value * unit);
  const [probabilities, backoffs] = [ngrams.probabilities, ngrams.backoffs].map((values) =>
    rounded(values, NGRAM_UNIT),
  );
  return {
    table: new PhraseTable({ ...table.pairs, features: rounded(table.pairs.features, FEATURE_UNIT) }),
    languageModel: new LanguageModel({ ...ngrams, probabilities, backoffs }),
  };
}

export function sectionsOf({ table, languageModel, settings }: Model): Section[] {
  const { ngrams } = languageModel;
  const { pairs, size, width } = table;
  const sizes = {
    ngrams: ngrams.parents.length,
    phrases: pairs.parents.length,
    pairs: size,
    targets: pairs.targets.ids.length,
    width,
  };
  return [
    jsonSection('translation', { ...settings, threshold: Math.min(settings.threshold, 1e30), sizes }),
    jsonSection('words', [ngrams.words, pairs.sourceWords, pairs.targetWords]),
    ...ngramSections(ngrams),
    ['phraseParents', packIntegers(pairs.parents, true)],
    ['phraseWords', packIntegers(pairs.lasts)],
    ['firstPairs', packIntegers(pairs.firstPairs, true)],
    ['targetStarts', packIntegers(pairs.targets.starts, true)],
    ['targets', packIntegers(pairs.targets.ids)],
    ['features', packIntegers(inUnits(pairs.features, FEATURE_UNIT))],
  ];
}

/** A decoder's tables take at most this many times the model's arrays, and this many bytes more. */
const [DECODER_GROWTH, DECODER_EXTRA] = [3, 2 ** 22];

/** With a `workspace`, the arrays lie in it, and are good only for making one decoder there. */
export function readModel(reader: ModelReader, workspace?: TranslationWorkspace): Model {
  let values = 0;
  reader.expectKind('translation');
  const { sizes, ...settings } = reader.json<Description>('translation') ?? {};
  const vocabularies = reader.json<string[][]>('words');
  try {
    const { ngrams, phrases, pairs, targets, width } = sizes;
    toVector(settings.weights, Math.min(width, 1000));
    Object.assign(settings, checkSearch(settings));
    if (
      vocabularies.length !== 3 ||
      ![...vocabularies, settings.marks].every(isWordList) ||
      !settings.casing ||
      !(phrases > 0) ||
      ![ngrams, phrases, pairs, targets, width].every((size) => Number.isInteger(size) && size >= 0)
    )
      throw new TypeError();
    values = 4 * ngrams + 3 * phrases + pairs * (width + 1) + targets;
  } catch {
    throw damagedModel('its description is malformed');
  }
  const [words, sourceWords, targetWords] = vocabularies;
  reader.expect(values);
  // Growth would empty the views of the arrays, so it all comes first.
  workspace?.reserve(DECODER_GROWTH * 4 * values + DECODER_EXTRA + vocabularies[0].length);
  const room = (count: number): Int32Array =>
    workspace?.integers(workspace.allocate(4 * count), count) ?? new Int32Array(count);
  const lists = new PackedLists(reader, room);
  const languageModel = new LanguageModel(readNgrams(lists, words, sizes.ngrams));
  const table = new PhraseTable({
    sourceWords,
    targetWords,
    parents: lists.integers('phraseParents', sizes.phrases, true),
    lasts: lists.integers('phraseWords', sizes.phrases),
    firstPairs: lists.integers('firstPairs', sizes.phrases + 1, true),
    targets: {
      starts: lists.integers('targetStarts', sizes.pairs + 1, true),
      ids: lists.integers('targets', sizes.targets),
    },
    features: lists.logarithms('features', sizes.pairs * sizes.width, FEATURE_UNIT),
    width: sizes.width,
  });
  reader.finish();
  return { table, languageModel, settings };
}
