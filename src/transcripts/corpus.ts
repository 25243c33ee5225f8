/// <reference lib="esnext.disposable" preserve="true" />

// Training corpora from recogniser output (Peitz et al. 2012, sections 3 and 5.1), built a talk at a time.

import { EarshotError, formatCount, freedError, quote, within } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkOptions, invalidOption, option } from '../core/options.js';
import { checkLines } from '../text/references.js';
import { type Unit, lacksSpaces } from '../text/words.js';
import { type CorpusCounts, type CorpusReport, type Totals, reportOf } from './corpus-report.js';
import { pseudoAsr } from './pseudo-asr.js';
import type { Hypothesis } from './recognition.js';
import { type Resegmented, resegment } from './resegment.js';
import { type Numbered, Vocabulary, WordCounts } from './word-counts.js';

/** Source, then target. `pseudo` is the manual transcript without case and punctuation. */
export const CORPUS_KINDS = [
  'pseudo-translation',
  'asr-translation',
  'asr-transcript',
  'pseudo-transcript',
] as const;
type Kind = (typeof CORPUS_KINDS)[number];

export interface Talk {
  id: string;
  /** The manual transcript, a sentence a line. */
  transcript: readonly string[];
  /** Line for line. */
  translation?: readonly string[];
  /** A talk with none, or an empty one, is left out of the asr corpora and reported. */
  recognition?: Hypothesis;
  /** Several recognitions of the whole talk, best first, in place of `recognition`. Each adds its own pairs. */
  nbest?: readonly Hypothesis[];
}

export interface CorpusOptions {
  /** Kinds, or several joined by + to concatenate them. Default: asr-translation, or asr-transcript if the first talk has no translation. */
  corpora?: readonly string[];
  /** Leaves out recognised segments whose word error rate, as a fraction, is above this. */
  maxWer?: number;
  unit?: Unit;
}

export const CORPUS_OPTIONS: OptionTypes<CorpusOptions> = {
  corpora: 'object',
  maxWer: 'number',
  unit: 'string',
};

export interface Pair {
  source: string;
  target: string;
  talk: string;
  /** In the talk, from 1. */
  line: number;
  /** For recognised text: its place in the n-best list, from 1, and its word error rate. */
  rank?: number;
  wer?: number;
}

/** The lines of one recognition, or of the pseudo text, that make pairs. Lists pass between threads faster than pairs do. */
export interface KeptLines {
  lines: number[];
  sources: string[];
  /** For recognised text. */
  rank?: number;
  wers: number[];
}

export type KeptTalk = Map<Kind, KeptLines[]>;

export function pairsOf(
  talk: Talk,
  corpora: ReadonlyMap<string, Kind[]>,
  kept: KeptTalk,
): Record<string, Pair[]> {
  const entries = Array.from(corpora, ([name, kinds]): [string, Pair[]] => {
    const pairs: Pair[] = [];
    for (const kind of kinds) {
      const targets = kind.endsWith('translation') ? talk.translation! : talk.transcript;
      for (const { lines, sources, rank, wers } of kept.get(kind)!) {
        for (let i = 0; i < lines.length; i++)
          pairs.push({
            source: sources[i],
            target: targets[lines[i]],
            talk: talk.id,
            line: lines[i] + 1,
            rank,
            wer: wers[i],
          });
      }
    }
    return [name, pairs];
  });
  return Object.fromEntries(entries);
}

class Tally {
  sentences = 0;
  empty = 0;
  filtered = 0;
  readonly source = new WordCounts();
  readonly target = new WordCounts();
}

/** Checks the options, and gives the kinds that each corpus joins. */
export function parseCorpora({ corpora, maxWer }: CorpusOptions): Map<string, Kind[]> {
  if (!((maxWer ?? 0) >= 0))
    throw invalidOption(`${option('maxWer')} must be a fraction such as 0.5, not ${quote(maxWer)}`);
  return new Map(
    (corpora ?? []).map((name) => [
      name,
      name.split('+').map((kind) => checkChoice('each corpus', kind as Kind, CORPUS_KINDS)),
    ]),
  );
}

export class CorpusBuilder {
  private corpora?: Map<string, Kind[]>;
  private readonly tallies = new Map<Kind, Tally>();
  private words?: Vocabulary;
  /** @internal */
  readonly totals: Totals = { talks: 0, skipped: [], errors: 0, words: 0 };

  constructor(private readonly options: CorpusOptions = {}) {
    parseCorpora(checkOptions(options, CORPUS_OPTIONS));
    if (options.corpora) this.choose(options.corpora);
    this.words = new Vocabulary();
  }

  private get vocabulary(): Vocabulary {
    if (!this.words) throw freedError('corpus builder');
    return this.words;
  }

