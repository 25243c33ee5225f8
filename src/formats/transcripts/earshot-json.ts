// earshot's own JSON, which loses nothing: `{ "format": "earshot-transcript", "version": 1, "recordings": [...] }`,
// with the recordings of a Transcript as they are.

import { EarshotError, quote } from '../../core/errors.js';
import type { Recording } from '../../core/types.js';

const FORMAT = 'earshot-transcript';
const VERSION = 1;

/** A segment a line, so that the file can be read and compared. */
export function* writeEarshotJson(recordings: readonly Recording[]): Generator<string> {
  yield `{"format":"${FORMAT}","version":${VERSION},"recordings":[`;
  for (const [at, { id, segments }] of recordings.entries()) {
    const name = id === undefined ? '' : `"id":${JSON.stringify(id)},`;
    const lines = segments.map((segment) => `\n${JSON.stringify(segment)}`);
    yield `${at > 0 ? ',' : ''}\n{${name}"segments":[${lines.join()}\n]}`;
  }
  yield '\n]}\n';
}

export function isEarshotJson(parsed: unknown): boolean {
  return (parsed as { format?: unknown } | null)?.format === FORMAT;
}

type Check = (value: unknown) => boolean;

const isString: Check = (value) => typeof value === 'string';

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function objectOf(required: string, fields: Record<string, Check>): Check {
  return (value) =>
    typeof value === 'object' &&
    value !== null &&
    required in value &&
    Object.entries(value).every(([name, field]) => Object.hasOwn(fields, name) && fields[name](field));
}

export function readEarshotJson(parsed: unknown): Recording[] {
  const { version, recordings } = parsed as { version: unknown; recordings: Recording[] };
  if (version !== VERSION) {
    const message = `it is an earshot transcript of version ${quote(version)}, and this release reads ${VERSION}; upgrade earshot`;
    throw new EarshotError(message, { code: 'UNSUPPORTED' });
  }
  const { isFinite, isInteger } = Number;
  const word = {
    text: isString,
    start: isFinite,
    end: isFinite,
    confidence: isFinite,
    speaker: isString,
    channel: isString,
  };
  const arc = objectOf('word', { from: isInteger, to: isInteger, word: isString, score: isFinite });
  const isSegment = objectOf('text', {
    ...word,
    id: isString,
    words: listOf(objectOf('text', { ...word, letters: listOf(objectOf('text', word)) })),
    ignored: (value) => typeof value === 'boolean',
    reference: isInteger,
    alternatives: listOf(isString),
    lattice: objectOf('arcs', { nodes: isInteger, start: isInteger, end: isInteger, arcs: listOf(arc) }),
  });
  if (!listOf(objectOf('segments', { id: isString, segments: Array.isArray }))(recordings))
    throw new EarshotError('its "recordings" are not a list of { "id", "segments" }; write it again');
  for (const [at, { segments }] of recordings.entries()) {
    const wrong = segments.findIndex((segment) => !isSegment(segment));
    if (wrong >= 0) {
      throw new EarshotError(
        `segment ${wrong + 1} of recording ${at + 1} lacks its "text", or has a field that is unknown or of the wrong type; mend it`,
      );
    }
  }
  return recordings;
}
