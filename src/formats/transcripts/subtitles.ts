// SRT, WebVTT and YouTube's SBV: their cues, without markup.

import { decodeHTMLStrict } from 'entities/decode';
import { quote } from '../../core/errors.js';
import type { Piece, Word } from '../../core/types.js';
import { lineError } from '../table.js';
import { type Cue, shownOnce } from './captions.js';
import { AS_TEXT, CLOCK, type Reading, clockSeconds, toNumber } from './reading.js';
import { spokenPieces } from './spoken.js';

const TIMING = /* @__PURE__ */ new RegExp(`^\\s*${CLOCK}\\s*-->\\s*${CLOCK}(\\s|$)`);
const SBV_TIMING = /^\s*(\d+):(\d\d):(\d\d\.\d+),(\d+):(\d\d):(\d\d\.\d+)\s*$/;
/** Only the tags of these formats: <unk> is a word. */
const MARKUP = /<\/?(?:[biuvc]|font|ruby|rt|lang)(?:[\s.][^<>]{0,200})?>|<[\d:.]+>|\{\\[^{}]{0,200}\}/gi;
const VOICE = /<v(?:\.[^\s<>]{1,200})?\s([^<>]{1,200})>/;
const HIGHLIGHT = /<(u|b|font|c(?=\.))(?:[\s.][^<>]{0,200})?>\s?([^<>\s]+)<\/\1>/gi;
/** The writer's sign, which players do not show, that all the text of a file was said. */
const VERBATIM = /<(c\.|font class=")verbatim"?>/;
const INNER_TIME = /<(\d[\d:]*\.\d+)>/;

export function subtitleFormat(lines: readonly string[]): 'srt' | 'vtt' | 'sbv' | undefined {
  const first = lines.findIndex((line) => line.trim());
  if (first < 0) return undefined;
  if (/^WEBVTT(\s|$)/.test(lines[first])) return 'vtt';
  if (SBV_TIMING.test(lines[first])) return 'sbv';
  return lines.slice(first, first + 3).some((line) => TIMING.test(line)) ? 'srt' : undefined;
}

function withoutMarkup(text: string): string {
  if (!/[<{&\xa0]/.test(text)) return text;
  return decodeHTMLStrict(text.replace(MARKUP, '')).replaceAll('\xa0', ' ').trimEnd();
}

/** WebVTT may give the time at which each word starts, as in `the<00:00:00.500> kettle`. */
function innerWords(text: string, start: number, end: number): Word[] {
  const parts = text.split(INNER_TIME);
  const words: Word[] = [];
  for (let i = 0; i < parts.length; i += 2)
    words.push({
      text: withoutMarkup(parts[i]).trim(),
      start: toNumber(parts[i - 1]) ?? start,
      end: toNumber(parts[i + 1]) ?? end,
    });
  return words;
}

function toCue(timing: RegExpExecArray, lines: string[]): Cue {
  const start = clockSeconds(timing[1], timing[2], timing[3]);
  const end = clockSeconds(timing[4], timing[5], timing[6]);
  const cue: Cue = { start, end, lines: lines.map(withoutMarkup).filter(Boolean) };
  if (!lines.some((line) => line.includes('<'))) return cue;
  const text = lines.join(' ');
  const voice = VOICE.exec(text);
  if (voice) cue.speaker = decodeHTMLStrict(voice[1]).trim();
  const timed = lines.findIndex((line) => INNER_TIME.test(line));
  if (timed >= 0) cue.words = innerWords(lines.slice(timed).join(' '), start, end);
  else {
    const [lit, another] = text.matchAll(HIGHLIGHT);
    if (lit && !another)
      cue.highlight = {
        text: withoutMarkup(lit[2]),
        at: withoutMarkup(`${text.slice(0, lit.index)}.`).length - 1,
      };
  }
  return cue;
}

export function readSubtitles(lines: Iterable<string>, reading: Reading): Piece[] {
  const cues: Cue[] = [];
  let timing: RegExpExecArray | undefined;
  let text: string[] = [];
  /** The lines since the last blank one. They name the next cue if its timing follows them. */
  let block: string[] = [];
  let [number, blocks] = [0, 0];
  let verbatim = false;
  const closeBlock = (): void => {
    if (block.length > 0 && (blocks++ === 0 || !/^(NOTE|STYLE|REGION)(\s|$)/.test(block[0])))
      text = text.length > 0 ? text.concat(block) : block;
    block = [];
  };
  for (const line of lines) {
    number++;
    if (cues.length === 0) verbatim ||= VERBATIM.test(line);
    const next = line.includes(':') && (TIMING.exec(line) ?? SBV_TIMING.exec(line));
    if (next) {
      if ((blocks > 0 && block.length === 1) || /^\s*\d+$/.test(block.at(-1) ?? '')) block.pop();
      closeBlock();
      if (timing) cues.push(toCue(timing, text));
      [timing, text, blocks] = [next, [], 0];
    } else if (next === null && /^\s*\d+:\S+\s*-+>/.test(line))
      throw lineError(number, `has the timing ${quote(line)}; write it as 00:01:02,500 --> 00:01:04,000`);
    else if (line.trim()) block.push(line.trimEnd());
    else {
      closeBlock();
      blocks ||= 1;
    }
  }
  closeBlock();
  if (timing) cues.push(toCue(timing, text));
  else if (text.length > 0 && !text[0].startsWith('WEBVTT'))
    throw lineError(1, `starts text with no cue timings; ${AS_TEXT}`);
  if (verbatim)
    return cues.map(({ lines: own, start, end, speaker }) => ({
      text: own.join(' '),
      start,
      end,
      ...(speaker && { speaker }),
    }));
  return spokenPieces(shownOnce(cues, reading), reading, true);
}
