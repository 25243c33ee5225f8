// Decides which rows of the posteriors each segment of a transcript is aligned with.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { RowRange, Transcript } from '../core/types.js';
import type { Posteriorgram } from '../frames/posteriorgram.js';

/** Some rows, and the segments that were said in them. */
export interface Pair extends RowRange {
  utterance?: string;
  /** The number of a recording, and of segments in it. Absent where the rows have no text. */
  recording?: number;
  segments: number[];
}

export type Pairing = 'whole' | 'by utterance id' | 'by recording' | 'in order';

interface Text {
  id?: string;
  recording: number;
  segments: number[];
}

export function pairUp(rows: Posteriorgram, { recordings }: Transcript): { pairs: Pair[]; pairing: Pairing } {
  const utterances: (RowRange & { id?: string })[] = rows.utterances ?? [{ start: 0, end: rows.frames }];
  const wholes = recordings.map(({ id, segments }, recording) => ({
    id,
    recording,
    segments: [...segments.keys()],
  }));
  const lines = recordings.flatMap(({ segments }, recording) =>
    segments.map(({ id }, segment) => ({ id, recording, segments: [segment] })),
  );
  const pair = (textOf: (place: number) => Text | undefined): Pair[] =>
    utterances.map(({ id, start, end }, place) => {
      const { recording, segments = [] } = textOf(place) ?? {};
      return { utterance: id, start, end, recording, segments };
    });

  const ids = new Set(utterances.map(({ id }) => id));
  const hasRows = ({ id }: Text): boolean => id !== undefined && ids.has(id);
  const byName = (texts: Text[], what: string): Pair[] => {
    const named = new Map<string | undefined, Text>();
    for (const text of texts) {
      if (!hasRows(text))
        throw new EarshotError(
          `the transcript's ${what} ${quote(text.id ?? '')} is not in the audio, though others are; add its audio, or take it out of the transcript`,
        );
      if (named.has(text.id))
        throw new EarshotError(`the transcript has the ${what} ${quote(text.id)} twice; keep one of them`);
      named.set(text.id, text);
    }
    return pair((place) => named.get(utterances[place].id));
  };
  if (wholes.length > 0 && wholes.every(hasRows))
    return { pairs: byName(wholes, 'recording'), pairing: 'by recording' };
  // Subtitles number their cues, and a lone file may well be named 1.wav.
  const isCue = ({ id }: Text): boolean => utterances.length === 1 && /^\d+$/.test(id!);
  if (lines.some((line) => hasRows(line) && !isCue(line)))
    return { pairs: byName(lines, 'utterance'), pairing: 'by utterance id' };
  if (wholes.some(hasRows)) byName(wholes, 'recording');

  if (utterances.length === 1 && wholes.length <= 1)
    return { pairs: pair(() => wholes[0]), pairing: 'whole' };
  const texts = [wholes, lines].find(({ length }) => length === utterances.length);
  if (texts && utterances.length > 1) return { pairs: pair((place) => texts[place]), pairing: 'in order' };
  const counted = (count: number, what: string): string =>
    `${formatCount(count)} ${what}${count === 1 ? '' : 's'}`;
  throw new EarshotError(
    `the audio has ${counted(utterances.length, 'utterance')} and the transcript has ${counted(lines.length, 'segment')} in ${counted(wholes.length, 'recording')}, with no name in common; give each text the name of its audio, or one line for each utterance`,
  );
}
