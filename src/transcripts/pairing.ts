// Works out which words of a hypothesis go with which lines of its references, and says how.

import { EarshotError, formatCount, quote, within } from '../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import type { Piece, Progress, Transcript, TranscriptSegment } from '../core/types.js';
import { type Unit, isUnspaced } from '../text/words.js';
import { chooseBranches, refuseAlternations, withAlternations } from './alternations.js';
import { type Resegmented, cutLines } from './cut-lines.js';
import { withBestPaths } from './decode.js';
import { piecesByDocument, referenceDocuments } from './documents.js';
import { groupBy } from './group-by.js';
import { settleIds } from './ids.js';
import {
  type Matched,
  byRecording,
  canMatchTimes,
  inSpokenOrder,
  matchLines,
  matchPieces,
  matchTimes,
  piecesOf,
  runningText,
  withChannels,
} from './matching.js';
import type { Details } from './recognition.js';
import { type TranscriptInput, toTranscript } from './transcript.js';

export interface PairingOptions {
  /**
   * True cuts the hypothesis into the reference's lines, and false never does. 'auto' cuts it unless it has those
   * lines already. By default it is cut only where its times show that its segments are not the reference's.
   */
  resegment?: boolean | 'auto';
  /** The id of each reference line's document, for references that name none. */
  documents?: readonly string[];
  /** Parts several references on one line. */
  refSeparator?: string;
  /** What a cut compares. */
  unit?: Unit;
  /** @internal Only `joinRecordings` will read the result, so a cut into one reference's lines can be spared. */
  whole?: boolean;
  /** In documents. */
  onProgress?: Progress;
}

export const PAIRING_OPTIONS: OptionTypes<PairingOptions> = {
  resegment: ['boolean', 'string'],
  documents: 'object',
  refSeparator: 'string',
  unit: 'string',
  whole: 'boolean',
  onProgress: 'function',
};

/** Where a reference line comes from. */
export interface PairedLine extends Pick<TranscriptSegment, 'id' | 'start' | 'end' | 'speaker' | 'channel'> {
  recording?: string;
}

/** The arrays run in parallel, with an entry for each line of the first reference. */
export interface Paired {
  references: string[][];
  hypothesis: string[];
  lines: PairedLine[];
  /** In words: 'by id', 'by line', 're-segmented' and so on. */
  how: string;
  /** What each input was read as, in words. */
  read: { reference: string; hypothesis: string };
  /** What is odd about the pair, though it can be scored. */
  warnings: string[];
  /** If the hypothesis was cut: the result, each line's document, and the words and speaker that were heard in it. */
  cut?: Resegmented & { documents?: string[] };
  details?: Details[];
  /** @internal If the hypothesis is unsegmented: the recording, or the channel of one, that each line is cut within. */
  stretches?: readonly string[];
}

/** The first reference's lines, and the text of every reference for each. */
interface Reference {
  name: string;
  pieces: Piece[];
  texts: string[][];
}

/** Shorter texts, in characters, can differ in length by chance. */
const TELLING_LENGTH = 200;

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { text }) => sum + text.length, 0);
}

function describe({ name, format, source = format ?? 'lines' }: Transcript, references = 1): string {
  const found = references > 1 ? `${source}, ${references} references` : source;
  return name ? `${name} (${found})` : found;
}

/** mweralign parts references by tabs. Single words, or columns of very different lengths, are more likely ids or speakers. */
function tabSeparator(
  { format, formatGiven, name }: Transcript,
  pieces: readonly Piece[],
): string | undefined {
  if (format !== 'text' || formatGiven) return undefined;
  if (!pieces.every(({ text }) => !text.trim() || text.trim().includes('\t'))) return undefined;
  const lengths: number[] = [];
  for (const { text } of pieces)
    for (const [i, field] of text.trim().split('\t').entries()) lengths[i] = (lengths[i] ?? 0) + field.length;
  if (lengths.length < 2) return undefined;
  const phrases = pieces.some(({ text }) => text.trim().split('\t', 1)[0].includes(' ') || isUnspaced(text));
  if (phrases && lengths[0] < 2 * lengths[1] && lengths[1] < 2 * lengths[0]) return '\t';
  throw new EarshotError(
    `${name}: every line has a tab; set ${option('refSeparator')} to a tab if that parts references, or ${option('refFormat', 'text')} if every field is words`,
    { code: 'AMBIGUOUS_INPUT' },
  );
}

/** A CTM's channels are merged, except in the recordings of `apart`. */
function linesOf(pieces: Piece[], { format }: Transcript, apart: ReadonlySet<string>): Piece[] {
  if (format !== 'ctm') return pieces;
  return [...byRecording(pieces)].flatMap(([id, own]) => (apart.has(id) ? own : inSpokenOrder(own)));
}

