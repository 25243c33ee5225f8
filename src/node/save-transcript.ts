// Writes transcripts by path.

import { EarshotError, quote, within } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Transcript } from '../core/types.js';
import { type WrittenFormat, transcriptFormatOf, writeTranscript } from '../formats/transcripts/write.js';
import { type TranscriptInput, toTranscript } from '../transcripts/transcript.js';
import { type Pieces, writeFilesAtomic } from './output.js';
import { TALK } from './transcripts.js';
import { stemOf } from './transcripts.js';

export interface SaveTranscriptOptions {
  /** Default: by the name's ending. */
  format?: WrittenFormat;
}

/** An id comes from an input file, so it must not lead out of the folder. */
function pathOf(pattern: string, id: string | undefined): string {
  if (id === undefined) throw new EarshotError(`${pattern}: the recording has no id; leave ${TALK} out`);
  if (/^\.*$|[\\/\0]/.test(id))
    throw new EarshotError(
      `${pattern}: the recording ${quote(id)} cannot name a file; write one .json or .ctm`,
    );
  return pattern.replaceAll(TALK, () => id);
}

/** What `saveTranscript` writes, for a job that writes it together with other files. */
export function transcriptFiles(
  path: string,
  input: TranscriptInput,
  format = transcriptFormatOf(path),
): [path: string, pieces: Pieces][] {
  const { recordings, name } = toTranscript(input);
  // A CTM must name its recording, and the name of the file that was read is the best guess.
  const stem = format === 'ctm' ? stemOf(name ?? path).replace(/\s+/g, '_') : undefined;
  const files: [string, Transcript][] = path.includes(TALK)
    ? recordings.map((recording) => [pathOf(path, recording.id), { recordings: [recording] }])
    : [[path, { recordings: recordings.map(({ id = stem, segments }) => ({ id, segments })) }]];
  return files.map(([file, transcript]) => [file, within(file, () => writeTranscript(transcript, format))]);
}

/** With {talk} in `path`, writes a file for each recording. No file is replaced until all are written. */
export async function saveTranscript(
  path: string,
  transcript: TranscriptInput,
  options: SaveTranscriptOptions = {},
): Promise<void> {
  const { format } = checkOptions(options, { format: 'string' });
  await writeFilesAtomic(transcriptFiles(path, transcript, format ?? undefined));
}
