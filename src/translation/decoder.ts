// Phrase-based decoding of tokenised sentences. assembly/translation/beam.ts has the search.

import { EarshotError, formatCount, freedError, quote } from '../core/errors.js';
import { type OptionTypes, checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Ref } from '../wasm/struct.js';
import {
  INSERTABLE,
  LANGUAGE,
  ModelStruct,
  SentenceStruct,
  TERMINAL,
  type TranslationWorkspace,
  TranslationsStruct,
  floatsOf,
  listOf,
  translationModule,
} from '../wasm/translation.js';
import type { Pointer } from '../wasm/workspace.js';
import { capitalise } from './casing.js';
import type { LanguageModel } from '../lm/language-model.js';
import { putNgrams } from '../lm/ngrams.js';
import type { PhraseTable } from './phrase-table.js';
import { Vocabulary } from '../lm/sequences.js';
import { splitTokens, unescapeToken } from '../lm/tokens.js';
import { isTerminal } from './tokens.js';
import { putTrie } from '../lm/trie.js';
import { type Features, WEIGHT_OPTIONS, toFeatures, toVector, usualWeights } from './weights.js';

export const LONGEST_SENTENCE = 1000;
export const [MOST_DISTORTION, MOST_BEAM, MOST_BEST] = [30, 100_000, 10_000];

export interface SearchSettings {
  /** How far a phrase may start from the last one's end. 0 keeps the source's order. Default 6. */
  distortionLimit?: number;
  /** Hypotheses kept for each number of source tokens covered. Default 30. */
  beam?: number;
  /** Of those, only the ones within this many of the best, in units of the language model's weight. Default 4. */
  threshold?: number;
  /** Options for each source phrase. Default 20. */
  tableLimit?: number;
}

export const BEAM_SEARCH_OPTIONS: OptionTypes<SearchSettings> = {
  distortionLimit: 'number',
  beam: 'number',
  threshold: 'number',
  tableLimit: 'number',
};

export interface DecoderSettings extends SearchSettings {
  weights?: Partial<Features>;
  /** Lets any token pass through, and not only those that the table lacks. */
  copyAny?: boolean;
  /** Tokens of the language model that may be inserted after any phrase. */
  marks?: readonly string[];
}

const DECODER_OPTIONS: OptionTypes<DecoderSettings> = {
  ...BEAM_SEARCH_OPTIONS,
  weights: 'object',
  copyAny: 'boolean',
  marks: 'object',
};

/** A phrase pair is then used only if the tokens that have a key give the same keys on both its sides, in order. */
export type KeyOf = (token: string) => string | undefined;

export interface DecodeSettings extends SearchSettings {
  /** Translations to give. Default 1. */
  nbest?: number;
}

const DECODE_OPTIONS: OptionTypes<DecodeSettings> = { ...BEAM_SEARCH_OPTIONS, nbest: 'number' };

export interface Translation {
  /** Tokens, with spaces between. */
  text: string;
  score: number;
  features: Features;
  /** In target order. The places are the source tokens'. */
  phrases: { start: number; end: number; text: string }[];
}

export interface Decoding {
  tokens: string[];
  /** For each phrase: its source start and end, and the end of its tokens. */
  phrases: ArrayLike<number>;
}

/** The views hold until the decoder's next call. */
export interface Decoded extends Decoding {
  features: Float32Array;
  phrases: Int32Array;
}

export function checkSearch(
  settings: SearchSettings,
  defaults: SearchSettings = {},
): Required<SearchSettings> {
  const threshold = settings.threshold ?? defaults.threshold ?? 4;
  if (!(threshold > 0))
    throw invalidOption(`${option('threshold')} must be a number above 0, not ${quote(threshold)}`);
  return {
    distortionLimit: checkInteger(
      'distortionLimit',
      settings.distortionLimit ?? defaults.distortionLimit ?? 6,
      0,
      MOST_DISTORTION,
    ),
    beam: checkInteger('beam', settings.beam ?? defaults.beam ?? 30, 1, MOST_BEAM),
    threshold,
    tableLimit: checkInteger('tableLimit', settings.tableLimit ?? defaults.tableLimit ?? 20, 1, 1e6),
  };
}

