// Ordinary text in, ordinary text out.

import { checkLineArray } from '../text/references.js';
import { type OptionTypes, checkOptions } from '../core/options.js';
import { ByteReader, type Bytes } from '../core/byte-reader.js';
import type { Checksum } from '../core/checksum.js';
import { ModelReader, modelToBytes } from '../core/model-file.js';
import { freedError } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import { type TranslationWorkspace, translationModule } from '../wasm/translation.js';
import type { Candidate } from './candidates.js';
import { putCapitals } from './casing.js';
import { BEAM_SEARCH_OPTIONS, type Decoded, Decoder, type SearchSettings, checkSearch } from './decoder.js';
import type { LanguageModel } from '../lm/language-model.js';
import { type Model, type TranslatorSettings, readModel, sectionsOf } from './model.js';
import type { PhraseTable } from './phrase-table.js';
import { detokenize, isTerminal, tokenize } from './tokens.js';

/** A longer line is decoded a window at a time, so that time grows with its length. */
export const WINDOW = 200;
/** The end of a window lacks what follows, and is decoded again with the next. */
const OVERLAP = 16;

export interface TranslateOptions extends SearchSettings {
  /** Whether a line may hold several sentences. Default: if it is longer than nearly all that were trained on. */
  running?: boolean;
  /** In lines. */
  onProgress?: Progress;
}

export const TRANSLATE_OPTIONS: OptionTypes<TranslateOptions> = {
  ...BEAM_SEARCH_OPTIONS,
  running: 'boolean',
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

export class Translator {
  readonly settings: Readonly<TranslatorSettings>;
  /** @internal The model is kept packed, at a fifth of the size, since decoding needs only the decoder's copy. */
  readonly file: Uint8Array;
  private held?: Decoder;

  /** @internal */
  constructor(model: Model, file = modelToBytes(sectionsOf(model)), workspace?: TranslationWorkspace) {
    const { table, languageModel, settings } = model;
    [this.settings, this.file] = [settings, file];
    const { weights, marks, oneLanguage } = settings;
    this.held = new Decoder(
      table,
      languageModel,
      { ...checkSearch(settings), weights, marks, copyAny: oneLanguage },
      workspace,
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

  /** A line for each line. */
  translate(line: string, options?: TranslateOptions): string;
  translate(lines: readonly string[], options?: TranslateOptions): string[];
  translate(lines: string | readonly string[], options: TranslateOptions = {}): string | string[] {
    if (typeof lines === 'string') return this.translate(lines.split(/\r?\n/), options).join('\n');
    const search = checkSearch(checkOptions(options, TRANSLATE_OPTIONS), this.settings);
    return checkTranslatable(lines).map((line, i) => {
      const text = this.translateTokens(tokenize(line), search, options.running);
      options.onProgress?.(i + 1, lines.length);
      return text;
    });
  }

  private translateTokens(source: string[], search: Required<SearchSettings>, given?: boolean): string {
    const running = given ?? source.length > this.settings.longestSentence;
    const target: string[] = [];
    for (let at = 0; at < source.length;) {
      const [best] = this.decoder.run(source.slice(at, at + WINDOW), 1, search, running);
      const [used, made] = at + WINDOW < source.length ? cutOf(best) : [WINDOW, best.tokens.length];
      for (let i = 0; i < made; i++) target.push(best.tokens[i]);
      at += used;
    }
    return this.finish(target, running);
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
