// Reads segments from a table, a CTM or a TextGrid, and places them on a matrix's rows.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { checkOptions, invalidOption, option } from '../../core/options.js';
import { checkSegments } from '../../frames/segments.js';
import type { Matrix, Segment, Utterance } from '../../core/types.js';
import { type Bytes, latin1 } from '../../core/byte-reader.js';
import { looksLikeCtm, readCtmLines } from '../transcripts/ctm.js';
import { openContent } from '../gzip.js';
import { readLines } from '../lines.js';
import { parseNumber } from '../numbers.js';
import { Table, lineError } from '../table.js';
import { looksLikeTextGrid, readTextGrid } from '../transcripts/textgrid.js';
import { UTTERANCE_NAMES, parseRowNumber } from '../posteriors/utterance-table.js';

export interface FrameShift {
  /** Seconds from one row to the next. Default: the matrix's own, or else 0.01. */
  frameShift?: number;
}

export interface SegmentOptions extends FrameShift {
  /** The tier of a TextGrid, or the column of a table, that holds the labels. */
  tier?: string;
  /** The utterance of a file that does not say. */
  utterance?: string;
}

/** Audio lasts a window longer than its frames, so a time may pass the last frame by this many seconds. */
const OVERHANG = 0.035;
const START_TIMES = ['start_time', 'start time', 'tmin', 'xmin', 'onset'];
const END_TIMES = ['end_time', 'end time', 'tmax', 'xmax', 'offset'];

/** A segment as its file gives it: in rows of the matrix, or in seconds from the start of its utterance. */
interface Entry extends Segment<string> {
  timed: boolean;
  line: number;
}

export function checkFrameShift({ frameShift = 0.01 }: FrameShift): number {
  if (typeof frameShift === 'number' && frameShift >= 1e-5 && frameShift <= 1) return frameShift;
  throw invalidOption(
    `the frame shift is in seconds, from 0.00001 to 1, not ${quote(frameShift)}; 10 ms is 0.01`,
  );
}

function parseTime(cell: string, line: number): number {
  const time = parseNumber(cell)!;
  if (time >= 0 && time < Infinity) return time;
  throw lineError(line, `has ${quote(cell)} for a time; give seconds from the start of the utterance`);
}

function tableEntries(lines: string[], { tier }: SegmentOptions): Entry[] {
  const table = new Table(lines);
  const timed = !table.hasColumn(['start']) && table.hasColumn(START_TIMES);
  const label = tier ? [tier.toLowerCase()] : ['label', 'text'];
  if (tier && !table.hasColumn(label))
    throw invalidOption(`no column is named ${quote(tier)}; set ${option('tier')} to a name in the header`);
  const fields = {
    utterance: UTTERANCE_NAMES.filter((name) => name.startsWith('utt')).concat('file', 'recording'),
    start: timed ? START_TIMES : ['start'],
    end: timed ? END_TIMES : ['end'],
    label,
  };
  const parse = timed
    ? parseTime
    : (cell: string, line: number): number =>
        parseRowNumber(cell, line, ', or for seconds name the columns start_time and end_time');
  return Array.from(table.records(fields, ['start', 'end']), (record) => ({
    utterance: record.utterance || undefined,
    start: parse(record.start, record.line),
    end: parse(record.end, record.line),
    label: record.label || undefined,
    timed,
    line: record.line,
  }));
}

/** Without a tier's name: the only tier, or all of them if each is named after an utterance. */
function gridEntries(text: string, named: Map<string, Utterance>, { tier }: SegmentOptions): Entry[] {
  const tiers = readTextGrid(text);
  const byUtterance = !tier && tiers.every(({ name }) => named.has(name));
  const matching = tiers.filter(({ name }) => !tier || name.toLowerCase() === tier.toLowerCase());
  if (!byUtterance && matching.length !== 1) {
    const names = tiers.slice(0, 8).map(({ name }) => quote(name));
    throw new EarshotError(
      `its interval tiers are ${names.join(', ') || 'none'}; name one of them with ${option('tier')}`,
      { code: matching.length > 1 ? 'AMBIGUOUS_INPUT' : 'INVALID_INPUT' },
    );
  }
  return matching.flatMap(({ name, intervals }) =>
    intervals.flatMap(({ start, end, text: label, line }): Entry | [] =>
      label.trim()
        ? {
            utterance: byUtterance ? name : undefined,
            start,
            end,
            label: label.trim(),
            timed: true,
            line: line!,
          }
        : [],
    ),
  );
}

