// Audio by path. What our decoders do not read goes through ffmpeg.

import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { AcousticModel } from '../audio/acoustic-model.js';
import { SIGNATURE_BYTES, containerOf, tagLength } from '../audio/containers.js';
import { decodeAudio, notAudio } from '../audio/decode.js';
import { ByteReader } from '../core/byte-reader.js';
import { EarshotError, within } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Progress } from '../core/types.js';
import { statsOf } from './file-use.js';
import { InputFile, displayName, withFile } from './input.js';

export { type LoadAcousticModelOptions, loadAcousticModel } from './acoustic-model.js';

export interface StreamAudioOptions {
  /** In bytes of the file. There is none for a pipe, or for media that ffmpeg decodes. */
  onProgress?: Progress;
}

/** Whether a file's first bytes are those of audio or video. A pipe is not looked at, as that would use it up. */
export function isAudioFile(path: string): boolean {
  if (path === '-' || !statsOf(path)?.isFile()) return false;
  const start = withFile(path, (source) => new ByteReader(source).peek(SIGNATURE_BYTES));
  return tagLength(start) > 0 || containerOf(start) !== undefined;
}

/** Refuses a file that is missing, empty or not audio, which is worth knowing before a model is downloaded. */
export function checkAudio(path: string): void {
  const stats = path === '-' ? undefined : statsOf(path);
  if (path === '-' || (stats && !stats.isFile() && !stats.isDirectory()) || isAudioFile(path)) return;
  withFile(path, (source) => {
    throw notAudio(new ByteReader(source).peek(1));
  });
}

async function* bytesOf(path: string, onProgress?: Progress): AsyncGenerator<Uint8Array, void> {
  const file = new InputFile(path);
  try {
    const source = file.source(0, (position) => file.size && onProgress?.(position, file.size));
    for (;;) {
      const piece = new Uint8Array(2 ** 16);
      const count = source.read(piece);
      if (count === 0) return;
      yield piece.subarray(0, count);
    }
  } finally {
    file.close();
  }
}

/** The first audio track as WAV. A late start and gaps are filled with silence, so that times are those of a video. */
async function* throughFfmpeg(path: string): AsyncGenerator<Uint8Array, void> {
  // With this prefix no name is an option or a protocol, and nothing in the file can make ffmpeg reach the network.
  const input = ['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`];
  const output = '-map 0:a:0 -af aresample=async=1:first_pts=0 -c:a pcm_f32le -f wav pipe:1'.split(' ');
  const child = spawn('ffmpeg', ['-nostdin', '-v', 'error', ...input, ...output], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let complaint = '';
  child.stderr.on('data', (text) => (complaint ||= String(text)));
  const ended = new Promise<number | Error | null>((done) => child.on('error', done).on('close', done));
  try {
    yield* child.stdout;
    const status = await ended;
    if (status instanceof Error)
      throw new EarshotError(
        'its format needs ffmpeg; install that, or convert the file to WAV, FLAC, MP3 or Opus',
        {
          code: 'UNSUPPORTED',
          cause: status,
        },
      );
    if (/matches no streams/.test(complaint))
      throw new EarshotError('it has no audio track; check the recording');
    const reason = complaint.split('\n')[0].replace(/^\[.*?\] /, '');
    if (status !== 0 || /partial file|ended prematurely/i.test(complaint))
      throw new EarshotError(
        `ffmpeg cannot read all of it (${reason || 'it was stopped'}); copy or export it again`,
      );
  } finally {
    child.kill();
  }
}

async function* samplesOf(
  path: string,
  sampleRate: number,
  onProgress?: Progress,
): AsyncGenerator<Float32Array, void> {
  try {
    yield* decodeAudio(bytesOf(path, onProgress), sampleRate);
  } catch (error) {
    // A format is refused before any samples come. A pipe cannot be read again.
    if ((error as EarshotError).code !== 'UNSUPPORTED' || !isAudioFile(path)) throw error;
    yield* decodeAudio(throughFfmpeg(path), sampleRate);
  }
}

/** The mean of a file's channels at `sampleRate`, in pieces. '-' is standard input. Errors name the file. */
export async function* streamAudio(
  path: string,
  sampleRate: number,
  options: StreamAudioOptions = {},
): AsyncGenerator<Float32Array, void> {
  const samples = samplesOf(path, sampleRate, checkOptions(options, { onProgress: 'function' }).onProgress);
  try {
    for (let next; !(next = await within(displayName(path), () => samples.next())).done;) yield next.value;
  } finally {
    await samples.return();
  }
}

/** A file's posteriors. The file is named once in any error, the model's too. */
export function posteriorsOfFile(
  model: AcousticModel,
  path: string,
  onProgress?: Progress,
): ReturnType<AcousticModel['posteriors']> {
  return within(displayName(path), () => model.posteriors(samplesOf(path, model.sampleRate, onProgress)));
}
