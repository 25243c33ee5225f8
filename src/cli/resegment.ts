import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { inPieces } from '../formats/results/tables.js';
import { formatCell } from '../formats/table.js';
import { checkOutputs } from '../node/output.js';
import { type Result, deliver, separatorFor } from '../node/results.js';
import type { Resegmented } from '../transcripts/resegment.js';
import { examples, jsonOption } from './options.js';
import { percent, printJson } from './print.js';
import {
  type TranscriptOptions,
  addTranscriptOptions,
  loadAndResegment,
  loadReferences,
} from './transcript-files.js';

interface Options extends TranscriptOptions {
  output?: string;
  details?: string;
  json?: boolean;
}

function* detailTable(result: Resegmented & { documents?: string[] }, separator: string): Generator<string> {
  const { documents, times, segments } = result;
  const toLine = (cells: (string | number)[]): string =>
    `${cells.map((cell) => formatCell(cell, separator)).join(separator)}\n`;
  yield toLine([
    'line',
    ...(documents ? ['document'] : []),
    ...(times ? ['start', 'end'] : []),
    'errors',
    'words',
    'reference',
    'text',
  ]);
  for (const [i, text] of segments.entries()) {
    const span = times ? [times[i]?.start ?? '', times[i]?.end ?? ''] : [];
    yield toLine([
      i + 1,
      ...(documents ? [documents[i]] : []),
      ...span,
      result.segmentErrors[i],
      result.segmentWords[i],
      result.segmentReferences[i] + 1,
      text,
    ]);
  }
}

async function run(options: Options): Promise<void> {
  const { output = '-', details, json } = options;
  checkOutputs([output, details]);
  const reference = loadReferences(options);
  const result = loadAndResegment(reference, options.hypFile, options);
  const lines = result.segments.map(
    (text, i) =>
      `${reference.pieces[i].id === undefined ? text : `${reference.pieces[i].id} ${text}`.trimEnd()}\n`,
  );

  const results: Result[] = [];
  if (output !== '-' || (!json && details !== '-')) results.push([output, inPieces(lines)]);
  if (details) results.push([details, inPieces(detailTable(result, separatorFor(details)))]);
  await deliver(results);
  if (json) printJson(result);
  else
    console.error(
      `AS-WER ${percent(result.wer)}: ${formatCount(result.errors)} errors in ${formatCount(result.referenceWords)} ${result.unit === 'word' ? 'words' : 'units'}`,
    );
}

export function define(program: Command): void {
  addTranscriptOptions(
    program.command('resegment').description("cut a recogniser's output into the lines of a reference"),
  )
    .option('-o, --output <file>', 'a line for each reference line; by default standard output')
    .option('--details <file>', "each segment's errors and times, as .tsv or .csv")
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot resegment -r ref.txt -t asr.txt -o segmented.txt',
        'earshot resegment -r ref.txt -t one-talk-a-line.txt -d docids.txt -l zh',
        'earshot resegment -r tst2012.xml -t asr.ctm --details segments.tsv',
      ),
    )
    .action(run);
}
