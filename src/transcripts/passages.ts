// Cuts the reference into short passages, counts each system's errors in them, and quotes the worst.

import { type Alignment, eachPair } from '../metrics/alignment.js';
import { type Edit, editOf } from '../text/edit-distance.js';
import type { Unit } from '../text/words.js';
import type { Passage } from './comparison.js';

/** About two lines of print. */
const LONGEST: Record<Unit, number> = { word: 30, mixed: 50, char: 120 };
const HARDEST = 3;

/** A part of the reference that all systems have in common: a segment where they all have those, else a recording. */
export interface Stretch extends Pick<Passage, 'recording' | 'segment'> {
  /** For each system, the lines of its alignment. */
  lines: number[][];
}

/** One of the `parts` of a stretch, which have `size` reference words each. */
export interface PassageErrors {
  stretch: Stretch;
  part: number;
  parts: number;
  size: number;
  /** For each system. */
  errors: number[];
  referenceWords: number[];
}

/** Visits each step of a system's alignment with its part. An insertion goes with the word before it. */
function eachStepIn(
  alignment: Alignment,
  lines: readonly number[],
  { size, parts }: Pick<PassageErrors, 'size' | 'parts'>,
  visit: (part: number, reference: number, hypothesis: number) => void,
): void {
  let [words, part] = [0, 0];
  for (const line of lines) {
    eachPair(alignment.line(line), (a, b) => {
      if (a) part = Math.min(Math.floor(words++ / size), parts - 1);
      visit(part, a, b);
    });
  }
}

export function countByPassage(
  alignments: readonly Alignment[],
  stretches: readonly Stretch[],
  unit: Unit,
): PassageErrors[] {
  return stretches.flatMap((stretch) => {
    const words = stretch.lines[0].reduce((sum, line) => sum + alignments[0].line(line).reference.length, 0);
    const parts = Math.ceil(words / LONGEST[unit]) || 1;
    const cut = { parts, size: words / parts || 1 };
    const zeros = (): number[] => alignments.map(() => 0);
    const passages = Array.from({ length: parts }, (_, part) => ({
      stretch,
      part,
      ...cut,
      errors: zeros(),
      referenceWords: zeros(),
    }));
    for (const [system, alignment] of alignments.entries()) {
      eachStepIn(alignment, stretch.lines[system], cut, (part, a, b) => {
        if (a) passages[part].referenceWords[system]++;
        if (a !== b) passages[part].errors[system]++;
      });
    }
    return passages;
  });
}

/** Keeps the first `most` insertions, and puts an ellipsis for each run of the rest. */
function editsIn(alignment: Alignment, system: number, passage: PassageErrors, most: number): Edit<string>[] {
  const edits: Edit<string>[] = [];
  const wordOf = (number: number): string | undefined => (number ? alignment.words[number] : undefined);
  let inserted = 0;
  eachStepIn(alignment, passage.stretch.lines[system], passage, (part, a, b) => {
    if (part !== passage.part) return;
    if (a || inserted++ < most) edits.push(editOf(wordOf(a), wordOf(b)));
    else if (edits.at(-1)!.hypothesis !== '…') edits.push(editOf(undefined, '…'));
  });
  return edits;
}

function highest<T>(items: readonly T[], scoreOf: (item: T) => number): T | undefined {
  let [best, most]: [T | undefined, number] = [undefined, 0];
  for (const item of items) {
    const score = scoreOf(item);
    if (score > most) [best, most] = [item, score];
  }
  return best;
}

/** The hardest few for all systems together, and then each system's worst beside the system that did best there. */
export function worstPassages(
  names: readonly string[],
  alignments: readonly Alignment[],
  counted: readonly PassageErrors[],
  unit: Unit,
): Passage[] {
  const all = names.map((_, system) => system);
  const quoted = (passage: PassageErrors, systems: number[]): Passage => {
    const { stretch, part, parts, errors } = passage;
    const edits = systems.map((system) => editsIn(alignments[system], system, passage, LONGEST[unit]));
    return {
      recording: stretch.recording,
      segment: stretch.segment,
      position: part / parts,
      reference: edits[0].flatMap(({ reference }) => reference ?? []),
      systems: systems.map((system, at) => ({
        name: names[system],
        errors: errors[system],
        edits: edits[at],
      })),
    };
  };

  // One from each stretch where there are enough, since one bad minute would otherwise supply them all.
  const oneEach = new Set(counted.map(({ stretch }) => stretch)).size >= HARDEST;
  const hardest: PassageErrors[] = [];
  while (hardest.length < HARDEST) {
    const next = highest(counted, (passage) =>
      hardest.some((taken) => (oneEach ? taken.stretch === passage.stretch : taken === passage))
        ? 0
        : passage.errors.reduce((a, b) => a + b),
    );
    if (!next) break;
    hardest.push(next);
  }

  const own = all.flatMap((system) => {
    const passage = highest(counted, (each) =>
      hardest.includes(each) ? 0 : each.errors[system] - Math.min(...each.errors),
    );
    if (!passage) return [];
    const best = passage.errors.indexOf(Math.min(...passage.errors));
    return { ...quoted(passage, [system, best]), worstFor: names[system] };
  });
  return [...hardest.map((passage) => quoted(passage, all)), ...own];
}
