// A tagger as a model file. docs/punctuator.md gives the layout.

import type { Bytes } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import { ModelReader, damagedModel, jsonSection, modelToBytes } from '../core/model-file.js';
import { FIRST_WORD } from './features.js';
import { type Shape, delayOf, layoutOf } from './network.js';
import { HEADS } from './tags.js';

/** The name of the first section, by which a file is known for a punctuator. */
export const TAGGER_SECTION = 'punctuator';
/** Features are computed, not stored, so a change to them needs a new version too. */
const VERSION = 1;
const MOST_DELAY = 7;

export interface TaggerSettings {
  language?: string;
  width: number;
  delays: readonly number[];
  /** Added to the scores of marks and then of case before the best is chosen. */
  biases: readonly number[];
}

export interface TaggerModel extends TaggerSettings {
  vocabulary: readonly string[];
  /** Words whose special form is not upper case. */
  forms: readonly string[];
  /** Each run of `width` weights is its codes times one scale. */
  scales: Float32Array;
  codes: Int8Array;
}

export function shapeOf({
  vocabulary,
  width,
  delays,
}: Pick<TaggerModel, 'vocabulary' | 'width' | 'delays'>): Shape {
  return { rows: FIRST_WORD + vocabulary.length, width, delays };
}

export function quantize(weights: Float32Array, width: number): Pick<TaggerModel, 'scales' | 'codes'> {
  const scales = Float32Array.from({ length: Math.ceil(weights.length / width) }, (_, run) =>
    weights
      .subarray(run * width, (run + 1) * width)
      .reduce((most, x) => Math.max(most, Math.abs(x) / 127), 0),
  );
  return { scales, codes: Int8Array.from(weights, (x, i) => Math.round(x / scales[Math.floor(i / width)])) };
}

export function dequantize({ scales, codes, width }: TaggerModel, out: Float32Array): void {
  for (let i = 0; i < codes.length; i++) out[i] = codes[i] * scales[Math.floor(i / width)];
}

export function writeTagger({ vocabulary, forms, scales, codes, ...settings }: TaggerModel): Uint8Array {
  return modelToBytes([
    jsonSection(TAGGER_SECTION, { version: VERSION, ...settings }),
    jsonSection('vocabulary', vocabulary),
    jsonSection('forms', forms),
    ['scales', scales],
    ['weights', codes],
  ]);
}

function isListOf(list: unknown, fits: (item: unknown) => boolean): boolean {
  return Array.isArray(list) && list.every(fits);
}

function isSound(model: Omit<TaggerModel, 'scales' | 'codes'>): boolean {
  const { language = '', width, delays, biases, vocabulary, forms } = model;
  return (
    [[language], vocabulary, forms].every((list) => isListOf(list, (item) => typeof item === 'string')) &&
    Number.isInteger(width) &&
    width > 0 &&
    width % 8 === 0 &&
    isListOf(delays, (delay) => delay === 0 || delay === 1 || delay === 2) &&
    delayOf(shapeOf(model)) > 0 &&
    delayOf(shapeOf(model)) <= MOST_DELAY &&
    isListOf(biases, Number.isFinite) &&
    biases.length === HEADS.mark.classes + HEADS.case.classes
  );
}

export function readTagger(bytes: Bytes): TaggerModel {
  const reader = new ModelReader(bytes);
  reader.expectKind(TAGGER_SECTION);
  const { version, ...settings } = { ...reader.json<TaggerSettings & { version: number }>(TAGGER_SECTION) };
  if (version > VERSION) {
    throw new EarshotError(
      `the punctuator has version ${version}, newer than the ${VERSION} that this earshot reads; upgrade earshot`,
      { code: 'UNSUPPORTED' },
    );
  }
  const described = {
    ...settings,
    vocabulary: reader.json<string[]>('vocabulary'),
    forms: reader.json<string[]>('forms'),
  };
  if (version !== VERSION || !isSound(described)) throw damagedModel('its settings are impossible');
  const { size } = layoutOf(shapeOf(described));
  reader.expect(size);
  const scales = reader.into('scales', new Float32Array(Math.ceil(size / settings.width)));
  const codes = reader.into('weights', new Int8Array(size));
  reader.finish();
  return { ...described, scales, codes };
}
