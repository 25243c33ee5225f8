// Fits a classifier in a worker, and labels the queries, whenever a file or a setting changes.

import { type Input, KnnClassifier, type PosteriorIndex } from 'earshot';
import { buildIndex, evaluate, fitClassifier, predict } from 'earshot/parallel';
import { byId, onFile, percent, reporting, showFigures, whole } from './dom.js';
import { explore, hideExplorer } from './explorer.js';
import { SLOTS, currentData, open } from './files.js';

const ALERT = 'posterior-error';
const CONTEXT = { metric: 'hellinger', context: [-6, -3, 3, 6] } as const;
const VOTE = { mode: 'tracking', spread: 10 } as const;
const EXAMPLE = {
  exemplars: 'exemplars.npz',
  labels: 'exemplars.npz',
  queries: 'queries.npz',
  truth: 'queries.npz',
  'exemplar-bounds': 'exemplar-utterances.tsv',
  'query-bounds': 'query-utterances.tsv',
  names: 'phones.txt',
};

let model: PosteriorIndex | KnnClassifier | undefined;
let running: AbortController | undefined;

export function currentInput(): Input {
  return byId('input').value as Input;
}

async function classify(signal: AbortSignal): Promise<void> {
  const data = currentData();
  const { exemplars, labels, queries, truth } = data;
  const [k, input, box] = [Number(byId('k').value), currentInput(), byId('context')];
  box.disabled = !exemplars.utterances || !queries.utterances;
  box.parentElement!.title = box.disabled ? 'Context needs utterances: tables of them, or ark files' : '';
  const stacked = box.checked && !box.disabled;
  const options = { input, signal, ...(stacked && CONTEXT) };
  model?.free();
  model = await (labels
    ? fitClassifier(exemplars, labels, { ...options, k, ...(stacked && VOTE) })
    : buildIndex(exemplars, options));
  const classifier = model instanceof KnnClassifier ? model : undefined;
  const start = performance.now();
  const scores = classifier && truth && (await evaluate(classifier, queries, truth, { signal }));
  const predictions = scores?.predictions ?? (classifier && (await predict(classifier, queries, { signal })));
  const index = classifier?.index ?? (model as PosteriorIndex);
  showFigures('posterior-figures', {
    'Frames right': scores && percent(scores.accuracy),
    'By the network alone': scores?.argmaxAccuracy ? percent(scores.argmaxAccuracy) : undefined,
    Exemplars: whole(index.size),
    Queries: whole(queries.data.length / queries.dim),
    'Labelled in': predictions && `${whole(performance.now() - start)} ms`,
    Predictions: predictions ? undefined : 'Add labels',
  });
  explore({ ...data, index, predictions, k, input });
}

async function update(): Promise<void> {
  running?.abort();
  const { signal } = (running = new AbortController());
  byId('posteriors').ariaBusy = 'true';
  await reporting(ALERT, () => classify(signal));
  if (signal.aborted) return;
  byId('posteriors').ariaBusy = 'false';
  if (!byId(ALERT).textContent) return;
  showFigures('posterior-figures', {});
  hideExplorer();
}

export async function startPosteriors(): Promise<void> {
  for (const slot of SLOTS) {
    onFile(slot, ALERT, (bytes, name) => {
      open(slot, bytes, name);
      void update();
    });
  }
  for (const id of ['input', 'k', 'context']) byId(id).addEventListener('change', update);
  await reporting(ALERT, async () => {
    for (const slot of SLOTS)
      open(slot, new Uint8Array(await (await fetch(`data/${EXAMPLE[slot]}`)).arrayBuffer()), EXAMPLE[slot]);
    await update();
  });
}
