// The n-best lists of all rounds of tuning so far, with what BLEU needs to know of each candidate.

import { bleuStatistics } from '../metrics/bleu.js';
import type { Statistics } from '../metrics/statistics.js';
import type { Tokenizer } from '../metrics/tokenizers.js';

export interface Candidate {
  text: string;
  features: ArrayLike<number>;
}

/** Sentences whose new candidates are scored in one call. */
const BLOCK = 50;

interface List {
  /** Each wording's BLEU counts, and a fingerprint of each set of features that it has come with. */
  wordings: Map<string, { counts: Float64Array; fingerprints: number[] }>;
  features: number[];
  counts: Float64Array[];
}

export class CandidatePool {
  readonly lists: List[];
  /** How BLEU's counts are laid out and scored. */
  readonly metric: Pick<Statistics, 'width' | 'score'>;

  constructor(
    private readonly references: readonly (readonly string[])[],
    private readonly tokenize: Tokenizer,
  ) {
    this.lists = references[0].map(() => ({ wordings: new Map(), features: [], counts: [] }));
    this.metric = bleuStatistics({ reference: [], hypothesis: [] });
  }

  /** Adds each sentence's list. Returns how many candidates were new, and the BLEU of the lists' first ones. */
  add(listFor: (sentence: number) => readonly Candidate[]): { added: number; score: number } {
    const { width } = this.metric;
    const sums = new Float64Array(width);
    let added = 0;
    for (let first = 0; first < this.lists.length; first += BLOCK) {
      const unscored: { sentence: number; text: string; counts: Float64Array }[] = [];
      const tops: Float64Array[] = [];
      for (let sentence = first; sentence < Math.min(first + BLOCK, this.lists.length); sentence++) {
        const list = this.lists[sentence];
        const candidates = listFor(sentence);
        const room = new Float64Array(candidates.length * width);
        for (const [rank, { text, features }] of candidates.entries()) {
          let wording = list.wordings.get(text);
          if (!wording) {
            list.wordings.set(
              text,
              (wording = { counts: room.subarray(rank * width, (rank + 1) * width), fingerprints: [] }),
            );
            unscored.push({ sentence, text, counts: wording.counts });
          }
          if (rank === 0) tops.push(wording.counts);
          let fingerprint = 0;
          for (let i = 0; i < features.length; i++) fingerprint = fingerprint * 1.37 + features[i];
          if (wording.fingerprints.includes(fingerprint)) continue;
          wording.fingerprints.push(fingerprint);
          for (let i = 0; i < features.length; i++) list.features.push(features[i]);
          list.counts.push(wording.counts);
          added++;
        }
      }
      const { rows } = bleuStatistics({
        hypothesis: unscored.map(({ text }) => text),
        reference: this.references.map((lines) => unscored.map(({ sentence }) => lines[sentence])),
        tokenize: this.tokenize,
      });
      for (const [i, { counts }] of unscored.entries())
        for (let at = 0; at < width; at++) counts[at] = rows[i * width + at];
      for (const counts of tops) for (let at = 0; at < width; at++) sums[at] += counts[at];
    }
    return { added, score: this.metric.score(sums) };
  }
}
