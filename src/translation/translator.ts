// Ordinary text in, ordinary text out.

import { checkLineArray } from '../text/references.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import { ByteReader, type Bytes } from '../core/byte-reader.js';
import type { Checksum } from '../core/checksum.js';
import { ModelReader, modelToBytes } from '../core/model-file.js';
import { freedError } from '../core/errors.js';
import type { Progress, TranscriptSegment } from '../core/types.js';
import { type TranslationWorkspace, translationModule } from '../wasm/translation.js';
import type { Candidate } from './candidates.js';
import { putCapitals } from './casing.js';
import {
  BEAM_SEARCH_OPTIONS,
  type Decoded,
  type Decoding,
  Decoder,
  type SearchSettings,
  checkSearch,
} from './decoder.js';
import type { LanguageModel } from '../lm/language-model.js';
import { type Model, type TranslatorSettings, readModel, sectionsOf } from './model.js';
import type { PhraseTable } from './phrase-table.js';
import { figureOf, joinFigures, partFigures } from './figures.js';
import {
  type Passage,
  type Translatable,
  type TranslateResult,
  type TranslatedPassage,
  passagesOf,
  resultOf,
} from './passages.js';
import { postProcess } from './post-process.js';
import { detokenize, isTerminal, textOf, tokenize } from './tokens.js';
import { isEnglish } from '../text/language.js';
import { isNumberWord } from '../text/numbers/read.js';
import { UNIT_WORDS } from '../text/numbers/quantities.js';

/** A longer line is decoded a window at a time, so that time grows with its length. */
export const WINDOW = 200;
/** The end of a window lacks what follows, and is decoded again with the next. */
const OVERLAP = 16;

export interface TranslateOptions extends SearchSettings {
  /** Whether a line may hold several sentences. Default: if it is longer than nearly all that were trained on. */
  running?: boolean;
  /** In one language, lets the model mend words too, but for numbers and negations. Default false. */
  rewrite?: boolean;
  /** In lines, or in runs of cues. */
  onProgress?: Progress;
}

export const TRANSLATE_OPTIONS: OptionTypes<TranslateOptions> = {
  ...BEAM_SEARCH_OPTIONS,
  running: 'boolean',
  rewrite: 'boolean',
  onProgress: 'function',
};

/** Where to cut a window: source and target tokens taken. After its last whole sentence, or else its last phrase. */
function cutOf({ tokens, phrases }: Decoded): [source: number, target: number] {
  let [covered, farthest] = [0, 0];
  let [any, sentence]: ([number, number] | undefined)[] = [];
  for (let at = 0; at < phrases.length; at += 3) {
    covered += phrases[at + 1] - phrases[at];
    farthest = Math.max(farthest, phrases[at + 1]);
    if (covered > WINDOW - OVERLAP && any) break;
    if (covered < farthest) continue;
    any = [covered, phrases[at + 2]];
    if (covered > WINDOW / 4 && isTerminal(tokens[any[1] - 1] ?? '')) sentence = any;
  }
  return sentence ?? any!;
}

/** Words of the language model that are enough to tell its language. */
const LANGUAGE_SAMPLE = 500;

/** The last words of n-grams from all over the model, which has a common word in many. */
function sampleWords({ ngrams: { words, lasts } }: LanguageModel): string[] {
  const count = Math.min(LANGUAGE_SAMPLE, lasts.length);
  return Array.from({ length: count }, (_, i) => words[lasts[Math.floor((i * lasts.length) / count)]] ?? '');
}

/** The decoder's key for a word that must come out as it went in. A number may be written in any way. */
function wordOf(token: string): string | undefined {
  const word = textOf(token).toLowerCase();
  return /\p{L}/u.test(word) && !isNumberWord(word) && !UNIT_WORDS.has(word) && word !== 'point'
    ? word
    : undefined;
}

export class Translator {
  readonly settings: Readonly<TranslatorSettings>;
  /** @internal The model is kept packed, at a fifth of the size, since decoding needs only the decoder's copy. */
  readonly file: Uint8Array;
  private held?: Decoder;
  private readonly english: boolean;

  /** @internal */
  constructor(model: Model, file = modelToBytes(sectionsOf(model)), workspace?: TranslationWorkspace) {
    const { table, languageModel, settings } = model;
    [this.settings, this.file] = [settings, file];
    const { weights, marks, oneLanguage } = settings;
    this.english = isEnglish(sampleWords(languageModel));
    this.held = new Decoder(
      table,
      languageModel,
      { ...checkSearch(settings), weights, marks, copyAny: oneLanguage },
      workspace,
      oneLanguage ? wordOf : figureOf,
    );
  }

  private get decoder(): Decoder {
    if (!this.held) throw freedError('translator');
    return this.held;
  }

