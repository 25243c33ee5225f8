// A comparison of systems as one page that can be sent on: it has no script, and loads nothing.

import { formatCount } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { F1Score } from '../metrics/f1.js';
import type { Comparison, Difference } from '../transcripts/comparison.js';
import type { PlotOptions } from './options.js';
import { confusionSection, passageSection } from './report-errors.js';
import { cell, escaped, named, percent, plural, section, table } from './report-html.js';
import { STYLE } from './report-style.js';

const UNITS = {
  word: { rate: 'word error rate', noun: 'word' },
  char: { rate: 'character error rate', noun: 'character' },
  mixed: { rate: 'mixed error rate', noun: 'token' },
};
const NORMALIZERS = {
  none: 'The text was not normalised, so case and punctuation count as errors.',
  basic: 'Case and punctuation do not count as errors (the <code>basic</code> normaliser).',
  english:
    'Case, punctuation, fillers, contractions, British spelling and whether numbers are in words or digits do not count as errors (the <code>english</code> normaliser).',
  custom: 'The text was normalised by a custom function.',
};
/** Of more recordings, only the hardest are listed, and the rest of those are folded away. */
const [OPEN_ROWS, MOST_ROWS] = [20, 500];

function points(difference: number): string {
  return (100 * difference).toFixed(2);
}

