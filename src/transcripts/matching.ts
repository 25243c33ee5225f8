// Matches the pieces of one transcript to the lines of another, by id, by position or by time. None is cut.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { option } from '../core/options.js';
import type { Piece, Transcript, Word } from '../core/types.js';
import { isUnspaced } from '../text/words.js';
import { groupBy } from './group-by.js';
import { isTimed } from './recognition.js';

/** A piece for each line of the model, or undefined where nothing was heard. */
export interface Matched {
  pieces: (Piece | undefined)[];
  how: string;
}

const byStart = (a: Word, b: Word): number => a.start! - b.start!;

function fromWords(words: Word[], { document, channel }: Omit<Piece, 'text'>): Piece {
  const text = words.map((word) => word.text).join(' ');
  return { document, channel, text, start: words[0]?.start, end: words.at(-1)?.end, words };
}

/** Each segment with its recording. A CTM gives one piece for each channel of each recording. */
export function piecesOf({ recordings, format }: Transcript): Piece[] {
  return recordings.flatMap(({ id: document, segments }) => {
    if (format !== 'ctm')
      return document === undefined ? segments : segments.map((segment) => ({ ...segment, document }));
    const channels = new Map<string | undefined, Word[]>();
    for (const segment of segments) {
      for (const word of segment.words ?? [segment]) {
        const channel = word.channel ?? segment.channel;
        (channels.get(channel) ?? channels.set(channel, []).get(channel)!).push(word);
      }
    }
    return Array.from(channels, ([channel, words]) =>
      fromWords(words.toSorted(byStart), { document, channel }),
    );
  });
}

/** The pieces of one recording in order of time, where they are listed by channel or by speaker. */
export function inSpokenOrder(pieces: Piece[]): Piece[] {
  const listed = pieces.every(
    ({ channel, speaker, document, start }) =>
      (channel ?? speaker) !== undefined && start !== undefined && document === pieces[0].document,
  );
  if (!listed || pieces.length < 2) return pieces;
  if (!pieces.every(({ channel, words }) => channel && words)) return pieces.toSorted(byStart);
  return [
    fromWords(pieces.flatMap(({ words }) => words!).toSorted(byStart), { document: pieces[0].document }),
  ];
}

/** Pieces to be cut. A CTM's words are parted by line breaks, which unlike spaces vanish in a script without spaces. */
export function runningText(pieces: Piece[]): Piece[] {
  const fromCtm = pieces.every(({ channel, words }) => channel && words);
  return inSpokenOrder(pieces).map((piece) =>
    fromCtm && isUnspaced(piece.text) ? { ...piece, text: piece.text.replaceAll(' ', '\n') } : piece,
  );
}

export function byRecording(pieces: readonly Piece[]): Map<string, Piece[]> {
  return groupBy(pieces, ({ document = '' }) => document);
}

/** The recordings whose channels are kept apart: those with several in the model, if the other side has channels too. */
export function withChannels(model: readonly Piece[], pieces: readonly Piece[]): Set<string> {
  const [own, other] = [model, pieces].map((side) =>
    side[0]?.channel === undefined
      ? []
      : [...byRecording(side)].flatMap(([id, all]) =>
          all.some(({ channel }) => channel !== all[0].channel) ? [id] : [],
        ),
  );
  return new Set(other.length > 0 ? own : []);
}

function strayError(kind: string, name: string, modelName: string): EarshotError {
  return new EarshotError(`it has ${kind} ${quote(name)} that ${modelName} lacks; remove it, or mend its id`);
}

function matchIds(
  [model, pieces]: (readonly Piece[])[],
  idOf: (piece: Piece) => string,
  modelName: string,
  sparse: boolean,
): Matched {
  const [wanted, byId] = [model, pieces].map((side) => {
    const found = new Map<string, Piece>();
    for (const piece of side) {
      if (found.size === found.set(idOf(piece), piece).size)
        throw new EarshotError(
          `${side === model ? modelName : 'it'} repeats the utterance id ${quote(idOf(piece))}; keep one, and score one system at a time`,
        );
    }
    return found;
  });
  for (const id of sparse ? [] : wanted.keys()) {
    if (!byId.has(id))
      throw new EarshotError(
        `it lacks the utterance ${quote(id)} of ${modelName}; add it, with no words if none were heard`,
      );
  }
  for (const id of byId.keys()) if (!wanted.has(id)) throw strayError('an utterance', id, modelName);
  return { pieces: model.map((piece) => byId.get(idOf(piece))), how: 'by id' };
}

/** Blank lines at the end, where the other side has ended, are no mismatch. */
function countMismatch(
  model: readonly Piece[],
  pieces: readonly Piece[],
  modelName: string,
): string | undefined {
  const surplus = [...model.slice(pieces.length), ...pieces.slice(model.length)];
  if (surplus.every(({ text }) => !text.trim())) return undefined;
  return `it has ${formatCount(pieces.length)} lines, but ${modelName} has ${formatCount(model.length)}; give both the same lines, or cut unsegmented text with ${option('resegment')}`;
}

