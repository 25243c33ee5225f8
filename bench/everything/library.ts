// Every entry of the library. This runs in Node and in a page.

import * as earshot from 'earshot';
import * as formats from 'earshot/formats';
import * as plots from 'earshot/plots';
import * as translation from 'earshot/translation';
import { head } from '../synthetic.js';
import { type Base, type Inputs, filesOf, inUtterances, makeInputs } from './inputs.js';

const { PosteriorIndex, KnnClassifier, SegmentParser } = earshot;
const { LanguageModel, PhraseTable, Translator } = translation;

/** A job, or for one that uses up its input, a way to make it afresh. */
type Job = (() => unknown) | { fresh: () => () => unknown };
type Jobs = Generator<[string, Job]>;

const drain = (pieces: Iterable<unknown>): unknown => Array.from(pieces, () => 0);
const bytesOf = (pieces: Iterable<string>): Uint8Array => new TextEncoder().encode([...pieces].join(''));

function* posteriors({ exemplars, queries, fewExemplars, fewQueries }: Inputs): Jobs {
  const count = exemplars.labels.length;
  yield ['PosteriorIndex.build', () => PosteriorIndex.build(exemplars).free()];
  const classifier = KnnClassifier.fit(exemplars, exemplars.labels);
  const { index } = classifier;
  for (const mode of ['exact', 'single-level', 'multi-level'] as const)
    yield [`search, ${mode}`, () => index.search(queries, { mode })];
  yield ['search, exhaustive, 100 queries', () => index.search(head(queries, 100), { mode: 'exhaustive' })];
  for (const step of [2, 100]) {
    const among = Int32Array.from({ length: count / step }, (_, i) => i * step);
    yield [`search, among 1 row in ${step}`, () => index.search(queries, { among })];
  }
  yield ['predict', () => classifier.predict(queries)];
  yield ['predictProba', () => classifier.predictProba(queries)];
  yield ['toBytes', () => classifier.toBytes()];
  const stored = classifier.toBytes();
  yield ['fromBytes', () => PosteriorIndex.fromBytes(stored).free()];
  let copy: earshot.PosteriorIndex | undefined;
  const onCopy = (change: (own: earshot.PosteriorIndex) => unknown): Job => ({
    fresh: () => (copy?.free(), change.bind(null, (copy = PosteriorIndex.fromBytes(stored)))),
  });
  yield ['add, a tenth more', onCopy((own) => own.add(queries))];
  yield ['remove, a tenth', onCopy((own) => own.remove(queries.labels.map((_, i) => 10 * i)))];
  copy?.free();
  const neighbours = index.search(queries);
  yield ['neighbourTable', () => drain(formats.neighbourTable(neighbours))];
  const { confusion, predictions } = classifier.evaluate(queries, queries.labels);
  yield ['predictionTable', () => drain(formats.predictionTable(predictions, queries))];
  const shares = classifier.predictProba(queries);
  yield ['probabilityTable', () => drain(formats.probabilityTable(shares, classifier.classes))];
  yield ['confusionPlot', () => plots.confusionPlot(confusion)];
  if (index.bucketSizes.flat().length > 0) yield ['bucketPlot', () => plots.bucketPlot(index.bucketSizes)];
  classifier.free();

  const options = { context: [-4, -2, 0, 2, 4], metric: 'hellinger', k: 20, spread: 3 } as const;
  yield [
    'KnnClassifier.fit, with context',
    () => KnnClassifier.fit(exemplars, exemplars.labels, options).free(),
  ];
  const stacked = KnnClassifier.fit(exemplars, exemplars.labels, options);
  yield ['predict, tracking', () => stacked.predict(queries, { mode: 'tracking' })];
  yield ['predict, exact with context, 100 queries', () => stacked.predict(inUtterances(head(queries, 100)))];
  stacked.free();
  yield [
    'tune, a twentieth of the rows',
    () => earshot.tune(fewExemplars, fewExemplars.labels, { sample: 500 }).classifier.free(),
  ];
  yield [
    'SegmentParser, a twentieth of the rows',
    () => SegmentParser.fit(fewExemplars, fewExemplars.segments).parse(fewQueries, fewQueries.segments),
  ];
  yield ['quantize', () => earshot.quantize(queries)];
  yield [
    'posteriorgramPlot, 100 frames',
    () => plots.posteriorgramPlot(earshot.quantize(head(queries, 100))),
  ];
  yield ['tsnePlot, 300 points', () => plots.tsnePlot(queries, queries.labels, { points: 300 })];
}

