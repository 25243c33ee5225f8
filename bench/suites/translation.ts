// Training and decoding through the commands, beside Moses' recorded figures.

import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bleu, resegment, ter, wer } from 'earshot';
import { loadTranslator } from 'earshot/node';
import { runCommand } from '../command.js';
import { DATA, type Task, earningsTask, fisherTask } from '../data.js';
import { type Table, once, race, timed } from '../measure.js';
import { seeded } from '../synthetic.js';

type Row = Table['rows'][number];

const PAPER_PAIRS = 140_000;

/** Moses2 at commit 3445289 with fast_align, KenLM and MERT, on the same splits. From another run. */
const MOSES = {
  translation: [
    { BLEU: 26.65, TER: 65.56 },
    { 'words a second': 6000, 'training, s': 295, 'loading, s': '4 to 8', 'peak, MB': 508 },
  ],
  'post-processing': [
    { BLEU: 67.22, TER: 20.94 },
    { 'words a second': 5600, 'training, s': 153, 'loading, s': '4 to 8', 'peak, MB': 947 },
  ],
};

/** WER is under `english`, which takes "25%" and "twenty five percent" for the same. */
export function scoresOf({ target: reference }: Task['test'], hypothesis: string[]): Row {
  const input = { reference, hypothesis };
  if (reference.length > 1) return { BLEU: bleu(input).score, TER: ter(input).score };
  const cased = { caseSensitive: true, normalized: true };
  return {
    BLEU: bleu(input).score,
    TER: ter({ ...input, ...cased }).score,
    WER: 100 * wer({ ...input, normalize: 'english' }).wer,
  };
}

const wordsIn = (lines: string[]): number => lines.join(' ').match(/\S+/g)!.length;

function folderOfFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const path = (name: string): string => join(folder, name);
  const file = (name: string, lines: string[]): string => (
    writeFileSync(path(name), `${lines.join('\n')}\n`),
    path(name)
  );
  const trainOn = ({ train, dev }: Task): { seconds: number; megabytes: number } =>
    runCommand(
      'train',
      `--source=${file('source', train.source)}`,
      `--target=${file('target', train.target)}`,
      `--output=${path('model')}`,
      `--dev-source=${file('dev', dev.source)}`,
      ...dev.target.map((lines, i) => `--dev-target=${file(`dev${i}`, lines)}`),
    );
  return { folder, path, file, trainOn };
}

/** Joins halves of sentences, and respells some words alike on both sides, so that phrases and vocabulary keep growing. */
function varied({ source, target }: Task['train'], count: number): Task['train'] {
  const random = seeded(1);
  const pairs = Array.from({ length: count }, (_, i) => {
    const lines = [0, 1].map(() => Math.floor(random() * source.length));
    const respell = (word: string): string =>
      word.length > 4 && random() < 0.15 ? `${word}${'aeiou'[i % 5]}` : word;
    return [source, target].map((side) =>
      lines
        .map((line) => side[line])
        .join(' ')
        .replace(/\p{L}+/gu, respell),
    );
  });
  return { source: pairs.map(([text]) => text), target: pairs.map(([, text]) => text) };
}

export async function translation(): Promise<Table[]> {
  if (!DATA) return [];
  const { folder, path, file, trainOn } = folderOfFiles();
  const [quality, costs, lengths]: Row[][] = [[], [], []];
  for (const [name, task] of Object.entries({
    translation: fisherTask(),
    'post-processing': earningsTask(),
  })) {
    const training = trainOn(task);
    const translator = loadTranslator(path('model'));
    const { source, target } = task.test;
    const command = (threads: string) =>
      runCommand(
        'translate',
        path('model'),
        '-i',
        file('test', source),
        '-o',
        path('out'),
        '--threads',
        threads,
      );
    const peak = command('1').megabytes;
    const [decoding, loading, one, two] = await race(
      [
        timed(() => translator.translate(source)),
        timed(() => loadTranslator(path('model'))),
        () => command('1').seconds,
        () => command('2').seconds,
      ],
      3,
    );
    const output = readFileSync(path('out'), 'utf8').split('\n').slice(0, -1);
    if (target.length === 1)
      quality.push({ task: name, system: "none: the recogniser's output", ...scoresOf(task.test, source) });
    quality.push(
      { task: name, system: 'Moses, recorded', ...MOSES[name][0] },
      { task: name, system: 'earshot', ...scoresOf(task.test, output) },
    );
    if (target.length === 1) {
      const rewritten = translator.translate(source, { rewrite: true }).output;
      quality.push({ task: name, system: 'earshot, with rewrite', ...scoresOf(task.test, rewritten) });
    }
    costs.push(
      { task: name, system: 'Moses, recorded', ...MOSES[name][1] },
      {
        task: name,
        system: 'earshot',
        'words a second': wordsIn(source) / decoding.seconds,
        error: decoding.error,
        'training, s': training.seconds,
        'loading, s': loading.seconds,
        'peak, MB': peak,
        'file, MB': statSync(path('model')).size / 1e6,
        'command, s': one.seconds,
        'on two threads, s': two.seconds,
      },
    );
    if (target.length > 1) continue;
    for (const times of [1, 4]) {
      const line = `${source.join(' ')} `.repeat(times);
      const { result, seconds } = once(() => translator.translate(line));
      lengths.push({ 'words on one line': wordsIn([line]), 'words a second': wordsIn([line]) / seconds });
      if (times === 1)
        quality.push({
          task: name,
          system: 'earshot, all on one line',
          ...scoresOf(task.test, resegment({ reference: target, hypothesis: result }).segments),
        });
    }
  }
  rmSync(folder, { recursive: true });
  return [
    { title: 'Translation and post-processing: scores on the test sets', rows: quality },
    { title: 'Their speed and size', rows: costs },
    { title: 'Post-processing unsegmented text', rows: lengths },
  ];
}

export function translationScale(): Table[] {
  if (!DATA) return [];
  const { folder, path, trainOn } = folderOfFiles();
  const task = fisherTask();
  const train = varied(task.train, PAPER_PAIRS);
  const { seconds, megabytes } = trainOn({ ...task, train });
  const row = {
    pairs: PAPER_PAIRS,
    'source words': wordsIn(train.source),
    'training, s': seconds,
    'peak, MB': megabytes,
    'file, MB': statSync(path('model')).size / 1e6,
  };
  rmSync(folder, { recursive: true });
  return [{ title: "Training at the paper's size", rows: [row] }];
}
