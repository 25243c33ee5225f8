// One index past 4 GiB, through the commands: whole, and in shards.

import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeNpy } from 'earshot/formats';
import { loadIndex, writeFileAtomic } from 'earshot/node';
import { runCommand } from '../command.js';
import { loadPosteriors } from '../data.js';
import { type Table, once, race, timed } from '../measure.js';
import { everyNth, noisy } from '../synthetic.js';

const [ROWS, SHARDS] = [32_000_000, 4];

export async function large(): Promise<Table[]> {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const path = (name: string): string => join(folder, name);
  const rows: Table['rows'] = [];
  const run = (line: string, shown = true): void => {
    const args = line.split(' ').map((word) => (word.includes('.') ? path(word) : word));
    const { seconds, megabytes } = runCommand(...args);
    const file = statSync(args.at(-1)!).size / 1e6;
    if (shown) rows.push({ command: line, seconds, 'peak, MB': megabytes, 'file, MB': file });
  };
  try {
    const { exemplars, queries } = loadPosteriors();
    const { dim } = queries.rows;
    await writeFileAtomic(path('rows.npy'), writeNpy(noisy(exemplars.rows, ROWS, 1).data, [ROWS, dim]));
    await writeFileAtomic(path('queries.npy'), writeNpy(queries.rows.data, [queries.labels.length, dim]));
    run('index rows.npy -o all.earshot');
    run('search all.earshot queries.npy -o all.npz');
    const shards = Array.from({ length: SHARDS }, (_, i) => i + 1);
    for (const i of shards) {
      run(`index rows.npy --shard ${i}/${SHARDS} -o ${i}.earshot`, i === 1);
      run(`search ${i}.earshot queries.npy -o ${i}.npz`, i === 1);
      rmSync(path(`${i}.earshot`));
    }
    run(`merge ${shards.map((i) => `${i}.npz`).join(' ')} -o merged.npz`);
    if (!readFileSync(path('merged.npz')).equals(readFileSync(path('all.npz'))))
      throw new Error("the shards' neighbours differ from the whole index's");

    const { result: index, seconds: loading } = once(() => loadIndex(path('all.earshot')));
    const some = everyNth(queries.rows, 500);
    const scan = once(() => index.search(some, { mode: 'exhaustive' }));
    if (String(scan.result.ids) !== String(index.search(some).ids))
      throw new Error('exact search differs from a scan');
    const [search] = await race([timed(() => index.search(queries.rows))], 3);
    const facts = {
      rows: index.size,
      'memory, MB': index.byteLength / 1e6,
      'loading, s': loading,
      'exact, queries a second': queries.labels.length / search.seconds,
      error: search.error,
      exhaustive: scan.result.counts.length / scan.seconds,
    };
    index.free();
    return [
      { title: `Commands on ${ROWS} rows`, rows },
      { title: 'That index in the library', rows: [facts] },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