function gatherReferences(transcripts: Transcript[], heard: Piece[], separator?: string): Reference {
  const versions = transcripts.flatMap((transcript, i) => {
    const all = piecesOf(transcript);
    const pieces = linesOf(all, transcript, withChannels(all, heard));
    const count = pieces.reduce((most, { reference = 0 }) => Math.max(most, reference + 1), 1);
    return Array.from({ length: count }, (_, r) => ({
      name: transcript.name ?? (transcripts.length > 1 ? `reference ${i + 1}` : 'the reference'),
      pieces: count > 1 ? pieces.filter(({ reference = 0 }) => reference === r) : pieces,
      separator: separator ?? tabSeparator(transcript, pieces),
    }));
  });
  const [first] = versions;
  const texts = versions.flatMap((own) => {
    const lines =
      own === first
        ? own.pieces.map(({ text }) => text)
        : within(own.name, () => matchLines(first.pieces, own.pieces, first.name));
    if (!own.separator) return [lines];
    const parts = lines.map((line) => line.split(own.separator!));
    // A line with fewer references repeats its first.
    return Array.from({ length: parts.reduce((most, { length }) => Math.max(most, length), 1) }, (_, r) =>
      parts.map((fields) => fields[r] ?? fields[0]),
    );
  });
  return { name: first.name, pieces: first.pieces, texts };
}

/** Several recordings that each hold all that the reference has, or that share a name, are several systems. */
function refuseTwoSystems(
  { recordings }: Transcript,
  reference: Reference,
  documents?: readonly string[],
): void {
  const named = recordings.filter(({ id }) => id !== undefined);
  if (named.length < 2) return;
  const length = lengthOf(reference.pieces);
  const unnamed = !documents && reference.pieces.every(({ document, id }) => (document ?? id) === undefined);
  const repeated = [...groupBy(named, ({ id }) => id!).values()].find((own) => own.length > 1);
  const total = named.reduce((sum, { segments }) => sum + lengthOf(segments), 0);
  const whole = (repeated ?? (unnamed ? named : [])).filter(
    ({ segments }) => lengthOf(segments) > 0.7 * length,
  );
  if (length > 0 && (whole.length > 1 || (repeated && total > 1.6 * length)))
    throw new EarshotError(
      `it holds ${repeated ? `${quote(repeated[0].id)} twice` : `${quote(whole[0].id)} and ${quote(whole[1].id)}, each as long as the whole reference`}, which looks like two systems; give one at a time, test two with ${option('baseline')}, or rank them with compare`,
      { code: 'AMBIGUOUS_INPUT' },
    );
}

/** Whether most lines and their partners start and end within a quarter of a second. */
function sameTimes(lines: readonly Piece[], partners: Matched['pieces']): boolean {
  const near = (a?: number, b?: number): boolean => Math.abs(a! - b!) <= 0.25;
  const same = lines.filter(
    ({ start, end }, i) => near(start, partners[i]?.start) && near(end, partners[i]?.end),
  );
  return same.length >= 0.9 * lines.length;
}

type Found = Pick<Paired, 'hypothesis' | 'how' | 'cut' | 'details' | 'stretches'> & {
  recordings?: readonly string[];
};

function cutHypothesis(reference: Reference, heard: Piece[], options: PairingOptions): Found {
  const { pieces, texts } = reference;
  const recordings = options.documents ?? referenceDocuments(pieces, heard);
  const apart = withChannels(pieces, heard);
  const documents = recordings?.map((id, line) => (apart.has(id) ? `${id}-${pieces[line].channel}` : id));
  const sparse = heard[0]?.channel !== undefined && pieces[0]?.channel !== undefined;
  const hypothesis = documents
    ? new Map(
        Array.from(piecesByDocument(documents, pieces, heard, sparse), ([id, own]) => [id, runningText(own)]),
      )
    : runningText(heard);

  const stretches = documents ?? pieces.map(() => '');
  const how = new Set(stretches).size > 1 ? 're-segmented within each recording' : 're-segmented';
  if (options.whole && texts.length === 1) {
    // Each stretch's first line takes all of its words.
    const left = hypothesis instanceof Map ? hypothesis : new Map([['', hypothesis]]);
    const take = (id: string): string => {
      const own = left.get(id);
      left.delete(id);
      return own?.map(({ text }) => text).join(' ') ?? '';
    };
    return { hypothesis: stretches.map(take), how, stretches, recordings };
  }

  // Lines that are listed by speaker or channel are cut in order of time, and then put back.
  const listed = pieces.every(
    ({ channel, speaker, start }) => (channel ?? speaker) !== undefined && start !== undefined,
  );
  const order = [...pieces.keys()];
  if (listed) order.sort((a, b) => pieces[a].start! - pieces[b].start!);
  const sorted = <T>(values: T[]): T[] => (listed ? order.map((line) => values[line]) : values);
  const restored = <T>(values: T[]): T[] => {
    if (!listed) return values;
    const result = [...values];
    for (const [i, line] of order.entries()) result[line] = values[i];
    return result;
  };
  const details: Details[] = [];
  const { unit, onProgress } = options;
  const result = cutLines(
    { reference: texts.map(sorted), hypothesis, documents: documents && sorted(documents), unit, onProgress },
    details,
  );
  const cut = Object.fromEntries(
    Object.entries(result).map(([name, value]) => [name, Array.isArray(value) ? restored(value) : value]),
  ) as Resegmented;
  return {
    hypothesis: cut.segments,
    how,
    stretches,
    cut: { ...cut, documents },
    details: restored(details),
    recordings,
  };
}

