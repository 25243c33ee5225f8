// The inside of a classifier: stored rows, a label for each, and the settings of their vote.

import { EarshotError, quote } from '../core/errors.js';
import { type ModelReader, type Section, damagedModel, jsonSection } from '../core/model-file.js';
import { invalidOption, option } from '../core/options.js';
import type { Label, Progress, RowRange } from '../core/types.js';
import { requireUtterances } from '../frames/context.js';
import type { Posteriorgram } from '../frames/posteriorgram.js';
import type { Ids } from '../search/ids.js';
import { isHashed } from '../search/modes.js';
import { toScope } from '../search/posterior-index.js';
import type { RowStore } from '../search/row-store.js';
import { ALL_ROWS_K, type DefaultK, FINER_K, ONE_BIT_K, chooseDefaultK } from './default-k.js';
import {
  type LabelColumns,
  type LabelledSample,
  evenSample,
  findLabelColumns,
  requireColumns,
} from './label-columns.js';
import { type EncodedLabels, allocateCodes, joinLabels } from './labels.js';
import type { Request } from './predict.js';
import { type VoteOptions, type VoteSettings, toVoteSettings } from './vote-settings.js';
import { type Voters, marginsOf } from './vote.js';

/** The `classifier` section of a model file. Without `defaultK`, the default is the hashing paper's. */
interface Stored extends VoteOptions {
  classes: Label[];
  defaultK?: DefaultK;
}

export class LabelledStore<L extends Label = Label> {
  /** What is worked out from the rows when first needed, and forgotten when they change. */
  private known: { columns?: Map<unknown, LabelColumns | undefined>; margins?: Uint8Array } = {};
  private classSizes?: Int32Array;

  constructor(
    readonly store: RowStore,
    public labels: EncodedLabels<L>,
    readonly settings: Readonly<VoteSettings>,
    public defaultK?: DefaultK,
  ) {
    store.labelled = true;
  }

  static read(store: RowStore, reader: ModelReader): LabelledStore {
    const { classes, defaultK, ...settings } = reader.json<Stored>('classifier') ?? {};
    if (!Array.isArray(classes)) throw damagedModel('it lists no classes');
    const codes = reader.into('labels', allocateCodes(classes.length, store.span));
    if (store.size > 0 && codes.some((code) => code >= classes.length))
      throw damagedModel('a label is not among its classes');
    if (
      defaultK &&
      !(Number.isInteger(defaultK.k) && defaultK.k >= 1 && defaultK.k <= ALL_ROWS_K && defaultK.rows >= 0)
    )
      throw damagedModel('its default k is malformed');
    return new LabelledStore(store, { classes, codes }, toVoteSettings(settings, store.modes), defaultK);
  }

  sections(): Section[] {
    const { classes, codes } = this.labels;
    const stored: Stored = { classes, ...this.settings, defaultK: this.defaultK };
    return [...this.store.sections(), jsonSection('classifier', stored), ['labels', codes]];
  }

  /** Chooses the default k again if the rows have doubled since it was last chosen. A shard leaves that to the merged model. */
  updateDefaultK(): this {
    const { store, defaultK } = this;
    if (defaultK && store.size >= 2 * defaultK.rows && store.size > 0 && !store.description.shard)
      this.defaultK = chooseDefaultK(store, this.voters({ spread: 0 }), this.settings.weights);
    return this;
  }

  /** How the labels stand for columns. The queries' names serve where the exemplars had none. */
  labelColumns(queryNames?: readonly string[]): LabelColumns | undefined {
    const { store, labels } = this;
    const { dim, columns: names = queryNames } = store.description;
    const [found, key] = [(this.known.columns ??= new Map()), names === queryNames && names?.join('\n')];
    const sample = (): ReturnType<LabelledSample> => {
      const rows = evenSample(store.span).filter((row) => store.holds(row));
      return { rows: store.readRows(rows), codes: rows.map((row) => labels.codes[row]) };
    };
    if (!found.has(key)) found.set(key, findLabelColumns(labels.classes, dim, names, sample));
    return found.get(key);
  }