/**
 * `pieces` in the order of `model`: by id where both have ids, else by position, in each recording that both name.
 * A CTM omits what is silent, so `sparse` pieces may be missing. If the numbers of lines differ, it returns the message.
 */
export function matchPieces(
  model: readonly Piece[],
  pieces: readonly Piece[],
  modelName: string,
  sparse = false,
): Matched | string {
  const sides = [model, pieces];
  const named = sides.every((side) => side[0]?.document !== undefined);
  const [own, others] = sides.map((side) =>
    side[0]?.document === undefined ? undefined : byRecording(side),
  );
  const shared = named && [...others!.keys()].some((id) => own!.has(id));
  const hasIds = sides.map((side) => side.length > 0 && side.every(({ id }) => id !== undefined));
  if (hasIds[0] && hasIds[1])
    return matchIds(sides, ({ document, id }) => (shared ? `${document} ${id}` : id!), modelName, sparse);
  // A file or a CTM's recording for each utterance.
  const utterances = hasIds[0] ? others : hasIds[1] ? own : undefined;
  const [listed, whole] = hasIds[0] ? sides : sides.toReversed();
  if (utterances?.size === whole.length && listed.some(({ id }) => utterances.has(id!)))
    return matchIds(sides, ({ document, id }) => id ?? document!, modelName, sparse);

  if (!shared) {
    if (named && sparse && others!.size > 1) throw strayError('a recording', pieces[0].document!, modelName);
    return (
      countMismatch(model, pieces, modelName) ?? {
        pieces: model.map((_, line) => pieces[line]),
        how: 'by line',
      }
    );
  }
  for (const id of others!.keys()) if (!own!.has(id)) throw strayError('a recording', id, modelName);
  const partners = new Map<Piece, Piece>();
  for (const [id, lines] of own!) {
    const heard = others!.get(id);
    if (!heard && sparse) continue;
    if (!heard)
      throw new EarshotError(
        `it lacks the recording ${quote(id)} of ${modelName}; add it, with no words if none were heard`,
      );
    const mismatch = countMismatch(lines, heard, modelName);
    if (mismatch) return `in recording ${quote(id)} ${mismatch}`;
    for (const [i, line] of lines.entries()) partners.set(line, heard[i]);
  }
  return { pieces: model.map((line) => partners.get(line)), how: 'by recording and line' };
}

/** The texts of `matchPieces`. */
export function matchLines(model: readonly Piece[], pieces: readonly Piece[], modelName: string): string[] {
  const matched = matchPieces(model, pieces, modelName);
  if (typeof matched === 'string') throw new EarshotError(matched.replace(/, or cut .*/, ''));
  return matched.pieces.map((piece) => piece?.text ?? '');
}

/** Whether a reference says when each line was spoken in which recording, and a hypothesis says so of each word. */
export function canMatchTimes(model: readonly Piece[], pieces: readonly Piece[]): boolean {
  return (
    model.every(
      ({ document, start, end }) => document !== undefined && start !== undefined && end !== undefined,
    ) && pieces.every(({ words }) => words?.every(isTimed) ?? false)
  );
}

/**
 * As sclite does: within a recording and channel, a word goes to the first line that ends after its middle, or else
 * to the last line. Names are compared without case.
 */
export function matchTimes(model: readonly Piece[], pieces: readonly Piece[], modelName: string): Matched {
  const recordings = groupBy(model, ({ document }) => document!.toLowerCase());
  const named = new Set(pieces.map(({ document, channel }) => `${document} ${channel}`.toLowerCase()));
  const heard = new Map<Piece, Word[]>(model.map((line) => [line, []]));
  for (const { document, channel, words } of pieces) {
    const all = recordings.get((document ?? (recordings.size === 1 ? model[0].document! : '')).toLowerCase());
    if (!all) throw strayError('a recording', document ?? '', modelName);
    const channels = groupBy(all, (line) => line.channel?.toLowerCase() ?? '');
    // A recording's only channel may be 1 on one side and A on the other.
    const renamed = channels.size === 1 && !named.has(`${document} ${all[0].channel}`.toLowerCase());
    const own = renamed ? all : channels.get(channel?.toLowerCase() ?? '');
    if (!own) throw strayError('a channel', `${document} ${channel}`, modelName);
    const lines = own.toSorted(byStart);
    let line = 0;
    for (const word of words!) {
      while (line < lines.length - 1 && (word.start! + word.end!) / 2 >= lines[line].end!) line++;
      heard.get(lines[line])!.push(word);
    }
  }
  return {
    pieces: model.map((line) => fromWords(heard.get(line)!.toSorted(byStart), line)),
    how: 'by recording, channel and time',
  };
}
