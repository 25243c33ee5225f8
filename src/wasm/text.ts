// The kernels of assembly/text, where each is described.

import { binary } from './binaries/text.js';
import { HEAP_START, KernelModule, type Pointer, type Workspace } from './workspace.js';

export interface TextKernels {
  split(splitter: Pointer, lines: number): number;
  intern(lexicon: Pointer, tokens: Pointer, count: number, ids: Pointer): number;
  moveLexicon(from: Pointer, to: Pointer): void;

  rise(steps: Pointer, left: number, right: number): number;
  fallBy(steps: Pointer, from: number, to: number, excess: number, slope: number): number;
  lowest(steps: Pointer, left: number, right: number): number;
  mergeRows(steps: Pointer, other: Pointer, left: number, right: number, lead: number): void;
  advanceStrip(strip: Pointer): void;
  recordStrip(strip: Pointer): void;
  walkStrip(
    strip: Pointer,
    frontier: Pointer,
    cuts: Pointer,
    cutCount: number,
    top: number,
    partners: Pointer,
  ): void;
  readCuts(frontier: Pointer, link: number, columns: Pointer, values: Pointer): void;
  alignShortPairs(
    strip: Pointer,
    frontier: Pointer,
    reference: Pointer,
    hypothesis: Pointer,
    from: number,
    to: number,
    widest: number,
    partners: Pointer,
  ): number;
  countEdits(
    reference: Pointer,
    hypothesis: Pointer,
    lines: number,
    partners: Pointer,
    counts: Pointer,
  ): void;

  countMatches(
    scratch: Pointer,
    hypothesis: Pointer,
    references: Pointer,
    referenceCount: number,
    lines: number,
    orders: number,
    matches: Pointer,
  ): void;
  beamCells(length: number, referenceLength: number): number;
  countTerEdits(
    shifter: Pointer,
    hypothesis: Pointer,
    reference: Pointer,
    from: number,
    to: number,
    edits: Pointer,
  ): void;
  resample(rows: Pointer, lines: number, width: number, seed: number, sample: number, sums: Pointer): void;
}

export type TextWorkspace = Workspace<TextKernels>;

/** Each scheme has two tables of roles at the start of every memory. They outlast jobs, and fill as characters are met. */
const ROLE_TABLE_BYTES = 6 * 65536;
const MOST_SCHEMES = 24;

const roleFunctions: ((code: number) => number)[] = [];

export function registerRoles(roleOf: (code: number) => number): {
  scheme: number;
  roles: Pointer;
  plain: Pointer;
} {
  const scheme = roleFunctions.push(roleOf) - 1;
  if (scheme >= MOST_SCHEMES) throw new RangeError('too many schemes');
  const roles = HEAP_START + scheme * ROLE_TABLE_BYTES;
  return { scheme, roles, plain: roles + 4 * 65536 };
}

let instance: KernelModule<TextKernels> | undefined;

export function textModule(): KernelModule<TextKernels> {
  return (instance ??= new KernelModule(binary, {
    reserved: MOST_SCHEMES * ROLE_TABLE_BYTES,
    growth: 1.5,
    imports: { split: { roleOf: (scheme: number, code: number) => roleFunctions[scheme](code) } },
  }));
}
