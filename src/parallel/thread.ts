// One worker, on worker_threads or as a Web Worker. It starts from a string, so bundlers need to know nothing of it.

import { EarshotError } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import { type Reply, type Request, nodeThreads } from './messages.js';
import { source } from './sources/worker.js';

export interface CallOptions {
  /** Buffers to move, which the caller then loses. */
  transfer?: ArrayBuffer[];
  onProgress?: Progress;
}

interface Port {
  postMessage(message: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

let sourceUrl: string | undefined;

function start(receive: (reply: Reply) => void, die: (cause: string) => void): Port {
  const node = nodeThreads();
  if (node) {
    // Little here lives long, so a small young generation costs no time, and saves 30 MB a worker.
    const resourceLimits = { maxYoungGenerationSizeMb: 12 };
    return new node.Worker(source, { eval: true, execArgv: [], resourceLimits })
      .on('message', receive)
      .on('error', (error) => die(error.message))
      .on('exit', (code) => die(`exit code ${code}`));
  }
  sourceUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(sourceUrl);
  worker.addEventListener('message', ({ data }) => receive(data));
  worker.addEventListener('messageerror', () => die('a message was lost'));
  worker.addEventListener('error', ({ message }) =>
    die(message ?? "it may not start without the page's CSP allowing worker-src blob:"),
  );
  return worker;
}

export class Thread {
  /** Set once the worker has ended. */
  failure?: EarshotError;
  readonly port = start(
    (reply) => this.receive(reply),
    (cause) => this.end(cause),
  );
  /** The calls that await a reply, oldest first. */
  readonly pending: { resolve(value: unknown): void; reject(error: Error): void; onProgress?: Progress }[] =
    [];
  /** The turns that have not ended, oldest first. */
  private readonly turns: { job: number; start(): void }[] = [];

  /** No two live threads have the same `slot`, so it can pick a thread's own part of a shared memory. */
  constructor(readonly slot: number) {}

  call(request: Request, { transfer = [], onProgress }: CallOptions): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.port.postMessage(request, transfer);
      this.pending.push({ resolve, reject, onProgress });
    });
  }

  /** Runs `work` when no other job is ahead in the queue. One job's turns overlap while nobody else is waiting. */
  async turn<Result>(job: number, work: () => Promise<Result>): Promise<Result> {
    const turn = { job, start(): void {} };
    await new Promise<void>((resolve) => {
      turn.start = resolve;
      this.turns.push(turn);
      this.startTurns();
    });
    try {
      return await work();
    } finally {
      this.turns.splice(this.turns.indexOf(turn), 1);
      this.startTurns();
    }
  }

  private startTurns(): void {
    for (let i = 0; i < this.turns.length && this.turns[i].job === this.turns[0].job; i++)
      this.turns[i].start();
  }

  private receive(reply: Reply): void {
    if (reply.kind === 'progress') return this.pending[0]?.onProgress?.(reply.done, reply.total);
    const call = this.pending.shift();
    if (reply.kind === 'result') return call?.resolve(reply.value);
    const { name, message, code, stack } = reply;
    const error = name === 'EarshotError' ? new EarshotError(message) : new Error(message);
    call?.reject(Object.assign(error, { name, code, stack }));
  }

  end(cause: string): void {
    const message = `a worker thread died (${cause}); try again, perhaps with fewer threads`;
    this.failure ??= new EarshotError(message, { code: 'WORKER_DIED' });
    for (const { reject } of this.pending.splice(0)) reject(this.failure);
    this.port.terminate();
  }
}
