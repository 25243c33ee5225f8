// The names that JSON objects and table columns give to each field of a segment or a word.

import { EarshotError, quote } from '../../core/errors.js';
import { option } from '../../core/options.js';
import type { Piece, Word } from '../../core/types.js';
import { type Reading, toNumber } from './reading.js';

/** In lower case and without separators. Of two names that a record has, the earlier here wins. */
const NAMES = {
  text: 'reference ref text transcript transcription sentence punctuatedword word token content words',
  prediction: 'predtext prediction hypothesis hyp pred',
  start: 'start starttime startoffset begin ts offset',
  end: 'end endtime endoffset endts resultendtime resultendoffset',
  duration: 'duration',
  confidence: 'confidence conf probability score',
  speaker: 'speaker speakerlabel speakertag speakerid',
  channel: 'channel channeltag',
  punctuation: 'punctuation',
  document: 'sessionid recordingid recording',
  id: 'uttid utteranceid utt key id',
  audio: 'audiofilepath audiopath audio wav path filename file',
};
type Field = keyof typeof NAMES;

/** For each field, its key in a record or its place in a row. */
export type Keys<Key = string> = Partial<Record<Field, Key>>;
export type Fields = Record<string, unknown>;

export function findKeys(names: readonly string[]): Keys {
  const plain = names.map((name) => name.toLowerCase().replace(/[\s_-]/g, ''));
  const keys: Keys = {};
  for (const [field, known] of Object.entries(NAMES)) {
    const name = known.split(' ').find((candidate) => plain.includes(candidate));
    if (name) keys[field as Field] = names[plain.indexOf(name)];
  }
  return keys;
}

/** Of a reference and a prediction in one record, makes `text` the one that the caller's role asks for. */
export function chooseText(keys: Keys, { role }: Reading): Keys {
  const { text, prediction } = keys;
  if (text && prediction && !role)
    throw new EarshotError(
      `it has both ${quote(text)} and ${quote(prediction)}; give ${option('role', 'reference')} for the first or ${option('role', 'hypothesis')} for the second`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  return { ...keys, text: role === 'hypothesis' ? (prediction ?? text) : (text ?? prediction) };
}

type Row = Fields | readonly string[];

function valueIn(record: Row, key?: string | number): unknown {
  return key === undefined ? undefined : (record as Fields)[key];
}

function nameIn(record: Row, key?: string | number): string | undefined {
  const value = valueIn(record, key);
  return typeof value === 'number' ? String(value) : (typeof value === 'string' && value.trim()) || undefined;
}

/** `perSecond` is 1,000 where times are in milliseconds. The text keeps its spaces. */
export function toWord(record: Row, keys: Keys<string | number>, perSecond: number): Word {
  const text = valueIn(record, keys.text);
  const word: Word = { text: typeof text === 'string' ? text : '' };
  const start = toNumber(valueIn(record, keys.start));
  if (start !== undefined) {
    const end =
      toNumber(valueIn(record, keys.end)) ?? start + (toNumber(valueIn(record, keys.duration)) ?? 0);
    word.start = start / perSecond;
    word.end = end / perSecond;
  }
  const confidence = toNumber(valueIn(record, keys.confidence));
  if (confidence !== undefined && confidence >= 0 && confidence <= 1) word.confidence = confidence;
  const speaker = nameIn(record, keys.speaker);
  if (speaker) word.speaker = speaker;
  return word;
}

/** A timed record is part of its audio file, and a number that it has as an id only counts segments. */
export function toPiece(record: Row, keys: Keys<string | number>, perSecond: number): Piece {
  const piece: Piece = toWord(record, keys, perSecond);
  const timed = piece.start !== undefined;
  const audio = nameIn(record, keys.audio);
  const document = nameIn(record, keys.document) ?? (timed ? audio : undefined);
  const id = nameIn(record, keys.id) ?? (timed ? undefined : audio);
  const channel = nameIn(record, keys.channel);
  if (document) piece.document = document;
  if (id && !(timed && /^(seg_)?\d+$/.test(id))) piece.id = id;
  if (channel) piece.channel = channel;
  return piece;
}
