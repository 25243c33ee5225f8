/// <reference lib="esnext.disposable" preserve="true" />

// Turns a CTC model's posteriors into timed words, greedily or by prefix beam search.

import { EarshotError, freedError, quote } from '../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import type { Input, Transcript, TranscriptSegment } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import {
  POSTERIORGRAM_OPTIONS,
  type Posteriorgram,
  type PosteriorgramOptions,
  checkFrameShift,
  toPosteriorgram,
} from '../frames/posteriorgram.js';
import { INPUT_CODES } from '../frames/row-buffer.js';
import { LanguageModel } from '../lm/language-model.js';
import {
  BOUNDARY,
  CONTINUES,
  type CtcWorkspace,
  SILENT,
  STARTS,
  SearchStruct,
  SettingsStruct,
  ctcModule,
} from '../wasm/ctc.js';
import type { Ref } from '../wasm/struct.js';
import type { Pointer } from '../wasm/workspace.js';
import { SEARCH_OPTIONS, type SearchOptions, searchSettings } from './decoder-options.js';
import { Lexicon, putBytes } from './lexicon.js';
import { Trace, alternativesOf, textOf } from './trace.js';
import { type CtcLabel, CtcVocabulary } from './vocabulary.js';
import { DEFAULT_FRAME_SHIFT, wordTimes } from './word-times.js';

export interface CtcDecoderOptions extends SearchOptions {
  /** The name of each of the model's labels. */
  columns?: readonly string[];
  /** The column of the blank. Default: found by its name. */
  blank?: number;
  /** For rows that do not say what their values are. Default 'probabilities'. */
  input?: Input;
  /** For rows that do not say how many seconds apart they are. Default 0.02. */
  frameShift?: number;
  /** The decoder keeps its own copy. */
  lm?: LanguageModel;
}

export const CTC_DECODER_OPTIONS: OptionTypes<CtcDecoderOptions> = {
  ...SEARCH_OPTIONS,
  columns: 'object',
  blank: 'number',
  input: 'string',
  frameShift: 'number',
  lm: 'object',
};

/** How to read the rows, and any search options that replace the decoder's for this call. */
export interface CtcDecodeOptions extends SearchOptions, Omit<PosteriorgramOptions, 'columns' | 'blank'> {}

const { columns: _columns, blank: _blank, ...READING_OPTIONS } = POSTERIORGRAM_OPTIONS;
export const CTC_DECODE_OPTIONS: OptionTypes<CtcDecodeOptions> = { ...READING_OPTIONS, ...SEARCH_OPTIONS };

/** Values to a kernel call. They stay in the cache, and the engine can swap in optimised code between calls. */
const CHUNK_VALUES = 2 ** 13;

function kindOf({ kind, startsWord }: CtcLabel): number {
  if (kind === 'text') return startsWord ? STARTS : CONTINUES;
  return kind === 'delimiter' ? BOUNDARY : SILENT;
}

function given<Options extends object>(options: Options): Options {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => (value ?? null) !== null),
  ) as Options;
}

/** The settings in the workspace, with what the results need of the options that they came from. */
interface Plan extends Pick<SearchOptions, 'nbest' | 'lattice'> {
  settings: Ref<'Settings'>;
  frameShift: number;
}

export class CtcDecoder {
  readonly vocabulary: CtcVocabulary;
  private workspace?: CtcWorkspace;
  private readonly options: CtcDecoderOptions;
  private readonly lexicon: Lexicon;
  /** The fields of the kernels' Settings that point into the workspace. */
  private readonly tables: {
    kinds: Pointer;
    texts: Ref<'Lines'>;
    keys: Ref<'Lines'>;
    lexicon: Ref<'Lexicon'>;
    hotwords: Ref<'Hotwords'>;
  };
  private readonly chunk: Pointer;
  /** Where the memory of one call or stream starts. */
  private readonly mark: Pointer;
  /** The utterance whose frames are being pushed. */
  private stream?: { plan: Plan; search: Ref<'Search'> };