function entriesOf(input: Bytes, named: Map<string, Utterance>, options: SegmentOptions): Entry[] {
  const reader = openContent(input);
  if (latin1(reader.peek(12)) === 'ooBinaryFile')
    throw new EarshotError("it is in Praat's binary form; save it as a text file");
  const lines = [...readLines(reader)];
  const start = lines.filter((line) => line.trim()).slice(0, 40);
  if (looksLikeTextGrid(start[0] ?? '')) return gridEntries(lines.join('\n'), named, options);
  if (!looksLikeCtm(start)) return tableEntries(lines, options);
  return Array.from(readCtmLines(lines), ([{ document, start: from, end, text }, line]) => ({
    utterance: document,
    start: from!,
    end: end!,
    label: text,
    timed: true,
    line,
  }));
}

function place(entry: Entry, own: Utterance, frameShift: number): Segment<string> {
  const { label, timed, line } = entry;
  const frames = own.end - own.start;
  let { start, end } = entry;
  if (timed) {
    if (end > frames * frameShift + OVERHANG) {
      throw lineError(
        line,
        `ends at ${Number(end.toFixed(3))} s, past the ${formatCount(frames)} frames of ${own.id ? `utterance ${quote(own.id)}` : 'the matrix'}; check the times, and ${option('frameShift', frameShift)}`,
      );
    }
    // The margin keeps a time that is halfway from rounding one way as an end and the other as a start.
    [start, end] = [start, end].map(
      (time) => own.start + Math.min(frames, Math.round(time / frameShift + 1e-6)),
    );
  } else if (own.id && (start < own.start || start >= own.end)) {
    throw lineError(
      line,
      `starts at row ${start}, outside rows ${own.start} to ${own.end} of utterance ${quote(own.id)}; count rows from the start of the whole matrix`,
    );
  }
  const utterance = own.id || entry.utterance;
  return { ...(utterance && { utterance }), start, end, ...(label !== undefined && { label }) };
}

/** Segments in rows of `matrix`, in the file's order. They are checked against it and against each other. */
export function readSegments(input: Bytes, matrix: Matrix, options: SegmentOptions = {}): Segment<string>[] {
  checkOptions(options, { frameShift: 'number', tier: 'string', utterance: 'string' });
  const frameShift = checkFrameShift({ frameShift: options.frameShift ?? matrix.frameShift });
  const { utterances = [] } = matrix;
  const whole = { id: '', start: 0, end: matrix.data.length / matrix.dim };
  const named = new Map(utterances.map((utterance) => [utterance.id, utterance]));
  const entries = entriesOf(input, named, options);
  const utteranceOf = ({ utterance, timed, line }: Entry): Utterance => {
    const id = utterance ?? (timed ? options.utterance : undefined);
    if (named.has(id!)) return named.get(id!)!;
    if (!timed && (id === undefined || utterances.length <= 1)) return whole;
    if (utterances.length <= 1 && utterance === entries[0].utterance) return utterances[0] ?? whole;
    if (utterances.length <= 1)
      throw lineError(
        line,
        `names a second utterance, but the matrix has no utterance bounds; give it ${option('utterances')}`,
      );
    throw lineError(
      line,
      `belongs to ${id === undefined ? 'no utterance' : `utterance ${quote(id)}, which the matrix lacks`}; use its names, such as ${quote(utterances[0].id)}`,
    );
  };
  const segments = entries.map((entry) => place(entry, utteranceOf(entry), frameShift));
  checkSegments(segments, matrix, (i) => `line ${formatCount(entries[i].line)}`);
  return segments;
}
