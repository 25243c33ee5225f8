import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { ByteReader, latin1 } from '../core/byte-reader.js';
import { MODEL_MAGIC } from '../core/model-file.js';
import { writeNeighbours } from '../formats/results/neighbours.js';
import { confusionTable } from '../formats/results/tables.js';
import { system, withFile } from '../node/input.js';
import {
  type SearchSummary,
  joinArrays,
  joinFiles,
  mergeModelFiles,
  nearestOf,
  openParts,
} from '../node/merge.js';
import { saveModel } from '../node/models.js';
import type { Pieces } from '../node/output.js';
import { type Part, RECORD_ENDING } from '../node/shard-record.js';
import { sumConfusions } from '../classify/evaluation.js';
import { indexOf } from '../classify/classifier.js';
import { allocateNeighbours } from '../search/neighbours.js';
import { type StoredCounts, reportOfShards } from '../transcripts/corpus-report.js';
import { type Hits, accuracyOf, accuracyRows } from './accuracy.js';
import { reportText } from './corpus-report.js';
import { examples, jsonOption } from './options.js';
import {
  checkModelPath,
  checkOverwrites,
  checkPaths,
  deliver,
  formatOf,
  formatTable,
  isStandardOutput,
  neighbourFormat,
  print,
  printJson,
  separatorFor,
} from './print.js';

interface Options {
  output?: string;
  json?: boolean;
}

/** What to tell the user: as JSON, and as text. */
type Outcome = [facts: object, text?: string];

function isModel(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return withFile(path, (source) => latin1(new ByteReader(source).peek(MODEL_MAGIC.length)) === MODEL_MAGIC);
}

async function mergeIndexes(paths: string[], output?: string): Promise<Outcome> {
  checkModelPath(output);
  const model = mergeModelFiles(paths);
  await saveModel(output, model);
  const rows = indexOf(model).size;
  return [{ rows }, `Merged ${formatCount(rows)} rows in ${output}`];
}

async function mergeCorpora(parts: Part[], output?: string): Promise<Outcome> {
  if (isStandardOutput(output)) throw new EarshotError('corpora go to a folder; name one after -o');
  const report = reportOfShards(parts.map(({ summary }) => summary as StoredCounts));
  const names = Object.keys(parts[0].files);
  const sources = (name: string): string[] => parts.map(({ path }) => join(path, name));
  checkOverwrites(
    names.flatMap(sources),
    names.map((name) => join(output, name)),
  );
  within(output, () => system(() => mkdirSync(output, { recursive: true })));
  await deliver(...names.map((name): [string, Pieces] => [join(output, name), joinFiles(sources(name))]));
  return [report, reportText(report)];
}

function nearestNeighbours(groups: Part[][], format: string): Pieces {
  const { end, k } = groups.at(-1)![0].summary as SearchSummary;
  const all = allocateNeighbours(end, k);
  for (const group of groups) {
    const [{ ids, distances, counts }, { start }] = [nearestOf(group), group[0].summary as SearchSummary];
    all.ids.set(ids, start * k);
    all.distances.set(distances, start * k);
    all.counts.set(counts, start);
  }
  return writeNeighbours(all, format);
}

function joined(groups: Part[][], output?: string): Pieces {
  const parts = groups.flat();
  const [{ kind, format, exemplars }, paths] = [parts[0], parts.map(({ path }) => path)];
  if (kind === 'neighbours') {
    const wanted = neighbourFormat(output);
    const alike = !exemplars && wanted !== '.npz' && parts.every((part) => part.format === wanted);
    return alike ? joinFiles(paths, true) : nearestNeighbours(groups, wanted);
  }
  if (kind === 'confusion') {
    const confusions = parts.flatMap(({ summary }) => (summary as Hits).confusion ?? []);
    return confusionTable(sumConfusions(confusions), { separator: separatorFor(output) });
  }
  if (format && format !== formatOf(output) && !isStandardOutput(output))
    throw new EarshotError(
      `${output}: the parts are ${format} files, and are joined as they are; write ${format}`,
    );
  return kind === 'array' ? joinArrays(paths) : joinFiles(paths, kind === 'table');
}

async function mergeResults(paths: string[], output?: string): Promise<Outcome> {
  const groups = openParts(paths);
  const [{ kind, job }] = groups[0];
  if (kind === 'corpus') return mergeCorpora(groups.flat(), output);
  await deliver([output, joined(groups, output)]);
  if (job.command !== 'classify' || !job.labels) return [{}];
  const scores = accuracyOf(groups.map(([{ summary }]) => summary as Hits));
  return [scores, formatTable(accuracyRows(scores))];
}

async function run(named: string[], { output, json }: Options): Promise<void> {
  // A pattern such as parts/* also names the records.
  const records = new Set(named.map((path) => path + RECORD_ENDING));
  const paths = named.filter((path) => !records.has(path));
  if (json && isStandardOutput(output))
    throw new EarshotError('--json takes standard output; name the result after -o');
  if (statSync(paths[0], { throwIfNoEntry: false })?.isFile()) checkPaths([...paths, ...records], [output]);
  const [facts, text] = await (paths.some(isModel) ? mergeIndexes : mergeResults)(paths, output);
  if (json) printJson({ parts: paths.length, ...facts });
  else if (text && isStandardOutput(output)) console.error(text);
  else if (text) print(text);
}

export function define(program: Command): void {
  program
    .command('merge')
    .description("join the results of a job's shards into what one machine would give")
    .argument('<parts...>', 'what each run with --shard wrote, or each search of a shard, in any order')
    .option('-o, --output <file>', 'the result; by default standard output')
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot merge neighbours.*.npz -o neighbours.npz',
        'earshot merge corpora.* -o corpora',
        'earshot merge shard.*.earshot -o phones.earshot',
      ),
    )
    .action(run);
}
