// The bytes of an audio file in, one channel of samples out, as a stream.

import { EarshotError, formatCount } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import { type AudioBytes, ByteQueue } from './byte-queue.js';
import { CODECS, type Decoded, PIECE, damagedAudio, needsConverting } from './codecs.js';
import { type Container, SIGNATURE_BYTES, containerOf, tagLength } from './containers.js';
import { Resampler } from './resampler.js';

const [LOWEST_RATE, HIGHEST_RATE] = [1000, 768_000];

export function notAudio(start: Uint8Array): EarshotError {
  return new EarshotError(
    start.length === 0
      ? 'it is empty; check the step that wrote it'
      : 'it is not audio; give WAV, FLAC, MP3, Opus, or other media that ffmpeg reads',
  );
}

/** Passes any tags, and names what follows them. */
async function findContainer(bytes: ByteQueue): Promise<Exclude<Container, 'other'>> {
  let tagged = false;
  for (let length; (length = tagLength(await bytes.peek(10))) > 0; tagged = true) await bytes.skip(length);
  const container = containerOf(await bytes.peek(SIGNATURE_BYTES)) ?? (tagged ? 'other' : undefined);
  if (container === 'other') throw needsConverting();
  if (container) return container;
  throw notAudio(await bytes.peek(1));
}

async function* decodeChannels(bytes: ByteQueue): AsyncGenerator<Decoded, void> {
  const {
    codec,
    promised = 0,
    slack = 0,
    read = () => bytes.take(PIECE),
  } = await CODECS[await findContainer(bytes)](bytes);
  let [count, rate] = [0, 0];
  try {
    for (let ended = false; !ended;) {
      const piece = await read();
      ended = piece.length === 0;
      let decoded: Decoded | undefined;
      try {
        decoded = await (ended ? codec.flush?.() : codec.decode(piece));
      } catch (error) {
        throw damagedAudio(error);
      }
      if (!decoded?.channelData[0]?.length) continue;
      count += decoded.channelData[0].length;
      rate = decoded.sampleRate;
      yield decoded;
    }
  } finally {
    codec.free();
  }
  if (count === 0)
    throw promised ? damagedAudio() : new EarshotError('it holds no sound; check the recording');
  if (count < promised - slack) {
    const [held, whole] = [count, promised].map((samples) => (samples / rate).toFixed(2));
    throw new EarshotError(
      `it is cut short or damaged, and holds ${held} s of its ${whole} s; copy it again, or convert it with ffmpeg to keep what is there`,
    );
  }
}

function meanOf(channels: readonly Float32Array[]): Float32Array {
  if (channels.length === 1) return channels[0];
  const mean = new Float32Array(channels[0].length);
  for (const channel of channels)
    for (let i = 0; i < mean.length; i++) mean[i] += channel[i] / channels.length;
  return mean;
}

/** Decodes WAV, FLAC, MP3 or Ogg Opus, and yields the mean of its channels at `sampleRate`. */
export async function* decodeAudio(
  input: AudioBytes,
  sampleRate: number,
): AsyncGenerator<Float32Array, void> {
  checkInteger('the sample rate', sampleRate, LOWEST_RATE, HIGHEST_RATE);
  const bytes = new ByteQueue(input);
  let resampler: Resampler | undefined;
  try {
    for await (const { channelData, sampleRate: rate } of decodeChannels(bytes)) {
      if (rate < LOWEST_RATE || rate > HIGHEST_RATE)
        throw new EarshotError(`its rate is ${formatCount(rate)} Hz; give audio at 1,000 to 768,000 Hz`);
      // Files that were joined may change their rate on the way.
      if (rate !== (resampler?.from ?? sampleRate)) {
        yield* resampler?.finish() ?? [];
        resampler?.free();
        resampler = undefined;
        if (rate !== sampleRate) resampler = await Resampler.create(rate, sampleRate);
      }
      yield* resampler?.push(meanOf(channelData)) ?? [meanOf(channelData)];
    }
    yield* resampler?.finish() ?? [];
  } finally {
    resampler?.free();
    await bytes.close();
  }
}
