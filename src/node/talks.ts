// Talks from files, one at a time.

import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { EarshotError, quote, within } from '../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import { Table } from '../formats/table.js';
import { shardRange } from './shards.js';
import type { Talk } from '../transcripts/corpus.js';
import { documentFinder, namesOf, referenceDocuments } from '../transcripts/documents.js';
import { settleIds } from '../transcripts/ids.js';
import { matchLines, piecesOf, runningText } from '../transcripts/matching.js';
import type { Piece, Shard } from '../core/types.js';
import { statsOf } from './file-use.js';
import { withFile } from './input.js';
import {
  TALK,
  type TranscriptFileOptions,
  fillPattern,
  loadDocumentIds,
  openTranscript,
  streamPieces,
  streamTranscript,
  talksOf,
} from './transcripts.js';

export interface TalkSources extends Pick<TranscriptFileOptions, 'decode' | 'scale' | 'nbest'> {
  /** A table of talks and their files. Otherwise the next three name files of all talks, or patterns with {talk}. */
  manifest?: string;
  asr?: string;
  transcript?: string;
  translation?: string;
  /** For files of all talks: a talk's id for each transcript line. */
  documentIds?: string;
  asrFormat?: TranscriptFileOptions['format'];
  referenceFormat?: TranscriptFileOptions['format'];
  /** Takes only this part of the talks. */
  shard?: Shard;
}

const TALK_SOURCES: OptionTypes<TalkSources> = {
  manifest: 'string',
  asr: 'string',
  transcript: 'string',
  translation: 'string',
  documentIds: 'string',
  asrFormat: 'string',
  referenceFormat: 'string',
  decode: 'string',
  scale: 'number',
  nbest: 'number',
  shard: 'object',
};

export interface Talks extends Iterable<Talk> {
  count: number;
  translated: boolean;
  /** Every file that the talks come from, with those of other shards. */
  paths: string[];
  /** @internal Where each talk has files of its own, any thread can read them. */
  list?: TalkFileList;
}

export interface TalkFileList {
  files: TalkFiles[];
  sources: TalkSources;
  /** Of a shard: a checksum of all talks' ids and their files' sizes. */
  checksum?: number;
}

interface TalkFiles {
  id: string;
  asr?: string;
  transcript: string;
  translation?: string;
}

function recognitionOf(pieces: Piece[], { nbest = 1 }: TalkSources): Pick<Talk, 'recognition' | 'nbest'> {
  if (nbest === 1 || pieces.length === 0) return { recognition: runningText(pieces) };
  const ranks = pieces.reduce((most, { alternatives }) => Math.max(most, alternatives?.length ?? 0), 0);
  if (ranks === 0)
    throw new EarshotError(
      `it has one hypothesis only; give n-best lists or lattices, or leave out ${option('nbest')}`,
    );
  // An utterance with a short list makes do with its best.
  return {
    nbest: Array.from({ length: Math.min(ranks, nbest) }, (_, rank) =>
      pieces.map(({ alternatives, text }) => alternatives?.[rank] ?? text),
    ),
  };
}

function asrOptions({ asrFormat, decode, scale, nbest }: TalkSources): TranscriptFileOptions {
  return { format: asrFormat, decode, scale, nbest };
}

function readManifest(path: string): TalkFiles[] {
  const fields = {
    id: ['talk', 'id', 'document'],
    asr: ['asr', 'recognition', 'hypothesis'],
    transcript: ['transcript', 'reference'],
    translation: ['translation'],
  };
  const beside = (file: string): string => file && (isAbsolute(file) ? file : join(dirname(path), file));
  return withFile(path, (bytes) => [...new Table(bytes).records(fields, ['transcript'])]).map(
    ({ id, asr, transcript, translation }) => ({
      id: id || transcript,
      asr: beside(asr),
      transcript: beside(transcript),
      translation: beside(translation),
    }),
  );
}

