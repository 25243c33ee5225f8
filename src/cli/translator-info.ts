// What `earshot info` says of a translation model.

import { formatCount } from '../core/errors.js';
import { loadTranslator } from '../node/translation.js';
import { formatTable, print, printJson } from './print.js';

export function printTranslator(path: string, json?: boolean): void {
  const translator = loadTranslator(path);
  const [{ settings }, { table, languageModel }] = [translator, translator.unpack()];
  if (json) return printJson({ ...settings, phrasePairs: table.size, ngrams: languageModel.counts });
  const weights = Object.entries(settings.weights).map(
    ([name, values]) =>
      `${name} ${[values]
        .flat()
        .map((value: number) => value.toFixed(2))
        .join(' ')}`,
  );
  const facts = [
    ['Task', settings.oneLanguage ? 'post-processing' : 'translation'],
    ['Phrase pairs', formatCount(table.size)],
    ['N-grams', languageModel.counts.map(formatCount).join(' + ')],
    [
      'Search',
      `beam ${settings.beam}, threshold ${settings.threshold}, distortion limit ${settings.distortionLimit}`,
    ],
    ['Weights', weights.join(', ')],
  ];
  print(formatTable(facts, 2));
}
