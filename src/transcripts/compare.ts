// Scores several systems against one reference, and finds how they differ.

import { EarshotError, quote, within } from '../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import type { Progress } from '../core/types.js';
import { ERROR_WIDTH, confusionsOf } from '../metrics/alignment.js';
import { keywordsIn, keywords as scoreKeywords } from '../metrics/keywords.js';
import { punctuation } from '../metrics/punctuation.js';
import { type ResampleOptions, resampleSystems } from '../metrics/resample.js';
import type { Statistics } from '../metrics/statistics.js';
import { type ErrorAlignment, errorAlignment, errorTotals } from '../metrics/wer.js';
import { normalizeEnglish } from '../text/english.js';
import { isEnglish } from '../text/language.js';
import { NORMALIZER_TYPES, type Normalizer, normalizerName } from '../text/normalize.js';
import { type Unit, chooseUnit } from '../text/words.js';
import type { ComparedSystem, Comparison, ErrorTally } from './comparison.js';
import { groupBy } from './group-by.js';
import { type Paired, type PairingOptions, joinRecordings, pairTranscripts } from './pairing.js';
import { type PassageErrors, type Stretch, countByPassage, worstPassages } from './passages.js';
import { type ReferenceInput, referenceList } from './resegment.js';
import { type TranscriptInput, isTranscript, segmentsOf, toTranscript } from './transcript.js';

export interface CompareOptions
  extends Pick<ResampleOptions, 'samples' | 'seed'>, Pick<PairingOptions, 'resegment' | 'refSeparator'> {
  /** Default: 'english' for English, else 'basic'. */
  normalize?: Normalizer;
  /** A code such as 'en'. By default the reference shows whether it is English, and whether it lacks spaces. */
  language?: string;
  unit?: Unit;
}

export const COMPARE_OPTIONS: OptionTypes<CompareOptions> = {
  normalize: NORMALIZER_TYPES,
  language: 'string',
  unit: 'string',
  resegment: ['boolean', 'string'],
  refSeparator: 'string',
  samples: 'number',
  seed: 'number',
};

export interface CompareInput extends CompareOptions, Pick<PairingOptions, 'documents'> {
  reference: ReferenceInput;
  /** Each system's output, by its name. */
  systems: Record<string, TranscriptInput>;
  /** Words and phrases whose recall and precision are wanted. */
  keywords?: readonly string[];
  /** In systems. */
  onProgress?: Progress;
}

const MOST_SYSTEMS = 100;
const MOST_LISTED = 8;
/** With fewer, one of two equal systems wins on all of them more than once in twenty. */
const FEWEST_FOR_SIGNIFICANCE = 6;

interface Scored {
  name: string;
  paired: Paired;
  alignment: ErrorAlignment;
}

export function checkSystems<Output>(systems: Record<string, Output>): [string, Output][] {
  const named = systems && !Array.isArray(systems) && !isTranscript(systems) ? Object.entries(systems) : [];
  if (named.length === 0)
    throw invalidOption(`${option('systems')} must be an object with each system's output under its name`);
  if (named.length > MOST_SYSTEMS) {
    const message = `there are ${named.length} systems; compare at most ${MOST_SYSTEMS} at a time`;
    throw new EarshotError(message, { code: 'LIMIT_EXCEEDED' });
  }
  return named;
}

/** The recording of each system's lines. Unless they all know the same recordings, the whole is one. */
function recordingsOf(scored: readonly Scored[]): string[][] {
  const own = scored.map(({ paired }) => paired.lines.map(({ recording }) => recording));
  const isNamed = (ids: (string | undefined)[]): ids is string[] => !ids.includes(undefined);
  const known = own.find(isNamed);
  if (known && own.every((ids) => isNamed(ids) && new Set(ids).size === new Set(known).size))
    return own as string[][];
  return own.map((ids) => ids.map(() => ''));
}

function tallyOf({ rows }: Statistics, lines: readonly number[]): ComparedSystem['recordings'][number] {
  let [errors, referenceWords] = [0, 0];
  for (const line of lines) {
    const at = line * ERROR_WIDTH;
    errors += rows[at] + rows[at + 1] + rows[at + 2];
    referenceWords += rows[at + 3];
  }
  return { wer: errors / (referenceWords || 1), errors, referenceWords };
}

/** Each system's counts for the things that are drawn, in the layout of an alignment's rows. */
function statisticsOf({ width, score }: Statistics, tallies: readonly ErrorTally[]): Statistics {
  const rows = new Float64Array(tallies.length * width);
  for (const [at, { errors, referenceWords }] of tallies.entries())
    rows.set([errors, 0, 0, referenceWords], at * width);
  return { rows, width, score };
}

function passageTallies(counted: readonly PassageErrors[], system: number): ErrorTally[] {
  return counted.map((each) => ({
    errors: each.errors[system],
    referenceWords: each.referenceWords[system],
  }));
}

/** Normalises a line once, however many systems it is the reference of. */
function rememberingEnglish(): (line: string) => string {
  const known = new Map<string, string>();
  return (line) => known.get(line) ?? known.set(line, normalizeEnglish(line)).get(line)!;
}

