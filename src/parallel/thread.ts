// One worker, on worker_threads or as a Web Worker. It starts from a string, so bundlers need to know nothing of it.

import { EarshotError } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import { type Call, type Reply, nodeThreads } from './messages.js';

type Method<T, Name extends keyof T> = Extract<T[Name], (...args: never[]) => unknown>;

export interface CallOptions {
  /** Buffers to move, which the caller then loses. */
  transfer?: ArrayBuffer[];
  onProgress?: Progress;
}

/** Something that runs tasks: a worker, or the calling thread in its place. */
export interface Runner<T> {
  call<Name extends keyof T & string>(
    task: Name,
    args: Parameters<Method<T, Name>>,
    options?: CallOptions,
  ): Promise<ReturnType<Method<T, Name>>>;
}

interface Port {
  postMessage(message: Call, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

interface Pending {
  resolve(value: never): void;
  reject(reason: unknown): void;
  onProgress?: Progress;
}

const urls = new Map<string, string>();

function start(source: string, receive: (reply: Reply) => void, die: (cause: string) => void): Port {
  const node = nodeThreads();
  if (node) {
    // Little here lives long, so a small young generation costs no time, and saves 30 MB a worker.
    return new node.Worker(source, {
      eval: true,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    })
      .on('message', receive)
      .on('error', (error) => die(error.message))
      .on('exit', (code) => die(`exit code ${code}`));
  }
  if (!urls.has(source))
    urls.set(source, URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  const worker = new Worker(urls.get(source)!);
  worker.addEventListener('message', ({ data }) => receive(data));
  worker.addEventListener('messageerror', () => die('a message was lost'));
  worker.addEventListener('error', ({ message }) =>
    die(message ?? "it may not start without the page's CSP allowing worker-src blob:"),
  );
  return worker;
}

export class Thread<T> implements Runner<T> {
  alive = true;
  private readonly port: Port;
  private readonly pending: Pending[] = [];
  private readonly stop =
    typeof SharedArrayBuffer === 'function' ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  private refusal?: { reason: unknown };
  private onIdle?: () => void;

  /** No two live threads of a pool have the same `place`. */
  constructor(
    source: string,
    readonly place: number,
  ) {
    this.port = start(
      source,
      (reply) => this.receive(reply),
      (cause) =>
        this.end(new EarshotError(`a worker thread died (${cause}); try again, perhaps with fewer threads`)),
    );
  }

  call<Name extends keyof T & string>(
    task: Name,
    args: Parameters<Method<T, Name>>,
    { transfer = [], onProgress }: CallOptions = {},
  ): Promise<ReturnType<Method<T, Name>>> {
    return new Promise((resolve, reject) => {
      if (this.refusal) throw this.refusal.reason;
      this.port.postMessage({ task, args, stop: this.stop }, transfer);
      this.pending.push({ resolve, reject, onProgress });
    });
  }

  private receive(reply: Reply): void {
    const [call] = this.pending;
    if (!call) return;
    if (reply.kind === 'progress') {
      try {
        if (!this.refusal) call.onProgress?.(reply.done, reply.total);
      } catch (error) {
        this.cancel(error);
      }
      return;
    }
    this.pending.shift();
    if (reply.kind === 'result') call.resolve(reply.value as never);
    else call.reject(new (reply.expected ? EarshotError : Error)(reply.message));
    if (this.pending.length === 0) this.onIdle?.();
  }

  /**
   * Rejects all calls until `settle`. A worker in shared memory is asked to stop and waited for: a terminated one
   * may run on for seconds, and write to memory that by then has another owner.
   */
  cancel(reason: unknown): void {
    this.refusal ??= { reason };
    for (const { reject } of this.pending) reject(reason);
    if (this.stop) Atomics.store(this.stop, 0, 1);
    else if (this.pending.length > 0) this.end(reason);
  }

  /** Waits until nothing runs, and then takes calls again. */
  async settle(): Promise<void> {
    if (this.pending.length > 0) await new Promise<void>((resolve) => (this.onIdle = resolve));
    if (this.stop) Atomics.store(this.stop, 0, 0);
    if (this.alive) this.refusal = undefined;
  }

  /** Whether Node should wait for this worker before it exits. */
  keepAlive(wanted: boolean): void {
    this.port[wanted ? 'ref' : 'unref']?.();
  }

  end(reason?: unknown): void {
    this.alive = false;
    this.refusal ??= { reason };
    for (const { reject } of this.pending.splice(0)) reject(reason);
    this.onIdle?.();
    this.port.terminate();
  }
}
