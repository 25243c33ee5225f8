// Writes a file whole or not at all. Libraries for this take the content as one buffer, which caps its size.

import { type Stats, renameSync, rmSync } from 'node:fs';
import { type FileHandle, open, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import { EarshotError, within } from '../core/errors.js';
import { explain, system } from './input.js';

export type Pieces = Iterable<Uint8Array | string>;

function named(path: string, error: unknown): never {
  const explained = explain(error);
  if (explained === error) throw error;
  return within(path, () => {
    throw explained;
  });
}

/** Devices and pipes cannot be replaced, and standard output may be a file that the shell has open. */
export function isStream(path: string, stats: Stats): boolean {
  return !stats.isFile() || /^\/(dev\/(std|fd)|proc\/)/.test(path);
}

/** A file that replaces `path` on `commit`. Until then, and after a failure or a signal, `path` is as it was. */
export class OutputFile {
  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle,
    private readonly swap?: { temporary: string; target: string; forget: () => void },
  ) {}

  static async open(path: string): Promise<OutputFile> {
    try {
      const existing = await stat(path).catch(() => undefined);
      if (existing?.isDirectory()) throw new EarshotError(`${path}: it is a folder; name a file`);
      if (existing && isStream(path, existing)) return new OutputFile(path, await open(path, 'a'));
      const target = existing ? await realpath(path) : path;
      const temporary = join(
        dirname(target),
        `.${basename(target).slice(0, 50)}.${Math.random().toString(36).slice(2)}.tmp`,
      );
      const handle = await open(temporary, 'wx', existing?.mode);
      const forget = onExit(() => rmSync(temporary, { force: true }));
      if (existing) await handle.chmod(existing.mode);
      return new OutputFile(path, handle, { temporary, target, forget });
    } catch (error) {
      return named(path, error);
    }
  }

  async write(pieces: Pieces): Promise<void> {
    for (const piece of pieces) await this.handle.writeFile(piece).catch((error) => named(this.path, error));
  }

  /** A full disk may show only here. */
  async close(): Promise<void> {
    if (this.handle.fd < 0) return;
    if (this.swap) await this.handle.sync().catch((error) => named(this.path, error));
    await this.handle.close().catch((error) => named(this.path, error));
  }

  /** Synchronous, so that no signal is handled between the commits of several files. */
  commit(): void {
    const { swap } = this;
    if (swap) within(this.path, () => system(() => renameSync(swap.temporary, swap.target)));
  }

  /** Removes whatever was not committed. */
  async dispose(): Promise<void> {
    await this.handle.close().catch(() => undefined);
    if (this.swap) rmSync(this.swap.temporary, { force: true });
    this.swap?.forget();
  }
}

/** Lets `fill` write several files, to which it may add, and replaces none of them until it has succeeded. */
export async function withOutputs<T>(
  paths: readonly string[],
  fill: (files: OutputFile[]) => Promise<T>,
): Promise<T> {
  const files: OutputFile[] = [];
  try {
    for (const path of paths) files.push(await OutputFile.open(path));
    const result = await fill(files);
    for (const file of files) await file.close();
    for (const file of files) file.commit();
    return result;
  } finally {
    for (const file of files) await file.dispose();
  }
}

/** Replaces none of the files until all are written. One is open at a time, so there may be any number. */
export function writeFilesAtomic(results: readonly [path: string, pieces: Pieces][]): Promise<void> {
  return withOutputs([], async (files) => {
    for (const [path, pieces] of results) {
      const file = await OutputFile.open(path);
      files.push(file);
      await file.write(pieces);
      await file.close();
    }
  });
}

export function writeFileAtomic(path: string, pieces: Pieces): Promise<void> {
  return writeFilesAtomic([[path, pieces]]);
}