  /** The labels for one call's vote. Rows outside `among` lend no label to a spread, just as removed rows do not. */
  voters({ spread, among }: Pick<Request, 'spread' | 'among'>): Voters {
    const { store, labels } = this;
    const voters = { codes: labels.codes, classCount: labels.classes.length };
    if (spread === 0) return voters;
    const marginsAmong = (rows: Int32Array): Uint8Array =>
      marginsOf(store.span, store.description.utterances!, rows);
    if (among) return { ...voters, margins: marginsAmong(among) };
    this.known.margins ??= marginsAmong(store.heldRows());
    return { ...voters, margins: this.known.margins };
  }

  /** Checks a call's options against the model and the queries. */
  request(queries: Posteriorgram, options: VoteOptions & { among?: Ids }): Request {
    const { store, defaultK } = this;
    if (store.description.shard)
      throw new EarshotError(
        'the model is one shard of the exemplars, but a vote needs them all; merge the models, or shard the queries',
      );
    const { k, ...settings } = toVoteSettings(options, store.modes, this.settings);
    const { among } = toScope(store, queries, { mode: settings.mode, among: options.among });
    const voting = among?.length ?? store.size;
    if (voting === 0) throw new EarshotError(`no exemplar is left to vote; ${among ? 'allow' : 'add'} some`);
    if (settings.spread > 0) {
      if (!store.description.utterances)
        throw invalidOption(
          `the exemplars had no utterance bounds; fit again with them, or leave ${option('spread')} at 0`,
        );
      requireUtterances(queries);
    }
    const columns =
      settings.mix > 0 ? requireColumns(this.labels.classes, this.labelColumns(queries.columns)) : undefined;
    // A k that was chosen on many rows is too large for a few of them.
    const most = !defaultK
      ? ALL_ROWS_K
      : Math.min(defaultK.k, 2 * voting > defaultK.rows ? Infinity : Math.floor(Math.sqrt(voting)));
    const ks = {
      k: k ?? Math.min(most, isHashed(settings.mode) ? FINER_K : ALL_ROWS_K),
      oneBitK: k ?? Math.min(most, ONE_BIT_K),
    };
    return { ...settings, ...ks, queries, columns, among };
  }

  add(rows: Posteriorgram, given: EncodedLabels<L>, onProgress?: Progress): RowRange {
    const { settings, labels } = this;
    const [first = given.classes[0]] = labels.classes;
    if (given.classes.some((label) => typeof label !== typeof first))
      throw new EarshotError(
        `the model's labels are ${typeof first}s, such as ${quote(first)}, but these are not; use the same kind`,
      );
    const all = joinLabels([labels, given]);
    if (settings.mix > 0) requireColumns(all.classes, this.labelColumns());
    if (settings.spread > 0) requireUtterances(rows);
    const ids = this.store.add(rows, onProgress);
    [this.labels, this.known, this.classSizes] = [all, {}, undefined];
    this.updateDefaultK();
    return ids;
  }

  /** A class goes with its last row, so that nothing in the model names what was removed. */
  remove(rows: Int32Array): void {
    const { classes, codes } = this.labels;
    if (!this.classSizes) {
      this.classSizes = new Int32Array(classes.length);
      for (const row of this.store.heldRows()) this.classSizes[codes[row]]++;
    }
    const sizes = this.classSizes;
    this.store.remove(rows, () => {
      for (const row of rows) {
        sizes[codes[row]]--;
        codes[row] = 0;
      }
      this.known = {};
      if (!sizes.includes(0)) return;
      let left = 0;
      const renumbered = sizes.map((size) => (size > 0 ? left++ : 0));
      this.labels = {
        classes: classes.filter((_, code) => sizes[code] > 0),
        codes: allocateCodes(left, codes.length),
      };
      for (let row = 0; row < codes.length; row++) this.labels.codes[row] = renumbered[codes[row]];
      this.classSizes = sizes.filter((size) => size > 0);
    });
  }
}
