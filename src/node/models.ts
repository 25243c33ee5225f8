// Models as files, streamed to and from the memory that they live in.

import { crc32 } from 'node:zlib';
import { within } from '../errors.js';
import { ModelReader, writeModel } from '../formats/model-file.js';
import { KnnClassifier } from '../posteriors/classifier.js';
import type { PosteriorIndex } from '../posteriors/posterior-index.js';
import type { Translator } from '../translation/translator.js';
import { displayName, withFile } from './input.js';
import { writeFileAtomic } from './output.js';

/** Replaces the file only once the new one is whole. Do not free the model until this resolves. */
export function saveModel(path: string, model: PosteriorIndex | KnnClassifier | Translator): Promise<void> {
  return writeFileAtomic(path, 'file' in model ? [model.file] : writeModel(model.sections(), crc32));
}

/** A classifier if the file has labels, else an index. */
export function loadModel(path: string): PosteriorIndex | KnnClassifier {
  return withFile(path, (source) => KnnClassifier.read(new ModelReader(source, crc32)));
}

export function loadIndex(path: string): PosteriorIndex {
  const model = loadModel(path);
  return model instanceof KnnClassifier ? model.index : model;
}

export function loadClassifier(path: string): KnnClassifier {
  const model = loadModel(path);
  return within(displayName(path), () => KnnClassifier.require(model));
}
