// Works out which document, or recording, each line of a reference and each piece of a hypothesis belongs to.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { Piece } from '../core/types.js';
import { groupBy } from './group-by.js';
import { missingDocument } from './cut-lines.js';

type Names = Pick<Piece, 'document' | 'channel' | 'id'>;

/** The longest start of an id, up to a separator, that is known: utterance ids usually begin with their recording's. */
export function knownPrefix(id: string, known: { has(name: string): boolean }): string | undefined {
  for (let end = id.length; end > 0; end--) {
    if (!/[a-z\d]/i.test(id[end] ?? '') && known.has(id.slice(0, end))) return id.slice(0, end);
  }
  return undefined;
}

export function namesOf({ document, channel, id }: Names): string[] {
  return [channel && `${document}-${channel}`, channel && `${document}_${channel}`, document, id].filter(
    (name) => name !== undefined,
  );
}

/** Each reference line's document: its own, else the recording that its id starts with, else none for all. With
 * `partial`, a line that nothing was heard for is a document by itself. */
export function referenceDocuments(
  reference: readonly Names[],
  hypothesis: readonly Names[],
  partial = false,
): string[] | undefined {
  if (reference.length > 0 && reference.every(({ document }) => document !== undefined))
    return reference.map(({ document }) => document!);
  const recordings = new Set([...new Set(hypothesis)].flatMap(namesOf));
  const documents = reference.map(({ id }) => id && knownPrefix(id, recordings));
  if (!documents.some(Boolean)) return undefined;
  const missing = documents.findIndex((document) => !document);
  if (missing >= 0 && !partial) throw missingDocument(reference[missing].id!);
  return documents.map((document, line) => document ?? reference[line].id!);
}

/**
 * Finds each hypothesis piece's document, or undefined if the reference lacks it. Pieces with names go by name.
 * Others go by position, and there must be one for each document or one for each line.
 */
export function documentFinder(
  documents: readonly string[],
  ids: readonly (string | undefined)[],
  pieces: number,
): (piece: Names, position: number) => string | undefined {
  const distinct = [...new Set(documents)];
  const byName = new Map([
    ...ids.flatMap((id, line) => (id ? [[id, documents[line]] as const] : [])),
    ...distinct.map((id) => [id, id] as const),
  ]);
  return (piece, position) => {
    const names = namesOf(piece);
    if (names.length > 0)
      return byName.get(names.find((name) => byName.has(name)) ?? knownPrefix(names.at(-1)!, byName)!);
    if (distinct.length === 1 || pieces === distinct.length)
      return distinct[distinct.length === 1 ? 0 : position];
    if (pieces === documents.length) return documents[position];
    throw new EarshotError(
      `it has ${formatCount(pieces)} lines for ${formatCount(distinct.length)} documents; give one line for each document, in order`,
    );
  };
}

/** Each document's pieces. Every piece must have a document, and unless they are `sparse`, every document a piece. */
export function piecesByDocument(
  documents: readonly string[],
  reference: readonly Names[],
  hypothesis: readonly Piece[],
  sparse = false,
): Map<string, Piece[]> {
  const find = documentFinder(
    documents,
    reference.map(({ id }) => id),
    hypothesis.length,
  );
  const groups = groupBy(hypothesis, (piece, position) => {
    const document = find(piece, position);
    if (document !== undefined) return document;
    throw new EarshotError(
      `it has a document ${quote(namesOf(piece).at(-1))} that the reference lacks; remove it, or mend its id`,
    );
  });
  const missing = documents.find((document) => !groups.has(document));
  if (missing !== undefined && !sparse && hypothesis.length > 0) throw missingDocument(missing);
  return new Map([...new Set(documents)].map((document) => [document, groups.get(document) ?? []]));
}