  constructor(options: CtcDecoderOptions) {
    const { lm, ...rest } = given(checkOptions(options, CTC_DECODER_OPTIONS));
    if (lm && !(lm instanceof LanguageModel)) throw invalidOption(`${option('lm')} must be a LanguageModel`);
    this.options = rest;
    const { columns, blank, hotwords = [], frameShift = DEFAULT_FRAME_SHIFT } = this.options;
    checkFrameShift(frameShift);
    searchSettings(rest, !!lm);
    const { labels } = (this.vocabulary = new CtcVocabulary({ columns, blank }));
    const workspace = (this.workspace = ctcModule().acquire());
    try {
      this.lexicon = new Lexicon(workspace, this.vocabulary, lm);
      this.tables = {
        hotwords: this.lexicon.putHotwords(hotwords),
        kinds: workspace.put(Uint8Array.from(labels, kindOf)),
        texts: putBytes(
          workspace,
          labels.map(({ bytes }) => bytes),
        ),
        keys: this.lexicon.putKeys(),
        lexicon: lm ? this.lexicon.putLanguageModel(lm) : 0,
      };
      this.chunk = workspace.allocate(4 * Math.max(CHUNK_VALUES, labels.length));
      this.mark = workspace.top;
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** The words of one utterance. */
  decode(rows: Rows, options: CtcDecodeOptions = {}): TranscriptSegment {
    const posteriors = this.read(rows, options);
    const count = posteriors.utterances?.length ?? 1;
    if (count > 1)
      throw new EarshotError(`the rows hold ${count} utterances; call transcribe, which decodes each`);
    return this.decodeAll(posteriors, options).recordings[0].segments[0];
  }

  /** A recording for each utterance, with one segment. Its times count from the utterance's first frame. */
  transcribe(rows: Rows, options: CtcDecodeOptions = {}): Transcript {
    return this.decodeAll(this.read(rows, options), options);
  }

  /** Takes the next frames of an utterance. The search options of its first call hold until `end`. */
  push(rows: Rows, options: CtcDecodeOptions = {}): void {
    const posteriors = this.read(rows, options);
    if (!this.stream) {
      const plan = this.plan(options, posteriors);
      this.stream = { plan, search: this.open().kernels.createSearch(plan.settings) };
    }
    this.feed(this.stream.search, posteriors, 0, posteriors.frames);
  }

  /** The best words for the frames pushed so far. Later frames may change the last few. */
  peek(): TranscriptSegment {
    if (!this.stream) return this.decode([]);
    return this.result(this.stream.search, this.stream.plan);
  }

  /** The words of all the frames that were pushed. The next `push` starts another utterance. */
  end(): TranscriptSegment {
    try {
      return this.peek();
    } finally {
      this.stream = undefined;
    }
  }

  free(): void {
    this.workspace?.release();
    this.workspace = this.stream = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  private open(): CtcWorkspace {
    if (!this.workspace) throw freedError('decoder');
    return this.workspace;
  }

  private read(rows: Rows, options: CtcDecodeOptions): Posteriorgram {
    this.open();
    checkOptions(options, CTC_DECODE_OPTIONS);
    const { vocabulary } = this;
    const { columns } = vocabulary;
    const flat = ArrayBuffer.isView(rows) || (Array.isArray(rows) && typeof rows[0] !== 'object');
    const sized = flat ? ({ data: rows, dim: columns.length } as Rows) : rows;
    const input = options.input ?? (rows as Posteriorgram | undefined)?.input ?? this.options.input;
    const posteriors = toPosteriorgram(sized, { ...options, input });
    vocabulary.checkWidth(posteriors.dim);
    const column = posteriors.columns?.findIndex((name, c) => name !== columns[c]) ?? -1;
    if (column >= 0)
      throw new EarshotError(
        `column ${column} of the rows is ${quote(posteriors.columns![column])}, but the decoder's is ${quote(columns[column])}; make a decoder with these rows' ${option('columns')}`,
      );
    if (this.options.blank === undefined && (posteriors.blank ?? vocabulary.blank) !== vocabulary.blank)
      throw new EarshotError(
        `the rows' blank is column ${posteriors.blank}, but by its name the decoder's is ${vocabulary.blank}; set ${option('blank')}`,
      );
    return posteriors;
  }

  /** Takes back the memory of the last call, and puts this one's settings there. */
  private plan(options: CtcDecodeOptions, posteriors: Posteriorgram): Plan {
    if (this.stream)
      throw new EarshotError('frames have been pushed to this decoder; call end first', { code: 'CONFLICT' });
    const workspace = this.open();
    workspace.top = this.mark;
    const merged = { ...this.options, ...given(options) };
    const settings = SettingsStruct.create(workspace, {
      ...searchSettings(merged, this.tables.lexicon !== 0),
      ...this.tables,
      ...(options.hotwords && { hotwords: this.lexicon.putHotwords(options.hotwords) }),
      dim: posteriors.dim,
    });
    const frameShift = posteriors.frameShift ?? merged.frameShift ?? DEFAULT_FRAME_SHIFT;
    return { settings, frameShift, nbest: merged.nbest, lattice: merged.lattice };
  }

  private decodeAll(posteriors: Posteriorgram, options: CtcDecodeOptions): Transcript {
    const plan = this.plan(options, posteriors);
    const workspace = this.open();
    const mark = workspace.top;
    const segmentsOf = (start: number, end: number): TranscriptSegment[] => {
      workspace.top = mark;
      const search = workspace.kernels.createSearch(plan.settings);
      this.feed(search, posteriors, start, end);
      return [this.result(search, plan)];
    };
    const { utterances, frames } = posteriors;
    if (!utterances?.length) return { recordings: [{ segments: segmentsOf(0, frames) }] };
    return { recordings: utterances.map(({ id, start, end }) => ({ id, segments: segmentsOf(start, end) })) };
  }

  private feed(search: Ref<'Search'>, { data, dim, input }: Posteriorgram, first: number, end: number): void {
    const workspace = this.open();
    const step = Math.max(1, Math.floor(CHUNK_VALUES / dim));
    for (let start = first; start < end; start += step) {
      const count = Math.min(step, end - start);
      workspace.f32.set(data.subarray(start * dim, (start + count) * dim), this.chunk / 4);
      workspace.kernels.searchFrames(search, this.chunk, count, INPUT_CODES[input]);
    }
  }

  private result(search: Ref<'Search'>, plan: Plan): TranscriptSegment {
    const workspace = this.open();
    const trace = new Trace(workspace, search, this.vocabulary);
    const traced = trace.bestWords();
    const times = wordTimes(traced, SearchStruct.get(workspace, search, 'frames'), plan.frameShift);
    const words = traced.map(({ text, confidence }, i) => ({
      text,
      start: times[i].start,
      end: times[i].end,
      confidence: Math.round(1000 * confidence) / 1000,
    }));
    const text = textOf(words);
    const segment: TranscriptSegment = {
      text,
      start: words[0]?.start ?? 0,
      end: words.at(-1)?.end ?? 0,
      words,
    };
    if (!plan.nbest && !plan.lattice) return segment;
    const lattice = trace.lattice();
    if (plan.nbest) segment.alternatives = alternativesOf(lattice, text, plan.nbest);
    if (plan.lattice) segment.lattice = lattice;
    return segment;
  }
}
