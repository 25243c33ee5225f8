import type { Command } from 'commander';
import { type TranslateJobOptions, translate } from '../node/jobs/translate.js';
import { TRANSCRIPT_FORMATS } from '../formats/transcripts/read.js';
import { WRITTEN_FORMATS } from '../formats/transcripts/write.js';
import { DECODINGS } from '../transcripts/decode.js';
import type { Edit } from '../translation/edits.js';
import { print, printRead, printable } from './print.js';
import { scaleOption } from './transcript-files.js';
import { choiceOption, examples, shardOption, threadsOption } from './options.js';
import { addSearchOptions } from './search-settings.js';

function printEdit({ segment, id, start, from, to }: Edit): void {
  const place = id ?? (start === undefined ? `line ${segment + 1}` : `${start.toFixed(2)} s`);
  print(printable(`${place}: "${from}" -> "${to}"`), true);
}

export function define(program: Command): void {
  addSearchOptions(program.command('translate'))
    .description('post-process or translate text or a transcript, keeping its lines, ids and times')
    .argument('<models...>', 'from `earshot train`; several are applied in turn')
    .option('-i, --input <file>', 'plain text, a transcript in any format, or lattices', '-')
    .option('-o, --output <file>', 'in the format that its name ends in; by default standard output')
    .option('--rewrite', 'in one language, also mend words; each edit is listed on standard error')
    .option('--running', 'any line may hold several sentences; by default only very long ones')
    .addOption(
      choiceOption('--format <format>', "the input's format, if it is not told rightly", TRANSCRIPT_FORMATS),
    )
    .addOption(
      choiceOption(
        '--output-format <format>',
        "by default by the output's name, or as the input",
        WRITTEN_FORMATS,
      ),
    )
    .addOption(
      choiceOption(
        '--decode <how>',
        "a lattice's best path (the default), or its confusion network",
        DECODINGS,
      ),
    )
    .addOption(scaleOption())
    .addOption(shardOption('lines'))
    .addOption(threadsOption())
    .addHelpText(
      'after',
      examples(
        'earshot translate post.earshot -i asr.txt -o clean.txt',
        'earshot translate post.earshot -i call.ctm -o call.srt',
        'earshot translate post.earshot --rewrite -i asr.txt -o clean.txt 2> edits.txt',
        'recognise call.wav | earshot translate post.earshot en-fr.earshot',
      ),
    )
    .action(async (models: string[], options: TranslateJobOptions) => {
      printRead(await translate(models, { ...options, onEdit: printEdit }), true);
    });
}
