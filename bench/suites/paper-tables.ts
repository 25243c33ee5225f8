// The translation paper's Tables 9 and 10, as far as our data allows.

import { existsSync } from 'node:fs';
import { bleu, bootstrap, pseudoAsr, resegment } from 'earshot';
import { loadTranscript } from 'earshot/node';
import { type TrainOptions, train } from 'earshot/translation';
import {
  DATA,
  FISHER_TRAINING,
  type Task,
  earningsTask,
  fisherLines,
  fisherPath,
  fisherTask,
} from '../data.js';
import type { Table } from '../measure.js';
import { scoresOf } from './translation.js';

type Setup = () => Omit<TrainOptions, 'dev'>;

/** Each row is tuned by itself, and tested against the first. */
function compare({ dev, test }: Task, setups: Record<string, Setup>): Table['rows'] {
  let baseline: string[] | undefined;
  return Object.entries(setups).map(([name, setup]) => {
    const { translator } = train({ ...setup(), dev });
    const hypothesis = translator.translate(test.source);
    const p = baseline && bootstrap({ metric: 'bleu', reference: test.target, hypothesis, baseline }).pValue;
    baseline ??= hypothesis;
    const tuned = bleu({ reference: dev.target, hypothesis: translator.translate(dev.source) }).score;
    return { 'trained on': name, 'dev BLEU': tuned, ...scoresOf(test, hypothesis), 'p, to the first row': p };
  });
}

export function table9(): Table[] {
  if (!DATA) return [];
  const task = fisherTask();
  const { target } = task.train;
  /** Each line's hypotheses. One set has no lattices, and makes do with its 1-best. */
  const decoded = (options: object): string[][] =>
    FISHER_TRAINING.flatMap((set) =>
      existsSync(fisherPath(set, 'plf'))
        ? loadTranscript(fisherPath(set, 'plf'), options).map(
            ({ text, alternatives }) => alternatives ?? [text],
          )
        : fisherLines(set, 'asr.es').map((line) => [line]),
    );
  const nBest =
    (nbest: number): Setup =>
    () => {
      const lists = decoded({ nbest });
      const ranks = Array.from({ length: nbest }, (_, rank) =>
        lists.map((list) => list[rank] ?? list[0] ?? ''),
      );
      return { source: ranks.flat(), target: ranks.flatMap(() => target) };
    };
  const oracle = { source: FISHER_TRAINING.flatMap((set) => fisherLines(set, 'oracle.es')), target };
  const network = { source: decoded({ decode: 'cn' }).map(([text]) => text), target };
  const rows = compare(task, {
    'Lattice oracle, a stand-in for the manual transcript': () => oracle,
    "The recogniser's output": () => task.train,
    'Confusion network': () => network,
    'Confusion network ∪ oracle: union': () => ({ ...network, second: oracle, combination: 'union' }),
    'Confusion network ∘ oracle: two tables': () => ({
      ...network,
      second: oracle,
      combination: 'two-tables',
    }),
    'Confusion network + oracle: concatenation': () => ({
      ...network,
      second: oracle,
      combination: 'concatenation',
    }),
    '1-best of the lattice': nBest(1),
    '10-best': nBest(10),
    '20-best': nBest(20),
  });
  return [{ title: 'Table 9: Spanish recogniser output to English', rows }];
}

export function table10(): Table[] {
  if (!DATA) return [];
  const task = earningsTask();
  const { target } = task.train;
  const pseudo = { source: target.map(pseudoAsr), target };
  const setups: Record<string, Omit<TrainOptions, 'dev'>> = {
    'Pseudo ASR output': pseudo,
    'The transcript, by IMPLICIT': { source: target, target, implicit: true },
    'Real ASR output': task.train,
    'Real and pseudo, as two tables': { ...task.train, second: pseudo },
  };
  const { source, target: reference } = task.test;
  const forms = { "the reference's sentences": source, 'running text': [source.join(' ')] };
  const tables = Object.entries(forms).map(([form, input]) => {
    /** Running text is cut into the reference's sentences only to be scored. */
    const cut = (lines: string[]): string[] =>
      input === source ? lines : resegment({ reference, hypothesis: lines[0] }).segments;
    const rows: Table['rows'] = [
      { 'trained on': "Nothing: the recogniser's output", words: 'kept', ...scoresOf(task.test, cut(input)) },
    ];
    return {
      title: `Table 10's post-processing step: Kaldi's output on Earnings-21, as ${form}`,
      rows,
      input,
      cut,
    };
  });
  const baselines = new Map<string, string[]>();
  for (const [name, setup] of Object.entries(setups)) {
    using translator = train({ ...setup, dev: task.dev }).translator;
    for (const { title, rows, input, cut } of tables) {
      const outputs = {
        kept: translator.translate(input),
        rewritten: translator.translate(input, { rewrite: true }).output,
      };
      for (const [words, output] of Object.entries(outputs)) {
        const [hypothesis, baseline] = [cut(output), baselines.get(title + words)];
        const p = baseline && bootstrap({ metric: 'bleu', reference, hypothesis, baseline }).pValue;
        if (!baseline) baselines.set(title + words, hypothesis);
        rows.push({
          'trained on': name,
          words,
          ...scoresOf(task.test, hypothesis),
          'p, of BLEU to pseudo': p,
        });
      }
    }
  }
  return tables.map(({ title, rows }) => ({ title, rows }));
}
