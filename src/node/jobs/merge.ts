import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Confusion, type Evaluation, sumConfusions } from '../../classify/evaluation.js';
import { indexOf, mergeModels } from '../../classify/model.js';
import { ByteReader, latin1 } from '../../core/byte-reader.js';
import { EarshotError } from '../../core/errors.js';
import { MODEL_MAGIC } from '../../core/model-file.js';
import { checkOptions, invalidOption, option } from '../../core/options.js';
import { writeNeighbours } from '../../formats/results/neighbours.js';
import { confusionTable } from '../../formats/results/tables.js';
import { type CorpusReport, type StoredCounts, reportOfShards } from '../../transcripts/corpus-report.js';
import { asJob, statsOf } from '../file-use.js';
import { onPath, withFile } from '../input.js';
import { joinArrays, joinFiles, joinNeighbours, joinPosteriors, openParts } from '../join-parts.js';
import { loadModel, saveModel, withModel } from '../models.js';
import type { Pieces } from '../output.js';
import { type Result, deliver, formatOf, isFile, neighbourFormat, separatorFor } from '../results.js';
import { type Part, RECORD_ENDING, byShard, checkOneJob } from '../shard-record.js';
import { type JobOptions, modelOutput } from './job.js';

/** What a shard of `classify` records, as counts of queries. */
export interface Hits {
  queries: number;
  right: number;
  argmaxRight: number | null;
  confusion?: Confusion;
}

export type Accuracy = Pick<Evaluation, 'accuracy' | 'argmaxAccuracy'> & { queries: number };

/** Models give `rows`, corpora their report, and `classify` with true labels its accuracy. */
export type Merged = { parts: number } & ({ rows?: number } | CorpusReport | Accuracy);

function isModel(path: string): boolean {
  if (!statsOf(path)?.isFile()) return false;
  return withFile(path, (source) => latin1(new ByteReader(source).peek(MODEL_MAGIC.length)) === MODEL_MAGIC);
}

async function mergeModelFiles(paths: string[], output: string): Promise<{ rows: number }> {
  const parts = paths.map((path) => {
    const model = loadModel(path);
    const { shard } = indexOf(model);
    if (!shard)
      throw new EarshotError(`${path}: it is a whole model; merge only those built with ${option('shard')}`);
    return { path, model, shard, job: { ...shard.job, 'the number of shards': shard.count } };
  });
  checkOneJob(parts);
  const merged = mergeModels(byShard(parts, ({ shard }) => shard).map(([{ model }]) => model));
  const rows = indexOf(merged).size;
  await withModel(merged, () => saveModel(output, merged));
  return { rows };
}

async function mergeCorpora(parts: Part[], output?: string): Promise<CorpusReport> {
  if (!isFile(output)) throw invalidOption(`corpora go to a folder; name one with ${option('output')}`);
  const report = reportOfShards(parts.map(({ summary }) => summary as StoredCounts));
  onPath(output, () => mkdirSync(output, { recursive: true }));
  const joined = (name: string): Result => [
    join(output, name),
    joinFiles(parts.map(({ path }) => join(path, name))),
  ];
  await deliver(Object.keys(parts[0].files).map(joined));
  return report;
}

function joinResults(groups: Part[][], output?: string): Pieces {
  const parts = groups.flat();
  const [{ kind, format, exemplars }, paths] = [parts[0], parts.map(({ path }) => path)];
  if (kind === 'neighbours') {
    const wanted = neighbourFormat(output);
    const alike = !exemplars && wanted !== '.npz' && parts.every((part) => part.format === wanted);
    return alike ? joinFiles(paths, true) : writeNeighbours(joinNeighbours(groups), wanted);
  }
  if (kind === 'confusion') {
    const confusions = parts.flatMap(({ summary }) => (summary as Hits).confusion ?? []);
    return confusionTable(sumConfusions(confusions), { separator: separatorFor(output) });
  }
  if (format && format !== formatOf(output) && isFile(output))
    throw invalidOption(
      `${output}: the parts are ${format} files, and are joined as they are; write ${format}`,
    );
  if (kind === 'posteriors') return joinPosteriors(parts);
  return kind === 'array' ? joinArrays(paths) : joinFiles(paths, kind === 'table');
}

async function mergeResults(paths: string[], output?: string): Promise<CorpusReport | Accuracy | undefined> {
  const groups = openParts(paths);
  const [{ kind, job }] = groups[0];
  if (kind === 'corpus') return mergeCorpora(groups.flat(), output);
  await deliver([[output, joinResults(groups, output)]]);
  if (job.command !== 'classify' || !job.labels) return undefined;
  const sum = (name: Exclude<keyof Hits, 'confusion'>): number =>
    groups.reduce((total, [{ summary }]) => total + ((summary as Hits)[name] ?? NaN), 0);
  const [queries, argmaxRight] = [sum('queries'), sum('argmaxRight')];
  const argmaxAccuracy = Number.isNaN(argmaxRight) ? null : argmaxRight / queries;
  return { queries, accuracy: sum('right') / queries, argmaxAccuracy };
}

/** Joins the results of a job's shards, in any order, into what one machine would have written. */
export async function merge(
  parts: readonly string[],
  options: Pick<JobOptions, 'output'> = {},
): Promise<Merged> {
  const { output } = checkOptions(options, { output: 'string' });
  // A pattern such as parts/* also names the records.
  const records = new Set(parts.map((path) => path + RECORD_ENDING));
  const paths = parts.filter((path) => !records.has(path));
  if (paths.length === 0) throw new EarshotError('there are no parts to merge; name every one');
  const facts = await asJob(async () =>
    paths.some(isModel) ? mergeModelFiles(paths, modelOutput(options)) : mergeResults(paths, output),
  );
  return { parts: paths.length, ...facts };
}
