// Tells media files by their first bytes, and reads what their headers promise.

import { latin1, viewOf } from '../core/byte-reader.js';

/** 'other' is audio or video that only ffmpeg decodes. */
export type Container = 'wav' | 'flac' | 'mp3' | 'opus' | 'other';

/** The bytes that `containerOf` needs. */
export const SIGNATURE_BYTES = 1024;

/** Patterns over the bytes in hexadecimal, or as text. The first that fits decides. */
const SIGNATURES: [Container, 'hex' | 'text', RegExp][] = [
  ['wav', 'text', /^RIFF.{4}WAVE/s],
  ['flac', 'text', /^fLaC/],
  ['opus', 'text', /^OggS.{24}OpusHead/s],
  // A frame of MPEG audio, layer III, perhaps after zeros. The UTF-16 mark FF FE would be one of layer I.
  ['mp3', 'hex', /^(00)*ff[ef][23ab]/],
  // MP4 and QuickTime; AVI, AIFF and Wave64; then formats that start with their name.
  [
    'other',
    'text',
    /^(\0.{3}(ftyp|moov|mdat|wide)|RIFF.{4}AVI |FORM.{4}AIF|(RF64|BW64|RIFX).{4}WAVE|riff\.\x91)/s,
  ],
  ['other', 'text', /^(OggS\0|caff\0|\.snd\0|NIST_1A\n|#!AMR|wvpk|\.RMF\0)/],
  // Matroska, WMA, FLV, MPEG program streams, AC-3, AAC and MPEG layer II; then MPEG transport streams.
  ['other', 'hex', /^(1a45dfa3|3026b275|464c5601|000001ba|0b77|ff[ef][014589cd])/],
  ['other', 'hex', /^(.{8})?4740(.{372}|.{380})47/],
];

export function containerOf(start: Uint8Array): Container | undefined {
  const bytes = start.subarray(0, SIGNATURE_BYTES);
  const forms = {
    text: latin1(bytes),
    hex: Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
  };
  return SIGNATURES.find(([, form, pattern]) => pattern.test(forms[form]))?.[0];
}

/** The length of the ID3 tag that may stand before MP3, FLAC or AAC, or 0. Its size has seven bits in each byte. */
export function tagLength(start: Uint8Array): number {
  if (start.length < 10 || latin1(start.subarray(0, 3)) !== 'ID3' || start[3] > 4) return 0;
  const footer = start[5] & 0x10 ? 10 : 0;
  return 10 + footer + start.subarray(6, 10).reduce((size, byte) => 128 * size + (byte & 127), 0);
}

/** The samples in each channel, from the 36 bits in FLAC's first block; 0 if the encoder did not know. */
export function flacLength(start: Uint8Array): number {
  return start.length < 26 ? 0 : (start[21] & 15) * 2 ** 32 + viewOf(start).getUint32(22);
}

/** The samples that an MP3's Xing or Info frame counts, or 0. They include the encoder's padding, under four frames. */
export function mp3Length(start: Uint8Array): { promised: number; slack: number } {
  const at = latin1(start.subarray(0, 48)).search(/(Xing|Info)\0{3}/);
  const counted = at >= 0 && start.length >= at + 12 && start[at + 7] & 1;
  const frameSamples = start[1] & 8 ? 1152 : 576;
  return { promised: counted ? viewOf(start).getUint32(at + 8) * frameSamples : 0, slack: 4 * 1152 };
}

/** A page of Ogg starts with 27 bytes, the last of which counts the bytes that give the lengths of its segments. */
export const OGG_HEADER_BYTES = 27 + 255;

/** The length of the page that starts here, if one does, and whether it ends its stream. */
export function oggPage(start: Uint8Array): { length: number; last: boolean } | undefined {
  if (start.length < 27 || latin1(start.subarray(0, 4)) !== 'OggS') return undefined;
  const length = start.subarray(27, 27 + start[26]).reduce((sum, bytes) => sum + bytes, 27 + start[26]);
  return { length, last: (start[5] & 4) > 0 };
}