function findLines(
  reference: Reference,
  hypothesis: Transcript,
  all: Piece[],
  options: PairingOptions,
): Found {
  const { pieces, name } = reference;
  const { resegment } = options;
  const textsOf = ({ pieces: own, how }: Matched): Found => ({
    hypothesis: own.map((piece) => piece?.text ?? ''),
    how,
  });
  const apart = withChannels(pieces, all);
  if (resegment === true) return cutHypothesis(reference, all, options);
  const isCtm = hypothesis.format === 'ctm';
  // A reference that is itself a CTM has one line for each channel, which takes all of that channel's words.
  if (isCtm && pieces[0]?.channel !== undefined && canMatchTimes(pieces, all))
    return textsOf(matchTimes(pieces, all, name));

  const heard = linesOf(all, hypothesis, apart);
  const matched = matchPieces(pieces, heard, name, isCtm);
  const [timed, heardTimed] = [pieces, heard].map(
    (side) => side.length > 0 && side.every(({ start }) => start !== undefined),
  );
  const byTimes = (): Found => {
    const found = cutHypothesis(reference, all, options);
    return { ...found, how: `${found.how}, since the times of the segments differ` };
  };
  if (typeof matched === 'string') {
    if (resegment === 'auto') return cutHypothesis(reference, all, options);
    if (resegment === undefined && timed && heardTimed) return byTimes();
    throw new EarshotError(matched);
  }
  const found = textsOf(matched);
  if (resegment === false || matched.how === 'by id' || !heardTimed || isCtm || pieces.length < 2)
    return found;
  if (timed) return sameTimes(pieces, matched.pieces) ? found : byTimes();

  // A recogniser's cues may equal the reference's lines in number by chance. Then cutting anew saves many errors.
  const anew = cutHypothesis(reference, all, { ...options, whole: false });
  const documents = pieces.map((_, line) => String(line));
  const { errors } = cutLines({
    reference: reference.texts,
    hypothesis: found.hypothesis,
    documents,
    unit: anew.cut!.unit,
  });
  return anew.cut!.errors < 0.75 * errors
    ? { ...anew, how: `${anew.how}, since its cues are not the reference's lines` }
    : found;
}

/** Leaves out the stretches that a reference marks as not to be scored, and the words heard in them. */
function dropIgnored(reference: Reference, hypothesis: Transcript, heard: Piece[]): Piece[] {
  const { pieces, name } = reference;
  if (hypothesis.format !== 'ctm' || !canMatchTimes(pieces, heard)) return heard;
  const { pieces: partners } = matchTimes(pieces, heard, name);
  const dropped = new Set(pieces.flatMap(({ ignored }, line) => (ignored ? partners[line]!.words! : [])));
  return heard.map((piece) => {
    const words = piece.words!.filter((word) => !dropped.has(word));
    return { ...piece, words, text: words.map(({ text }) => text).join(' ') };
  });
}

/** How many entries `documents` must have. */
export function referenceLineCount(reference: Transcript, hypothesis: Transcript): number {
  return gatherReferences([settleIds(reference, hypothesis, 'refFormat')], piecesOf(hypothesis), '\n').pieces
    .length;
}

