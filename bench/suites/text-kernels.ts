// The text kernels against the same loops in plain JavaScript.

import { bleu, editDistance, wer } from 'earshot';
import * as plain from '../baseline/text.js';
import { loadCalls, sentencePairs, takeWords } from '../data.js';
import type { Table } from '../measure.js';
import { compare } from './kernels.js';

export function textKernels(): Table[] {
  const pairs = sentencePairs(loadCalls('kaldi'));
  const call = takeWords(pairs, 5000);
  const [first, second] = plain.numberWords(
    [call.reference.join(' '), call.hypothesis].map((text) => plain.foldedWords(text).join(' ')),
  );
  const lines = Array.from({ length: 2000 }, () => pairs.next().value);
  const input = { reference: lines.map(([text]) => text), hypothesis: lines.map(([, heard]) => heard) };
  const eachPair = (use: (reference: number[], hypothesis: number[]) => unknown) => () => {
    const numbered = plain.numberWords(lines.flat());
    for (let i = 0; i < numbered.length; i += 2) use(numbered[i], numbered[i + 1]);
  };
  const rows = [
    compare(
      'Edit distance of 5,000 words, a word',
      first.length,
      () => editDistance({ reference: first, hypothesis: second }),
      () => plain.editDistance(first, second),
    ),
    compare(
      'Words to integers and edit distance, a pair',
      lines.length,
      () => wer(input),
      eachPair(plain.editDistance),
    ),
    compare(
      'Words to integers and n-gram matches, a pair',
      lines.length,
      () => bleu({ ...input, tokenize: 'none' }),
      eachPair((reference, heard) =>
        [1, 2, 3, 4].map((order) => plain.clippedMatches(heard, [reference], order)),
      ),
    ),
  ];
  return [{ title: 'Text kernels against plain JavaScript', rows }];
}
