import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { type ResegmentJobOptions, resegment } from '../node/jobs/resegment.js';
import { examples, jsonOption } from './options.js';
import { percent, print, printJson } from './print.js';
import { stageProgress } from './progress.js';
import { addTranscriptOptions, describeReading } from './transcript-files.js';

async function run(
  { json, ...options }: ResegmentJobOptions & { json?: boolean },
  command: Command,
): Promise<void> {
  const { output = '-', details } = options;
  const { transcript: _, ...result } = await resegment({
    ...options,
    output: output === '-' && (json || details === '-') ? undefined : output,
    onProgress: stageProgress(),
  });
  if (json) return printJson({ ...result, normalizer: 'basic' });
  print(
    `AS-WER ${percent(result.wer)}: ${formatCount(result.errors)} errors in ${formatCount(result.referenceWords)} ${result.unit === 'word' ? 'words' : 'units'}`,
    true,
  );
  print(describeReading({ ...result, normalizer: 'basic' }, command), true);
}

export function define(program: Command): void {
  addTranscriptOptions(
    program.command('resegment').description("cut a recogniser's output into the lines of a reference"),
  )
    .option(
      '-o, --output <file>',
      'a line for each reference line, or .srt, .vtt, .ctm, .json or .TextGrid with times; by default standard output',
    )
    .option('--details <file>', "each segment's errors and times, as .tsv or .csv")
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot resegment -r ref.txt -t asr.txt -o segmented.txt',
        'earshot resegment -r ref.txt -t one-talk-a-line.txt -d docids.txt -l zh',
        'earshot resegment -r script.txt -t asr.ctm -o captions.srt',
        'earshot resegment -r tst2012.xml -t asr.ctm --details segments.tsv',
      ),
    )
    .action(run);
}
