// The inputs of `everything`, at their usual size, against the peers that take them.

import { type Matrix, PosteriorIndex, bleu, cer, chrf, resegment, ter, wer } from 'earshot';
import { neighbourTable } from 'earshot/formats';
import { loadMatrix } from 'earshot/node';
import { foldedWords, numberWords } from '../baseline/text.js';
import { type Inputs, filesOf, makeInputs } from '../everything/inputs.js';
import { type Table, race, timed } from '../measure.js';
import { buildPeer } from '../peers/neighbours.js';
import { Python, type Reply } from '../peers/python.js';
import { head, softmaxRows } from '../synthetic.js';
import { loadBase } from './everything.js';
import { K } from './neighbours.js';

type Compare = (
  job: string,
  own: () => unknown,
  peer: () => Promise<Reply | undefined>,
  name?: string,
) => Promise<void>;

async function searches(python: Python, compare: Compare, { exemplars, queries }: Inputs): Promise<void> {
  const against = async (
    job: string,
    name: string,
    rows: Matrix,
    asked: Matrix,
    ks: number[],
  ): Promise<void> => {
    const [index, peer] = [PosteriorIndex.build(rows), await buildPeer(python, name, rows)];
    for (const k of ks) {
      const effort = name === 'hnswlib' ? Math.max(k, K) : undefined;
      const version = `${name} ${peer?.version}${effort ? `, at ${effort}` : ''}`;
      await compare(
        `${job}, k = ${k}`,
        () => index.search(asked, { k }),
        async () => peer?.search(asked, k, effort),
        version,
      );
    }
    index.free();
  };
  for (const [count, dim] of [
    [100_000, 40],
    [20_000, 1000],
  ])
    await against(
      `search flat rows of ${dim} classes`,
      'faiss Flat',
      softmaxRows(count, dim, 0.3, 1),
      softmaxRows(2000, dim, 0.3, 2),
      [K],
    );
  await against('search 120 classes', 'hnswlib', exemplars, queries, [1, K, 150]);

  const { dim } = exemplars;
  const index = PosteriorIndex.build(exemplars);
  const files = { rows: python.file('rows', exemplars.data), queries: python.file('queries', queries.data) };
  for (const step of [10, 100, 1000]) {
    const among = Int32Array.from({ length: index.size / step }, (_, i) => i * step);
    const peer = () => python.call('neighbours.search_among', { ...files, dim, k: K, step });
    await compare(
      `search among 1 row in ${step}`,
      () => index.search(queries, { among }),
      peer,
      'faiss Flat',
    );
  }
  const path = python.file('added', head(queries, 2000).data);
  for (const step of [2000, 1]) {
    const add = (): void => {
      for (let at = 0; at < 2000; at += step)
        index.add({ data: queries.data.subarray(at * dim, (at + step) * dim), dim });
    };
    await compare(
      `add 2,000 rows, ${step} a call`,
      add,
      () => python.call('neighbours.add', { path, dim, step }),
      'hnswlib',
    );
  }
  let [own, theirs] = [0, 0];
  await compare(
    'remove 2,000 rows',
    () => index.remove(Array.from({ length: 2000 }, () => own++)),
    () => python.call('neighbours.remove', { first: 2000 * theirs++, count: 2000 }),
    'hnswlib, which only marks them',
  );
  const found = index.search(queries);
  const arrays = {
    ids: python.file('ids', found.ids),
    distances: python.file('distances', found.distances),
    k: K,
  };
  await compare(
    'write neighbours as TSV',
    () => Array.from(neighbourTable(found), (piece) => Buffer.from(piece)),
    () => python.call('files.write_neighbours', arrays),
  );
}

async function texts(python: Python, compare: Compare, { arabic, chinese }: Inputs): Promise<void> {
  for (const [script, lines] of Object.entries({ Arabic: arabic, Chinese: chinese })) {
    const spaced = lines === arabic;
    const call = { reference: lines.reference, hypothesis: lines.hypothesis.join(spaced ? ' ' : '') };
    const words = [call.reference.join(' '), call.hypothesis].map((text) =>
      foldedWords(spaced ? text : text.replace(/\p{sc=Han}/gu, ' $& ')).join(' '),
    );
    const editops = {
      path: python.file('ids.json', JSON.stringify(numberWords(words))),
      hint: resegment(call).errors,
      rehearsals: 0,
    };
    await compare(
      `resegment, ${script}`,
      () => resegment(call),
      () => python.call('text.editops', editops),
      "rapidfuzz's bare alignment",
    );
    const path = python.file('lines.json', JSON.stringify([lines.reference, lines.hypothesis]));
    const scores: [string, () => unknown, object?][] = [
      spaced ? ['wer', () => wer(lines)] : ['cer', () => cer(lines)],
      [
        'bleu',
        () => bleu({ ...lines, tokenize: spaced ? '13a' : 'zh' }),
        { tokenize: spaced ? '13a' : 'zh' },
      ],
      [
        'ter',
        () => ter({ ...lines, normalized: !spaced, asianSupport: !spaced }),
        { normalized: !spaced, asian_support: !spaced },
      ],
      ['chrf', () => chrf(lines)],
    ];
    for (const [metric, own, settings] of scores)
      await compare(`${metric}, ${script}`, own, () =>
        python.call('text.score', { path, metric, ...settings }),
      );
  }
}

export async function untuned(): Promise<Table[]> {
  const python = new Python();
  const rows: Table['rows'] = [];
  const compare: Compare = async (job, own, peer, name) => {
    let reply: Reply | undefined;
    for (const start = performance.now(); job.startsWith('resegment') && performance.now() < start + 300;)
      own();
    const [ours, theirs] = await race([timed(own), async () => (reply = await peer())?.seconds ?? NaN], 5);
    rows.push({
      job,
      'earshot, ms': 1000 * ours.seconds,
      error: ours.error,
      peer: reply ? (name ?? reply.version) : 'not installed',
      ms: 1000 * theirs.seconds || undefined,
      ratio: theirs.seconds / ours.seconds || undefined,
    });
  };
  const inputs = makeInputs(loadBase(), 1);
  await searches(python, compare, inputs);
  const path = python.file('rows.csv', filesOf(inputs)['rows.csv']());
  for (const library of ['numpy', 'pandas'])
    await compare(
      'read CSV',
      () => loadMatrix(path),
      () => python.call('files.read_csv', { path, library }),
    );
  await texts(python, compare, inputs);
  python.close();
  return [{ title: 'Inputs that nothing was tuned to, against peers', rows }];
}
