import { type Command, InvalidArgumentError } from 'commander';
import { type TranscribeJobOptions, transcribe } from '../node/jobs/transcribe.js';
import { type Flags, examples, integerOption } from './options.js';
import { printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';
import { SPEECH_FILES, addCtcFlags, printFailures } from './speech.js';
import { numberOption } from './transcript-files.js';

function parseSigned(text: string): number {
  const value = Number(text.replace(',', '.'));
  if (text.trim() && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give a number such as -0.5.');
}

async function run(paths: string[], { json, ...options }: Flags<TranscribeJobOptions>): Promise<void> {
  const output = options.output ?? (json ? undefined : '-');
  const result = await transcribe(paths, { ...options, output, onProgress: stageProgress() });
  printFailures(result.failed);
  if (json) printJson(result);
  else printRead(result, true);
}

export function define(program: Command): void {
  const command = program
    .command('transcribe')
    .description('write down what is said, with word times')
    .argument('<speech...>', SPEECH_FILES)
    .option('--lm <file>', 'a language model from `earshot lm`, or an ARPA file')
    .option('--hotwords <file>', 'words and phrases to favour, one a line')
    .option('--punctuate', 'add marks, capitals and digits; by default for English text and subtitles')
    .option('--no-punctuate', "keep the model's bare words")
    .option('--punctuator <file>', 'from `earshot punctuator`; by default the built-in English one')
    .addOption(integerOption('--nbest <n>', 'also give this many texts, in JSON', 1))
    .option('--lattice', 'also give the lattice, in JSON')
    .addOption(integerOption('--beam <n>', 'the most hypotheses kept', 1))
    .addOption(numberOption('--beam-threshold <x>', 'drop hypotheses that score this far below the best'))
    .addOption(numberOption('--label-threshold <x>', "skip labels that score this far below a frame's best"))
    .addOption(numberOption('--lm-weight <x>', "multiplies the language model's scores"))
    .option('--word-bonus <x>', 'added for each word', parseSigned)
    .addOption(numberOption('--unknown-penalty <x>', 'the cost of a word that the language model lacks'))
    .addOption(numberOption('--hotword-weight <x>', 'added for each hot word'));
  addCtcFlags(command, 'text')
    .addHelpText(
      'after',
      examples(
        'earshot transcribe talk.mp3 -o talk.srt',
        "earshot transcribe calls/*.wav --lm english.earshot --hotwords names.txt -o 'out/{talk}.ctm'",
        'earshot transcribe logits.npy --input logits --classes labels.txt',
      ),
    )
    .action(run);
}
