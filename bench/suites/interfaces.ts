// The same work through the command line, files included, and in Chromium.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as earshot from 'earshot';
import { writeNpy } from 'earshot/formats';
import { launch, openLibraryPage } from '../browser.js';
import { runCommand } from '../command.js';
import { loadCalls, loadPosteriors, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';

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
    '--version',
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

/** Run as they stand in both places. */
const JOBS = {
  build: 'earshot.PosteriorIndex.build(input.exemplars).free()',
  search: '(input.index ??= earshot.PosteriorIndex.build(input.exemplars)).search(input.queries)',
  'resegment 10,000 words, 50 times': 'for (let i = 0; i < 50; i++) earshot.resegment(input.short)',
  'resegment 100,000 words': 'input.cut = earshot.resegment(input.long).segments',
  'BLEU of 100,000 words': 'earshot.bleu({ reference: input.long.reference, hypothesis: input.cut })',
};

export async function browser(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const [short, long] = [10_000, 100_000].map((words) => takeWords(sentencePairs(loadCalls('kaldi')), words));
  const input = { exemplars: exemplars.rows, queries: queries.rows, short, long };
  const chromium = await launch();
  const { page, close } = await openLibraryPage(chromium);
  await page.evaluate(`window.input = ${JSON.stringify({ short, long })}; undefined`);
  for (const name of ['exemplars', 'queries'] as const) {
    const { data, dim } = input[name];
    await page.evaluate(`input.${name} = { data: new Float32Array(${data.length}), dim: ${dim} }; undefined`);
    for (let at = 0; at < data.length; at += 2 ** 21) {
      const piece = Buffer.from(data.slice(at, at + 2 ** 21).buffer).toString('base64');
      await page.evaluate(
        `input.${name}.data.set(new Float32Array(Uint8Array.from(atob('${piece}'), (char) => char.charCodeAt(0)).buffer), ${at})`,
      );
    }
  }
  const rows: Table['rows'] = [];
  for (const [job, code] of Object.entries(JOBS)) {
    const inNode = new Function('earshot', 'input', code);
    const inPage = (): Promise<number> =>
      page.evaluate(`{ const start = performance.now(); ${code}; (performance.now() - start) / 1000 }`);
    const [node, web] = await race([timed(() => inNode(earshot, input)), inPage]);
    rows.push({
      job,
      'Node, ms': 1000 * node.seconds,
      'Chromium, ms': 1000 * web.seconds,
      "Chromium's time over Node's": web.seconds / node.seconds,
    });
  }
  close();
  const title = `Chromium ${chromium.version()} against Node`;
  await chromium.close();
  return [{ title, rows }];
}