  /** Copies of the phrase table and the language model. */
  unpack(): { table: PhraseTable; languageModel: LanguageModel } {
    const { table, languageModel } = readModel(new ModelReader(this.file));
    return { table, languageModel };
  }

  /** A line for each line, or a segment for each segment. With `rewrite`, the result lists the edits beside that. */
  translate<Input extends Translatable, Rewrite extends boolean = false>(
    input: Input,
    options: TranslateOptions & { rewrite?: Rewrite } = {},
  ): TranslateResult<Input, Rewrite> {
    const done = this.translatePassages(passagesOf(input, this.settings.oneLanguage), options);
    return resultOf<Input, Rewrite>(input, done, options.rewrite);
  }

  /** @internal */
  translatePassages(passages: readonly Passage[], options: TranslateOptions): TranslatedPassage[] {
    const search = checkSearch(checkOptions(options, TRANSLATE_OPTIONS), this.settings);
    const { oneLanguage } = this.settings;
    if (options.rewrite && !oneLanguage)
      throw invalidOption(`${option('rewrite')} has no effect between two languages; leave it out`);
    return passages.map((passage, i) => {
      const done = oneLanguage
        ? this.postProcess(passage, search, options)
        : { segments: passage.map((segment) => this.translateSegment(segment, search, options)), edits: [] };
      options.onProgress?.(i + 1, passages.length);
      return done;
    });
  }

  private postProcess(
    passage: Passage,
    search: Required<SearchSettings>,
    options: TranslateOptions,
  ): TranslatedPassage {
    const rewrite = options.rewrite ?? false;
    // Timed segments are cut by the clock, so any of them may hold several sentences.
    const running = options.running ?? (passage[0].start !== undefined || undefined);
    return postProcess(passage, {
      english: this.english,
      startsSentence: this.settings.casing.lineStart,
      rewrite,
      decode: (source) => this.decode(source, search, running ?? this.isLong(source), !rewrite),
    });
  }

  /** The times of the source's words say nothing of the translation's. */
  private translateSegment(
    { words: _words, alternatives: _alternatives, ...segment }: TranscriptSegment,
    search: Required<SearchSettings>,
    options: TranslateOptions,
  ): TranscriptSegment {
    const source = tokenize(segment.text);
    const running = options.running ?? this.isLong(source);
    const hasFigures = source.some(figureOf);
    const { tokens } = this.decode(hasFigures ? joinFigures(source) : source, search, running, hasFigures);
    return { ...segment, text: this.finish(hasFigures ? partFigures(tokens) : tokens, running) };
  }

  private isLong(source: readonly string[]): boolean {
    return source.length > this.settings.longestSentence;
  }

  private decode(
    source: string[],
    search: Required<SearchSettings>,
    running: boolean,
    keyed: boolean,
  ): Decoding {
    const [tokens, phrases]: [string[], number[]] = [[], []];
    for (let at = 0; at < source.length;) {
      const [best] = this.decoder.run(source.slice(at, at + WINDOW), 1, search, running, keyed);
      const [used, made] = at + WINDOW < source.length ? cutOf(best) : [WINDOW, best.tokens.length];
      for (let i = 0; i < best.phrases.length && best.phrases[i] < used; i += 3)
        phrases.push(at + best.phrases[i], at + best.phrases[i + 1], tokens.length + best.phrases[i + 2]);
      for (let i = 0; i < made; i++) tokens.push(best.tokens[i]);
      at += used;
    }
    return { tokens, phrases };
  }

  private finish(tokens: string[], running: boolean): string {
    const { lineStart, sentenceStart } = this.settings.casing;
    return detokenize(
      putCapitals(tokens, { lineStart, sentenceStart: sentenceStart || (running && lineStart) }),
    );
  }

  /** @internal For tuning, which leaves the decoder with other weights than the settings'. */
  candidates(source: readonly string[], weights: readonly number[], count: number): Candidate[] {
    this.decoder.weights = [...weights];
    return this.decoder
      .run(source, count)
      .map(({ tokens, features }) => ({ text: this.finish(tokens, false), features }));
  }

  /** The model file. */
  toBytes(): Uint8Array {
    return this.file.slice();
  }

  static fromBytes(bytes: Bytes): Translator {
    return Translator.read(bytes);
  }

  /** @internal */
  static read(bytes: Bytes, checksum?: Checksum): Translator {
    const reader = new ByteReader(bytes);
    const file = reader.takeRest('the model');
    const workspace = translationModule().acquire(0);
    try {
      return new Translator(readModel(new ModelReader(file, checksum), workspace), file, workspace);
    } catch (error) {
      workspace.release();
      throw error;
    }
  }

  /** Gives back the decoder's memory. It can still be saved, but no longer translates. */
  free(): void {
    this.held?.free();
    this.held = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

export function checkTranslatable(lines: readonly string[], name = 'the text'): readonly string[] {
  return checkLineArray(name, lines);
}