function otherScores(
  { paired, alignment }: Scored,
  keywords: CompareInput['keywords'],
  normalize: Normalizer,
): Pick<ComparedSystem, 'punctuation' | 'keywords'> {
  const texts = { reference: paired.references, hypothesis: paired.hypothesis };
  const written = paired.references[0].some((line) => /[\p{Lu}\p{Terminal_Punctuation}]/u.test(line));
  const scores = written ? { punctuation: punctuation(texts) } : {};
  if (!keywords) return scores;
  // Keywords are words, and are found whatever their case, even where errors are counted otherwise.
  const reusable = alignment.unit !== 'char' && normalize !== false;
  const {
    keywords: each,
    signature: _,
    ...totals
  } = reusable
    ? keywordsIn(alignment, { keywords, normalize })
    : scoreKeywords({ ...texts, keywords, normalize: normalize || 'basic' });
  const missed = each
    .map(({ keyword, inReference, matches }) => ({ keyword, count: inReference - matches }))
    .filter(({ count }) => count > 0)
    .toSorted((a, b) => b.count - a.count);
  return { ...scores, keywords: { ...totals, missed: missed.slice(0, MOST_LISTED) } };
}

/** Output that lacks the reference's segments is scored as one sequence for each recording. */
export function compare(input: CompareInput): Comparison {
  const { language, documents, refSeparator, samples, seed, onProgress } = checkOptions(input, {
    ...COMPARE_OPTIONS,
    reference: ['string', 'object'],
    systems: 'object',
    documents: 'object',
    keywords: 'object',
    onProgress: 'function',
  });
  const given = checkSystems(input.systems);
  const transcripts = referenceList(input.reference).map((each) => toTranscript(each, 'reference'));
  const [reference] = transcripts;
  const lines = segmentsOf(reference).map(({ text }) => text);
  const unit = input.unit ?? chooseUnit(lines, language);
  const normalize = input.normalize ?? (isEnglish(lines, language) ? 'english' : 'basic');
  const normalizer = normalize === 'english' ? rememberingEnglish() : normalize;
  const pairing = { resegment: input.resegment ?? 'auto', documents, refSeparator, unit };

  const scored = given
    .map(([name, output], done) => {
      onProgress?.(done, given.length);
      const cut = within(`system ${quote(name)}`, () => pairTranscripts(transcripts, output, pairing));
      // A cut by character may fall inside a word, where joining would add a space.
      const paired = cut.cut?.unit === 'char' ? cut : joinRecordings(cut);
      const { references, hypothesis } = paired;
      const alignment = errorAlignment({ reference: references, hypothesis, normalize: normalizer, unit });
      const { signature: _, ...totals } = errorTotals(alignment);
      if (totals.referenceWords === 0)
        throw new EarshotError(`${reference.name ?? 'the reference'} has no words; check the file`);
      const system = { name, paired, alignment };
      return { ...system, totals, others: otherScores(system, input.keywords, normalize) };
    })
    .toSorted((a, b) => a.totals.wer - b.totals.wer);
  onProgress?.(given.length, given.length);
  const ranking = scored.map(({ name }) => name);
  const alignments = scored.map(({ alignment }) => alignment);

  const recordings = recordingsOf(scored);
  const linesBy = recordings.map((ids) => groupBy([...ids.keys()], (line) => ids[line]));
  const ids = [...linesBy[0].keys()];
  const byRecording = alignments.map((alignment, system) =>
    ids.map((id) => tallyOf(alignment, linesBy[system].get(id)!)),
  );

  const first = scored[0].paired.lines;
  const segmented = first.length > ids.length && recordings.every(({ length }) => length === first.length);
  const stretches: Stretch[] = segmented
    ? first.map(({ id }, line) => ({
        recording: recordings[0][line],
        segment: id ?? String(line + 1),
        lines: scored.map(() => [line]),
      }))
    : ids.map((recording) => ({ recording, lines: linesBy.map((own) => own.get(recording)!) }));
  const counted = countByPassage(alignments, stretches, unit);

  const by = ids.length > 1 ? 'recordings' : segmented ? 'segments' : 'passages';
  const drawn = alignments.map((alignment, system) =>
    by === 'segments'
      ? alignment
      : statisticsOf(alignment, by === 'recordings' ? byRecording[system] : passageTallies(counted, system)),
  );
  const { intervals, pValues, units } = resampleSystems(drawn, {
    samples,
    seed,
    // With an id for each row, a few rows get the exact test, whatever they are.
    recordings: Array.from({ length: drawn[0].rows.length / ERROR_WIDTH }, (_, row) => row),
  });

  const systems = scored.map(({ name, paired, alignment, totals, others }, at): [string, ComparedSystem] => [
    name,
    {
      ...totals,
      ...(units > 1 && { low: intervals[at].low, high: intervals[at].high }),
      recordings: byRecording[at],
      ...others,
      confusions: confusionsOf(alignment, MOST_LISTED),
      read: paired.read.hypothesis,
      paired: paired.how,
    },
  ]);
  const differences = scored.flatMap((better, a) =>
    scored.slice(a + 1).map((worse, after) => {
      const pValue = pValues[a][a + 1 + after];
      return {
        better: better.name,
        worse: worse.name,
        difference: worse.totals.wer - better.totals.wer,
        pValue,
        significant: pValue < 0.05 && units >= FEWEST_FOR_SIGNIFICANCE,
      };
    }),
  );
  return {
    read: scored[0].paired.read.reference,
    normalize: normalizerName(normalize),
    unit,
    signature: alignments[0].signature.replace(normalizerName(normalizer), normalizerName(normalize)),
    warnings: scored.flatMap(({ paired }) => paired.warnings),
    ranking,
    systems: Object.fromEntries(systems),
    recordings: ids.map((id, at) => ({ id, referenceWords: byRecording[0][at].referenceWords })),
    ...(units > 1 && { resampled: { by, count: units, enough: units >= FEWEST_FOR_SIGNIFICANCE } }),
    differences: units > 1 ? differences : [],
    passages: worstPassages(ranking, alignments, counted, unit),
  };
}
