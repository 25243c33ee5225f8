// What `compare` finds. These are plain values, which the command prints and the report draws. Rates are fractions.

import type { F1Score } from '../metrics/f1.js';
import type { PunctuationScore } from '../metrics/punctuation.js';
import type { Edit } from '../text/edit-distance.js';
import type { Unit } from '../text/words.js';

export interface ErrorTally {
  errors: number;
  referenceWords: number;
}

export interface ComparedSystem extends ErrorTally {
  wer: number;
  substitutions: number;
  deletions: number;
  insertions: number;
  /** The middle 95% of the resampled rates. Absent where there is nothing to resample. */
  low?: number;
  high?: number;
  /** In the order of the comparison's `recordings`. */
  recordings: (ErrorTally & { wer: number })[];
  /** Absent if the reference has no marks and no capitals. */
  punctuation?: PunctuationScore;
  /** `missed` lists the keywords that were missed most often. */
  keywords?: F1Score & { missed: { keyword: string; count: number }[] };
  /** The commonest errors, most frequent first. */
  confusions: (Edit<string> & { count: number })[];
  /** What it was read as, and how it was paired with the reference, in words. */
  read: string;
  paired: string;
}

export interface Difference {
  better: string;
  worse: string;
  /** Of their error rates. */
  difference: number;
  /** How often chance alone would give a difference as large. */
  pValue: number;
  significant: boolean;
}

export interface Passage {
  recording: string;
  /** Its id, or its number from 1, where all systems have the reference's segments. */
  segment?: string;
  /** The system that is furthest behind the others here. Absent in a passage that is hard for all. */
  worstFor?: string;
  /** How far through the segment, or else the recording, it starts, from 0 to 1. */
  position: number;
  /** As it was scored: normalised, and cut into units. */
  reference: string[];
  /** A long run of insertions is cut short with an ellipsis, but counts in full. */
  systems: { name: string; errors: number; edits: Edit<string>[] }[];
}

export interface Comparison {
  /** What the reference was read as, in words. */
  read: string;
  signature: string;
  /** What is odd about the inputs, though they can be scored. */
  warnings: string[];
  normalize: 'none' | 'basic' | 'english' | 'custom';
  unit: Unit;
  /** The systems' names, fewest errors first. */
  ranking: string[];
  systems: Record<string, ComparedSystem>;
  recordings: { id: string; referenceWords: number }[];
  /** What the bootstrap drew, from how many, and whether that is enough for any lead to be significant. Absent if there is only one short segment. */
  resampled?: { by: 'recordings' | 'segments' | 'passages'; count: number; enough: boolean };
  /** One for each pair of systems. */
  differences: Difference[];
  passages: Passage[];
}
