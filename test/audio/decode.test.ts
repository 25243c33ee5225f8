import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { decodeAudio } from 'earshot/audio';
import { isAudioFile, streamAudio } from 'earshot/node';
import { describe, expect, test, vi } from 'vitest';
import { collect, inPieces, largestDifference, noise, riffChunk, tone, wav } from '../support/audio.js';
import { ROOT, fixture, scratch } from '../support/files.js';

const { path, write } = scratch();
const decoded = (bytes, rate = 16000) => collect(decodeAudio(bytes, rate));
const TONE = tone(440, 16000, 32000);
/** The mean error away from the ends, where a filter rings. A shift by one sample would give 0.055. */
const errorOf = (samples) =>
  TONE.subarray(1000, -1000).reduce((sum, value, i) => sum + Math.abs(value - samples[1000 + i]), 0) / 30000;

test.each([8000, 11025, 16000, 44100, 48000, 192_000])(
  '%i Hz keeps its length and its timing',
  async (rate) => {
    const samples = await decoded(wav([tone(440, rate, 2 * rate)], rate));
    expect(samples.length).toBe(32000);
    expect(errorOf(samples)).toBeLessThan(0.002);
  },
);

test('a tone above half the new rate vanishes', async () => {
  const samples = await decoded(wav([tone(9000, 44100, 44100)], 44100));
  expect(Math.max(...samples.subarray(1000, -1000))).toBeLessThan(1e-4);
});

test('channels are averaged', async () => {
  const channels = [1, 2, 3, 4, 5, 6].map((seed) => noise(500, seed));
  const mean = channels[0].map((_, i) => channels.reduce((sum, channel) => sum + channel[i], 0) / 6);
  expect(largestDifference(await decoded(wav(channels)), mean)).toBeLessThan(1e-6);
});

describe.each([
  ['tone.flac', 1],
  // ffmpeg shares one channel's power between two.
  ['tone.mp3', Math.SQRT2],
  ['tone.opus', 1],
])('%s', (name, gain) => {
  const bytes = fixture(`audio/${name}`);

  test('is the tone, in whatever pieces it comes', async () => {
    const samples = await decoded(bytes);
    expect(samples.length).toBe(32000);
    expect(errorOf(samples.map((value) => gain * value))).toBeLessThan(0.025);
    expect(await decoded(inPieces(bytes, 7))).toEqual(samples);
  });

  test('is the same between tags', async () => {
    const before = Buffer.concat([
      Buffer.from('ID3\x03\0\0\0\x02\0\0', 'latin1'),
      Buffer.alloc(2 ** 15, 0xff),
    ]);
    const after = Buffer.from('TAGa title'.padEnd(128, '\0'));
    expect(await decoded(Buffer.concat([before, bytes, after]))).toEqual(await decoded(bytes));
  });

  test('is refused, and nothing printed, if its end or its middle is lost', async () => {
    const printed = vi.spyOn(console, 'error');
    const third = Math.floor((name === 'tone.flac' ? 2 : 1) * (bytes.length / 3));
    await expect(decoded(bytes.subarray(0, -bytes.length >> 2))).rejects.toThrow(/cut short/);
    await expect(decoded(Buffer.from(bytes).fill(1, third, third + 2500))).rejects.toThrow(/damaged/);
    expect(printed).not.toHaveBeenCalled();
    printed.mockRestore();
  });
});

test.each(['tone.mp3', 'tone.opus'])('two of %s, end to end, are both heard', async (name) => {
  const bytes = fixture(`audio/${name}`);
  expect((await decoded(Buffer.concat([bytes, bytes]))).length / 16000).toBeCloseTo(4, 0);
});

test('WAV may have chunks of odd length, and no length of its own', async () => {
  const samples = noise(20000);
  const bytes = wav([samples], 16000, riffChunk('LIST', Buffer.from('odd')));
  expect(await decoded(inPieces(bytes, 1001))).toEqual(samples);
  for (const size of [0, 0x7ffff000, 0xffffffff]) {
    bytes.writeUInt32LE(size, bytes.indexOf('data') + 4);
    expect(await decoded(bytes)).toEqual(samples);
  }
});

test.each([
  ['empty', Buffer.alloc(0), /empty/],
  ['text', Buffer.from('the wide world'), /not audio/],
  ['header', wav([noise(9)]).subarray(0, 30), /damaged or cut short/],
  ['no samples', wav([noise(0)]), /no sound/],
  ['half', wav([noise(32000)]).subarray(0, 64044), /holds 1.00 s of its 2.00 s/],
  ['no rate', wav([noise(9)], 0), /rate is 0 Hz/],
])('a bad file is named in one error: %s', async (name, bytes, message) => {
  const error = await collect(streamAudio(write(name, bytes), 16000)).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'EarshotError', message: expect.stringMatching(message) });
  expect(error.message.startsWith(`${path(name)}: `)).toBe(true);
});

test('audio is told by content, and no file of posteriors or text is taken for it', () => {
  expect(isAudioFile(write('sound.npy', wav([noise(9)])))).toBe(true);
  for (const name of ['flac', 'mp3', 'opus'])
    expect(isAudioFile(`${ROOT}test/fixtures/audio/tone.${name}`)).toBe(true);
  const others = [
    ...readdirSync(`${ROOT}test/fixtures/numpy`).map((name) => `${ROOT}test/fixtures/numpy/${name}`),
    write('utf16.wav', Buffer.from('\ufeff0.5,0.5\n', 'utf16le')),
    write('words.ark', 'utt_wide [ 1 0 ]'),
    write('ids.csv', 'ID3,a,b\n1,0.5,0.5\n'),
    path('missing'),
    '-',
  ];
  expect(others.filter((file) => isAudioFile(file))).toEqual([]);
});

describe.skipIf(spawnSync('ffmpeg', ['-version']).error)('through ffmpeg', () => {
  const convert = (name, ...flags) => {
    execFileSync('ffmpeg', ['-v', 'error', '-i', write('tone.wav', wav([TONE])), ...flags, path(name)]);
    return path(name);
  };

  test.each([
    ['a.m4a'],
    ['a.aiff'],
    ['a.ogg'],
    ['a.mka', '-c:a', 'flac'],
    ['rf64.wav', '-rf64', 'always'],
    ['-i concat:a|b.caf'],
  ])('%s is the tone', async (name, ...flags) => {
    const samples = await collect(streamAudio(convert(name, ...flags), 16000));
    expect(Math.abs(samples.length - 32000)).toBeLessThan(1024);
    expect(errorOf(samples)).toBeLessThan(0.025);
  });

  test('a silent film is refused', async () => {
    const film = convert('film.mp4', '-f', 'lavfi', '-i', 'color=s=16x16:d=0.1', '-an');
    await expect(collect(streamAudio(film, 16000))).rejects.toThrow(/no audio track/);
  });
});

test('without ffmpeg, the error says what is needed', async () => {
  vi.stubEnv('PATH', path('nowhere'));
  const reading = collect(streamAudio(write('b.m4a', '\0\0\0\x18ftypM4A '), 16000));
  await expect(reading.finally(() => vi.unstubAllEnvs())).rejects.toThrow(/b\.m4a: its format needs ffmpeg/);
});
