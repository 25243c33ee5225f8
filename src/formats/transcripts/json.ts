// Recognisers' JSON, SegLST, and manifests in JSON Lines. Each layout says where its segments are; fields.ts names
// what is in them.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import type { Piece, Word } from '../../core/types.js';
import { lineError } from '../table.js';
import { isEarshotJson, readEarshotJson } from './earshot-json.js';
import { type Fields, type Keys, chooseText, findKeys, toPiece, toWord } from './fields.js';
import { AS_TEXT, type Reading, toNumber } from './reading.js';
import { spokenPieces } from './spoken.js';
import { timeWords } from './word-times.js';

interface Layout {
  kind: string;
  segments: unknown[];
  /** The words of all segments, where they are listed apart from them. */
  words?: unknown[];
  perSecond?: number;
  /** A list of records may be a corpus' own text, which is taken as written. */
  verbatim?: boolean;
}

function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The list at a path such as "results.items", if there is one. */
function listAt(value: unknown, path: string): unknown[] | undefined {
  const found = path.split('.').reduce((at, key) => (isRecord(at) ? at[key] : undefined), value);
  return Array.isArray(found) ? found : undefined;
}

/** Brings to the top what is nested: the best alternative, whisper.cpp's offsets and Transformers' timestamp. */
function flatten(value: unknown): Fields {
  if (!isRecord(value)) return {};
  const { alternatives, offsets, timestamp } = value;
  if (Array.isArray(alternatives)) return { ...value, ...(isRecord(alternatives[0]) && alternatives[0]) };
  if (isRecord(offsets)) {
    const [start, end] = [offsets.from, offsets.to].map((time) => toNumber(time)! / 1000);
    return { ...value, start, end };
  }
  return Array.isArray(timestamp) ? { ...value, start: timestamp[0], end: timestamp[1] } : value;
}

/** With diarisation, Google's last result lists every word again, now with its speaker. */
function google(results: unknown[]): Layout {
  const segments = results.map(flatten).map((result) => ({
    transcript: '',
    ...result,
    // A time of zero is left out.
    words: listAt(result, 'words')?.map((word) =>
      isRecord(word) && 'endOffset' in word ? { startOffset: 0, ...word } : word,
    ),
  }));
  const layout = { kind: "Google's JSON", segments };
  const earlier = segments.slice(0, -1).flatMap(({ words = [] }) => words);
  const { words = [], transcript = '' } = segments.at(-1) ?? {};
  const [first, again] = [earlier[0], words[0]]
    .map(flatten)
    .map((word) => toWord(word, findKeys(Object.keys(word)), 1));
  const repeats = segments.length > 1 && again.speaker && (!transcript || again.start === first.start);
  if (!repeats || words.length < earlier.length) return layout;
  const isNew = transcript && words.length > earlier.length;
  return { ...layout, segments: isNew ? segments : segments.slice(0, -1), words };
}

function layoutOf(root: unknown): Layout {
  if (Array.isArray(root)) {
    const first = flatten(root[0]);
    if ('session_id' in first) return { kind: 'SegLST', segments: root, verbatim: true };
    // Vosk's partial results come again in the final one.
    if ('partial' in first || listAt(first, 'result'))
      return { kind: "Vosk's JSON", segments: root.filter((result) => !('partial' in flatten(result))) };
    return { kind: 'JSON records', segments: root, verbatim: !('start' in first) };
  }
  const record = flatten(root);
  const at = (path: string): unknown[] | undefined => listAt(record, path);
  const channels = at('results.channels');
  if (channels) {
    const whole = channels.map((own, channel) => ({
      ...flatten(own),
      ...(channels.length > 1 && { channel }),
    }));
    return { kind: "Deepgram's JSON", segments: at('results.utterances') ?? whole };
  }
  const transcripts = at('results.transcripts');
  if (transcripts)
    return {
      kind: "Amazon Transcribe's JSON",
      segments: at('results.audio_segments') ?? transcripts,
      words: at('results.items'),
    };
  const results = at('results') ?? at('response.results');
  if (results?.some((result) => listAt(result, 'alternatives'))) return google(results);
  if ('audio_url' in record || 'audio_duration' in record || ('status' in record && at('words'))) {
    const segments = at('utterances') ?? at('sentences') ?? at('paragraphs') ?? [record];
    if (at('words') || segments[0] !== record)
      return { kind: "AssemblyAI's JSON", segments, perSecond: 1000 };
  }
  const segments = at('segments') ?? at('transcription') ?? at('chunks');
  if (segments) return { kind: "Whisper's JSON", segments, words: at('words') };
  return at('words') ? { kind: 'JSON with word times', segments: [record] } : layoutOf([root]);
}

