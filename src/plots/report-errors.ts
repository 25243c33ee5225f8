// The parts of the report that quote the transcripts: the commonest errors, and the worst passages.

import { formatCount } from '../core/errors.js';
import type { Edit } from '../text/edit-distance.js';
import type { Comparison, Passage } from '../transcripts/comparison.js';
import { cell, escaped, named, percent, plural, section, table } from './report-html.js';

const TAGS = { substitution: 'mark', deletion: 'del', insertion: 'ins' };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** A text without spaces may have a whole line for a word. */
const LONGEST_WORD = 60;

function short(word: string): string {
  return word.length > LONGEST_WORD ? `${word.slice(0, LONGEST_WORD).replace(/\p{Cs}$/u, '')}…` : word;
}

function confusion({ type, reference = '', hypothesis = '' }: Edit<string>): string {
  const [said, written] = [reference, hypothesis].map((word) => named(short(word).trim() || '␣'));
  if (type === 'substitution') return `${said} → <mark>${written}</mark>`;
  return type === 'deletion'
    ? `<del>${said}</del> <small>missed</small>`
    : `<ins>${written}</ins> <small>added</small>`;
}

export function confusionSection({ ranking, systems }: Comparison): string {
  const cards = ranking.map((name) => {
    const rows = systems[name].confusions.map((edit) => [confusion(edit), cell(formatCount(edit.count))]);
    return `<div><h3>${named(name)}</h3>${rows.length > 0 ? table([], rows) : '<p>No errors.</p>'}</div>`;
  });
  return section(
    'Commonest errors',
    'What each system most often got wrong, and how many times. An arrow leads from what was said to what the system wrote. Errors in small words often show a habit of style, such as leaving out repetitions, more than poor hearing.',
    `<div class="cards">${cards.join('\n')}</div>`,
  );
}

/** Running text with its errors marked. Neighbouring errors of one kind share a mark. */
function marked(edits: readonly Edit<string>[], unit: Comparison['unit']): string {
  let [html, last, open] = ['', '', ''];
  for (const { type, reference, hypothesis } of edits) {
    const word = hypothesis ?? reference!;
    const joined =
      !last || unit === 'char' || (unit === 'mixed' && UNSPACED.test(last) && UNSPACED.test(word));
    const tag = type === 'match' ? '' : TAGS[type];
    if (open && tag !== open) html += `</${open}>`;
    if (!joined) html += ' ';
    if (tag && tag !== open) html += `<${tag}>`;
    html += escaped(short(word).trim() || ' ');
    [last, open] = [word, tag];
  }
  return open ? `${html}</${open}>` : html;
}

function passageHtml(passage: Passage, { unit, recordings }: Comparison): string {
  const { recording, segment, worstFor, position, reference, systems } = passage;
  // By most of the words: `dir="auto"` goes by the first letter, which may be that of a foreign name.
  const rightToLeft = 2 * reference.filter((word) => RIGHT_TO_LEFT.test(word)).length > reference.length;
  const box = (title: string, edits: readonly Edit<string>[]): string =>
    `<div>${title}<p dir="${rightToLeft ? 'rtl' : 'ltr'}">${marked(edits, unit)}</p></div>`;
  const boxes = systems.map(({ name, errors, edits }) =>
    box(`<b>${named(name)}</b> <small>${plural(errors, 'error')}</small>`, edits),
  );
  const said = reference.map((word): Edit<string> => ({ type: 'match', reference: word }));
  const title = worstFor === undefined ? 'Hard overall' : `Worst for ${named(worstFor)}`;
  const place = [
    recordings.length > 1 && `recording ${named(recording)}`,
    segment === undefined ? `${percent(position, 0)} of the way through` : `segment ${named(segment)}`,
  ]
    .filter(Boolean)
    .join(', ');
  return `<h3>${title} <small>${place}</small></h3><div class="passage">${box('<b>Reference</b>', said)}${boxes.join('')}</div>`;
}

export function passageSection(comparison: Comparison): string {
  if (comparison.passages.length === 0) return '';
  return section(
    'Worst passages',
    'First the passages with the most errors overall, where the sound or the reference itself may be at fault. Then, for each system, the one where it falls furthest behind the best of the others, which is shown beside it. The text is shown as it was scored, with what a system <mark>got wrong</mark>, <del>missed</del> and <ins>added</ins>.',
    ...comparison.passages.map((passage) => passageHtml(passage, comparison)),
  );
}