export class Decoder {
  /** @internal */
  weights: number[];
  /** @internal */
  readonly search: Required<SearchSettings>;
  private readonly copyAny: boolean;
  private readonly sourceWords: Vocabulary;
  /** The language model's words, then the others of the table. */
  private readonly targetWords: Vocabulary;
  private readonly modelled: number;
  private readonly keys = new Vocabulary([]);
  private workspace?: TranslationWorkspace;
  private readonly model: Ref<'Model'>;
  private readonly bottom: Pointer;

  constructor(
    table: PhraseTable,
    languageModel: LanguageModel,
    settings: DecoderSettings = {},
    /** @internal Where the table and the language model were read into. The decoder then owns it. */
    given?: TranslationWorkspace,
    /** @internal */
    private readonly keyOf?: KeyOf,
  ) {
    checkOptions(settings, DECODER_OPTIONS);
    const weights = Object.entries(checkOptions(settings.weights ?? {}, WEIGHT_OPTIONS)).filter(
      ([, weight]) => weight !== undefined && weight !== null,
    );
    const { pairs, width } = table;
    this.weights = toVector({ ...usualWeights(false), ...Object.fromEntries(weights) }, width);
    this.search = checkSearch(settings);
    this.copyAny = settings.copyAny ?? false;
    this.sourceWords = new Vocabulary(pairs.sourceWords);
    this.targetWords = new Vocabulary(languageModel.ngrams.words);
    this.modelled = this.targetWords.words.length;
    const marks = Int32Array.from(settings.marks ?? [], (mark) => this.targetWords.find(mark) ?? -1).filter(
      (id) => id >= 0,
    );
    const kinds = Uint8Array.from(this.targetWords.words, (word) => (isTerminal(word) ? TERMINAL : 0));
    for (const mark of marks) kinds[mark] |= INSERTABLE;

    const workspace = (this.workspace = given ?? translationModule().acquire(0));
    const [targets, estimates] = [workspace.put(pairs.targets.ids), workspace.allocate(4 * table.size)];
    const ids = pairs.targetWords.map((word) => this.targetWords.add(word));
    const placed = workspace.integers(targets, pairs.targets.ids.length);
    for (let at = 0; at < placed.length; at++) placed[at] = ids[placed[at]];
    workspace.floats(estimates, table.size).fill(NaN);
    const keys = Int32Array.from(keyOf ? this.targetWords.words : [], (word) => {
      const key = keyOf!(word);
      return key === undefined ? -1 : this.keys.add(key);
    });
    this.model = ModelStruct.create(workspace, {
      ngrams: putNgrams(workspace, languageModel.ngrams),
      sources: putTrie(workspace, pairs),
      longest: table.longest,
      firstPairs: workspace.put(pairs.firstPairs),
      starts: workspace.put(pairs.targets.starts),
      targets,
      features: workspace.put(pairs.features),
      width,
      estimates,
      kinds: workspace.put(kinds),
      marks: workspace.put(marks),
      markCount: marks.length,
      keys: workspace.put(keys),
    });
    this.bottom = workspace.top;
  }

  /** The best translations of a tokenised sentence, with distinct tokens. Tokens that the table lacks pass through. */
  decode(sentence: string, settings: DecodeSettings = {}): Translation[] {
    checkOptions(settings, DECODE_OPTIONS);
    const textOf = (tokens: string[]): string => tokens.map(unescapeToken).join(' ');
    const found = this.run(
      splitTokens(sentence),
      checkInteger('nbest', settings.nbest ?? 1, 1, MOST_BEST),
      checkSearch(settings, this.search),
    );
    return found.map(({ tokens, features, phrases }) => ({
      text: textOf(tokens),
      score: features.reduce((sum, value, i) => sum + value * this.weights[i], 0),
      features: toFeatures(features),
      phrases: Array.from({ length: phrases.length / 3 }, (_, i) => ({
        start: phrases[3 * i],
        end: phrases[3 * i + 1],
        text: textOf(tokens.slice(phrases[3 * i - 1] ?? 0, phrases[3 * i + 2])),
      })),
    }));
  }

