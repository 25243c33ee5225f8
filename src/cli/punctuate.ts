import type { Command } from 'commander';
import { TRANSCRIPT_FORMATS } from '../formats/transcripts/detect.js';
import { WRITTEN_FORMATS } from '../formats/transcripts/write.js';
import { type PunctuateJobOptions, punctuate } from '../node/jobs/punctuate.js';
import { choiceOption, examples, integerOption } from './options.js';
import { printable } from './print.js';
import { numberOption } from './transcript-files.js';

export function define(program: Command): void {
  program
    .command('punctuate')
    .description('add marks and capitals, and write numbers in digits; no word changes')
    .option('-i, --input <file>', 'a transcript in any format', '-')
    .option('-o, --output <file>', '.txt, .ctm, .srt, .vtt, .json or .TextGrid; by default standard output')
    .option('--model <file>', 'from `earshot punctuator`; by default the built-in English one')
    .option('--sentences', 'a line or segment for each sentence')
    .option('--separate', 'each line or cue stands alone; by default sentences run across them')
    .addOption(
      choiceOption('--format <format>', "the input's format, if it is not told rightly", TRANSCRIPT_FORMATS),
    )
    .addOption(
      choiceOption(
        '--to <format>',
        "the output's format; by default by its name, or the input's",
        WRITTEN_FORMATS,
      ),
    )
    .option('--reflow', 'cut subtitles into new cues; by default they keep their cues and times')
    .addOption(
      integerOption('--line-length <n>', 'characters in a line of a new cue; 42 by default', 10, 200),
    )
    .addOption(integerOption('--lines <n>', 'lines in a new cue; 2 by default', 1, 2))
    .addOption(numberOption('--duration <seconds>', 'the longest that a new cue lasts; 7 by default'))
    .addHelpText(
      'after',
      examples(
        'earshot punctuate -i asr.txt --sentences',
        'earshot punctuate -i call.ctm -o call.srt',
        'recognise call.wav | earshot punctuate',
      ),
    )
    .action(async (options: PunctuateJobOptions) => {
      const { read } = await punctuate(options);
      if (read) process.stderr.write(`${printable(`Read the transcript as ${read}`)}\n`);
    });
}
