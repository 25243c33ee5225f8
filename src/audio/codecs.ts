// The decoders, behind one interface. Each library is loaded when its format is first met.

import { concatenate, latin1, viewOf } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import type { ByteQueue } from './byte-queue.js';
import { type Container, SIGNATURE_BYTES, flacLength } from './containers.js';

export interface Decoded {
  channelData: readonly Float32Array[];
  sampleRate: number;
}

export interface Codec {
  decode(bytes: Uint8Array): Decoded | Promise<Decoded>;
  flush?(): Decoded | Promise<Decoded>;
  free(): void;
}

/** `promised` is the samples in each channel that the header announces, or 0. */
type Opener = (bytes: ByteQueue) => Promise<{ codec: Codec; promised: number }>;

/** The WAV codecs that the library decodes: PCM, float, A-law and µ-law, which have a block for each sample, and ADPCM. */
const [PLAIN_WAV, ADPCM_WAV] = [
  [1, 3, 6, 7],
  [2, 0x11],
];
const EXTENSIBLE_WAV = 0xfffe;
/** A program that writes WAV to a pipe cannot know its length, and gives 0 or about the most that 31 or 32 bits hold. */
const isUnknownSize = (size: number): boolean =>
  size === 0 || size % 2 ** 31 >= 0x7fff0000 || size === 2 ** 31;

export function damagedAudio(cause?: unknown): EarshotError {
  return new EarshotError('the audio is damaged or cut short; copy or export it again', { cause });
}

export function needsConverting(): EarshotError {
  return new EarshotError('its format is not plain WAV, FLAC, MP3 or Opus; convert it to one of those', {
    code: 'UNSUPPORTED',
  });
}

/** The library is given only the format and the samples, since it loses its place after a chunk of odd length. */
const openWav: Opener = async (bytes) => {
  const riff = await bytes.take(12);
  let format: Uint8Array | undefined;
  for (;;) {
    const header = (await bytes.take(8)).slice();
    if (header.length < 8) throw damagedAudio();
    const [name, size] = [latin1(header.subarray(0, 4)), viewOf(header).getUint32(4, true)];
    if (name === 'fmt ' && size >= 16 && size < 2 ** 16) {
      const body = await bytes.take(size + (size % 2));
      format = concatenate([header, body], new Uint8Array(8 + body.length));
      viewOf(format).setUint32(4, body.length, true);
    } else if (name !== 'data') await bytes.skip(size + (size % 2));
    else {
      if (!format) throw damagedAudio();
      const view = viewOf(format);
      const tag = view.getUint16(view.getUint16(8, true) === EXTENSIBLE_WAV ? 32 : 8, true);
      if (!PLAIN_WAV.includes(tag) && !ADPCM_WAV.includes(tag)) throw needsConverting();
      const unknown = isUnknownSize(size);
      const codec = (await import('@audio/decode-wav')).decoder();
      for (const part of [
        riff,
        format,
        unknown ? Uint8Array.of(...header.subarray(0, 4), 0, 0, 0, 0) : header,
      ])
        codec.decode(part);
      const promised = unknown || ADPCM_WAV.includes(tag) ? 0 : Math.floor(size / view.getUint16(20, true));
      return { codec, promised };
    }
  }
};

export const CODECS: Record<Exclude<Container, 'other'>, Opener> = {
  wav: openWav,
  async flac(bytes) {
    const promised = flacLength(await bytes.peek(SIGNATURE_BYTES));
    const codec = new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
    await codec.ready;
    return { codec, promised };
  },
  mp3: async () => ({ codec: await (await import('@audio/decode-mp3')).decoder(), promised: 0 }),
  opus: async () => ({ codec: await (await import('@audio/decode-opus')).decoder(), promised: 0 }),
};
