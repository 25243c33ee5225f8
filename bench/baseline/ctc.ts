// CTC decoding by brute force: every path through the frames is written out, and the paths of each text are added up.

export interface PlainCtcOptions {
  /** What each label writes: nothing for the blank, and a space wherever words part. */
  writes: string[];
  /** Added to a text's log-probability. */
  scoreWords?: (words: string[]) => number;
}

/** Every text that has a path, best first, and in the order of their characters where they tie. */
export function plainCtcDecode(
  probabilities: number[][],
  { writes, scoreWords = () => 0 }: PlainCtcOptions,
): { text: string; score: number }[] {
  const totals = new Map<string, number>();
  function walk(frame: number, last: number, written: string, probability: number): void {
    if (probability === 0) return;
    if (frame === probabilities.length) {
      const text = written.trim().replace(/ +/g, ' ');
      totals.set(text, (totals.get(text) ?? 0) + probability);
      return;
    }
    for (const [label, share] of probabilities[frame].entries())
      walk(frame + 1, label, label === last ? written : written + writes[label], probability * share);
  }
  walk(0, -1, '', 1);
  return Array.from(totals, ([text, total]) => ({
    text,
    score: Math.log(total) + scoreWords(text ? text.split(' ') : []),
  })).sort((a, b) => (Math.abs(a.score - b.score) > 1e-9 ? b.score - a.score : a.text < b.text ? -1 : 1));
}
