// The built-in model. models/README.md gives its licence and credit.

import { fromBase64 } from '../wasm/binary.js';
import { model } from './models/english.js';
import { Tagger } from './tagger.js';

/** A new tagger for English speech, which the caller may free. */
export function englishTagger(): Tagger {
  return Tagger.fromBytes(fromBase64(model));
}
