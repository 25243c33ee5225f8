// N-grams in a model file: a language model's own, or a translator's. docs/language-models.md gives the layout.

import { EarshotError } from '../core/errors.js';
import { type ModelReader, type Section, damagedModel, jsonSection } from '../core/model-file.js';
import { PackedLists, inUnits, packIntegers } from '../core/packed-integers.js';
import { type Ngrams, byParent } from './ngrams.js';

const VERSION = 1;
/** Logarithms are stored as whole numbers of these. */
export const NGRAM_UNIT = 1 / 1024;

export function isWordList(words: unknown): boolean {
  return Array.isArray(words) && words.every((word) => typeof word === 'string' && word);
}

export function ngramSections({ parents, lasts, probabilities, backoffs }: Ngrams): Section[] {
  return [
    ['ngramParents', packIntegers(parents, true)],
    ['ngramWords', packIntegers(lasts)],
    ['probabilities', packIntegers(inUnits(probabilities, NGRAM_UNIT))],
    ['backoffs', packIntegers(inUnits(backoffs, NGRAM_UNIT))],
  ];
}

export function readNgrams(lists: PackedLists, words: string[], nodes: number): Ngrams {
  return {
    words,
    parents: lists.integers('ngramParents', nodes, true),
    lasts: lists.integers('ngramWords', nodes),
    probabilities: lists.logarithms('probabilities', nodes, NGRAM_UNIT),
    backoffs: lists.logarithms('backoffs', nodes, NGRAM_UNIT),
  };
}

export function sectionsOf(ngrams: Ngrams): Section[] {
  return [
    jsonSection('languageModel', { version: VERSION, nodes: ngrams.parents.length }),
    jsonSection('words', ngrams.words),
    ...ngramSections(byParent(ngrams)),
  ];
}

export function readLanguageModel(reader: ModelReader): Ngrams {
  reader.expectKind('languageModel');
  const { version, nodes } = { ...reader.json<{ version: number; nodes: number }>('languageModel') };
  if (version > VERSION) {
    throw new EarshotError(
      `the language model has version ${version}, newer than the ${VERSION} that this earshot reads; upgrade earshot`,
      { code: 'UNSUPPORTED' },
    );
  }
  const words = reader.json<string[]>('words');
  if (version !== VERSION || !Number.isInteger(nodes) || nodes < 1 || !isWordList(words))
    throw damagedModel('its description is malformed');
  // Each node takes at least a byte of each list.
  reader.expect(4 * nodes);
  const ngrams = readNgrams(new PackedLists(reader), words, nodes);
  reader.finish();
  return ngrams;
}
