// Each command that writes: on a full disk, into a closed pipe, and under Ctrl-C.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { writeNpy } from 'earshot/formats';
import { beforeAll, describe, expect, test } from 'vitest';
import { speech } from '../../bench/synthetic.js';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import { CLI, fixture, scratch } from '../support/files.js';

const { folder, path, read, write, earshot } = scratch();

/** With the file that each writes, and whether it can write to standard output instead. */
const COMMANDS = [
  ['index rows.npy -o out/old', 'old'],
  ['add model rows.npy --labels labels.txt -o out/old', 'old'],
  ['remove model ids.txt -o out/old', 'old'],
  ['tune rows.npy --labels labels.txt --ks 3 --sample 100 -o out/old', 'old'],
  ['train --source heard.txt --target said.txt --rounds 0 -o out/old', 'old'],
  ['corpus --asr heard.txt --transcript said.txt -o out', 'asr-transcript.source'],
  ['search model rows.npy --shard 1/2 -o out/old', 'old', true],
  ['classify model rows.npy -o out/old', 'old', true],
  ['merge part -o out/old', 'old', true],
  [
    'parse rows.npy rows.npy --exemplar-segments segments.tsv --segments segments.tsv --method counts -o out/old',
    'old',
    true,
  ],
  ['plot posteriorgram rows.npy -o out/old', 'old', true],
  ['resegment -r said.txt -t heard.txt -o out/old', 'old', true],
  ['score -r said.txt -t heard.txt -m wer --alignment out/old', 'old'],
  ['lattice lattices.plf -o out/old', 'old', true],
  ['translate translator -i heard.txt -o out/old', 'old', true],
];

beforeAll(() => {
  const rows = speech([800], 5, 1);
  const { source, target } = madeUpCalls(200);
  write('rows.npy', writeNpy(rows.data, [800, 5]));
  write('labels.txt', rows.labels.join('\n'));
  write(
    'segments.tsv',
    `start\tend\tlabel\n${rows.labels.map((label, row) => `${row}\t${row + 1}\t${label}\n`).join('')}`,
  );
  write('ids.txt', '1\n');
  write('heard.txt', source.join('\n'));
  write('said.txt', target.join('\n'));
  write('lattices.plf', "((('something', 0, 1),),)\n".repeat(500));
  write('translator', fixture('translator-v2.earshot'));
  // Sends the signal from inside, as the first piece is written.
  write(
    'interrupt.mjs',
    `import { open } from 'node:fs/promises';
    const file = await open(process.argv[1]);
    const { prototype } = file.constructor, { writeFile } = prototype;
    await file.close();
    prototype.writeFile = async function (piece) {
      await writeFile.call(this, piece);
      process.kill(process.pid, 'SIGINT');
      await new Promise((resolve) => setTimeout(resolve, 5000));
    };`,
  );
  earshot('index rows.npy --labels labels.txt -o model');
  earshot('search model rows.npy --shard 1/1 -o part');
});

async function expectOldKept(name, run) {
  rmSync(path('out'), { recursive: true, force: true });
  mkdirSync(path('out'));
  write(`out/${name}`, 'old');
  await run();
  expect([readdirSync(path('out')), read(`out/${name}`)]).toEqual([[name], 'old']);
}

describe.skipIf(process.platform !== 'linux').each(COMMANDS)('%s', (line, name, prints) => {
  const args = [CLI, ...line.split(' ')];
  const options = { cwd: folder, encoding: 'utf8' };

  test('keeps the old file when there is no room', () =>
    expectOldKept(name, () => {
      const { status, stderr } = spawnSync(
        'sh',
        ['-c', 'ulimit -f 2; exec "$@"', '-', process.execPath, ...args],
        options,
      );
      expect(stderr).toMatch(/^earshot: out\/\S+: the file is larger than .*; .*\n$/);
      expect(status).toBe(1);
    }));

  test('keeps the old file under Ctrl-C', () =>
    expectOldKept(name, () => {
      const { signal, stderr } = spawnSync(
        process.execPath,
        ['--import', './interrupt.mjs', ...args],
        options,
      );
      expect({ signal, stderr }).toEqual({ signal: 'SIGINT', stderr: '' });
    }));

  test.runIf(prints)('reports a full standard output, and stops in silence at a closed one', async () => {
    const printing = args.slice(0, -2);
    const full = openSync('/dev/full', 'w');
    const { status, stderr } = spawnSync(process.execPath, printing, {
      ...options,
      stdio: ['ignore', full, 'pipe'],
    });
    closeSync(full);
    expect(stderr).toMatch(/^earshot: standard output: the disk is full; .*\n$/);
    expect(status).toBe(1);

    const child = spawn(process.execPath, printing, options);
    child.stdout.destroy();
    const [errors, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    expect({ code, errors: errors.join('') }).toEqual({ code: 0, errors: '' });
  });
});

test('Ctrl-C ends a translation that waits for input', () =>
  expectOldKept('old', async () => {
    const child = spawn(process.execPath, [CLI, 'translate', 'translator', '-o', 'out/old'], { cwd: folder });
    child.stdin.write('good morning\n');
    // More than a pipe holds, so this drains only once the command is reading.
    await new Promise((resolve) => child.stdin.write('\n'.repeat(300_000), resolve));
    await setTimeout(1000);
    child.kill('SIGINT');
    const ended = await Promise.race([
      once(child, 'exit'),
      setTimeout(5000, 'still waiting', { ref: false }),
    ]);
    child.kill('SIGKILL');
    expect(ended).toEqual([null, 'SIGINT']);
  }));