/** Pairs a hypothesis with its references, line by line. docs/scoring.md gives the rules. */
export function pairTranscripts(
  references: readonly TranscriptInput[],
  hypothesis: TranscriptInput,
  options: PairingOptions = {},
): Paired {
  const { documents, resegment } = checkOptions(options, PAIRING_OPTIONS);
  if (typeof resegment === 'string' && resegment !== 'auto')
    throw invalidOption(`${option('resegment')} must be true, false or 'auto', not ${quote(resegment)}`);
  if (!Array.isArray(references) || references.length === 0)
    throw new EarshotError('the references are missing; pass an array with a Transcript, or lines, for each');
  const given = references.map((input) => withBestPaths(toTranscript(input, 'reference')));
  const raw = withBestPaths(toTranscript(hypothesis, 'hypothesis'));
  const settled = given.map((own, i) =>
    settleIds(own, i > 0 && raw.format !== 'kaldi' ? given[0] : raw, 'refFormat'),
  );
  const system = settleIds(raw, given[0], 'hypFormat');
  let heard = piecesOf(system);
  let reference = gatherReferences(settled, heard, options.refSeparator);
  if (documents && documents.length !== reference.pieces.length)
    throw new EarshotError(
      `there are ${formatCount(documents.length)} document ids for ${formatCount(reference.pieces.length)} reference lines; give one for each line`,
    );
  const read = {
    reference: settled
      .map((own) => describe(own, settled.length > 1 ? 1 : reference.texts.length))
      .join(' and '),
    hypothesis: describe(system),
  };

  const [alternating, heardAlternating, all] = [
    withAlternations(settled[0]),
    withAlternations(system),
    reference.pieces,
  ];
  const unscored = reference.texts.length > 1 && settled.find(withAlternations);
  if (unscored) within(unscored.name ?? 'a reference', () => refuseAlternations('among several references'));

  const name = system.name ?? 'the hypothesis';
  return within(name, () => {
    refuseTwoSystems(system, reference, documents);
    const scored = <T>(values: readonly T[], { pieces } = reference): T[] =>
      values.filter((_, line) => !pieces[line].ignored);
    let own = options;
    if (reference.pieces.some(({ ignored }) => ignored)) {
      heard = dropIgnored(reference, system, heard);
      own = { ...options, documents: documents && scored(documents) };
      reference = {
        ...reference,
        pieces: scored(reference.pieces),
        texts: reference.texts.map((texts) => scored(texts)),
      };
    }
    let paired = findLines(reference, system, heard, own);
    if (heardAlternating) {
      if (paired.cut) refuseAlternations('in a hypothesis that must be re-segmented');
      const pieces = dropIgnored({ ...reference, pieces: all }, system, piecesOf(heardAlternating));
      const { hypothesis: written } = findLines(reference, system, pieces, { ...own, resegment: false });
      paired.hypothesis = written.map((text, line) => chooseBranches(text, reference.texts[0][line]));
    }
    if (alternating) {
      // The first branches have served to find each line's words, which now choose its branches.
      const written = gatherReferences([alternating], heard).texts[0].filter((_, line) => !all[line].ignored);
      reference = {
        ...reference,
        texts: [written.map((text, line) => chooseBranches(text, paired.hypothesis[line]))],
      };
      if (paired.cut) paired = findLines(reference, system, heard, own);
    }
    const { recordings = own.documents, ...found } = paired;
    const only = system.recordings.length === 1 ? system.recordings[0].id : undefined;
    const lines = reference.pieces.map(({ document, id, start, end, speaker, channel }, line) => ({
      recording: recordings?.[line] ?? document ?? only,
      id,
      start,
      end,
      speaker,
      channel,
    }));
    const [expected, length] = [reference.texts[0], found.hypothesis].map((texts) =>
      texts.reduce((sum, text) => sum + text.length, 0),
    );
    const warnings =
      Math.max(expected, length) > Math.max(TELLING_LENGTH, 1.6 * Math.min(expected, length))
        ? [
            `${name} has ${formatCount(length)} characters, but ${reference.name} has ${formatCount(expected)}; check that they are of the same speech, and were read rightly`,
          ]
        : [];
    return { ...found, references: reference.texts, lines, read, warnings };
  });
}

/** The lines of each stretch that was cut by itself, in the order spoken. */
export function linesByStretch(paired: Paired): number[][] {
  const { stretches, lines } = paired;
  const groups = [...groupBy([...lines.keys()], (line) => stretches![line]).values()];
  if (lines.every(({ channel, speaker, start }) => (channel ?? speaker) !== undefined && start !== undefined))
    for (const own of groups) own.sort((a, b) => lines[a].start! - lines[b].start!);
  return groups;
}

/**
 * One line for each stretch that was cut by itself: a recording, or a channel of one. Error rates are counted on these,
 * so that no cut splits a number before it is normalised. Each line takes the reference that the cut chose.
 */
export function joinRecordings(paired: Paired): Paired {
  const { cut, stretches, lines, references, hypothesis } = paired;
  if (!stretches) return paired;
  const groups = linesByStretch(paired);
  const join = (textOf: (line: number) => string): string[] => groups.map((own) => own.map(textOf).join(' '));
  return {
    ...paired,
    references: [join((line) => references[cut?.segmentReferences[line] ?? 0][line])],
    hypothesis: join((line) => hypothesis[line]),
    lines: groups.map(([line]) => ({ recording: lines[line].recording, id: stretches[line] || undefined })),
    cut: undefined,
    stretches: undefined,
    details: undefined,
  };
}
