// Writes a file whole or not at all. Libraries for this take the content as one buffer, which caps its size.

import {
  type BigIntStats,
  accessSync,
  constants,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
} from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { crc32 } from 'node:zlib';
import { onExit } from 'signal-exit';
import { EarshotError, within } from '../core/errors.js';
import { alreadyUsed, noteUse, statsOf } from './file-use.js';
import { explain, onPath } from './input.js';

export type Pieces = Iterable<Uint8Array | string>;

/** Devices and pipes cannot be replaced, and standard output may be a file that the shell has open. */
export function isStream(path: string, stats = statsOf(path)): boolean {
  return stats !== undefined && (!stats.isFile() || /^\/(dev\/(std|fd)|proc\/)/.test(path));
}

/** The real path of the file that writing to `path` replaces or creates, through any links. */
export function targetOf(path: string): string {
  if (isStream(path)) return path;
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const folder = realpathSync.native(dirname(path));
  if (!lstatSync(path, { throwIfNoEntry: false })) return join(folder, basename(path));
  const link = readlinkSync(path);
  // Not `join`, which would cancel a .. against a folder that is itself a link.
  return targetOf(isAbsolute(link) ? link : folder + sep + link);
}

/** Changes whenever a plain file is replaced or written to. */
export function versionOf(stats?: BigIntStats): string | undefined {
  return stats?.isFile() ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : undefined;
}

/** Refuses a file that cannot be written, or that the job reads, now or later. */
function claim(path: string): { existing?: BigIntStats; target?: string } {
  return onPath(path, () => {
    const existing = statsOf(path);
    if (existing?.isDirectory())
      throw new EarshotError('it is a folder; name a file', { code: 'FILE_ERROR' });
    noteUse('outputs', existing);
    if (isStream(path, existing)) return {};
    const target = targetOf(path);
    for (const needed of existing ? [dirname(target), target] : [dirname(target)])
      accessSync(needed, constants.W_OK);
    return { existing, target };
  });
}

/** Checks outputs before any long work, and that no two are one file. Standard output needs no check. */
export function checkOutputs(paths: readonly (string | undefined)[]): void {
  const targets = new Set<string>();
  for (const path of paths) {
    const { target } = path === undefined || path === '-' ? {} : claim(path);
    if (target && targets.has(target))
      within(path!, () => {
        throw alreadyUsed();
      });
    if (target) targets.add(target);
  }
}

/** Only root may give a file away. A group that cannot be kept does not pass its rights to the new one. */
async function copyRights(handle: FileHandle, stats: BigIntStats): Promise<void> {
  const [owner, group, mode] = [stats.uid, stats.gid, stats.mode].map(Number);
  const groupKept = await handle
    .chown(owner, group)
    .catch(() => handle.chown(-1, group))
    .then(
      () => true,
      () => false,
    );
  await handle.chmod(groupKept ? mode : (mode & ~0o70) | ((mode & 0o7) << 3));
}

/** How the temporary files of all writers of `target` begin. */
function temporaryPrefix(target: string): string {
  return `.${basename(target).slice(0, 50)}.${crc32(basename(target)).toString(36)}.`;
}

function changedMeanwhile(): EarshotError {
  const message =
    'the model was changed by another command or call, so this change was not saved; load it and try again';
  return new EarshotError(message, { code: 'CONFLICT' });
}

/** A file that replaces `path` on `commit`. Until then, and after a failure or a signal, `path` is as it was. */
export class OutputFile {
  /** Of the new file, once that is committed. */
  version?: string;
  private expected?: { version?: string };

  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle,
    private readonly swap?: { temporary: string; target: string; forget: () => void },
  ) {}

  static async open(path: string): Promise<OutputFile> {
    const { existing, target } = claim(path);
    if (!target) return new OutputFile(path, await explained(path, open(path, 'a')));
    const temporary = join(
      dirname(target),
      `${temporaryPrefix(target)}${Math.random().toString(36).slice(2)}.tmp`,
    );
    const handle = await explained(path, open(temporary, 'wx', existing && 0o600));
    const forget = onExit(() => rmSync(temporary, { force: true }));
    const file = new OutputFile(path, handle, { temporary, target, forget });
    try {
      if (existing) await explained(path, copyRights(handle, existing));
      return file;
    } catch (error) {
      await file.dispose();
      throw error;
    }
  }

  /** Makes `commit` exclude other writers that call this, and fail if the file is no longer at `version`. */
  expect(version?: string): void {
    this.expected = { version };
    onPath(this.path, () => this.checkVersion());
  }

  private checkVersion(): void {
    const [now, then] = [this.swap && versionOf(statsOf(this.swap.target)), this.expected?.version];
    if (now && then && now !== then) throw changedMeanwhile();
  }

  async write(pieces: Pieces): Promise<void> {
    for (const piece of pieces) await explained(this.path, this.handle.writeFile(piece));
  }

  /** A full disk may show only here. */
  async close(): Promise<void> {
    if (this.handle.fd < 0) return;
    if (this.swap) await explained(this.path, this.handle.sync());
    await explained(this.path, this.handle.close());
  }

  /**
   * Deletes the other writers' temporary files, and only then checks the version. Of two writers, at least one sees
   * the other's file, which is then either deleted or already in place, so both cannot succeed. Unlike a lock,
   * this leaves nothing that a killed process could hold.
   */
  private excludeOthers(temporary: string, target: string): void {
    // A writer that is already too late must not stop one that is not.
    this.checkVersion();
    const [folder, prefix] = [dirname(target), temporaryPrefix(target)];
    for (const name of readdirSync(folder)) {
      try {
        if (name.startsWith(prefix) && name !== basename(temporary)) unlinkSync(join(folder, name));
      } catch (error) {
        // It is gone already, or another user's in a sticky folder, where that user cannot replace our file.
        if (!['ENOENT', 'EPERM'].includes((error as NodeJS.ErrnoException).code!)) throw error;
      }
    }
    this.checkVersion();
  }

  /** Synchronous, so that no signal is handled between the commits of several files. */
  commit(): void {
    if (!this.swap) return;
    const { temporary, target } = this.swap;
    onPath(this.path, () => {
      if (this.expected) this.excludeOthers(temporary, target);
      this.version = versionOf(statsOf(temporary));
      try {
        renameSync(temporary, target);
      } catch (error) {
        throw statsOf(temporary) || !statsOf(dirname(target)) ? error : changedMeanwhile();
      }
    });
  }

  /** Removes whatever was not committed. */
  async dispose(): Promise<void> {
    await this.handle.close().catch(() => undefined);
    if (this.swap) rmSync(this.swap.temporary, { force: true });
    this.swap?.forget();
  }
}

function explained<T>(path: string, call: Promise<T>): Promise<T> {
  return within(path, () => call.catch((error) => Promise.reject(explain(error))));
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
    checkOutputs(results.map(([path]) => path));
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
