// The count of each word in texts that arrive a talk at a time.

import { tokenizerScheme } from '../metrics/tokenizers.js';
import { Lexicon, lineStarts } from '../text/lexicon.js';
import { textModule } from '../wasm/text.js';

export interface Numbered {
  ids: Int32Array;
  starts: Int32Array;
}

/** Gives the same word the same number in every talk. Punctuation counts as words, as in the translation paper. */
export class Vocabulary {
  private readonly lexicon = new Lexicon(textModule().acquire());
  private readonly bottom = this.lexicon.workspace.top;

  get size(): number {
    return this.lexicon.size;
  }

  /** By number, from 1. */
  words(): string[] {
    return Array.from({ length: this.size + 1 }, (_, id) => (id ? this.lexicon.word(id) : ''));
  }

  number(lines: readonly string[], unspaced: boolean): Numbered {
    const { workspace } = this.lexicon;
    workspace.top = Math.max(this.bottom, this.lexicon.top);
    const encoded = this.lexicon.encode(lines, tokenizerScheme(unspaced ? 'zh' : '13a'));
    return {
      ids: workspace.integers(encoded.ids, encoded.count).slice(),
      starts: lineStarts(workspace, encoded),
    };
  }

  free(): void {
    this.lexicon.workspace.release();
  }
}

export class WordCounts {
  counts = new Uint32Array(0);

  add({ ids, starts }: Numbered, lines: readonly number[], vocabulary: number): void {
    if (this.counts.length <= vocabulary) {
      const known = this.counts;
      this.counts = new Uint32Array(2 * vocabulary + 1);
      this.counts.set(known);
    }
    const { counts } = this;
    for (const line of lines)
      for (let at = starts[line], end = starts[line + 1]; at < end; at++) counts[ids[at]]++;
  }
}
