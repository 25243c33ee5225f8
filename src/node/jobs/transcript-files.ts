// The reference and hypothesis files of `score` and `resegment`.

import { type OptionTypes, invalidOption, option } from '../../core/options.js';
import type { Transcript } from '../../core/types.js';
import type { TranscriptFormat } from '../../formats/transcripts/read.js';
import type { DecodeOptions } from '../../transcripts/decode.js';
import { referenceLineCount } from '../../transcripts/pairing.js';
import { loadDocumentIds, openTranscript } from '../transcripts.js';
import { ofType, refuseUnused } from './job.js';

export interface PairFiles extends Pick<DecodeOptions, 'decode' | 'scale'> {
  /** A file, or a pattern with {talk}, for each reference. */
  refFile: string | readonly string[];
  /** The files of one system, or a pattern. */
  hypFile: string | readonly string[];
  /** A document id for each reference line. */
  docidFile?: string;
  refFormat?: TranscriptFormat;
  hypFormat?: TranscriptFormat;
}

export const PAIR_FILES: OptionTypes<PairFiles> = {
  ...ofType(['string', 'object'], 'refFile', 'hypFile'),
  ...ofType('string', 'docidFile', 'refFormat', 'hypFormat', 'decode'),
  scale: 'number',
};

export function openPair(
  options: PairFiles,
  ...others: (PairFiles['hypFile'] | undefined)[]
): { reference: Transcript[]; systems: Transcript[]; documents?: string[] } {
  const { refFile, hypFile, docidFile, decode, scale } = options;
  if (!refFile?.length || !hypFile?.length)
    throw invalidOption(`name the files with ${option('refFile')} and ${option('hypFile')}`);
  if (decode !== 'cn') refuseUnused(options, ['scale'], `without ${option('decode', 'cn')}`);
  const reference = [refFile]
    .flat()
    .map((path) => openTranscript(path, { format: options.refFormat, role: 'reference' }));
  const systems = [hypFile, ...others.flatMap((paths) => (paths ? [paths] : []))].map((paths) =>
    openTranscript(paths, { format: options.hypFormat, role: 'hypothesis', decode, scale }),
  );
  const documents =
    docidFile === undefined
      ? undefined
      : loadDocumentIds(docidFile, referenceLineCount(reference[0], systems[0]), reference[0].name!);
  return { reference, systems, documents };
}
