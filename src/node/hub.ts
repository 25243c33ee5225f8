// A model's files by its name on Hugging Face, kept where Python's huggingface_hub keeps them, so that either finds
// what the other fetched: models--OWNER--NAME/refs/main names a commit, snapshots/COMMIT holds its files, and
// .no_exist/COMMIT marks those that it lacks.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { EarshotError } from '../core/errors.js';
import type { Progress } from '../core/types.js';
import { outsideJob } from './file-use.js';
import { onPath } from './input.js';
import { withOutputs, writeFileAtomic } from './output.js';

const MOST_REDIRECTS = 10;
/** Smaller files come too quickly to need a progress bar. */
const LARGE_FILE = 2 ** 16;

export function isModelName(name: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(name);
}

function cacheFolder(): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || '~/.cache', 'huggingface');
  return (HF_HUB_CACHE || join(home, 'hub')).replace(/^~(?=[\\/])/, homedir);
}

function failure(message: string, cause?: unknown): EarshotError {
  return new EarshotError(message, { code: 'FILE_ERROR', cause });
}

function makeRoom(path: string): string {
  onPath(dirname(path), () => mkdirSync(dirname(path), { recursive: true }));
  return path;
}

export class HubModel {
  readonly offline = /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
  private readonly endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  private readonly folder: string;
  /** All files come from the commit that the first came from. */
  private commit?: string;

  constructor(
    private readonly name: string,
    private readonly onProgress?: Progress,
  ) {
    this.folder = join(cacheFolder(), `models--${name.replace('/', '--')}`);
    const ref = join(this.folder, 'refs', 'main');
    if (existsSync(ref)) this.commit = /^\w+$/.exec(onPath(ref, () => readFileSync(ref, 'utf8')).trim())?.[0];
  }

  private pathOf(file: string, part = 'snapshots'): string {
    return join(this.folder, part, this.commit ?? '', file);
  }

  /** The path of the first of these files that the model has. One that is in the cache is taken with no request. */
  async find(...files: string[]): Promise<string | undefined> {
    const cached = this.commit && files.map((file) => this.pathOf(file)).find((path) => existsSync(path));
    if (cached || this.offline) return cached;
    for (const file of files) {
      if (this.commit && existsSync(this.pathOf(file, '.no_exist'))) continue;
      if (await outsideJob(() => this.download(file))) return this.pathOf(file);
    }
    return undefined;
  }

  /** Redirects are followed here, since the hub names the commit and the checksum in the one that leads to its storage. */
  private async request(file: string): Promise<{ response: Response; commit?: string; sha256?: string }> {
    let url = new URL(`${this.endpoint}/${this.name}/resolve/${this.commit ?? 'main'}/${file}`);
    const { origin } = url;
    let [commit, sha256]: (string | undefined)[] = [];
    for (let redirects = 0; ; redirects++) {
      const token = url.origin === origin && process.env.HF_TOKEN;
      const response = await fetch(url, {
        redirect: 'manual',
        headers: { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) },
      });
      const { headers } = response;
      commit ??= /^\w+$/.exec(headers.get('x-repo-commit') ?? '')?.[0];
      sha256 ??= /\b[\da-f]{64}\b/.exec(headers.get('x-linked-etag') ?? '')?.[0];
      if (!response.ok) await response.body?.cancel();
      if (response.ok || !headers.has('location') || redirects === MOST_REDIRECTS)
        return { response, commit, sha256 };
      url = new URL(headers.get('location')!, url);
    }
  }

  /** False if the model has no such file. */
  private async download(file: string): Promise<boolean> {
    try {
      const { response, commit = 'main', sha256 } = await this.request(file);
      if (response.status === 404 && this.commit) {
        await writeFileAtomic(makeRoom(this.pathOf(file, '.no_exist')), []);
        return false;
      }
      if ([401, 403, 404].includes(response.status))
        throw failure(
          `it is no folder, and ${this.endpoint} answers ${response.status} for its ${file}; check the name, or set HF_TOKEN if the model is private`,
        );
      if (!response.ok) throw new Error(`status ${response.status}`);
      // The login page of a network would otherwise stay in the cache for good.
      if (response.headers.get('content-type')?.startsWith('text/html'))
        throw new Error('a web page came instead');
      const first = !this.commit;
      this.commit ??= commit;
      await this.save(response, makeRoom(this.pathOf(file)), sha256);
      if (first) await writeFileAtomic(makeRoom(join(this.folder, 'refs', 'main')), [this.commit]);
      return true;
    } catch (error) {
      if (error instanceof EarshotError) throw error;
      const { message } = ((error as Error).cause ?? error) as Error;
      throw failure(
        `the download of ${file} from ${this.endpoint} failed (${message || 'no connection'}); try again, set HF_ENDPOINT to a mirror, or name a folder that holds the model`,
        error,
      );
    }
  }

  private save(response: Response, path: string, sha256?: string): Promise<void> {
    const total = Number(response.headers.get('content-length'));
    return withOutputs([path], async ([output]) => {
      const hash = createHash('sha256');
      let done = 0;
      for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
        await output.write([piece]);
        hash.update(piece);
        done += piece.length;
        if (total > LARGE_FILE) this.onProgress?.(done, total);
      }
      if (sha256 && hash.digest('hex') !== sha256) throw new Error('its checksum is wrong');
    });
  }
}
