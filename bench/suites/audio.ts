// The whole `posteriors` command against a whole program that runs Transformers' pipeline, on a minute of speech.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_MODEL } from 'earshot/audio';
import { loadAcousticModel, streamAudio } from 'earshot/node';
import { collect, wav } from '../../test/support/audio.js';
import { runCommand } from '../command.js';
import { DATA } from '../data.js';
import { type Table, once } from '../measure.js';

const [RATE, SECONDS] = [16000, 60];

async function* speech(folder: string): AsyncGenerator<Float32Array> {
  const names = readdirSync(folder).filter((name) => name.endsWith('.flac'));
  for (const name of names.toSorted().slice(0, 20)) yield* streamAudio(join(folder, name), RATE);
}

function pipeline(file: string, threads: number): Table['rows'] {
  // These two hold OpenBLAS to an old processor's kernels, which would slow the peer unfairly.
  const { OPENBLAS_CORETYPE: _type, OPENBLAS_L2_SIZE: _size, ...env } = process.env;
  const script = fileURLToPath(new URL('../peers/pipeline.py', import.meta.url));
  const { seconds, result } = once(() =>
    spawnSync(env.EARSHOT_PYTHON ?? 'python3', [script, DEFAULT_MODEL, file, `${threads}`], {
      env: { ...env, OMP_NUM_THREADS: `${threads}` },
      encoding: 'utf8',
    }),
  );
  if (result.status) throw new Error(result.stderr);
  const reply = result.error ? null : JSON.parse(result.stdout);
  if (!reply) return [];
  const program = `Transformers ${reply.version}, in windows of 30 s`;
  return [{ program, seconds, 'once loaded': reply.loaded, 'peak MB': reply.megabytes }];
}

export async function audio(): Promise<Table[]> {
  if (!DATA) return [];
  const samples = (await collect(speech(join(DATA, 'speech/librispeech/test-clean')))).subarray(
    0,
    SECONDS * RATE,
  );
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  try {
    const [file, threads] = [join(folder, 'minute.wav'), availableParallelism()];
    writeFileSync(file, wav([samples]));
    // This also fetches the model, and leaves it in the system's cache for every contender.
    const model = await loadAcousticModel(undefined, { threads });
    const start = performance.now();
    await model.posteriors(streamAudio(file, RATE));
    const loaded = (performance.now() - start) / 1000;
    model.free();
    const ours = runCommand('posteriors', file, '--threads', `${threads}`, '-o', join(folder, 'minute.npz'));
    const rows = [
      {
        program: 'earshot posteriors',
        seconds: ours.seconds,
        'once loaded': loaded,
        'peak MB': ours.megabytes,
      },
      ...pipeline(file, threads),
    ];
    return [{ title: `A minute of audio through wav2vec2-base on ${threads} threads`, rows }];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
