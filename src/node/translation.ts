// Translation models and parallel text by path.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { EarshotError, formatCount, quote, within } from '../core/errors.js';
import { readLines } from '../formats/lines.js';
import { lineError } from '../formats/table.js';
import { checkParallel } from '../lm/sequences.js';
import type { Corpus } from '../translation/train.js';
import { Translator } from '../translation/translator.js';
import { statsOf } from './file-use.js';
import { displayName, onPath, withFile } from './input.js';

const CORPUS_FILE = /\.(source|target|jsonl)$/;

export function loadTranslator(path: string): Translator {
  return withFile(path, (source) => Translator.read(source, crc32));
}

export function loadLines(path: string): string[] {
  return withFile(path, (source) => [...readLines(source)]);
}

/** A source file, and its one or more target files. */
export function loadParallel(
  source: string,
  targets: readonly string[],
): { source: string[]; targets: string[][] } {
  const lines = loadLines(source);
  const others = targets.map(loadLines);
  // Editors add blank lines at the end, where they cannot shift anything.
  const last = Math.min(lines.length, ...others.map(({ length }) => length));
  for (const own of [lines, ...others]) if (own.slice(last).every((line) => !line.trim())) own.length = last;
  for (const [i, target] of targets.entries())
    checkParallel(displayName(source), lines, displayName(target), others[i]);
  return { source: lines, targets: others };
}

/** The files of a corpus that `writeCorpus` wrote: named by its folder, by FOLDER/NAME, or by one of them. */
function corpusFiles(path: string): string[] {
  let stem = path.replace(CORPUS_FILE, '');
  if (statsOf(path)?.isDirectory()) {
    const files = onPath(path, () => readdirSync(path)).filter((name) => CORPUS_FILE.test(name));
    const names = [...new Set(files.map((name) => name.replace(CORPUS_FILE, '')))];
    if (names.length === 0)
      throw new EarshotError(
        `${path}: the folder holds no corpus; name one with NAME.source and NAME.target, or NAME.jsonl`,
      );
    if (names.length > 1)
      throw new EarshotError(
        `${path}: the folder holds ${formatCount(names.length)} corpora; name one, such as ${join(path, names[0])}`,
      );
    stem = join(path, names[0]);
  }
  const asJson = path.endsWith('.jsonl') || (!existsSync(`${stem}.source`) && existsSync(`${stem}.jsonl`));
  return asJson ? [`${stem}.jsonl`] : [`${stem}.source`, `${stem}.target`];
}

function parsePair(line: string, number: number): { source: string; target: string } {
  try {
    const pair = JSON.parse(line);
    if (typeof pair.source === 'string' && typeof pair.target === 'string') return pair;
  } catch {
    // Reported below.
  }
  throw lineError(number, `is ${quote(line)}; give a JSON object with a source and a target`);
}

export function loadCorpus(path: string): Corpus {
  const [first, second] = corpusFiles(path);
  if (second) {
    const { source, targets } = loadParallel(first, [second]);
    return { source, target: targets[0] };
  }
  const lines = loadLines(first);
  const pairs = within(first, () => lines.flatMap((line, i) => (line.trim() ? parsePair(line, i + 1) : [])));
  return { source: pairs.map(({ source }) => source), target: pairs.map(({ target }) => target) };
}
