// Models as files, streamed to and from the memory that they live in.

import { crc32 } from 'node:zlib';
import { within } from '../core/errors.js';
import { ModelReader, writeModel } from '../core/model-file.js';
import { KnnClassifier, type Model, indexOf } from '../classify/classifier.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { Translator } from '../translation/translator.js';
import { displayName, withFile } from './input.js';
import { writeFileAtomic } from './output.js';

function piecesOf(model: Model): Iterable<Uint8Array> {
  const [index, sections] = [indexOf(model), model.sections()];
  const { edition } = index;
  return (function* () {
    for (const piece of writeModel(sections, crc32)) {
      yield piece;
      index.checkEdition(edition);
    }
  })();
}

/** Replaces the file only once the new one is whole. Freeing or changing the model before then rejects the call. */
export async function saveModel(
  path: string,
  model: PosteriorIndex | KnnClassifier | Translator,
): Promise<void> {
  return writeFileAtomic(path, 'file' in model ? [model.file] : piecesOf(model));
}

/** A classifier if the file has labels, else an index. */
export function loadModel(path: string): PosteriorIndex | KnnClassifier {
  return withFile(path, (source) => KnnClassifier.read(new ModelReader(source, crc32)));
}

export function loadIndex(path: string): PosteriorIndex {
  return Object.assign(indexOf(loadModel(path)), { labelled: false });
}

export function loadClassifier(path: string): KnnClassifier {
  const model = loadModel(path);
  return within(displayName(path), () => KnnClassifier.require(model));
}