function pText(pValue: number): string {
  return pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(pValue < 0.1 ? 3 : 2)}`;
}

function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0];
}

function summary({ ranking, systems, differences, unit, resampled }: Comparison): string {
  const [first, second] = ranking;
  const rate = `${UNITS[unit].rate}, ${percent(systems[first].wer, 2)}`;
  if (second === undefined)
    return `<b>${named(first)}</b> has a ${UNITS[unit].rate} of ${percent(systems[first].wer, 2)}.`;
  const tied = ranking.filter((name) => systems[name].wer === systems[first].wer);
  if (tied.length > 1)
    return `${listed(tied.map((name) => `<b>${named(name)}</b>`))} share the lowest ${rate}.`;
  const close = differences.filter(({ better, significant }) => better === first && !significant);
  const lead = `<b>${named(first)}</b> has the lowest ${rate}, against ${percent(systems[second].wer, 2)} for ${named(second)}.`;
  if (!resampled) return lead;
  if (!resampled.enough)
    return `${lead} With only ${resampled.count} ${resampled.by}, that lead could be chance.`;
  if (close.length > 0)
    return `${lead} Its lead over ${listed(close.map(({ worse }) => named(worse)))} could be chance.`;
  return `${lead} Its lead${ranking.length > 2 ? ' over every other system' : ''} is statistically significant.`;
}

function rankingSection({ ranking, systems, unit, resampled }: Comparison): string {
  const { rate, noun } = UNITS[unit];
  const most = Math.max(1e-9, ...ranking.map((name) => Math.max(systems[name].high ?? 0, systems[name].wer)));
  const share = (value: number): string => percent(value / most);
  const bars = ranking.map((name) => {
    const { wer, low, high } = systems[name];
    const place = 1 + ranking.findIndex((other) => systems[other].wer === wer);
    const whisker = resampled ? `<i style="left:${share(low!)};width:${share(high! - low!)}"></i>` : '';
    const range = resampled ? `${percent(low)} to ${percent(high)}` : '';
    return `<div><span>${place}. ${named(name)}</span><b>${percent(wer, 2)}</b><div class="bar"><span style="width:${share(wer)}"></span>${whisker}</div><span class="note">${range}</span></div>`;
  });
  const kinds = ranking.map((name) => {
    const { substitutions, deletions, insertions, errors } = systems[name];
    return [named(name), ...[substitutions, deletions, insertions, errors].map((n) => cell(formatCount(n)))];
  });
  return section(
    'Ranking',
    `The ${rate} is the number of ${noun}s that a system got wrong, missed or added, for every 100 in the reference. Lower is better.` +
      (resampled
        ? ` The black line is the 95% interval: where the rate would probably settle with many more ${resampled.by} like these.`
        : ' There is too little text for an interval, or for a test of the differences.'),
    `<div class="ranking">${bars.join('\n')}</div>`,
    `<h3>Errors by kind</h3>`,
    table(['System', 'Wrong', 'Missed', 'Added', 'All'], kinds),
  );
}

function differenceSection({ ranking, differences, resampled }: Comparison): string {
  if (!resampled || differences.length === 0) return '';
  const shown = (found?: Difference): string => {
    if (!found) return cell('');
    const { difference, pValue, significant } = found;
    const text = significant ? `<b>${points(difference)}</b>` : points(difference);
    return cell(`${text}<small>${escaped(pText(pValue))}</small>`, significant ? 'class="better"' : '');
  };
  const others = ranking.slice(1);
  const rows = ranking.slice(0, -1).map((name) => {
    const own = differences.filter(({ better }) => better === name);
    return [named(name), ...others.map((other) => shown(own.find(({ worse }) => worse === other)))];
  });
  const { by, count, enough } = resampled;
  const findings = ranking.flatMap((name) => {
    const beaten = differences.filter(({ better, significant }) => better === name && significant);
    const names = beaten.map(({ worse }) => named(worse));
    return names.length > 0 ? `<li><b>${named(name)}</b> is ahead of ${listed(names)}.</li>` : [];
  });
  return section(
    'Which differences are significant',
    `A lead is significant if chance alone would give one as large less than 5% of the time (p &lt; 0.05). Any other could be chance. Systems are compared on the same ${by}, so a lead can be significant even where the intervals above overlap.`,
    findings.length > 0 ? `<ul>${findings.join('')}</ul>` : '<p>No lead is significant.</p>',
    '<p class="note">How many points each row’s system is ahead of each column’s. Significant leads are <b class="better">bold on green</b>.</p>',
    table(['Lead over', ...others.map(named)], rows),
    `<p class="note">Each pair of systems has its own two-sided paired test, over ${formatCount(count)} whole ${by}.` +
      (by === 'recordings'
        ? ''
        : ' They count as independent, so if they share a speaker or a room, the result holds only for those.') +
      (!enough
        ? ` <b>With so few ${by} no lead can be significant, and the intervals are too narrow.</b>`
        : '') +
      '</p>',
  );
}

function recordingSection({ ranking, systems, recordings, unit }: Comparison): string {
  if (recordings.length < 2) return '';
  const hardestFirst = recordings
    .map((recording, at) => {
      const rates = ranking.map((name) => systems[name].recordings[at].wer);
      return { ...recording, rates, total: rates.reduce((a, b) => a + b) };
    })
    .toSorted((a, b) => b.total - a.total);
  const [darkest, lightest] = [Math.max(...hardestFirst[0].rates), Math.min(...hardestFirst.at(-1)!.rates)];
  const shade = (rate: number): number =>
    Math.min(1, Math.max(0, (rate - lightest) / Math.max(0.05, Math.min(1, darkest) - lightest)));
  const rows = hardestFirst.slice(0, MOST_ROWS).map(({ id, referenceWords, rates }) => {
    const best = Math.min(...rates);
    const cells = rates.map((rate) =>
      cell(
        rate === best && rates.length > 1 ? `<b>${percent(rate)}</b>` : percent(rate),
        `style="background:rgba(230,120,30,${(0.55 * shade(rate)).toFixed(2)})"`,
      ),
    );
    return [named(id), ...cells, cell(formatCount(referenceWords))];
  });
  const head = [
    'Recording',
    ...ranking.map(named),
    `${UNITS[unit].noun}s`.replace(/./, (c) => c.toUpperCase()),
  ];
  const rest = rows.slice(OPEN_ROWS);
  return section(
    'By recording',
    `Each system’s error rate on each recording, hardest first. Darker is worse, and the best in a row is bold. A dark row is a hard recording; one dark cell is a system that failed on it.` +
      (rows.length < recordings.length ? ` Only the ${MOST_ROWS} hardest are listed.` : ''),
    table(head, rows.slice(0, OPEN_ROWS)),
    rest.length > 0 ? `<details><summary>${rest.length} more</summary>${table(head, rest)}</details>` : '',
  );
}

function f1Of(score?: F1Score): number | undefined {
  return score?.inReference && score.inHypothesis ? score.f1 : undefined;
}

function punctuationSection({ ranking, systems }: Comparison): string {
  if (!ranking.some((name) => systems[name].punctuation)) return '';
  const columns = ['marks', 'fullStop', 'comma', 'question', 'case'] as const;
  return section(
    'Punctuation and case',
    'How well each system’s marks and capitals agree with the reference, on the words that it got right. The score is F1, which falls with both missed and needless ones; 100% is full agreement. A dash means that the system, or the reference, has none.',
    table(
      ['System', 'All marks', 'Full stops', 'Commas', 'Question marks', 'Capitals'],
      ranking.map((name) => [
        named(name),
        ...columns.map((key) => cell(percent(f1Of(systems[name].punctuation?.[key])))),
      ]),
    ),
  );
}

function keywordSection({ ranking, systems }: Comparison): string {
  const said = systems[ranking[0]].keywords?.inReference;
  if (said === undefined) return '';
  if (said === 0) return section('Keywords', 'None of the keywords occurs in the reference.');
  const rows = ranking.map((name) => {
    const { recall, precision } = systems[name].keywords!;
    return [named(name), cell(percent(recall)), cell(percent(precision))];
  });
  const missed = ranking.map((name) => {
    const list = systems[name].keywords!.missed.map(
      ({ keyword, count }) => `${named(keyword)}&nbsp;×${count}`,
    );
    return `<p><b>${named(name)}</b>: ${list.join(', ') || 'none'}</p>`;
  });
  return section(
    'Keywords',
    `The listed names and terms were said ${plural(said, 'time')}. Recall is the share of those that a system caught. Precision is the share of the keywords it wrote that were really said. Higher is better.`,
    table(['System', 'Recall', 'Precision'], rows),
    '<h3>Most often missed</h3>',
    ...missed,
  );
}

/** A whole HTML page for the result of `compare`. It quotes the transcripts, but names no file. */
export function comparisonReport(comparison: Comparison, options: PlotOptions = {}): string {
  const title = checkOptions(options, { title: 'string' }).title ?? 'Speech recognition compared';
  const { ranking, recordings, unit, normalize } = comparison;
  const words = recordings.reduce((sum, { referenceWords }) => sum + referenceWords, 0);
  const sections = [
    rankingSection,
    differenceSection,
    recordingSection,
    punctuationSection,
    keywordSection,
    confusionSection,
    passageSection,
  ];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escaped(title)}</title><style>${STYLE}</style></head>
<body><h1>${named(title)}</h1>
<p class="lead">${summary(comparison)}</p>
<p class="note">${plural(ranking.length, 'system')} scored by earshot against a reference transcript of ${plural(recordings.length, 'recording')} and ${plural(words, UNITS[unit].noun)}. ${NORMALIZERS[normalize]}${unit === 'mixed' ? ' A token is a character in scripts without spaces, and else a word.' : ''}</p>
${sections.map((draw) => draw(comparison)).join('')}</body></html>
`;
}