  /** A name that a recogniser wrote in lower case is copied as the language model knows it. */
  private copyOf(token: string, unknownWords: Vocabulary): number {
    const own = this.targetWords.find(token);
    const named = own === undefined ? this.targetWords.find(capitalise(token)) : undefined;
    return own ?? (named! < this.modelled ? named! : this.targetWords.words.length + unknownWords.add(token));
  }

  /** @internal With `running`, the tokens may be many sentences. Keys count only with `keyed`. */
  run(
    tokens: readonly string[],
    count: number,
    search = this.search,
    running = false,
    keyed = false,
  ): Decoded[] {
    const { workspace, sourceWords, weights } = this;
    if (!workspace) throw freedError('decoder');
    if (tokens.length === 0)
      return [{ tokens: [], features: new Float32Array(weights.length), phrases: new Int32Array(0) }];
    if (tokens.length > LONGEST_SENTENCE)
      throw new EarshotError(
        `the sentence has ${formatCount(tokens.length)} tokens, past a decoder's ${formatCount(LONGEST_SENTENCE)}; a Translator takes any length`,
        { code: 'LIMIT_EXCEEDED' },
      );
    workspace.top = this.bottom;
    const unknownWords = new Vocabulary([]);
    const [words, copies, keys, given] = [tokens.length, tokens.length, tokens.length, weights.length].map(
      (length) => workspace.allocate(4 * length),
    );
    for (const [i, token] of tokens.entries()) {
      const id = sourceWords.find(token) ?? sourceWords.find(token.toLowerCase());
      workspace.i32[words / 4 + i] = id ?? -1;
      workspace.i32[copies / 4 + i] = this.copyOf(token, unknownWords);
      const key = keyed ? this.keyOf?.(token) : undefined;
      // A key that no target word has matches none.
      workspace.i32[keys / 4 + i] = key === undefined ? -1 : (this.keys.find(key) ?? this.keys.words.length);
    }
    workspace.f32.set(weights, given / 4);
    const { tableLimit, distortionLimit, beam, threshold } = search;
    const sentence = SentenceStruct.create(workspace, {
      words,
      copies,
      keys,
      keyed: Number(keyed),
      length: tokens.length,
      weights: given,
      tableLimit,
      distortionLimit,
      beam,
      copyAny: Number(this.copyAny),
      running: Number(running),
      threshold: Math.min(1e30, threshold * (Math.abs(weights[LANGUAGE]) || 1)),
    });

    const found = TranslationsStruct.read(workspace, workspace.kernels.decode(this.model, sentence, count));
    const [ids, phrases, ends] = [found.words, found.phrases, found.ends].map((list) =>
      listOf(workspace, list),
    );
    const features = floatsOf(workspace, found.features);
    const known = this.targetWords.words;
    const decoded: Decoded[] = [];
    for (
      let i = 0, [start, phrase] = [0, 0];
      2 * i < ends.length;
      start = ends[2 * i], phrase = ends[2 * i++ + 1]
    ) {
      const own: string[] = [];
      for (let at = start; at < ends[2 * i]; at++)
        own.push(ids[at] < known.length ? known[ids[at]] : unknownWords.words[ids[at] - known.length]);
      for (let at = phrase + 2; at < ends[2 * i + 1]; at += 3) phrases[at] -= start;
      decoded.push({
        tokens: own,
        features: features.subarray(i * weights.length, (i + 1) * weights.length),
        phrases: phrases.subarray(phrase, ends[2 * i + 1]),
      });
    }
    return decoded;
  }

  free(): void {
    this.workspace?.release();
    this.workspace = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