  /** The translation paper's main corpus or, without translations, the one for post-processing. */
  static defaults(translated: boolean): string[] {
    return [translated ? 'asr-translation' : 'asr-transcript'];
  }

  /** Every corpus of the translation paper that such talks allow. */
  static all(translated: boolean): string[] {
    const translations = ['pseudo-translation', 'asr-translation', 'asr-translation+pseudo-translation'];
    return [...(translated ? translations : []), 'asr-transcript', 'pseudo-transcript'];
  }

  private choose(names: readonly string[]): Map<string, Kind[]> {
    this.corpora = parseCorpora({ corpora: names });
    for (const kind of [...this.corpora.values()].flat()) this.tallies.set(kind, new Tally());
    return this.corpora;
  }

  /** The talk's pairs for each corpus. Nothing of it is kept but its word counts. */
  add(talk: Talk): Record<string, Pair[]> {
    const corpora = this.corpora ?? this.choose(CorpusBuilder.defaults(talk.translation !== undefined));
    return pairsOf(talk, corpora, this.keep(talk));
  }

  /** @internal */
  keep(talk: Talk): KeptTalk {
    return within(`talk ${quote(talk.id)}`, () => this.linesOf(talk));
  }

  private cut({ id, transcript, recognition, nbest }: Talk): Resegmented[] {
    const cuts =
      transcript.length === 0
        ? []
        : (nbest ?? [recognition ?? '']).map((hypothesis) =>
            resegment({ reference: transcript, hypothesis, unit: this.options.unit }),
          );
    const heard = cuts.filter(({ segments }) => segments.some(Boolean));
    if (heard.length === 0) this.totals.skipped.push(id);
    this.totals.errors += heard[0]?.errors ?? 0;
    this.totals.words += heard[0]?.referenceWords ?? 0;
    return heard;
  }

  private linesOf(talk: Talk): KeptTalk {
    const { vocabulary } = this;
    const transcript = checkLines('the transcript', talk.transcript);
    const needs = (side: string): boolean => [...this.tallies.keys()].some((kind) => kind.includes(side));
    if (needs('translation') && talk.translation?.length !== transcript.length) {
      const has = talk.translation
        ? `${formatCount(talk.translation.length)} lines of translation`
        : 'no translation';
      throw new EarshotError(
        `it has ${formatCount(transcript.length)} lines of transcript but ${has}; give a line for each, or ask only for corpora that end in -transcript`,
      );
    }
    const cuts = needs('asr') ? this.cut(talk) : [];
    const pseudo = needs('pseudo') ? transcript.map(pseudoAsr) : [];
    this.totals.talks++;

    const numbered = new Map<readonly string[], Numbered>();
    const count = (counts: WordCounts, text: readonly string[], lines: number[]): void => {
      if (!numbered.has(text)) numbered.set(text, vocabulary.number(text, lacksSpaces(text)));
      counts.add(numbered.get(text)!, lines, vocabulary.size);
    };
    const result: KeptTalk = new Map();
    for (const [kind, tally] of this.tallies) {
      const targets = kind.endsWith('translation')
        ? checkLines('the translation', talk.translation!)
        : transcript;
      const lists = (kind.startsWith('asr') ? cuts : [undefined]).map((cut, i) => {
        const sources = cut?.segments ?? pseudo;
        const kept: KeptLines = { lines: [], sources: [], rank: cut && i + 1, wers: [] };
        for (let line = 0; line < sources.length; line++) {
          const wer = cut && cut.segmentErrors[line] / (cut.segmentWords[line] || 1);
          if (!sources[line] || !targets[line].trim()) tally.empty++;
          else if (wer! > (this.options.maxWer ?? Infinity)) tally.filtered++;
          else {
            kept.lines.push(line);
            kept.sources.push(sources[line]);
            if (cut) kept.wers.push(wer!);
          }
        }
        count(tally.source, sources, kept.lines);
        count(tally.target, targets, kept.lines);
        tally.sentences += kept.lines.length;
        return kept;
      });
      result.set(kind, lists);
    }
    return result;
  }

  /** @internal */
  counts(withWords: boolean): CorpusCounts {
    const kinds = new Map(
      Array.from(this.tallies, ([kind, tally]) => [
        kind,
        { ...tally, source: tally.source.counts, target: tally.target.counts },
      ]),
    );
    return { totals: this.totals, kinds, words: withWords ? this.vocabulary.words() : undefined };
  }

  /** The figures of the translation paper's Tables 5 to 8, so far. */
  report(): CorpusReport {
    return reportOf(this.corpora ?? new Map(), this.counts(false));
  }

  /** Gives back the vocabulary's memory. Only `report` works afterwards. */
  free(): void {
    this.words?.free();
    this.words = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
