// Decoding in one call.

import { type OptionTypes, checkOptions, pickOptions } from '../core/options.js';
import type { Transcript } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import {
  CTC_DECODER_OPTIONS,
  CTC_DECODE_OPTIONS,
  type CtcDecodeOptions,
  CtcDecoder,
  type CtcDecoderOptions,
} from './decoder.js';

export interface TranscribeOptions extends CtcDecoderOptions, CtcDecodeOptions {}

export const TRANSCRIBE_OPTIONS: OptionTypes<TranscribeOptions> = {
  ...CTC_DECODER_OPTIONS,
  ...CTC_DECODE_OPTIONS,
};

/**
 * A recording for each utterance. It is greedy unless an option needs a search. Each call loads the language model
 * again, so keep a CtcDecoder for more than one.
 */
export function transcribe(rows: Rows, options: TranscribeOptions = {}): Transcript {
  checkOptions(options, TRANSCRIBE_OPTIONS);
  const { columns, blank, ...rest } = options;
  const described = rows as Pick<TranscribeOptions, 'columns' | 'blank'> | undefined;
  using decoder = new CtcDecoder({
    ...pickOptions<CtcDecoderOptions>(rest, CTC_DECODER_OPTIONS),
    columns: columns ?? described?.columns,
    blank: blank ?? described?.blank,
  });
  const { hotwords: _, ...reading } = pickOptions<CtcDecodeOptions>(rest, CTC_DECODE_OPTIONS);
  return decoder.transcribe(rows, reading);
}
