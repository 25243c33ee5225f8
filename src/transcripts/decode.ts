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

/** Gives each lattice its text. Other pieces pass through. */
export function* decodePieces(pieces: Iterable<Piece>, options: DecodeOptions = {}): Generator<Piece, void> {
  let number = 0;
  for (const piece of pieces) {
    const { lattice, id } = piece;
    number++;
    if (!lattice || options.wants?.(number - 1) === false) yield piece;
    else {
      yield within(`lattice ${number}`, () => ({
        id,
        text: decodeLattice(lattice, options),
        alternatives: options.nbest ? nBest(lattice, options.nbest).map(({ text }) => text) : undefined,
      }));
    }
  }
}

/** The same for a whole transcript. */
export function decodeTranscript(transcript: Transcript, options: DecodeOptions = {}): Transcript {
  const recordings = transcript.recordings.map((recording) =>
    recording.segments.some(({ lattice }) => lattice)
      ? { ...recording, segments: [...decodePieces(recording.segments, options)] }
      : recording,
  );
  return { ...transcript, recordings };
}
