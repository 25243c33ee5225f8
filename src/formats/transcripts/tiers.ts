// The speech in a TextGrid: which of its tiers hold words, and whose they are.

import { EarshotError, quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import type { Reading } from './reading.js';
import { type Tier, readTextGrid } from './textgrid.js';
import { segmentOfWords, timeWords } from './word-times.js';

/** The Montreal Forced Aligner names a speaker's tiers "Ada - words" and "Ada - phones". */
const TIER_NAME =
  /^(?:(.*) - )?(?:(words?|ORT(?:-MAU)?)|(phones?|phonemes?|syllables?|MAU|KAN(?:-MAU)?)|(segments?|utterances?|sentences?|text|transcript))$/i;
const SILENCE = /^(sil|sp|<sil>|<eps>|<p:>)$/;

interface SpeechTier {
  name: string;
  speaker?: string;
  holds?: 'words' | 'phones' | 'segments';
  pieces: Piece[];
}

function toSpeechTier({ name, intervals }: Tier): SpeechTier {
  const [known, owner, words, phones] = TIER_NAME.exec(name.trim()) ?? [];
  const holds = words ? 'words' : phones ? 'phones' : known ? 'segments' : undefined;
  const pieces = intervals
    .map(({ start, end, text }) => ({ text: text.trim().replace(/\s+/g, ' '), start, end }))
    .filter(({ text }) => text && !(words && SILENCE.test(text)));
  return { name, speaker: known ? owner : name, holds, pieces };
}

/** Speakers take turns, so tiers that mostly cover the same time are notes on each other, such as a translation. */
function checkTurns(tiers: SpeechTier[], pieces: Piece[]): void {
  let [reached, shared, total] = [-Infinity, 0, 0];
  for (const { start = 0, end = 0 } of pieces) {
    shared += Math.max(0, Math.min(end, reached) - start);
    total += end - start;
    reached = Math.max(reached, end);
  }
  if (shared > 0.4 * total && tiers.length > 1 && tiers.some(({ holds }) => !holds))
    throw new EarshotError(
      `the tiers ${quote(tiers.map(({ name }) => name).join(', '))} cover the same time, so they may be speakers or notes; name the tier of speech "text", or each speaker's "NAME - text"`,
      { code: 'AMBIGUOUS_INPUT' },
    );
}

export function readTiers(lines: Iterable<string>, reading: Reading): Piece[] {
  const all = readTextGrid([...lines].join('\n'))
    .map(toSpeechTier)
    .filter(({ pieces }) => pieces.length > 0);
  const holding = (holds?: string): SpeechTier[] => all.filter((tier) => tier.holds === holds);
  const wordTiers = holding('words');
  const others = new Set([...holding('segments'), ...holding()]);
  // Words take their segments from another tier that has the same text.
  let tiers = wordTiers.map((words) => {
    const same = [...others].find(({ pieces }) => timeWords(pieces, words.pieces));
    if (same) others.delete(same);
    const speaker = words.speaker ?? (same?.holds && same.speaker);
    return { ...words, speaker, pieces: same?.pieces ?? [segmentOfWords(words.pieces)] } as SpeechTier;
  });
  const timed = new Set(tiers.map(({ speaker }) => speaker));
  tiers.push(...[...others].filter(({ holds, speaker }) => holds && !timed.has(speaker)));
  if (tiers.length === 0) tiers = [...others];
  if (tiers.length === 0 && all.length > 0)
    throw new EarshotError('its only labels are phones; give a TextGrid with a tier of words');

  const pieces = tiers
    .flatMap(({ pieces: own, speaker, holds }) =>
      speaker && (holds || tiers.length > 1) ? own.map((piece) => ({ ...piece, speaker })) : own,
    )
    .sort((a, b) => a.start! - b.start!);
  checkTurns(tiers, pieces);
  reading.kind = `${quote(tiers.map(({ name }) => name).join(', '))} of a TextGrid`;
  return pieces;
}
