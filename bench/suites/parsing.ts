// The paper's Table 2 on our data.

import { join } from 'node:path';
import { type ParserOptions, SegmentParser } from 'earshot';
import { loadMatrix, loadSegments } from 'earshot/node';
import { DATA, loadPosteriors } from '../data.js';
import { type Table, race, timed } from '../measure.js';

const METHODS: Record<string, ParserOptions> = {
  'exact, k = 1': { method: 'exact' },
  'hashed, k = 1': { method: 'hashed' },
  counts: { method: 'counts' },
  'the default': {},
};

export async function parsing(): Promise<Table[]> {
  if (!DATA) return [];
  const path = (name: string): string => join(DATA!, 'posteriors', name);
  // The phonological rows are the first frames of the phone rows.
  const [known, asked] = Object.entries(loadPosteriors()).map(([name, { rows }]) => {
    const matrix = loadMatrix(path(`phonological-${name}.npy`));
    const size = matrix.data.length / matrix.dim;
    const utterances = rows.utterances!.flatMap((one) =>
      one.start < size ? { ...one, end: Math.min(one.end, size) } : [],
    );
    return { ...matrix, utterances };
  });
  const rows: Table['rows'] = [];
  for (const task of ['stress', 'consonant-vowel']) {
    const labelled = loadSegments(path(`exemplar-segments-${task}.tsv`), known);
    const segments = loadSegments(path(`query-segments-${task}.tsv`), asked);
    for (const [name, options] of Object.entries(METHODS)) {
      const parser = SegmentParser.fit(known, labelled, options);
      const { method, context, k } = parser.settings;
      const { accuracy, frameAccuracy } = parser.parse(asked, segments);
      const [{ seconds }] = await race([timed(() => parser.parse(asked, segments))]);
      rows.push({
        task,
        method: options.method ? name : `${name}: ${method}, k = ${k}, context ${context}`,
        buckets: method === 'exact' ? 1 : parser.buckets.buckets,
        'mean size':
          method === 'exact' ? parser.buckets.rowsInBuckets : Math.round(parser.buckets.meanBucketSize),
        'segments, %': 100 * accuracy!,
        'frames, %': 100 * frameAccuracy!,
        ms: 1000 * seconds,
      });
    }
  }
  return [{ title: 'Parsing', rows }];
}