function expandPatterns({ asr, transcript, translation }: TalkSources): TalkFiles[] {
  return talksOf(transcript!).map((id) => ({
    id,
    asr: asr && fillPattern(asr, id),
    transcript: fillPattern(transcript!, id),
    translation: translation && fillPattern(translation, id),
  }));
}

export function* readSeparate({ files, sources }: TalkFileList): Generator<Talk, void> {
  const options = { format: sources.referenceFormat };
  for (const { id, asr, transcript, translation } of files) {
    const written = openTranscript(transcript, { ...options, role: 'reference' });
    const heard =
      asr && existsSync(asr)
        ? openTranscript(asr, { ...asrOptions(sources), role: 'hypothesis' })
        : undefined;
    const lines = piecesOf(heard ? settleIds(written, heard, 'referenceFormat') : written);
    const pieces = heard ? piecesOf(settleIds(heard, written, 'asrFormat')) : [];
    const translated = translation
      ? piecesOf(settleIds(openTranscript(translation, options), written, 'referenceFormat'))
      : undefined;
    yield {
      id,
      transcript: lines.map(({ text }) => text),
      translation: translated && within(translation!, () => matchLines(lines, translated, transcript)),
      ...within(asr ?? id, () => recognitionOf(pieces, sources)),
    };
  }
}

/** Hands out a file's pieces by talk. It holds only those that come before their turn. */
class TalkStream {
  private readonly waiting = new Map<string, Piece[]>();
  private readonly lastPlaces = new Map<string | undefined, number>();
  private position = 0;

  /** `talks` names the talk of each piece. */
  constructor(
    private readonly pieces: Iterator<Piece>,
    private readonly talks: readonly (string | undefined)[],
  ) {
    for (const [place, talk] of talks.entries()) this.lastPlaces.set(talk, place);
  }

  take(talk: string): Piece[] {
    for (const last = this.lastPlaces.get(talk) ?? -1; this.position <= last;) {
      const [piece, owner] = [this.pieces.next().value as Piece, this.talks[this.position++]];
      if (owner !== undefined)
        (this.waiting.get(owner) ?? this.waiting.set(owner, []).get(owner)!).push(piece);
    }
    const own = this.waiting.get(talk) ?? [];
    this.waiting.delete(talk);
    return own;
  }
}

/** The names in a file, from a first pass over it. Neighbours with the same names share one object. */
function listNames(path: string, format?: TalkSources['asrFormat']): Piece[] {
  // A string cut from a line would keep the whole line alive.
  const detach = (name?: string): string | undefined => name && structuredClone(name);
  let last: Piece = { text: '' };
  return Array.from(streamPieces(path, { format }), ({ document, channel, id, reference }) => {
    if (
      document !== last.document ||
      channel !== last.channel ||
      id !== last.id ||
      reference !== last.reference
    ) {
      last = { text: '', document: detach(document), channel, id: detach(id), reference };
    }
    return last;
  });
}

function shardOf<T>(talks: T[], { shard }: TalkSources): T[] {
  const range = shard && shardRange(shard, talks.length);
  return range ? talks.slice(range.start, range.end) : talks;
}

function checksumOf(talks: readonly TalkFiles[]): number {
  const sizeOf = (path?: string): bigint | 0 | undefined => (path ? statsOf(path)?.size : 0);
  return talks.reduce(
    (sum, { id, asr, transcript, translation }) =>
      crc32([basename(id), ...[asr, transcript, translation].map(sizeOf)].join(), sum),
    0,
  );
}

