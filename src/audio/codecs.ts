// The decoders, behind one interface. Each library is loaded when its format is first met.

import { concatenate, latin1, viewOf } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import type { ByteQueue } from './byte-queue.js';
import {
  type Container,
  OGG_HEADER_BYTES,
  SIGNATURE_BYTES,
  flacLength,
  mp3Length,
  oggPage,
} from './containers.js';

export interface Decoded {
  channelData: readonly Float32Array[];
  sampleRate: number;
}

export interface Codec {
  decode(bytes: Uint8Array): Decoded | Promise<Decoded>;
  flush?(): Decoded | Promise<Decoded>;
  free(): void;
}

interface Opened {
  codec: Codec;
  /** The samples in each channel that the header announces, or 0, and how many of those may rightly be missing. */
  promised?: number;
  slack?: number;
  /** Gives the next bytes to decode, and none at the end. Default: any that come. */
  read?: () => Promise<Uint8Array>;
}

type Opener = (bytes: ByteQueue) => Promise<Opened>;

/** Silence packs so tightly that a larger piece of FLAC could decode to hundreds of megabytes. */
export const PIECE = 2 ** 14;
const END_TAG_BYTES = 128;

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
  return new EarshotError(
    'the audio is damaged or cut short; copy it again, or convert it with ffmpeg to keep what is there',
    { cause },
  );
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

/** An old ID3 tag at the end is held back, since the library would lose the last frame to it. */
const openFlac: Opener = async (bytes) => {
  const promised = flacLength(await bytes.peek(SIGNATURE_BYTES));
  const codec = new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
  await codec.ready;
  const read = async (): Promise<Uint8Array> => {
    const ahead = await bytes.peek(PIECE + END_TAG_BYTES + 1);
    if (ahead.length > PIECE + END_TAG_BYTES) return bytes.take(PIECE);
    const rest = await bytes.take(ahead.length);
    return latin1(rest.subarray(-END_TAG_BYTES)).startsWith('TAG') ? rest.subarray(0, -END_TAG_BYTES) : rest;
  };
  return { codec, promised, read };
};

/** The decoder passes over what it cannot read, which would shift all later times. Tags at either end do no harm. */
const openMp3: Opener = async (bytes) => {
  const { promised, slack } = mp3Length(await bytes.peek(SIGNATURE_BYTES));
  const decoder = await (await import('@audio/decode-mp3')).decoder();
  let [started, skipped] = [false, false];
  const decode = (piece: Uint8Array): Decoded => {
    // The library prints each fault as well as returning it, and has no setting for that.
    const { error: print } = console;
    console.error = () => undefined;
    try {
      const decoded: Decoded & { errors?: { outputSamples: number }[] } = decoder.decode(piece);
      const sounds = decoded.channelData[0]?.length > 0;
      if (skipped && sounds) throw damagedAudio();
      started ||= sounds;
      skipped ||= started && !!decoded.errors?.some(({ outputSamples }) => outputSamples > 0);
      return decoded;
    } finally {
      console.error = print;
    }
  };
  return { codec: { decode, free: () => decoder.free() }, promised, slack };
};

/** Ogg is read a page at a time, since the library would pass over a broken one without a word. */
const openOpus: Opener = async (bytes) => {
  let ended = false;
  const read = async (): Promise<Uint8Array> => {
    const header = await bytes.peek(OGG_HEADER_BYTES);
    const page = oggPage(header);
    // Whatever follows the last page of a stream, unless it is another stream, is a tag.
    if (header.length === 0 || (ended && !page)) return new Uint8Array(0);
    const whole = page && (await bytes.take(page.length));
    if (!whole || whole.length < page.length) throw damagedAudio();
    ended = page.last;
    return whole;
  };
  return { codec: await (await import('@audio/decode-opus')).decoder(), read };
};

export const CODECS: Record<Exclude<Container, 'other'>, Opener> = {
  wav: openWav,
  flac: openFlac,
  mp3: openMp3,
  opus: openOpus,
};
