// Language models by path.

import { crc32 } from 'node:zlib';
import { latin1 } from '../core/byte-reader.js';
import { MODEL_MAGIC, ModelReader } from '../core/model-file.js';
import { openContent } from '../formats/gzip.js';
import { readArpa } from '../formats/models/arpa.js';
import { LanguageModel } from '../lm/language-model.js';
import { readLanguageModel } from '../lm/ngram-file.js';
import { collectNgrams } from '../lm/ngrams.js';
import { withFile } from './input.js';

/** A model file or an ARPA file, gzipped or not, whatever its name. */
export function loadLanguageModel(path: string): LanguageModel {
  return withFile(path, (source) => {
    const content = openContent(source);
    return new LanguageModel(
      latin1(content.peek(MODEL_MAGIC.length)) === MODEL_MAGIC
        ? readLanguageModel(new ModelReader(content, crc32))
        : collectNgrams(readArpa(content)),
    );
  });
}
