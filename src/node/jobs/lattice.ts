import { EarshotError, within } from '../../core/errors.js';
import { option } from '../../core/options.js';
import type { Lattice } from '../../core/types.js';
import { inPieces } from '../../formats/results/tables.js';
import { writeNbest } from '../../formats/transcripts/nbest.js';
import { confusionNetwork } from '../../transcripts/confusion-network.js';
import { type DecodeOptions, decodeLattice } from '../../transcripts/decode.js';
import { nBest } from '../../transcripts/lattice.js';
import { displayName } from '../input.js';
import { deliver } from '../results.js';
import { streamPieces } from '../transcripts.js';
import { refuseUnused, runJob } from './job.js';

export interface LatticeJobOptions extends Pick<DecodeOptions, 'decode' | 'scale' | 'nbest'> {
  /** Standard output by default. */
  output?: string;
  networks?: boolean;
}

function format(
  graph: Lattice,
  number: number,
  { nbest, networks, decode, scale }: LatticeJobOptions,
): string {
  if (nbest) return [...writeNbest(number, nBest(graph, nbest))].join('');
  return `${networks ? JSON.stringify(confusionNetwork(graph, { scale })) : decodeLattice(graph, { decode, scale })}\n`;
}

function* decodeAll(paths: readonly string[], options: LatticeJobOptions): Generator<string> {
  let number = 0;
  for (const path of paths) {
    const first = number;
    for (const { lattice: graph } of streamPieces(path)) {
      if (!graph) throw new EarshotError(`${displayName(path)}: it holds no lattices; give HTK SLF or PLF`);
      yield within(`${displayName(path)}: lattice ${number - first + 1}`, () =>
        format(graph, number++, options),
      );
    }
  }
}

/** Writes each lattice's words, its best paths or its confusion network. */
export function lattice(paths: readonly string[], options: LatticeJobOptions = {}): Promise<void> {
  const types = {
    output: 'string',
    decode: 'string',
    scale: 'number',
    nbest: 'number',
    networks: 'boolean',
  } as const;
  return runJob(options, types, () => {
    if (options.nbest) refuseUnused(options, ['decode', 'networks', 'scale'], `with ${option('nbest')}`);
    else if (options.networks) refuseUnused(options, ['decode'], `with ${option('networks')}`);
    else if (options.decode !== 'cn') refuseUnused(options, ['scale'], `without ${option('decode', 'cn')}`);
    return deliver([[options.output ?? '-', inPieces(decodeAll(paths, options))]]);
  });
}