function* readers(inputs: Inputs): Jobs {
  for (const [name, make] of Object.entries(filesOf(inputs))) {
    const bytes = make();
    const read = {
      rows: () => formats.readMatrix(bytes),
      labels: () => formats.readLabels(bytes),
      segments: () => formats.readSegments(bytes, inputs.queries),
    }[name.split('.')[0]];
    yield [`read ${name}`, read ?? (() => drain(formats.readTranscript(bytes)))];
    if (!name.startsWith('lattice')) continue;
    const lattices = Array.from(formats.readTranscript(bytes), ({ lattice }) => lattice!);
    yield [`nBest, ${name}`, () => lattices.map((lattice) => earshot.nBest(lattice, 10))];
    yield [`confusionNetwork, ${name}`, () => lattices.map((lattice) => earshot.confusionNetwork(lattice))];
  }
}

function* texts({ arabic, chinese }: Inputs): Jobs {
  for (const [script, lines] of Object.entries({ Arabic: arabic, Chinese: chinese })) {
    const [{ reference }, spaced] = [lines, lines === arabic];
    const hypothesis = lines.hypothesis.join(spaced ? ' ' : '');
    yield [`resegment, ${script}`, () => earshot.resegment({ reference, hypothesis })];
    yield [`${spaced ? 'wer' : 'cer'}, ${script}`, () => (spaced ? earshot.wer : earshot.cer)(lines)];
    yield [`bleu, ${script}`, () => earshot.bleu({ ...lines, tokenize: spaced ? '13a' : 'zh' })];
    yield [`ter, ${script}`, () => earshot.ter({ ...lines, normalized: !spaced, asianSupport: !spaced })];
    yield [`chrf, ${script}`, () => earshot.chrf(lines)];
    yield [
      `CorpusBuilder, ${script}`,
      () => new earshot.CorpusBuilder({}).add({ id: 'talk', transcript: reference, recognition: hypothesis }),
    ];
    const corpus = { source: lines.hypothesis, target: reference };
    yield [`train, ${script}`, () => translation.train(corpus)];
    const { translator } = translation.train(corpus, { rounds: 0 });
    yield [`translate, ${script}`, () => translator.translate(corpus.source)];
    if (!spaced) continue;
    yield [
      'resegment, two references',
      () => earshot.resegment({ reference: [reference, lines.hypothesis], hypothesis }),
    ];
    yield ['align', () => earshot.align({ reference: reference.join(' '), hypothesis })];
    yield ['bootstrap', () => earshot.bootstrap({ ...lines, metric: 'bleu' })];
    const stored = translator.toBytes();
    yield ['Translator.fromBytes', () => Translator.fromBytes(stored)];
    yield ['alignWords', () => translation.alignWords({ ...corpus, oneLanguage: false })];
    yield ['PhraseTable.extract', () => PhraseTable.extract(corpus)];
    yield ['LanguageModel.train', () => LanguageModel.train(reference)];
    const { table, languageModel } = translator.unpack();
    yield ['toMoses', () => drain(table.toMoses())];
    yield ['toArpa', () => drain(languageModel.toArpa())];
    const [moses, arpa] = [table.toMoses(), languageModel.toArpa()].map(bytesOf);
    yield ['PhraseTable.fromMoses', () => PhraseTable.fromMoses(moses)];
    yield ['LanguageModel.fromArpa', () => LanguageModel.fromArpa(arpa)];
  }
}

/** The least of up to five runs, or of as many as start within half a second. */
function leastTime(job: Job): number {
  let least = Infinity;
  for (let run = 0, spent = 0; run < 5 && spent < 500; run++) {
    const call = 'fresh' in job ? job.fresh() : job;
    const start = performance.now();
    call();
    const ms = performance.now() - start;
    [least, spent] = [Math.min(least, ms), spent + ms];
  }
  return least;
}

/** Milliseconds for each job whose name matches. */
export function timeLibrary(base: Base, size: number, pattern = ''): Record<string, number> {
  const inputs = makeInputs(base, size);
  const times: Record<string, number> = {};
  for (const jobs of [posteriors, readers, texts])
    for (const [name, job] of jobs(inputs)) if (new RegExp(pattern).test(name)) times[name] = leastTime(job);
  return times;
}
