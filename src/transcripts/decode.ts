import { within } from '../core/errors.js';
import type { Lattice, Piece, Transcript } from '../core/types.js';
import { confusionNetwork } from './confusion-network.js';
import { nBest } from './lattice.js';

export const DECODINGS = ['best', 'cn'] as const;

export interface DecodeOptions {
  /** A lattice's best path, or its confusion network's words. Default 'best'. */
  decode?: (typeof DECODINGS)[number];
  scale?: number;
  /** Also lists this many paths. */
  nbest?: number;
  /** @internal Whether the piece at a place is worth decoding. */
  wants?: (place: number) => boolean;
}

export function decodeLattice(lattice: Lattice, options: DecodeOptions): string {
  return (
    options.decode === 'cn' ? confusionNetwork(lattice, { scale: options.scale }) : nBest(lattice, 1)[0]
  ).text;
}

function* withTexts(
  pieces: Iterable<Piece>,
  textsOf: (lattice: Lattice) => Pick<Piece, 'text' | 'alternatives'>,
  wants?: DecodeOptions['wants'],
): Generator<Piece, void> {
  let number = 0;
  for (const piece of pieces) {
    const { lattice, id } = piece;
    number++;
    if (!lattice || wants?.(number - 1) === false) yield piece;
    else yield within(`lattice ${number}`, () => ({ id, ...textsOf(lattice) }));
  }
}

function eachRecording(transcript: Transcript, decode: (pieces: Piece[]) => Iterable<Piece>): Transcript {
  const recordings = transcript.recordings.map((recording) =>
    recording.segments.some(({ lattice }) => lattice)
      ? { ...recording, segments: [...decode(recording.segments)] }
      : recording,
  );
  return { ...transcript, recordings };
}

/** Gives each lattice its text. Other pieces pass through. */
export function decodePieces(pieces: Iterable<Piece>, options: DecodeOptions = {}): Generator<Piece, void> {
  const textsOf = (lattice: Lattice): Pick<Piece, 'text' | 'alternatives'> => ({
    text: decodeLattice(lattice, options),
    alternatives: options.nbest ? nBest(lattice, options.nbest).map(({ text }) => text) : undefined,
  });
  return withTexts(pieces, textsOf, options.wants);
}

/** The same for a whole transcript. */
export function decodeTranscript(transcript: Transcript, options: DecodeOptions = {}): Transcript {
  return eachRecording(transcript, (pieces) => decodePieces(pieces, options));
}

/** `decodeTranscript` by best paths alone, which keeps confusion networks out of a bundle that has no use for them. */
export function withBestPaths(transcript: Transcript): Transcript {
  return eachRecording(transcript, (pieces) =>
    withTexts(pieces, (lattice) => ({ text: nBest(lattice, 1)[0].text })),
  );
}
