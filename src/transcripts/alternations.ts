// sclite's alternations: `{ a / b c / @ }` is "a", or "b c", or nothing. A text takes the branches that fit best.

import { EarshotError } from '../core/errors.js';
import type { Transcript, Word } from '../core/types.js';
import { chooseUnit } from '../text/words.js';
import { bestCut } from './best-cut.js';

/** Of one alternation, once those inside it are multiplied out. */
const MOST_BRANCHES = 100;
const DEEPEST = 10;

export function hasAlternation(text: string): boolean {
  return text.includes('{') && /\{[^{}]*\/[^{}]*[{}]/.test(text);
}

/** The stretches of a text in order, each as its branches. One without alternation has a single branch. */
export function parseAlternations(text: string): string[][] {
  const tokens = text.match(/[{}]|[^\s{}]+/g) ?? [];
  let at = 0;
  const sequence = (depth: number): string[][] => {
    const stretches: string[][] = [];
    for (let plain = false; at < tokens.length && !(depth > 0 && '/}'.includes(tokens[at]));) {
      const token = tokens[at++];
      if (token === '{') stretches.push(branches(depth + 1));
      else if (token === '@' && depth > 0) continue;
      else if (plain) stretches.at(-1)![0] += ` ${token}`;
      else stretches.push([token]);
      plain = token !== '{';
    }
    return stretches;
  };
  const checkSize = (all: string[], depth: number): string[] => {
    if (all.length <= MOST_BRANCHES && depth <= DEEPEST) return all;
    throw new EarshotError(
      `has an alternation of over ${MOST_BRANCHES} branches, or over ${DEEPEST} deep; split it`,
      { code: 'LIMIT_EXCEEDED' },
    );
  };
  const branches = (depth: number): string[] => {
    const all = checkSize([], depth);
    do {
      const joined = sequence(depth).reduce(
        (starts, ends) =>
          checkSize(
            starts.flatMap((start) => ends.map((end) => `${start} ${end}`.trim())),
            depth,
          ),
        [''],
      );
      checkSize([...all, ...joined], depth);
      all.push(...joined);
    } while (tokens[at++] === '/');
    if (tokens[at - 1] !== '}')
      throw new EarshotError('has an alternation that is never closed; end it with }');
    return all;
  };
  return sequence(0);
}

/** A text with the first branch of each alternation. */
export function firstBranches(text: string): string {
  return parseAlternations(text)
    .map(([first]) => first)
    .filter(Boolean)
    .join(' ');
}

/** The transcript with its alternations written out in its text, or undefined if it has none. */
export function withAlternations(transcript: Transcript): Transcript | undefined {
  const has = ({ alternation }: Word): boolean => alternation !== undefined;
  const written = <W extends Word>(word: W): W => ({ ...word, text: word.alternation ?? word.text });
  if (!/^(trn|stm|ctm)$/.test(transcript.format ?? '')) return undefined;
  if (
    !transcript.recordings.some(({ segments }) =>
      segments.some((segment) => has(segment) || segment.words?.some(has)),
    )
  )
    return undefined;
  const recordings = transcript.recordings.map((recording) => ({
    ...recording,
    segments: recording.segments.map((segment) => {
      const words = segment.words?.map(written);
      return words ? { ...segment, words, text: words.map(({ text }) => text).join(' ') } : written(segment);
    }),
  }));
  return { ...transcript, recordings };
}

export function refuseAlternations(where: string): never {
  throw new EarshotError(`it has alternations, which are not scored ${where}; keep one branch of each`, {
    code: 'UNSUPPORTED',
  });
}

/** The branches with the fewest errors against `other`. Each stretch is cut as a line that has several references. */
export function chooseBranches(text: string, other: string): string {
  if (!hasAlternation(text)) return text;
  // As in sclite, an inserted word is preferred to a substituted one, so the shorter branch wins a tie.
  const count = (branch: string): number => branch.match(/\S+/g)?.length ?? 0;
  const stretches = parseAlternations(text).map((branches) =>
    branches.toSorted((a, b) => count(a) - count(b)),
  );
  const most = stretches.reduce((longest, { length }) => Math.max(longest, length), 1);
  const references = Array.from({ length: most }, (_, r) =>
    stretches.map((branches) => branches[r] ?? branches[0]),
  );
  const { chosen } = bestCut(references, other, chooseUnit([other]));
  return stretches
    .map((_, i) => references[chosen[i]][i])
    .filter(Boolean)
    .join(' ');
}
