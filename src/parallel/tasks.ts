// What a worker of earshot/parallel can do. It holds things by number between calls.

import { slabsOf } from '../core/byte-reader.js';
import { allocateArray } from '../core/memory.js';
import { type Outcome, type Request, allocateOutcome, elect, electorateOf } from '../classify/election.js';
import type { Codes } from '../classify/labels.js';
import type { Neighbours } from '../search/neighbours.js';
import { type Outline, fromOutline, imagesOf, outlineOf } from '../search/outline.js';
import type { Loan } from '../search/parts.js';
import { type BuildOptions, PosteriorIndex, type Scope } from '../search/posterior-index.js';
import type { Posteriors } from '../frames/row-buffer.js';
import { type Study, type Tally, type Trial, Validator } from '../classify/tuning/validator.js';
import type { Electorate } from '../classify/vote.js';
import { type TranslateOptions, Translator } from '../translation/translator.js';
import type { Matrix, RowRange } from '../core/types.js';
import { CorpusTasks } from './corpus-tasks.js';

/** The numbers of what lasts for one job: the rows sent to it, and the index built from them. */
export const [ROWS, BUILT] = [-1, -2];

interface Held {
  /** The bytes that are copied in or out, a piece at a time. */
  arrays?: Uint8Array[];
  index?: PosteriorIndex;
  electorate?: Electorate;
  translator?: Translator;
}

export class WorkerTasks extends CorpusTasks {
  private readonly held = new Map<number, Held>();
  private validator?: Validator;

  reserveRows(bytes: number): void {
    const { buffer } = allocateArray(Float32Array, Math.ceil(bytes / 4), "a worker's copy of the rows");
    this.held.set(ROWS, { arrays: slabsOf({ buffer, byteOffset: 0, byteLength: bytes }) });
  }

  private get rows(): Float32Array {
    return new Float32Array(this.held.get(ROWS)!.arrays![0]?.buffer);
  }

  write(id: number, array: number, at: number, bytes: Uint8Array): void {
    this.held.get(id)!.arrays![array].set(bytes, at);
  }

  read(id: number, array: number, at: number, length: number): Uint8Array {
    return this.held.get(id)!.arrays![array].slice(at, at + length);
  }

  forget(ids: number[]): void {
    for (const id of ids) {
      // Only an index in this worker's own memory has arrays. A borrowed memory must never be reused here.
      const { arrays, index } = this.held.get(id) ?? {};
      if (arrays) index?.free();
      else index?.open().buckets.free();
      this.held.delete(id);
    }
  }

  override endJob(): void {
    super.endJob();
    this.forget([ROWS, BUILT]);
    this.validator?.free();
    this.validator = undefined;
  }

  build(matrix: Omit<Matrix, 'data'>, options: BuildOptions): Outline {
    const index = PosteriorIndex.build(
      { ...matrix, data: this.rows },
      { ...options, onProgress: this.progress },
    );
    this.held.set(BUILT, { index, arrays: imagesOf(index) });
    return structuredClone(outlineOf(index));
  }

  open(id: number, outline: Outline, loans?: Loan[]): void {
    const index = fromOutline(outline, loans);
    this.held.set(id, { index, arrays: loans ? undefined : imagesOf(index) });
  }

  enrol(id: number, indexId: number, codes: Codes, classCount: number): void {
    this.held.set(id, {
      electorate: electorateOf(this.held.get(indexId)!.index!, codes, classCount),
    });
  }

  search(id: number, queries: Posteriors, { start, end }: RowRange, scope: Scope, k: number): Neighbours {
    const index = this.held.get(id)!.index!;
    return index.run(index.plan(queries, { ...scope, onProgress: this.progress }, k), k, start, end - start)
      .neighbours;
  }

  vote(
    indexId: number,
    id: number,
    request: Request,
    { start, end }: RowRange,
    withShares: boolean,
  ): Outcome {
    const electorate = this.held.get(id)!.electorate!;
    const outcome = allocateOutcome(end - start, withShares ? electorate.classCount : 0);
    elect(this.held.get(indexId)!.index!, electorate, request, start, outcome, this.progress);
    return outcome;
  }

  study(study: Omit<Study, 'rows'>, rows: Omit<Posteriors, 'data'>): void {
    this.validator = new Validator({ ...study, rows: { ...rows, data: this.rows } });
  }

  /** The model file has been sent as the rows. */
  openTranslator(id: number): void {
    this.held.set(id, { translator: Translator.fromBytes(this.held.get(ROWS)!.arrays![0]) });
  }

  translate(id: number, lines: string[], options: TranslateOptions): string[] {
    return this.held.get(id)!.translator!.translate(lines, { ...options, onProgress: this.progress });
  }

  tryOut(trials: Trial[]): Tally[] {
    return trials.map((trial, done) => this.validator!.run(trial, () => this.progress!(done, trials.length)));
  }
}
