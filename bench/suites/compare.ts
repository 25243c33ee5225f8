// `earshot compare` with its report, as a whole command: six systems on ten calls, and on those calls ten times over.

import { copyFileSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCommand } from '../command.js';
import { DATA } from '../data.js';
import type { Table } from '../measure.js';
import { misheard, seeded, sentences } from '../synthetic.js';

const SYSTEMS = ['kaldi', 'espnet', 'google', 'amazon', 'microsoft', 'speechmatics'];

/** Writes `STEM.ref.txt` and a file for each system: a dev or test call of Earnings-21, or without the data a made-up one. */
function writeCall(stem: string, call: number): void {
  if (DATA) {
    const references = ['dev', 'test'].flatMap((split) => {
      const folder = join(DATA!, 'transcripts/earnings21', split);
      return readdirSync(folder).flatMap((name) => (name.endsWith('.ref.txt') ? join(folder, name) : []));
    });
    const source = references[call % references.length].slice(0, -'.ref.txt'.length);
    for (const name of ['ref', ...SYSTEMS]) copyFileSync(`${source}.${name}.txt`, `${stem}.${name}.txt`);
    return;
  }
  const random = seeded(call);
  const lines = sentences(random, 350, 36, 10_000);
  writeFileSync(`${stem}.ref.txt`, lines.map((words) => words.join(' ')).join('\n'));
  for (const name of SYSTEMS)
    writeFileSync(`${stem}.${name}.txt`, misheard(random, lines.flat(), 0.13).join(' '));
}

export function comparing(): Table[] {
  const rows = [10, 100].map((calls) => {
    const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
    try {
      for (let call = 0; call < calls; call++) writeCall(join(folder, `call${call}`), call);
      const report = join(folder, 'report.html');
      const pattern = (name: string): string => join(folder, `{talk}.${name}.txt`);
      const systems = SYSTEMS.flatMap((name) => ['--system', `${name}=${pattern(name)}`]);
      const runs = [0, 1, 2].map(() => runCommand('compare', '-r', pattern('ref'), ...systems, '-o', report));
      const { seconds, megabytes } = runs.toSorted((a, b) => a.seconds - b.seconds)[1];
      return {
        calls,
        'whole command, s': seconds,
        'target, s': calls / 5,
        'peak, MB': megabytes,
        'report, kB': statSync(report).size / 1000,
      };
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
  return [{ title: 'Six systems compared, with the report', rows }];
}
