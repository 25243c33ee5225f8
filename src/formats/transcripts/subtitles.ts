// SRT and WebVTT, read as spoken text: without markup, and without the speaker labels that Whisper's tools add.

import { decodeHTMLStrict } from 'entities/decode';
import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { lineError } from '../table.js';

const TIME = '(?:(\\d+):)?(\\d{1,2}):(\\d{1,2}(?:[.,]\\d+)?)';
const TIMING = /* @__PURE__ */ new RegExp(`^\\s*${TIME}\\s*-->\\s*${TIME}(\\s|$)`);
/** Only the tags of these formats: <unk> is a word. */
const MARKUP = /<\/?(?:[biuvc]|font|ruby|rt|lang)(?:[\s.][^<>]{0,200})?>|<[\d:.]+>|\{\\[^{}]{0,200}\}/gi;

export function looksLikeSubtitles(lines: readonly string[]): boolean {
  const first = lines.findIndex((line) => line.trim());
  return (
    first >= 0 &&
    (/^WEBVTT(\s|$)/.test(lines[first]) || lines.slice(first, first + 3).some((line) => TIMING.test(line)))
  );
}

export function withoutSpeaker(text: string): string {
  return text.replace(/^\s*\[SPEAKER_\w+\]:/, '').trim();
}

function seconds(hours: string | undefined, minutes: string, rest: string): number {
  return 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(rest.replace(',', '.'));
}

function toCue(timing: RegExpExecArray, lines: string[]): Piece {
  const text = withoutSpeaker(decodeHTMLStrict(lines.join(' ').replace(MARKUP, '')));
  return {
    text,
    start: seconds(timing[1], timing[2], timing[3]),
    end: seconds(timing[4], timing[5], timing[6]),
  };
}

export function* readSubtitles(lines: Iterable<string>): Generator<Piece, void> {
  let timing: RegExpExecArray | undefined;
  let text: string[] = [];
  /** The lines since the last blank one. They name the next cue if its timing follows them. */
  let block: string[] = [];
  let [number, blocks] = [0, 0];
  const closeBlock = (): void => {
    if (block.length > 0 && (blocks++ === 0 || !/^(NOTE|STYLE|REGION)(\s|$)/.test(block[0])))
      text = text.concat(block);
    block = [];
  };
  for (const line of lines) {
    number++;
    const next = TIMING.exec(line);
    if (next) {
      if ((blocks > 0 && block.length === 1) || /^\d+$/.test(block.at(-1) ?? '')) block.pop();
      closeBlock();
      if (timing) yield toCue(timing, text);
      [timing, text, blocks] = [next, [], 0];
    } else if (/^\s*\d+:\S+\s*-+>/.test(line))
      throw lineError(number, `has the timing ${quote(line)}; write it as 00:01:02,500 --> 00:01:04,000`);
    else if (line.trim()) block.push(line.trim());
    else {
      closeBlock();
      blocks ||= 1;
    }
  }
  closeBlock();
  if (timing) yield toCue(timing, text);
  else if (text.length > 0 && !text[0].startsWith('WEBVTT'))
    throw lineError(1, 'starts text with no cue timings; read it as plain text');
}
