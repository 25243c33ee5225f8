// The report's building blocks. All that comes from a user goes through `escaped`, and never into an attribute.

import { formatCount } from '../core/errors.js';

/** Control characters and overrides of direction could hide or reorder what follows them. */
export function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A user's name or word, kept apart from the direction of the text around it. */
export function named(text: string): string {
  return `<bdi>${escaped(text)}</bdi>`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(fraction: number | undefined, digits = 1): string {
  return fraction === undefined ? '–' : `${(100 * fraction).toFixed(digits)}%`;
}

export function cell(html: string | number, attributes = ''): string {
  return `<td${attributes && ` ${attributes}`}>${html}</td>`;
}

/** Each row is its heading and then its cells. A wide table scrolls by itself, under its first column. */
export function table(head: readonly string[], rows: readonly string[][]): string {
  const top = head.map((html) => `<th scope="col">${html}</th>`).join('');
  const body = rows.map(([first, ...cells]) => `<tr><th scope="row">${first}</th>${cells.join('')}</tr>\n`);
  return `<div class="scroll"><table>${top && `<thead><tr>${top}</tr></thead>`}<tbody>${body.join('')}</tbody></table></div>`;
}

/** `meaning` tells a reader who is new to the field how to read what follows. */
export function section(title: string, meaning: string, ...content: string[]): string {
  return `<section><h2>${title}</h2>\n<p class="note">${meaning}</p>\n${content.join('\n')}</section>\n`;
}
