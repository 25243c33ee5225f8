import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatCount } from '../core/errors.js';
import type { F1Score } from '../metrics/f1.js';
import { type CompareJobOptions, compare } from '../node/jobs/compare.js';
import { NORMALIZERS } from '../text/normalize.js';
import type { ComparedSystem, Comparison } from '../transcripts/comparison.js';
import { groupBy } from '../transcripts/group-by.js';
import { type Flags, choiceOption, examples, integerOption, jsonOption } from './options.js';
import { formatTable, percent, print, printJson, printable } from './print.js';
import { stageProgress } from './progress.js';
import { addReadingOptions } from './transcript-files.js';

type Systems = [name: string, path: string][];

type CompareFlags = Flags<Omit<CompareJobOptions, 'systems' | 'normalize'>> & {
  system: Systems;
  normalize?: (typeof NORMALIZERS)[number] | 'none';
};

function parseSystem(text: string, before: Systems = []): Systems {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give a name and a path, as in whisper='out/{talk}.json'.");
  if (before.some(([other]) => other === name))
    throw new InvalidArgumentError('Give each system its own name; {talk} in a path takes several files.');
  return [...before, [name, path]];
}

function tableOf({ ranking, systems, differences, unit }: Comparison): string {
  const f1 = (score?: F1Score): string | undefined =>
    score?.inReference && score.inHypothesis ? percent(score.f1) : undefined;
  const columns: Record<string, (system: ComparedSystem, place: number) => string | undefined> = {
    [{ word: 'WER', char: 'CER', mixed: 'MER' }[unit]]: ({ wer }) => percent(wer),
    '95% interval': ({ low, high }) => (low === undefined ? low : `${percent(low)} to ${percent(high!)}`),
    'p vs best': (_, place) => {
      const { pValue, significant } = differences[place - 1] ?? {};
      return pValue === undefined
        ? pValue
        : `${Math.max(pValue, 0.001).toFixed(3)}${significant ? '*' : ' '}`;
    },
    Sub: ({ substitutions }) => formatCount(substitutions),
    Del: ({ deletions }) => formatCount(deletions),
    Ins: ({ insertions }) => formatCount(insertions),
    'Marks F1': ({ punctuation }) => f1(punctuation?.marks),
    'Case F1': ({ punctuation }) => f1(punctuation?.case),
    'Keyword recall': ({ keywords }) => (keywords?.inReference ? percent(keywords.recall) : undefined),
  };
  const filled = Object.entries(columns)
    .map(([title, cell]) => [title, ...ranking.map((name, place) => cell(systems[name], place) ?? '-')])
    .filter((cells) => cells.slice(1).some((cell) => cell !== '-'));
  return formatTable(['System', ...ranking].map((name, row) => [name, ...filled.map((cells) => cells[row])]));
}

function notesOf({ read, ranking, systems, resampled, differences, signature, unit }: Comparison): string[] {
  const pairings = groupBy(ranking, (name) => systems[name].paired);
  const starred = differences.some(({ better, significant }) => better === ranking[0] && significant);
  return [
    `Reference: ${read}; ${formatCount(systems[ranking[0]].referenceWords)} ${unit === 'word' ? 'words' : 'units'} (${signature})`,
    ...ranking.map(
      (name) => `${name}: ${systems[name].read}${pairings.size > 1 ? `; ${systems[name].paired}` : ''}`,
    ),
    ...(pairings.size > 1 ? [] : [`Paired: ${systems[ranking[0]].paired}`]),
    resampled
      ? `Resampled ${formatCount(resampled.count)} whole ${resampled.by}${resampled.enough ? '' : ', too few for any lead to be significant'}${starred ? '; * is significant (p < 0.05)' : ''}`
      : 'Too little text for intervals or tests',
  ];
}

async function run({ system, normalize, json, ...options }: CompareFlags): Promise<void> {
  const comparison = await compare({
    ...options,
    systems: Object.fromEntries(system),
    normalize: normalize === 'none' ? false : normalize,
    onProgress: stageProgress(),
  });
  if (json) return printJson(comparison);
  print(`${tableOf(comparison)}\n\n${notesOf(comparison).map(printable).join('\n')}`);
  for (const warning of comparison.warnings) print(printable(`Note: ${warning}`));
  if (options.output) print(printable(`Wrote ${options.output}`));
}

export function define(program: Command): void {
  const command = program
    .command('compare')
    .description('rank several recognisers against one reference, and write a report')
    .requiredOption(
      '-r, --ref-file <files...>',
      'the reference, or a pattern with {talk}; several for several references',
    )
    .requiredOption(
      '--system <name=path...>',
      "a system's name and its output, segmented or not",
      parseSystem,
    )
    .option('-o, --output <report.html>', 'write a report that is whole in one file')
    .option('--title <text>', "the report's title")
    .option('--keywords <file>', 'words and phrases, one a line, whose recall and precision are wanted')
    .addOption(
      choiceOption('--normalize [name]', 'by default english for English, else basic', [
        ...NORMALIZERS,
        'none',
      ]).preset('basic'),
    )
    .option(
      '--resegment',
      "score each recording as one sequence, even if the output has the reference's lines",
    )
    .addOption(new Option('--ref-separator [text]', 'parts several references on one line').preset(' ### '));
  addReadingOptions(command)
    .addOption(integerOption('--samples <n>', 'bootstrap samples; 1,000 by default', 1, 1_000_000))
    .addOption(integerOption('--seed <n>', "the bootstrap's seed", 0))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot compare -r ref.txt --system old=old.txt --system new=new.srt',
        "earshot compare -r 'ref/{talk}.txt' --system a='a/{talk}.json' --system b=b.ctm -o report.html",
      ),
    )
    .action(run);
}
