// The reference and hypothesis files of `resegment` and `score`, and their options.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { within } from '../core/errors.js';
import { TRANSCRIPT_FORMATS, type TranscriptFormat } from '../formats/transcripts/read.js';
import { displayName } from '../node/input.js';
import { loadDocumentIds, loadTranscript, stemOf, unitOf } from '../node/transcripts.js';
import { UNITS, type Unit } from '../text/words.js';
import { DECODINGS, type DecodeOptions } from '../transcripts/decode.js';
import {
  inTimeOrder,
  matchLines,
  piecesByDocument,
  referenceDocuments,
  toLines,
} from '../transcripts/documents.js';
import { type Resegmented, resegment } from '../transcripts/resegment.js';
import type { Piece } from '../core/types.js';
import { choiceOption } from './options.js';
import { showProgress } from './progress.js';

export interface ReadingOptions extends DecodeOptions {
  docidFile?: string;
  language?: string;
  unit?: Unit;
  refFormat?: TranscriptFormat;
  hypFormat?: TranscriptFormat;
}

export interface TranscriptOptions extends ReadingOptions {
  refFile: string[];
  hypFile: string[];
  refSeparator?: string;
}

export interface Reference {
  name: string;
  /** The first reference's lines, with their names. */
  pieces: Piece[];
  texts: string[][];
}

export function numberOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    const value = Number(text.replace(',', '.').replace(/%$/, 'e-2'));
    if (text.trim() && value >= 0 && value < Infinity) return value;
    throw new InvalidArgumentError('Give a number such as 0.5.');
  });
}

export const scaleOption = (): Option =>
  numberOption('--scale <x>', "multiplies a lattice's scores before cn decoding; 1 by default");

export function addReadingOptions(command: Command): Command {
  return command
    .option(
      '-d, --docid-file <file>',
      'a document id for each reference line; each document is cut by itself',
    )
    .option('-l, --language <code>', 'zh, ja, th and others without spaces are taken by character')
    .addOption(
      choiceOption(
        '--unit <unit>',
        'what is compared; mixed takes only scripts without spaces by character',
        UNITS,
      ),
    )
    .addOption(
      choiceOption(
        '--ref-format <format>',
        "the references' format, if it is not told rightly",
        TRANSCRIPT_FORMATS,
      ),
    )
    .addOption(
      choiceOption('--hyp-format <format>', "the recogniser output's format, likewise", TRANSCRIPT_FORMATS),
    )
    .addOption(
      choiceOption(
        '--decode <how>',
        "a lattice's best path (the default), or its confusion network",
        DECODINGS,
      ),
    )
    .addOption(scaleOption());
}

export function addTranscriptOptions(command: Command): Command {
  command
    .requiredOption(
      '-r, --ref-file <files...>',
      'the reference, a segment a line; several for several references',
    )
    .requiredOption(
      '-t, --hyp-file <files...>',
      "the recogniser's output; several are joined, or matched to documents by name",
    )
    .addOption(new Option('--ref-separator [text]', 'parts several references on one line').preset(' ### '));
  return addReadingOptions(command);
}

export function loadReferences({ refFile, refFormat, refSeparator }: TranscriptOptions): Reference {
  const versions = refFile.flatMap((path) => {
    const pieces = toLines(loadTranscript(path, { format: refFormat }));
    const count = pieces.reduce((most, { reference = 0 }) => Math.max(most, reference + 1), 1);
    return Array.from({ length: count }, (_, r) => ({
      name: displayName(path),
      pieces: pieces.filter(({ reference = 0 }) => reference === r),
    }));
  });
  const [first] = versions;
  let texts = versions.map(({ name, pieces }) =>
    within(name, () => matchLines(first.pieces, pieces, first.name)),
  );
  if (refSeparator) {
    texts = texts.flatMap((lines) => {
      const parts = lines.map((line) => line.split(refSeparator));
      // A line with fewer references repeats its first.
      return Array.from({ length: parts.reduce((most, { length }) => Math.max(most, length), 1) }, (_, r) =>
        parts.map((own) => own[r] ?? own[0]),
      );
    });
  }
  return { ...first, texts };
}

/** Of several files, each is named after itself unless its pieces have names. */
function loadHypothesis(paths: string[], options: TranscriptOptions, byWord: boolean): Piece[] {
  const { decode, scale, hypFormat: format } = options;
  return paths.flatMap((path) => {
    const pieces = loadTranscript(path, { decode, scale, format, byWord });
    if (paths.length === 1 || pieces[0]?.document !== undefined || pieces[0]?.id !== undefined) return pieces;
    return (pieces.length > 0 ? pieces : [{ text: '' }]).map((piece) => ({
      ...piece,
      [pieces.length > 1 ? 'document' : 'id']: stemOf(path),
    }));
  });
}

function nameOf(paths: string[]): string {
  return paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : displayName(paths[0]);
}

/** A hypothesis that already has the reference's lines. */
export function loadSegmented(reference: Reference, paths: string[], options: TranscriptOptions): string[] {
  const pieces = loadHypothesis(paths, options, false);
  return within(nameOf(paths), () =>
    matchLines(reference.pieces, toLines(pieces), reference.name, pieces[0]?.channel !== undefined),
  );
}

export function loadAndResegment(
  reference: Reference,
  paths: string[],
  options: TranscriptOptions,
): Resegmented & { documents?: string[] } {
  const { docidFile } = options;
  const given =
    docidFile === undefined ? undefined : loadDocumentIds(docidFile, reference.pieces.length, reference.name);
  const pieces = loadHypothesis(paths, options, true);
  return within(nameOf(paths), () => {
    const documents = given ?? referenceDocuments(reference.pieces, pieces);
    const hypothesis = documents
      ? piecesByDocument(documents, reference.pieces, pieces)
      : inTimeOrder(pieces);
    const result = resegment({
      reference: reference.texts,
      hypothesis,
      documents,
      unit: unitOf(options),
      onProgress: showProgress('Aligning'),
    });
    return { ...result, documents };
  });
}
