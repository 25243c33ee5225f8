// Talks to the Python peers in serve.py, which keep their state between calls.

import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export interface Reply {
  seconds: number;
  version?: string;
  result?: any;
}

export class Python {
  readonly folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  private readonly child;
  private readonly replies: AsyncIterator<string>;

  constructor(executable = process.env.EARSHOT_PYTHON ?? 'python3') {
    // These two hold OpenBLAS to an old processor's kernels, which would slow the peers unfairly.
    const { OPENBLAS_CORETYPE: _type, OPENBLAS_L2_SIZE: _size, ...env } = process.env;
    this.child = spawn(executable, [fileURLToPath(new URL('serve.py', import.meta.url))], {
      env: { ...env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', MKL_NUM_THREADS: '1' },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.child.on('error', () => this.child.stdout.destroy());
    this.child.stdin.on('error', () => undefined);
    this.replies = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  /** Stores bytes where Python can read them. */
  file(name: string, content: NodeJS.ArrayBufferView | string): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** Calls `module.function` of this folder. Undefined if Python or the peer is not installed. */
  async call(name: string, parameters: object): Promise<Reply | undefined> {
    if (this.child.pid === undefined) return undefined;
    this.child.stdin.write(`${JSON.stringify([name, parameters])}\n`);
    const { value } = await this.replies.next();
    if (value === undefined) throw new Error(`Python stopped during ${name}`);
    return JSON.parse(value) ?? undefined;
  }

  close(): void {
    this.child.stdin.end();
    rmSync(this.folder, { recursive: true });
  }
}
