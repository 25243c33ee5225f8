// The kernels of assembly/translation, where each is described.

import { binary } from './binaries/translation.js';
import { KernelModule, type Pointer, type Workspace } from './workspace.js';

export interface TranslationKernels {
  MEMO_BYTES: WebAssembly.Global;

  createPairs(expected: number): Pointer;
  createTrie(expected: number): Pointer;
  loadTrie(parents: Pointer, words: Pointer, count: number): Pointer;
  addPair(table: Pointer, first: number, second: number): number;

  estimateNgrams(text: Pointer, order: number): Pointer;
  linkNgrams(ngrams: Pointer): void;
  scoreSentence(ngrams: Pointer, words: Pointer, count: number, scores: Pointer): void;

  createAligner(source: Pointer, target: Pointer, longest: number, cells: number): Pointer;
  numberCells(aligner: Pointer, from: number, to: number): void;
  startTraining(aligner: Pointer, longest: number): void;
  expectLinks(aligner: Pointer, from: number, to: number, agree: boolean, hmm: boolean): void;
  maximise(aligner: Pointer): void;
  chooseLinks(aligner: Pointer, from: number, to: number, hmm: boolean): void;
  linksOf(aligner: Pointer): Pointer;
  linkEndsOf(aligner: Pointer): Pointer;

  createExtractor(
    source: Pointer,
    target: Pointer,
    links: Pointer,
    longestLine: number,
    longest: number,
    longestSingle: number,
  ): Pointer;
  survey(extractor: Pointer, from: number, to: number): void;
  extractPairs(extractor: Pointer, from: number, to: number, deletions: boolean): void;

  decode(model: Pointer, sentence: Pointer, count: number): Pointer;
  findBends(candidates: Pointer, weights: Pointer, direction: Pointer, reach: number): void;
}

export type TranslationWorkspace = Workspace<TranslationKernels>;

let instance: KernelModule<TranslationKernels> | undefined;

export function translationModule(): KernelModule<TranslationKernels> {
  return (instance ??= new KernelModule(binary, { growth: 1.5 }));
}

/** The address in a struct's field, by the field's place. Kernels return addresses signed, so either kind will do. */
export function field({ i32 }: TranslationWorkspace, struct: Pointer, place: number): Pointer {
  return i32[(struct >>> 2) + place] >>> 0;
}

/** A view of a list of 32-bit items, or of pairs of them. */
export function listOf(workspace: TranslationWorkspace, list: Pointer, width = 1): Int32Array {
  return workspace.integers(field(workspace, list, 0), width * field(workspace, list, 1));
}

export function floatsOf(workspace: TranslationWorkspace, list: Pointer): Float32Array {
  return workspace.floats(field(workspace, list, 0), field(workspace, list, 1));
}

/** A view of a pair table's pairs, by number. */
export function pairsOf(workspace: TranslationWorkspace, table: Pointer): Int32Array {
  return listOf(workspace, field(workspace, table, 0), 2);
}
