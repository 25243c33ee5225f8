// Models as files, streamed to and from the memory that they live in.

import { crc32 } from 'node:zlib';
import { EarshotError } from '../core/errors.js';
import { ModelReader, writeModel } from '../core/model-file.js';
import { KnnClassifier, readClassifier } from '../classify/classifier.js';
import { type Model, indexOf, readModel, sectionsOf } from '../classify/model.js';
import { type PosteriorIndex, storeOf } from '../search/posterior-index.js';
import type { Translator } from '../translation/translator.js';
import { statsOf } from './file-use.js';
import { onPath, withFile } from './input.js';
import { targetOf, versionOf, withOutputs } from './output.js';

/** The files that a model was loaded from or saved to, by real path, as they were then. */
type KnownFiles = Map<string, { version?: string; labelled: boolean }>;
const knownFiles = new WeakMap<object, KnownFiles>();

function filesOf(model: Model | Translator): KnownFiles {
  const key = 'file' in model ? model : indexOf(model);
  if (!knownFiles.has(key)) knownFiles.set(key, new Map());
  return knownFiles.get(key)!;
}

function piecesOf(model: Model): Iterable<Uint8Array> {
  const [store, sections] = [storeOf(indexOf(model)), sectionsOf(model)];
  const { revision } = store;
  return (function* () {
    for (const piece of writeModel(sections, crc32)) {
      yield piece;
      store.checkRevision(revision);
    }
  })();
}

/**
 * Replaces the file only once the new one is whole. Freeing or changing the model before then rejects the call.
 * So does any other write to the file since this model was loaded from it or saved to it, with the code CONFLICT.
 */
export async function saveModel(
  path: string,
  model: PosteriorIndex | KnnClassifier | Translator,
): Promise<void> {
  const pieces = 'file' in model ? [model.file] : piecesOf(model);
  const [files, labelled] = [filesOf(model), model instanceof KnnClassifier];
  const target = onPath(path, () => targetOf(path));
  const known = files.get(target);
  if (known?.labelled && !labelled && statsOf(target)) {
    const message = `${path}: it has labels, which saving its index alone would lose; save the classifier, or to another file`;
    throw new EarshotError(message, { code: 'CONFLICT' });
  }
  const written = await withOutputs([path], async ([file]) => {
    file.expect(known?.version);
    await file.write(pieces);
    return file;
  });
  files.set(target, { version: written.version, labelled });
}

function load<M extends Model>(path: string, read: (reader: ModelReader) => M): M {
  // Taken first: if the file is replaced meanwhile, a save is refused where it could have been allowed.
  const version = path === '-' ? undefined : versionOf(statsOf(path));
  const model = withFile(path, (source) => read(new ModelReader(source, crc32)));
  if (version)
    filesOf(model).set(
      onPath(path, () => targetOf(path)),
      { version, labelled: model instanceof KnnClassifier },
    );
  return model;
}

/** A classifier if the file has labels, else an index. */
export function loadModel(path: string): PosteriorIndex | KnnClassifier {
  return load(path, readModel);
}

export function loadIndex(path: string): PosteriorIndex {
  const index = indexOf(loadModel(path));
  storeOf(index).labelled = false;
  return index;
}

export function loadClassifier(path: string): KnnClassifier {
  return load(path, readClassifier);
}

/** Runs `use`, and then frees the model. */
export async function withModel<M extends Model, T>(model: M, use: (model: M) => T | Promise<T>): Promise<T> {
  try {
    return await use(model);
  } finally {
    model.free();
  }
}
