/// <reference lib="esnext.disposable" preserve="true" />

// A back-off n-gram language model. assembly/lm/ngrams.ts gives the order of its nodes.

import { EarshotError, freedError } from '../core/errors.js';
import { type OptionTypes, checkInteger, checkOptions } from '../core/options.js';
import { type ArpaEntry, MOST_ORDER, readArpa, writeArpa } from '../formats/models/arpa.js';
import type { Bytes } from '../core/byte-reader.js';
import { ModelReader, damagedModel, modelToBytes } from '../core/model-file.js';
import { inPieces } from '../formats/results/tables.js';
import type { Ref } from '../wasm/struct.js';
import {
  EstimateStruct,
  type TranslationWorkspace,
  UNKNOWN,
  translationModule,
} from '../wasm/translation.js';
import { readLanguageModel, sectionsOf } from './ngram-file.js';
import { type Ngrams, collectNgrams, putNgrams } from './ngrams.js';
import { SPECIAL_WORDS, type Tokenised, Vocabulary, encode, putLines, tokensOf } from './sequences.js';
import { depthsOf, pathTo, takeTrie } from './trie.js';

export interface Perplexity {
  /** Over all tokens and sentence ends, and over those that the model knows. */
  perplexity: number;
  withoutUnknown: number;
  tokens: number;
  unknown: number;
}

export interface LanguageModelOptions {
  /** Words in the longest n-gram. Default 4. */
  order?: number;
}

export const LANGUAGE_MODEL_OPTIONS: OptionTypes<LanguageModelOptions> = { order: 'number' };

export class LanguageModel {
  /** The number of n-grams of each order. */
  readonly counts: number[];
  private scorer?: { workspace: TranslationWorkspace; pointer: Ref<'Ngrams'>; vocabulary: Vocabulary };
  private freed = false;

  /** @internal */
  constructor(
    /** @internal */
    readonly ngrams: Ngrams,
  ) {
    const { words, lasts } = ngrams;
    const depths = depthsOf(ngrams, words.length, MOST_ORDER);
    const counts = new Int32Array(MOST_ORDER);
    for (let node = 1; node < depths.length; node++) {
      const depth = depths[node];
      const valid =
        node > words.length
          ? depth > 1 && depth >= depths[node - 1]
          : depth === 1 && lasts[node] === node - 1;
      if (!valid) throw damagedModel('its n-grams are out of order');
      counts[depth - 1]++;
    }
    this.counts = [...counts].filter((count) => count > 0);
    if (words.length < SPECIAL_WORDS.length || this.counts[0] !== words.length)
      throw damagedModel('it lacks unigrams');
  }

  /** Interpolated modified Kneser-Ney. */
  static train(lines: Tokenised, options: LanguageModelOptions = {}): LanguageModel {
    const order = checkInteger(
      'order',
      checkOptions(options, LANGUAGE_MODEL_OPTIONS).order ?? 4,
      1,
      MOST_ORDER,
    );
    const text = encode(tokensOf('the text', lines));
    if (text.starts.length === 1) throw new EarshotError('the text has no lines; give at least one');
    return translationModule().borrow((workspace) => {
      const estimate = EstimateStruct.read(
        workspace,
        workspace.kernels.estimateNgrams(putLines(workspace, text), order),
      );
      const trie = takeTrie(workspace, estimate.trie);
      const [probabilities, backoffs] = [estimate.probabilities, estimate.backoffs].map((array) =>
        workspace.floats(array, trie.parents.length).slice(),
      );
      return new LanguageModel({ ...trie, words: text.words, probabilities, backoffs });
    });
  }

  /** Opens a model file. */
  static fromBytes(bytes: Bytes): LanguageModel {
    return new LanguageModel(readLanguageModel(new ModelReader(bytes)));
  }

  /** A model file, which keeps log-probabilities to within 0.0005. */
  toBytes(): Uint8Array {
    return modelToBytes(sectionsOf(this.ngrams));
  }

  static fromArpa(bytes: Bytes): LanguageModel {
    return new LanguageModel(collectNgrams(readArpa(bytes)));
  }

  /** The file's text, in pieces. */
  toArpa(): Generator<string> {
    const { ngrams } = this;
    function* entries(): Generator<ArpaEntry> {
      for (let node = 1; node < ngrams.parents.length; node++) {
        const words = pathTo(ngrams, node).map((id) => ngrams.words[id]);
        yield { words, probability: ngrams.probabilities[node], backoff: ngrams.backoffs[node] };
      }
    }
    return inPieces(writeArpa(this.counts, entries()));
  }

  /** For each token and then for the sentence's end, its log-probability to base 10. */
  score(line: string | readonly string[]): number[] {
    if (this.freed) throw freedError('language model');
    if (!this.scorer) {
      const workspace = translationModule().acquire(0);
      this.scorer = {
        workspace,
        pointer: putNgrams(workspace, this.ngrams),
        vocabulary: new Vocabulary(this.ngrams.words),
      };
    }
    const { workspace, pointer, vocabulary } = this.scorer;
    const ids = Int32Array.from(
      tokensOf('the line', [line] as Tokenised)[0],
      (token) => vocabulary.find(token) ?? UNKNOWN,
    );
    const mark = workspace.top;
    const scores = workspace.allocate(4 * ids.length + 4);
    workspace.kernels.scoreSentence(pointer, workspace.put(ids), ids.length, scores);
    workspace.top = mark;
    return [...workspace.floats(scores, ids.length + 1)];
  }

  perplexity(lines: Tokenised): Perplexity {
    let [all, known, tokens, unknown] = [0, 0, 0, 0];
    for (const line of tokensOf('the text', lines)) {
      for (const [at, score] of this.score(line).entries()) {
        tokens++;
        all += score;
        if (at < line.length && this.scorer!.vocabulary.find(line[at]) === undefined) unknown++;
        else known += score;
      }
    }
    return {
      perplexity: 10 ** (-all / tokens),
      withoutUnknown: 10 ** (-known / (tokens - unknown)),
      tokens,
      unknown,
    };
  }

  /** Gives back the memory that scoring took. A decoder has its own copy of the model, and goes on working. */
  free(): void {
    this.scorer?.workspace.release();
    [this.scorer, this.freed] = [undefined, true];
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
