// Options that several commands share.

import { InvalidArgumentError, Option } from 'commander';
import { formatCount } from '../errors.js';
import { MAX_K } from '../posteriors/neighbours.js';
import { MODES } from '../posteriors/searcher.js';
import { INPUTS } from '../posteriors/row-buffer.js';
import { WEIGHTS } from '../posteriors/vote.js';

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export function integerOption(flags: string, description: string, least: number, most = 2 ** 31 - 1): Option {
  return new Option(flags, description).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${formatCount(most)}.`);
  });
}

export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Give one of ${choices.join(', ')}.`);
  });
}

export const kOption = (description: string): Option => integerOption('-k, --k <n>', description, 1, MAX_K);
export const modeOption = (description: string): Option => choiceOption('--mode <mode>', description, MODES);
export const inputOption = (description: string): Option =>
  choiceOption('--input <kind>', description, INPUTS);
export const weightsOption = (): Option =>
  choiceOption('--weights <kind>', 'how neighbours vote; uniform unless the model says otherwise', WEIGHTS);
export const jsonOption = (): Option => new Option('--json', 'print one JSON object');
export const utterancesOption = (): Option =>
  new Option('--utterances <tsv>', 'a table of utterance, start and end rows, and speaker');

export const MATRIX_FORMATS = '.npy, .npz, Kaldi ark or scp, CSV or TSV; - for standard input';
