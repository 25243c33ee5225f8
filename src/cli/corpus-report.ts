import { formatCount } from '../core/errors.js';
import type { CorpusReport } from '../transcripts/corpus-report.js';
import { formatTable, percent, printable } from './print.js';

export function reportText({ talks, skipped, wer, corpora }: CorpusReport): string {
  const rows = Object.entries(corpora).flatMap(([name, { sentences, source, target, empty, filtered }]) => [
    [
      name,
      'source',
      ...[sentences, source.runningWords, source.vocabulary, source.singletons, empty, filtered].map(
        formatCount,
      ),
    ],
    [
      '',
      'target',
      '',
      ...[target.runningWords, target.vocabulary, target.singletons].map(formatCount),
      '',
      '',
    ],
  ]);
  const recognised = Object.keys(corpora).some((name) => name.includes('asr'));
  return [
    `${formatCount(talks)} ${talks === 1 ? 'talk' : 'talks'}${recognised ? `, recognised with a WER of ${percent(wer)}` : ''}`,
    ...(skipped.length > 0
      ? [`No recognition, so left out of the asr corpora: ${printable(skipped.join(', '))}`]
      : []),
    '',
    formatTable(
      [
        ['Corpus', 'Side', 'Sentences', 'Running words', 'Vocabulary', 'Singletons', 'Empty', 'Over WER'],
        ...rows,
      ],
      2,
    ),
  ].join('\n');
}
