import { EarshotError } from '../core/errors.js';

/** A module of kernels in base64, as scripts/build.js writes it. Each kind of memory needs a build of its own. */
export interface Binary {
  unshared: string;
  /** Only for kernels that workers run in another thread's memory. */
  shared?: string;
  /** The end that both builds have in common, which follows either. */
  end?: string;
}

/** The smallest module: the magic number and the version. */
const EMPTY = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

function mayCompile(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.from(EMPTY)));
  } catch {
    return false;
  }
}

export function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function compile(binary: Binary, kind: 'shared' | 'unshared'): WebAssembly.Module {
  const bytes = fromBase64(binary[kind] + (binary.end ?? ''));
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    const message = mayCompile()
      ? 'this JavaScript engine lacks WebAssembly SIMD, which earshot needs; use a newer browser or runtime'
      : "earshot must compile WebAssembly, which is forbidden here; on a page, add 'wasm-unsafe-eval' to the content security policy's script-src; Cloudflare Workers and `node --jitless` cannot run it";
    throw new EarshotError(message, { code: 'UNSUPPORTED', cause });
  }
}
