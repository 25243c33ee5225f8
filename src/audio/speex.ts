// The Speex resampler with its WebAssembly inside. scripts/build.js bundles this alone, without the parts of the
// library's loader that look for files, so that it needs nothing from Node or from a page's bundler.

// @ts-expect-error The package has no types.
import instantiate from '@echogarden/speex-resampler-wasm/simd';
// @ts-expect-error The bundler gives a file's bytes.
import wasmBinary from 'speex.wasm';

/** The C interface. Arrays and counts are passed by address. */
export interface Speex {
  HEAPF32: Float32Array;
  HEAPU32: Uint32Array;
  malloc(bytes: number): number;
  free(address: number): void;
  init(channels: number, from: number, to: number, quality: number, error: number): number;
  skipZeros(state: number): void;
  process(
    state: number,
    channel: number,
    input: number,
    taken: number,
    output: number,
    given: number,
  ): number;
  destroy(state: number): void;
}

export async function loadSpeex(): Promise<Speex> {
  const module = await instantiate({ wasmBinary, locateFile: String });
  return Object.assign(module, {
    malloc: module['_malloc'],
    free: module['_free'],
    init: module['_speex_resampler_init'],
    skipZeros: module['_speex_resampler_skip_zeros'],
    process: module['_speex_resampler_process_float'],
    destroy: module['_speex_resampler_destroy'],
  });
}
