// The kernels of assembly/search, where each is described.

import { binary } from './binaries/search.js';
import { KernelModule, type Pointer, type Workspace } from './workspace.js';

/** Rows in a leaf, and children of a node. */
export const FAN = 16;
/** The child that is neither a node nor a leaf. */
export const NONE = -(2 ** 31);
/** From a squared distance between stored rows, which have length 2^20, to 1 - cos. */
export const DISTANCE_SCALE = 2 ** -41;

export interface PosteriorKernels {
  SPLIT_BYTES: WebAssembly.Global;
  QUERY_BYTES: WebAssembly.Global;

  toProbabilities(rows: Pointer, count: number, dim: number, input: number): number;
  takeRoots(values: Pointer, count: number): void;

  keyBytes(dim: number, bits: number): number;
  packKeys(rows: Pointer, count: number, dim: number, bits: number, keys: Pointer): void;
  nearestKey(key: Pointer, bytes: number, keys: Pointer, sizes: Pointer, count: number): number;
  rehash(table: Pointer, count: number): void;
  countKeys(
    table: Pointer,
    entries: Pointer,
    rows: Pointer,
    count: number,
    firstId: number,
    dim: number,
    bits: number,
    key: Pointer,
    found: Pointer,
  ): number;
  hashBuckets(buckets: Pointer, bits: number): void;
  route(
    buckets: Pointer,
    rows: Pointer,
    count: number,
    finest: number,
    coarsest: number,
    nearest: boolean,
    key: Pointer,
    chosen: Pointer,
  ): void;

  placeRows(
    tree: Pointer,
    rows: Pointer,
    count: number,
    firstId: number,
    cells: Pointer,
    cursors: Pointer,
    norms: Pointer,
  ): void;
  buildCell(tree: Pointer, builder: Pointer, firstLeaf: number, count: number): number;
  startPlan(plan: Pointer): void;
  join(plan: Pointer, left: number, right: number): number;
  seal(plan: Pointer, reference: number): void;
  emitNodes(plan: Pointer, reference: number, children: Pointer): number;
  childOf(plan: Pointer, reference: number): number;
  areLeavesSound(tree: Pointer, from: number, to: number): boolean;
  fitNode(tree: Pointer, node: number, scratch: Pointer): void;

  listSlots(k: number): number;
  localityKeys(rows: Pointer, count: number, dim: number, keys: Pointer): void;
  searchPruned(tree: Pointer, batch: Pointer, count: number, k: number): number;
  searchExhaustive(tree: Pointer, batch: Pointer, count: number, k: number): number;

  storeFrames(frames: Pointer, first: number, rows: Pointer, count: number, norms: Pointer): void;
  finishUtterance(frames: Pointer, start: number, end: number): void;
  fillSteps(frames: Pointer, steps: Pointer): void;
  splitCell(frames: Pointer, splitter: Pointer, rows: Pointer, count: number, fan: number): void;
  squareCentres(frames: Pointer, centres: Pointer, squares: Pointer, count: number): void;
  clearLists(window: Pointer, count: number, k: number): void;
  finishLists(window: Pointer, count: number, k: number): void;
  startScan(window: Pointer, diagonals: Pointer, count: number, k: number): void;
  scanDiagonals(
    frames: Pointer,
    window: Pointer,
    diagonals: Pointer,
    count: number,
    k: number,
    from: number,
    to: number,
    size: number,
  ): void;
  scanEveryRow(frames: Pointer, window: Pointer, count: number, k: number, from: number, to: number): void;
  track(
    frames: Pointer,
    window: Pointer,
    tracker: Pointer,
    count: number,
    k: number,
    carry: number,
    fresh: number,
    restart: boolean,
  ): number;
}

export type PosteriorWorkspace = Workspace<PosteriorKernels>;

let instance: KernelModule<PosteriorKernels> | undefined;

/** Memory cannot be made shared later, so it is shared wherever the platform allows. */
export function posteriorModule(): KernelModule<PosteriorKernels> {
  const shared = typeof SharedArrayBuffer === 'function';
  return (instance ??= new KernelModule(binary, { shared }));
}
