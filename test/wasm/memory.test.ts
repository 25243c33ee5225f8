// Memory as platforms ration it. Each program runs in a process of its own.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { CLI, ROOT, scratch } from '../support/files.js';

const { folder, path, write, earshot } = scratch();

const program = (body, before = '') => `${before};
  const { PosteriorIndex, wer } = await import('earshot');
  const rowsOf = (count) => {
    const data = new Float32Array(count * 40);
    for (let i = 0; i < count; i++) data.set([1, (i % 997) / 997], i * 40 + (i % 39));
    return { data, dim: 40 };
  };
  const nearest = (count) => PosteriorIndex.build(rowsOf(count)).search(rowsOf(2).data.subarray(40), { k: 1 }).ids[0];
  try { console.log(JSON.stringify(await (async () => { ${body} })())); }
  catch ({ code, message }) { console.log(JSON.stringify({ code, message })); }`;

function evaluate(source, flags = [], shell = '') {
  const node = [process.execPath, ...flags, '--input-type=module', '-e', source];
  const { stdout, stderr } = spawnSync('bash', ['-c', `${shell}\nexec "$@"`, '-', ...node], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

test.each([
  [500_000, 16],
  [50_000, 150],
])('dropped indexes of %i rows are collected within one synchronous loop', (rows, count) => {
  const { built, grown } = evaluate(
    program(`
      const rows = rowsOf(${rows});
      const before = process.memoryUsage.rss();
      let [built, grown] = [0, 0];
      for (let i = 0; i < ${count}; i++) {
        built += PosteriorIndex.build(rows).byteLength;
        grown = Math.max(grown, process.memoryUsage.rss() - before);
      }
      return { built, grown };`),
  );
  expect(built).toBeGreaterThan(1.3e9);
  expect(grown).toBeLessThan(built / 2);
});

describe('the guard', () => {
  const JOB = 'return nearest(500000)';

  test('lets a job run though the file cache fills the free memory', () => {
    const full = "process.availableMemory = process.getBuiltinModule('os').freemem = () => 1e6";
    expect(evaluate(program(JOB, full))).toBe(1);
  });

  test("refuses a job past the container's limit", () => {
    expect(evaluate(program(JOB, 'process.constrainedMemory = () => 150e6')).code).toBe('OUT_OF_MEMORY');
  });
});

describe('the maximum of a memory', () => {
  const refusingAbove = (megabytes) => `
    const asked = [];
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct(Memory, [settings]) {
        asked.push((settings.maximum ?? 0) / 16);
        if (asked.at(-1) > ${megabytes}) throw new RangeError('Out of memory');
        return new Memory(settings);
      },
    });
    process.getBuiltinModule('os').availableParallelism = () => 6`;

  test('is small for a small job', () => {
    const body = "nearest(100); wer({ reference: ['a'], hypothesis: ['b'] }); return Math.max(...asked)";
    expect(Math.floor(evaluate(program(body, refusingAbove(4096))))).toBe(256);
  });

  test('is lowered until the platform grants it', () => {
    expect(evaluate(program('return nearest(50000)', refusingAbove(100)))).toBe(1);
    expect(evaluate(program('return nearest(50000)', refusingAbove(1))).code).toBe('OUT_OF_MEMORY');
  });
});

test.each([
  [
    'forbidden',
    "WebAssembly.Module = function () { throw new WebAssembly.CompileError('disallowed by embedder'); }",
  ],
  ['absent', 'delete globalThis.WebAssembly'],
])('where WebAssembly is %s, the error says so', (_, before) => {
  for (const body of ['nearest(2)', "wer({ reference: ['a'], hypothesis: ['b'] })"])
    expect(evaluate(program(body, before))).toEqual({
      code: 'UNSUPPORTED',
      message: expect.stringContaining('Cloudflare Workers'),
    });
});

test('an engine without Symbol.dispose runs the library, and gets a symbol', () => {
  const without = `const Real = Symbol;
    globalThis.Symbol = (name) => Real(name);
    for (const name of Object.getOwnPropertyNames(Real))
      if (!(name in Symbol) && name !== 'dispose') Symbol[name] = Real[name];
    Symbol.prototype = Real.prototype`;
  expect(evaluate(program('return [nearest(2), Symbol.keyFor(Symbol.dispose)]', without))).toEqual([
    1,
    'Symbol.dispose',
  ]);
});

describe.runIf(process.platform === 'linux')('under ulimit -v 8000000', () => {
  const LIMIT = 'ulimit -v 8000000';
  const script = (line) => ['-c', `${LIMIT}; exec "$0" "$1" ${line}`, process.execPath, CLI];
  const limited = (line, input?) => spawnSync('bash', script(line), { cwd: folder, input, encoding: 'utf8' });
  const [exemplars, queries] = ['exemplars', 'queries'].map((name) => `${ROOT}examples/data/${name}.npz`);

  test('the command gives the same answers, on any number of threads', () => {
    expect(limited(`index "${exemplars}" -o model`).status).toBe(0);
    const expected = earshot(['search', 'model', queries, '-k', '1', '--threads', '1']);
    for (const threads of [1, 4, 64]) {
      const { stdout, stderr } = limited(`search model "${queries}" -k 1 --threads ${threads}`);
      expect({ stderr, same: stdout === expected }).toEqual({
        stderr: expect.stringMatching(/^Read the .*\n$/),
        same: true,
      });
    }
  });

  test('the command keeps its input, descriptors and exit status', () => {
    write('text.txt', 'good morning\n');
    write('heard.txt', 'good evening\n');
    expect(limited('score -r /dev/fd/3 -t - 3< text.txt', 'good evening\n').stdout).toBe(
      earshot('score -r text.txt -t heard.txt')
        .replace('text.txt', '/dev/fd/3')
        .replace('heard.txt', 'standard input'),
    );
    expect(limited('info missing')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^earshot: .*missing.*\n$/),
    });
  });

  test('a signal ends the command, and leaves no process behind', async () => {
    spawnSync('mkfifo', [path('pipe')]);
    const command = spawn('bash', script('info pipe'), { cwd: folder });
    // The writer's open returns once the command has opened the pipe to read it.
    const writer = spawn('bash', ['-c', 'exec 3> pipe; echo open; read'], { cwd: folder });
    await once(writer.stdout, 'data');
    command.kill('SIGTERM');
    // 'close' waits for every process that holds the command's output.
    expect(await once(command, 'close')).toEqual([null, 'SIGTERM']);
    writer.stdin.end();
  });

  test('the library works, or names the flag with which it does', () => {
    const source = program(
      "const kept = Array.from({ length: 20 }, () => PosteriorIndex.build(rowsOf(9))); wer({ reference: ['a'], hypothesis: ['b'] }); return nearest(kept.length * 10000)",
    );
    const plain = evaluate(source, [], LIMIT);
    // Node 24 needs no flag.
    expect(String(plain.message ?? plain)).toMatch(/^1$|--disable-wasm-trap-handler/);
    expect(evaluate(source, ['--disable-wasm-trap-handler'], LIMIT)).toBe(1);
  });
});