function openJoined(sources: TalkSources): Talks {
  const { asr, translation, documentIds, referenceFormat: format } = sources;
  const transcript = sources.transcript!;
  const lines = listNames(transcript, format);
  const heard = asr ? listNames(asr, sources.asrFormat) : [];
  const given = documentIds ? loadDocumentIds(documentIds, lines.length, transcript) : undefined;
  const named = given ?? referenceDocuments(lines, heard, true);
  const documents = named ?? lines.map(() => transcript);
  const find = documentFinder(
    documents,
    lines.map(({ id }) => id),
    heard.length,
  );
  const asrTalks = within(asr ?? '', () =>
    heard.map((piece, position) => (named ? find(piece, position) : transcript)),
  );
  if (heard.length > 0 && asrTalks.every((talk) => talk === undefined)) {
    throw new EarshotError(
      `${asr}: none of its ids, such as ${quote(namesOf(heard[0]).at(-1))}, is a talk of ${transcript}; use the same ids`,
    );
  }
  const translated = translation ? listNames(translation, format) : [];
  if (translation && namesOf(translated[0] ?? {}).length === 0)
    within(translation, () => matchLines(lines, translated, transcript));
  const translatedTalks = translated.map((piece, line) =>
    piece.reference ? undefined : namesOf(piece).length > 0 && named ? find(piece, line) : documents[line],
  );

  const ids = shardOf([...new Set(documents)], sources);
  const wanted = new Set<string | undefined>(ids);
  return {
    count: ids.length,
    paths: [asr, transcript, translation, documentIds].filter((path) => path !== undefined),
    translated: translation !== undefined,
    *[Symbol.iterator]() {
      const streams = [
        streamTranscript(transcript, { format }),
        streamTranscript(translation ?? '', { format }),
        streamTranscript(asr ?? '', {
          ...asrOptions(sources),
          wants: (place) => wanted.has(asrTalks[place]),
        }),
      ];
      const [manual, foreign, recognised] = [
        documents.map((talk, line) => (lines[line].reference ? undefined : talk)),
        translatedTalks,
        asrTalks,
      ].map(
        (talks, i) =>
          new TalkStream(
            streams[i],
            talks.map((talk) => (wanted.has(talk) ? talk : undefined)),
          ),
      );
      try {
        for (const id of ids) {
          const [own, other, pieces] = [manual.take(id), foreign.take(id), recognised.take(id)];
          yield {
            id,
            transcript: own.map(({ text }) => text),
            translation:
              translation === undefined
                ? undefined
                : within(`${translation}, talk ${quote(id)}`, () => matchLines(own, other, transcript)),
            ...within(asr ?? id, () => recognitionOf(pieces, sources)),
          };
        }
      } finally {
        for (const stream of streams) stream.return();
      }
    },
  };
}

/** Talks to iterate over. They are read as they are asked for. */
export function openTalks(sources: TalkSources): Talks {
  const { manifest, transcript, asr, translation } = checkOptions(sources, TALK_SOURCES);
  if (!manifest && !transcript)
    throw invalidOption(`name the talks: give a manifest, or ${option('transcript')} and ${option('asr')}`);
  if ([asr, transcript, translation].includes('-'))
    throw invalidOption('these files are read twice, so none can be standard input; name a file');
  if (
    !manifest &&
    [asr, translation].some((path) => path && path.includes(TALK) !== transcript!.includes(TALK))
  ) {
    throw invalidOption(
      `put ${TALK} in all of ${option('asr')}, ${option('transcript')} and ${option('translation')}, or in none`,
    );
  }
  if (!manifest && !transcript!.includes(TALK)) return openJoined(sources);
  const files = manifest ? readManifest(manifest) : expandPatterns(sources);
  if (files.length === 0)
    throw new EarshotError(`${manifest ?? transcript}: it names no talks; check the path`);
  const { decode, scale, nbest, asrFormat, referenceFormat } = sources;
  const list = {
    files: shardOf(files, sources),
    sources: { decode, scale, nbest, asrFormat, referenceFormat },
    checksum: sources.shard && checksumOf(files),
  };
  return {
    list,
    count: list.files.length,
    paths: [manifest, ...files.flatMap((talk) => [talk.asr, talk.transcript, talk.translation])].flatMap(
      (path) => path || [],
    ),
    translated: files.some((talk) => talk.translation),
    [Symbol.iterator]: () => readSeparate(list),
  };
}
