// Tuning, and search of stacked rows, against the peers.

import { type FitOptions, KnnClassifier, PosteriorIndex, type Tuning, tune } from 'earshot';
import { smoothedArgmax, stackedRows } from '../baseline/posteriors.js';
import { type Split, loadPosteriors } from '../data.js';
import { type Table, once, race, timed } from '../measure.js';
import { buildPeer } from '../peers/neighbours.js';
import { Python } from '../peers/python.js';
import { head } from '../synthetic.js';

const FIVE_FRAMES: FitOptions = { metric: 'hellinger', context: [-6, -3, 0, 3, 6], k: 50 };
/** scikit-learn gets this share of the sample, and the time of its searches is scaled up. */
const PEER_SHARE = 0.1;

let tuned: (Tuning & { seconds: number }) | undefined;

function tuning(): Tuning & { seconds: number } {
  const { rows, labels } = loadPosteriors().exemplars;
  if (tuned) return tuned;
  const { result, seconds } = once(() => tune(rows, labels));
  return (tuned = { ...result, seconds });
}

function smoothedAccuracy({ rows, labels }: Split, reach: number): number {
  return smoothedArgmax(rows, reach).filter((label, row) => label === labels[row]).length / labels.length;
}

function accuracies(exemplars: Split, queries: Split): Table {
  const { classifier, chosen } = tuning();
  const onExemplars = [1, 2, 3, 4].map((reach) => smoothedAccuracy(exemplars, reach));
  const reach = 1 + onExemplars.indexOf(Math.max(...onExemplars));
  const scoreOf = (model: KnnClassifier, options = {}): number =>
    model.evaluate(queries.rows, queries.labels, options).accuracy;
  const five = KnnClassifier.fit(exemplars.rows, exemplars.labels, FIVE_FRAMES);
  const scores = {
    Argmax: smoothedAccuracy(queries, 0),
    [`Argmax of the mean of ${2 * reach + 1} frames`]: smoothedAccuracy(queries, reach),
    "The paper's vote, k = 150": scoreOf(KnnClassifier.fit(exemplars.rows, exemplars.labels)),
    'Five Hellinger frames, k = 50, exact': scoreOf(five),
    'Five Hellinger frames, k = 50, tracking': scoreOf(five, { mode: 'tracking' }),
    'Tuned, without spread or mix': scoreOf(classifier, { spread: 0, mix: 0 }),
    'Tuned, without spread': scoreOf(classifier, { spread: 0 }),
    [`Tuned: ${chosen.context.length} ${chosen.metric} frames, k = ${chosen.k}, spread ${chosen.spread}, mix ${chosen.mix}, ${chosen.mode}`]:
      scoreOf(classifier),
    'Tuned, exact': scoreOf(classifier, { mode: 'exact' }),
  };
  const rows = Object.entries(scores).map(([method, score]) => ({
    method,
    'accuracy, %': 100 * score,
    'points over argmax': 100 * (score - scores.Argmax),
  }));
  return { title: 'Accuracy with context', rows };
}

async function againstPeers(exemplars: Split, queries: Split, settings: FitOptions): Promise<Table['rows']> {
  const { result: classifier, seconds } = once(() =>
    KnnClassifier.fit(exemplars.rows, exemplars.labels, settings),
  );
  const { index } = classifier;
  const k = settings.k!;
  const stack = (rows: Split['rows']) => stackedRows(rows, index.context, index.metric, Float32Array) as any;
  const utterances = queries.rows.utterances!.slice(0, 2);
  const few = { ...head(queries.rows, utterances.at(-1)!.end), utterances };
  const truth = index.search(few, { k }).ids;
  const recall = (ids: ArrayLike<number>): number =>
    truth.filter((_, slot) => truth.subarray(slot - (slot % k), slot - (slot % k) + k).includes(ids[slot]))
      .length / truth.length;
  const contests = [
    ['hnswlib', 50, 'tracking', queries.rows, () => classifier.predict(queries.rows, { mode: 'tracking' })],
    ['faiss Flat', undefined, 'exact', few, () => index.search(few, { k })],
  ] as const;
  const rows: Table['rows'] = [];
  for (const [name, effort, mode, asked, call] of contests) {
    const python = new Python();
    const peer = await buildPeer(python, name, stack(exemplars.rows));
    if (peer) {
      const stacked = stack(asked);
      const count = asked.data.length / asked.dim;
      let ids: ArrayLike<number> = [];
      const search = async (): Promise<number> => {
        const run = await peer.search(stacked, k, effort);
        ids = run.ids;
        return run.seconds;
      };
      const [theirs, ours] = await race([search, timed(call)], 3);
      rows.push({
        peer: `${name} ${peer.version}${effort ? `, at ${effort}` : ''}`,
        frames: index.context.length,
        k,
        recall: recall(ids),
        'queries a second': count / theirs.seconds,
        'build, s': peer.seconds,
        mode,
        "earshot's recall": recall(index.search(few, { k, mode }).ids),
        "earshot's": count / ours.seconds,
        "earshot's build, s": seconds,
        ratio: theirs.seconds / ours.seconds,
        error: ours.error,
      });
    } else rows.push({ peer: `${name}: not installed` });
    python.close();
  }
  return rows;
}

export async function context(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const { chosen, classifier } = tuning();
  const stacked = chosen.context.length > 1 ? [chosen, FIVE_FRAMES] : [FIVE_FRAMES];
  const peers: Table['rows'] = [];
  for (const settings of stacked) peers.push(...(await againstPeers(exemplars, queries, settings)));
  const [plain, own] = [PosteriorIndex.build(exemplars.rows), classifier.index].map(
    ({ byteLength }) => byteLength / 1e6,
  );
  return [
    { title: 'Stacked rows against the peers', rows: peers },
    accuracies(exemplars, queries),
    {
      title: 'Memory with context',
      rows: [{ 'plain index, MB': plain, 'tuned model, MB': own, ratio: own / plain }],
    },
  ];
}

export async function tuningPeers(): Promise<Table[]> {
  const { rows, labels } = loadPosteriors().exemplars;
  const { candidates, sample, seconds } = tuning();
  const python = new Python();
  const shared = {
    path: python.file('rows', rows.data),
    dim: rows.dim,
    labels: python.file('labels', Int32Array.from(labels as ArrayLike<number>)),
    utterances: rows.utterances,
    sample: Math.round(sample * PEER_SHARE),
  };
  let [measured, scaled, version] = [0, 0, 'not installed'];
  for (const { metric, context: offsets } of new Map(
    candidates.map((one) => [`${one.metric} ${one.context}`, one]),
  ).values()) {
    const ks = offsets.length > 1 ? [1, 3, 5, 10, 20, 40] : [1, 5, 11, 20, 50, 100, 150, 250];
    const reply = await python.call('tuning.cross_validate', { ...shared, metric, context: offsets, ks });
    if (!reply) break;
    version = reply.version!;
    measured += reply.seconds;
    scaled += reply.seconds + reply.result.searching * (1 / PEER_SHARE - 1);
  }
  python.close();
  const row = {
    peer: `scikit-learn ${version}`,
    sample,
    'earshot, s': seconds,
    'peer on a tenth, s': measured,
    'scaled to all, s': scaled,
    ratio: scaled / seconds,
  };
  return [{ title: 'Tuning', rows: [row] }];
}