/** Python writes NaN and Infinity, which JSON lacks, and Vosk prints one object after another. */
function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const mended = text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|NaN|-?Infinity|\}\s*(?=\{)/g, (found) =>
      found[0] === '"' ? found : found[0] === '}' ? '},' : 'null',
    );
    try {
      const values = JSON.parse(`[${mended}]`) as unknown[];
      return values.length === 1 ? values[0] : values;
    } catch {
      // Only the first error has its place in the user's own text.
      throw error;
    }
  }
}

function parse(lines: string[]): unknown {
  const filled = lines.filter((line) => line.trim());
  const isJsonLines = filled.length > 1 && /^\s*\{.*\}\s*$/s.test(filled[0]) && /^\s*\{\s*"/.test(filled[1]);
  let number = 0;
  try {
    if (!isJsonLines) return parseLeniently(lines.join('\n'));
    return lines.flatMap((line) => (++number && line.trim() ? [parseLeniently(line)] : []));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const fault = `is not valid JSON (${error.message}); copy or write it again`;
    throw isJsonLines ? lineError(number, fault) : new EarshotError(`it ${fault}`);
  }
}

export function looksLikeJson(lines: readonly string[]): boolean {
  const opening = lines.map((line) => line.slice(0, 100)).join('');
  return /^\s*(\[\s*)?\{\s*"[^"]+"\s*:/.test(opening);
}

export function readJson(lines: Iterable<string>, reading: Reading): Piece[] {
  const root = parse([...lines]);
  if (isEarshotJson(root)) {
    reading.kind = "earshot's JSON";
    reading.recordings = readEarshotJson(root);
    return reading.recordings.flatMap(({ id, segments }) =>
      segments.map((own) => ({ ...own, document: id })),
    );
  }
  const layout = layoutOf(root);
  const { perSecond = 1 } = layout;
  reading.kind = layout.kind;
  const known = new Map<string, Keys>();
  const keysOf = (record: Fields): Keys => {
    const names = Object.keys(record);
    const shape = names.join();
    return known.get(shape) ?? known.set(shape, chooseText(findKeys(names), reading)).get(shape)!;
  };
  const toWords = (list: unknown[]): Word[] =>
    list.map((item) => {
      const record = flatten(item);
      const word = toWord(record, keysOf(record), perSecond);
      word.text = word.text.trim();
      return word;
    });

  const pieces = layout.segments.map((segment, i) => {
    const record = flatten(segment);
    const keys = keysOf(record);
    if (typeof record[keys.text!] !== 'string') {
      const place = layout.segments.length > 1 ? `entry ${formatCount(i + 1)}` : 'it';
      const fields = Object.keys(record).join(', ');
      throw new EarshotError(
        `${place} has no "segments" or "text"${fields && `, only ${quote(fields)}`}; give a recogniser's own JSON, or ${AS_TEXT}`,
      );
    }
    if (keys.prediction) reading.kind = `${quote(keys.text)} of ${layout.kind}`;
    const piece = toPiece(record, keys, perSecond);
    if (layout.verbatim) piece.text = piece.text.trim();
    // The id of a whole response names a request, not an utterance.
    else if (layout.kind !== 'JSON records') delete piece.id;
    const words = reading.wantsWords && (listAt(record, 'words') ?? listAt(record, 'result'));
    if (words && words.length > 0 && !timeWords([piece], toWords(words)) && !layout.words)
      reading.setAside('mismatched word list');
    return piece;
  });
  if (reading.wantsWords && layout.words?.length && !timeWords(pieces, toWords(layout.words)))
    reading.setAside('mismatched word list');
  return layout.verbatim ? pieces : spokenPieces(pieces, reading);
}
