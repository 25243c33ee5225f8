// HTK's Standard Lattice Format, with words on nodes or on links. A file may hold several lattices.

import { EarshotError, quote } from '../../core/errors.js';
import type { Lattice, Piece } from '../../core/types.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';

const NOT_A_WORD = /^(!NULL|!SENT_START|!SENT_END|!ENTER|!EXIT|<\/?s>|<sil>|<eps>)$/;
const SHORT_NAMES: Record<string, string> = {
  NODES: 'N',
  LINKS: 'L',
  WORD: 'W',
  START: 'S',
  END: 'E',
  acoustic: 'a',
  language: 'l',
  UTTERANCE: 'U',
  VERSION: 'V',
};

interface Entry {
  line: number;
  fields: Map<string, string>;
}

export function looksLikeSlf(lines: readonly string[]): boolean {
  return /^\s*(VERSION|UTTERANCE|N|NODES)=\S/.test(lines.find((line) => !/^\s*(#|$)/.test(line)) ?? '');
}

function parseFields(text: string, line: number): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [field] of text.matchAll(
    /[^\s=]+="(?:[^"\\]|\\.)*"(?=\s|$)|[^\s=]+='(?:[^'=\\]|\\.)*'(?=\s|$)|\S+/g,
  )) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(field) ?? [];
    if (!name) throw lineError(line, `has ${quote(field)}; write each SLF field as name=value`);
    fields.set(
      Object.hasOwn(SHORT_NAMES, name) ? SHORT_NAMES[name] : name,
      value.replace(/^(["'])(.*)\1$/s, '$2'),
    );
  }
  return fields;
}

/** HTK writes bytes outside ASCII as octal escapes. */
function unescapeWord(word = ''): string {
  const plain = word.replace(
    /(?:\\[0-3][0-7]{2})+|\\(.)/g,
    (run, char?: string) =>
      char ??
      new TextDecoder().decode(Uint8Array.from(run.slice(1).split('\\'), (octal) => parseInt(octal, 8))),
  );
  return NOT_A_WORD.test(plain) ? '' : plain;
}

function numberIn({ line, fields }: Entry, name: string, fallback?: number, below?: number): number {
  const value = fields.has(name) ? parseNumber(fields.get(name)!)! : fallback!;
  if (below === undefined ? Number.isFinite(value) : Number.isInteger(value) && value >= 0 && value < below)
    return value;
  throw lineError(
    line,
    `needs ${name}= to be ${below === undefined ? 'a number' : `a node from 0 to ${below - 1}`}; mend it`,
  );
}

/** Link scores, scaled so that the language model counts once, which is the usual scale for posteriors. */
function linkScores(header: Entry, links: Entry[], arcs: Lattice['arcs']): number[] {
  // Acoustic scores alone pick poor paths. Posteriors, where given, have the language model in them.
  if (links.every(({ fields }) => fields.has('p') && !fields.has('l'))) {
    const posteriors = links.map((link) => Math.max(1e-300, numberIn(link, 'p')));
    const leaving = new Map<number, number>();
    for (const [i, { from }] of arcs.entries()) leaving.set(from, (leaving.get(from) ?? 0) + posteriors[i]);
    return arcs.map(({ from }, i) => Math.log(posteriors[i] / leaving.get(from)!));
  }
  const base = numberIn(header, 'base', Math.E);
  const [acoustic, language, pronunciation] = ['acscale', 'lmscale', 'prscale'].map((name) =>
    numberIn(header, name, 1),
  );
  // HTK takes base=1 for natural logarithms, and the penalty as one whatever the base.
  const toNatural = base === 1 ? 1 : Math.log(base);
  const penalty = numberIn(header, 'wdpenalty', 0);
  return links.map((link, i) => {
    const log = (name: string): number =>
      base ? numberIn(link, name, 0) * toNatural : Math.log(Math.max(1e-300, numberIn(link, name, 1)));
    return (
      (acoustic * log('a') + language * log('l') + pronunciation * log('r') + (arcs[i].word ? penalty : 0)) /
      (language > 0 ? language : 1)
    );
  });
}

function toPiece(header: Entry, nodeEntries: Entry[], links: Entry[]): Piece {
  const [nodes, linkCount] = [numberIn(header, 'N', nodeEntries.length), numberIn(header, 'L', links.length)];
  if (nodes !== nodeEntries.length || linkCount !== links.length || nodes === 0) {
    throw lineError(
      header.line,
      `starts a lattice of ${nodes} nodes and ${linkCount} links, but ${nodeEntries.length} and ${links.length} follow; copy it again`,
    );
  }
  const words = new Map(
    nodeEntries.map((node) => [numberIn(node, 'I', undefined, nodes), unescapeWord(node.fields.get('W'))]),
  );
  const arcs = links.map((link) => {
    const [from, to] = [numberIn(link, 'S', undefined, nodes), numberIn(link, 'E', undefined, nodes)];
    return {
      from,
      to,
      word: link.fields.has('W') ? unescapeWord(link.fields.get('W')) : (words.get(to) ?? ''),
      score: 0,
    };
  });
  for (const [i, score] of linkScores(header, links, arcs).entries()) arcs[i].score = score;

  // Two more nodes join all starts and all ends. The first also carries a start node's own word.
  const ends = (name: string, side: 'from' | 'to'): number[] => {
    const linked = new Set(arcs.map((arc) => arc[side]));
    const both = new Set(arcs.flatMap(({ from, to }) => [from, to]));
    return header.fields.has(name)
      ? [numberIn(header, name, undefined, nodes)]
      : [...words.keys()].filter((node) => !linked.has(node) && (both.has(node) || nodes === 1));
  };
  const [first, last] = [ends('start', 'to'), ends('end', 'from')];
  for (const to of first) arcs.push({ from: nodes, to, word: words.get(to) ?? '', score: 0 });
  for (const from of last) arcs.push({ from, to: nodes + 1, word: '', score: 0 });
  return {
    text: '',
    id: header.fields.get('U'),
    lattice: { nodes: nodes + 2, start: nodes, end: nodes + 1, arcs },
  };
}

export function* readSlf(lines: Iterable<string>): Generator<Piece, void> {
  let header: Entry | undefined;
  let [nodes, links]: Entry[][] = [[], []];
  let line = 0;
  for (const text of lines) {
    line++;
    if (/^\s*(#|\.?\s*$)/.test(text)) continue;
    const fields = parseFields(text, line);
    if (fields.has('SUBLAT') || (fields.has('I') && fields.has('L')))
      throw lineError(line, 'uses a sub-lattice; expand it first, as with HLRescore');
    if (header && nodes.length > 0 && !fields.has('I') && !fields.has('J')) {
      yield toPiece(header, nodes, links);
      [header, nodes, links] = [undefined, [], []];
    }
    header ??= { line, fields: new Map() };
    if (fields.has('I')) nodes.push({ line, fields });
    else if (fields.has('J')) links.push({ line, fields });
    else for (const [name, value] of fields) header.fields.set(name, value);
  }
  if (!header) throw new EarshotError('it holds no lattice; check that the step that wrote it succeeded');
  yield toPiece(header, nodes, links);
}
