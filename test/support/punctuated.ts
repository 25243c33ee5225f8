import { seeded } from '../../bench/synthetic.js';

/** Sentences of a made-up language in which every mark and capital follows from the words. */
export function madeUpSentences(count, seed) {
  const random = seeded(seed);
  const pick = (words) => words[Math.floor(random() * words.length)];
  const some = () =>
    Array.from({ length: 2 + 5 * random() }, () =>
      pick(['lo', 'mi', 'tasu', 'Roma', 'UNO', 'iPod', 'éna']),
    ).join(' ');
  return Array.from({ length: count }, () => {
    const asks = random() < 0.4;
    return `${asks ? 'Ku' : 'Éna'} ${some()}, ma ${some()} fin${asks ? '?' : '.'}`;
  });
}

export const bareWords = (text) => text.toLowerCase().replace(/[,.?]/g, '').split(/\s+/);

export function tagged(tagger, words, pauses?) {
  const stream = tagger.stream();
  return [...stream.push(words, pauses), ...stream.end()].map(({ cased, mark }) => cased + mark).join(' ');
}
