// Tags words with the mark that follows each and with its case.

import { freedError } from '../core/errors.js';
import { punctuationModule } from '../wasm/punctuation.js';
import { FEATURES, FeatureWriter, wordRows } from './features.js';
import { Network, SCORES, delayOf } from './network.js';
import { type TaggerModel, dequantize, readTagger, shapeOf, writeTagger } from './tagger-file.js';
import {
  CAPITALIZED,
  HEADS,
  MARKS,
  type Mark,
  SPECIAL,
  capitalize,
  endsSentence,
  upperCase,
} from './tags.js';

export interface Tag {
  mark: Mark;
  /** The word, with only its case changed. */
  cased: string;
}

/** Tags one text. Its tags do not depend on how the words are cut into pushes, and it needs no freeing. */
export interface TagStream {
  /**
   * Takes lower-case words without marks, and the silence before each in seconds, or NaN where that is unknown.
   * Returns the tags that have become final, which are at most 7 words behind.
   */
  push(words: readonly string[], pauses?: ArrayLike<number>): Tag[];
  /** The rest of the tags, of which the last ends a sentence. Words pushed afterwards start a new text. */
  end(): Tag[];
}

/** Words in one pass. A layer's working memory then stays in the cache. */
const BATCH = 128;

/** A model of punctuation and case. */
export class Tagger {
  /** The language that it was trained for, if one was given. */
  readonly language?: string;
  private readonly parts: Parts;

  /** @internal */
  constructor(private readonly model: TaggerModel) {
    this.language = model.language;
    const workspace = punctuationModule().acquire(4 * model.codes.length);
    const network = new Network(workspace, shapeOf(model), BATCH);
    dequantize(model, workspace.floats(network.weights, model.codes.length));
    const forms = new Map(model.forms.map((form) => [form.toLowerCase(), form]));
    this.parts = { network, rows: wordRows(model.vocabulary), forms, biases: model.biases };
  }

  static fromBytes(bytes: Uint8Array): Tagger {
    return new Tagger(readTagger(bytes));
  }

  toBytes(): Uint8Array {
    return writeTagger(this.model);
  }

  stream(): TagStream {
    return new Stream(this.parts);
  }

  free(): void {
    this.parts.network?.workspace.release();
    this.parts.network = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

const LONGEST_ACRONYM = 4;

/** What a tagger's streams share. */
interface Parts {
  /** Absent once the tagger is freed. */
  network?: Network;
  rows: ReadonlyMap<string, number>;
  forms: ReadonlyMap<string, string>;
  biases: readonly number[];
}

class Stream implements TagStream {
  private state!: Uint8Array;
  private writer!: FeatureWriter;
  /** The words that the network has read and not yet scored. Padding is undefined. */
  private waiting: (string | undefined)[] = [];
  private startsSentence = true;

  constructor(private readonly parts: Parts) {
    this.begin();
  }

  private get network(): Network {
    if (!this.parts.network) throw freedError('punctuator');
    return this.parts.network;
  }

  private begin(): void {
    this.state = this.network.newState();
    this.writer = new FeatureWriter(this.parts.rows);
    this.waiting = Array.from({ length: delayOf(this.network.shape) });
    this.pad();
  }

  push(words: readonly string[], pauses?: ArrayLike<number>): Tag[] {
    const { workspace, features } = this.network;
    const tags: Tag[] = [];
    for (let first = 0; first < words.length; first += BATCH) {
      const batch = words.slice(first, first + BATCH);
      batch.forEach((word, i) =>
        this.writer.write(word, pauses?.[first + i] ?? NaN, workspace.i32, features / 4 + i * FEATURES),
      );
      tags.push(...this.read(batch));
    }
    return tags;
  }

  end(): Tag[] {
    const tags = this.pad();
    this.begin();
    return tags;
  }

  private pad(): Tag[] {
    const { workspace, features } = this.network;
    workspace.integers(features, this.waiting.length * FEATURES).fill(0);
    return this.read(Array.from(this.waiting, () => undefined));
  }

  /** Runs the network over words whose features are in place. */
  private read(words: (string | undefined)[]): Tag[] {
    const { network } = this;
    network.advance(words.length, this.state);
    const queue = this.waiting.concat(words);
    const tags: Tag[] = [];
    for (let step = 0; step < words.length; step++) {
      const word = queue[step];
      if (word !== undefined)
        tags.push(this.tag(word, network.scores / 4 + step * SCORES, queue[step + 1] === undefined));
    }
    this.waiting = queue.slice(words.length);
    return tags;
  }

  private tag(word: string, scores: number, isLast: boolean): Tag {
    const mark = MARKS[this.best(scores, HEADS.mark, isLast ? MARKS.indexOf('.') : 0)];
    const { rows, forms } = this.parts;
    // A long word that the model has never seen is far more often a name or a term than an acronym.
    const mayBeSpecial = word.length <= LONGEST_ACRONYM || rows.has(word) || forms.has(word);
    const kind = this.best(scores, mayBeSpecial ? HEADS.case : { ...HEADS.case, classes: SPECIAL }, 0);
    let cased = word;
    if (kind === SPECIAL) cased = forms.get(word) ?? upperCase(word);
    if (cased === word && (kind === CAPITALIZED || this.startsSentence)) cased = capitalize(word);
    this.startsSentence = endsSentence(mark);
    return { mark, cased };
  }

  /** The best of a head's classes from `least` on. */
  private best(
    scores: number,
    { first, classes }: { first: number; classes: number },
    least: number,
  ): number {
    const { f32 } = this.network.workspace;
    const { biases } = this.parts;
    let best = first + least;
    for (let i = best + 1; i < first + classes; i++)
      if (f32[scores + i] + biases[i] > f32[scores + best] + biases[best]) best = i;
    return best - first;
  }
}
