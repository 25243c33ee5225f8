// The same work through the command line, files included.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeNpy } from 'earshot/formats';
import { runCommand } from '../command.js';
import { loadCalls, loadPosteriors, sentencePairs, takeWords } from '../data.js';
import { type Table, race } from '../measure.js';

export async function commands(): Promise<Table[]> {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const write = (name: string, content: string | Iterable<Uint8Array>): void =>
    writeFileSync(join(folder, name), typeof content === 'string' ? content : Buffer.concat([...content]));
  for (const [name, { rows, labels }] of Object.entries(loadPosteriors())) {
    write(`${name}.npy`, writeNpy(rows.data, [labels.length, rows.dim]));
    write(`${name}-labels.npy`, writeNpy(Int32Array.from(labels as ArrayLike<number>), [labels.length]));
    write(
      `${name}.csv`,
      Array.from(labels, (_, row) =>
        Array.from(rows.data.subarray(row * rows.dim, (row + 1) * rows.dim), (value) =>
          value.toPrecision(7),
        ).join(),
      ).join('\n'),
    );
  }
  for (const words of [10_000, 100_000]) {
    const call = takeWords(sentencePairs(loadCalls('kaldi')), words);
    write(`${words}-ref.txt`, call.reference.join('\n'));
    write(`${words}-asr.txt`, call.hypothesis);
  }
  const lines = [
    'index exemplars.csv -o phones.earshot',
    'index exemplars.npy --labels exemplars-labels.npy -o phones.earshot',
    'search phones.earshot queries.npy -o out.npz',
    'search phones.earshot queries.npy -o out.tsv',
    'classify phones.earshot queries.npy --labels queries-labels.npy',
    'resegment -r 10000-ref.txt -t 10000-asr.txt -o out.txt',
    'resegment -r 100000-ref.txt -t 100000-asr.txt -o out.txt',
    'score -r 100000-ref.txt -t out.txt',
  ];
  const run = (line: string) => () =>
    runCommand(...line.split(' ').map((word) => (word.includes('.') ? join(folder, word) : word))).seconds;
  const timings = await race(lines.map(run), 3);
  rmSync(folder, { recursive: true });
  return [{ title: 'Whole commands', rows: lines.map((command, i) => ({ command, ...timings[i] })) }];
}
