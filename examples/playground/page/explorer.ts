// One stretch of the queries, and the neighbours of the chosen frame.

import { type Input, type Label, type Matrix, type PosteriorIndex, type RowRange, quantize } from 'earshot';
import { byId, element, percent, tableRow, whole } from './dom.js';
import type { Data } from './files.js';
import { FRAME_WIDTH, drawPosteriorgram } from './posteriorgram.js';

const MOST_FRAMES = 1500;
const [MOST_STRETCHES, MOST_LISTED] = [2000, 20];
const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -50,
  PageUp: 50,
  Home: -Infinity,
  End: Infinity,
};

export interface View extends Data {
  index: PosteriorIndex;
  predictions?: Label[];
  k: number;
  input: Input;
}

interface Stretch extends RowRange {
  name: string;
  utterance: RowRange;
}

let view: View | undefined;
let stretches: Stretch[] = [];
let frame = 100;

function rowsOf({ data, dim, columns }: Matrix, start: number, end: number): Matrix {
  return { data: data.subarray(start * dim, end * dim), dim, columns };
}

function nameOf(label: Label): string {
  return String((typeof label === 'number' && view!.exemplars.columns?.[label]) || label);
}

function stretch(): Stretch {
  return stretches[byId<HTMLSelectElement>('stretch').selectedIndex];
}

function choose(wanted: number): void {
  if (!view?.index.byteLength) return;
  const { index, exemplars, queries, labels, predictions, truth, k, input } = view;
  const { start, end, utterance } = stretch();
  frame = Math.min(Math.max(wanted, 0), end - start - 1);
  const row = start + frame;
  const [from, to] = [
    Math.max(utterance.start, row + index.context[0]),
    Math.min(utterance.end, row + index.context.at(-1)! + 1),
  ];
  const around = { ...rowsOf(queries, from, to), utterances: [{ id: '', start: 0, end: to - from }] };
  const listed = Math.min(k, MOST_LISTED, index.size);
  const { ids, distances } = index.search(around, { k: listed });
  const rows = Array.from({ length: listed }, (_, rank) => {
    const slot = (row - from) * listed + rank;
    const { data } = quantize(rowsOf(exemplars, ids[slot], ids[slot] + 1), { input }).posteriors;
    const top = data.reduce((best, value, c) => (value > data[best] ? c : best), 0);
    const label = element('b', '', labels ? nameOf(labels[ids[slot]]) : '');
    return tableRow(
      [label, distances[slot].toPrecision(3), `${nameOf(top)} ${percent(data[top])}`, whole(ids[slot])],
      [1, 3],
    );
  });
  byId('neighbours').replaceChildren(...rows);
  const title = `Frame ${whole(row - utterance.start)}${predictions ? `: predicted ${nameOf(predictions[row])}` : ''}${truth ? `, truly ${nameOf(truth[row])}` : ''}`;
  byId('frame-title').textContent = title;
  Object.assign(byId('gram'), {
    ariaValueMin: 0,
    ariaValueMax: end - start - 1,
    ariaValueNow: frame,
    ariaValueText: title,
  });
  Object.assign(byId('cursor').style, { left: `${frame * FRAME_WIDTH}px`, width: `${FRAME_WIDTH}px` });
  const scroller = byId('scroller');
  const left = frame * FRAME_WIDTH - scroller.scrollLeft;
  if (left < 0 || left > scroller.clientWidth - FRAME_WIDTH)
    scroller.scrollLeft += left - scroller.clientWidth / 2;
}

function draw(): void {
  if (!view) return;
  const { start, end } = stretch();
  const names = (labels?: ArrayLike<Label>): string[] | undefined =>
    labels && Array.from({ length: end - start }, (_, i) => nameOf(labels[start + i]));
  const quantized = quantize(rowsOf(view.queries, start, end), {
    bits: Number(byId('bits').value),
    input: view.input,
  });
  drawPosteriorgram(quantized, names(view.predictions), names(view.truth));
  choose(frame);
}

export function hideExplorer(): void {
  view = undefined;
  byId('explorer').hidden = true;
}

export function explore(shown: View): void {
  const { data, dim, utterances = [{ id: 'All rows', start: 0, end: data.length / dim }] } = shown.queries;
  stretches = utterances
    .flatMap((utterance) => {
      const { id, start, end } = utterance;
      return Array.from({ length: Math.ceil((end - start) / MOST_FRAMES) }, (_, i) => ({
        name: i > 0 ? `${id}, from ${whole(i * MOST_FRAMES)}` : id,
        start: start + i * MOST_FRAMES,
        end: Math.min(end, start + (i + 1) * MOST_FRAMES),
        utterance,
      }));
    })
    .slice(0, MOST_STRETCHES);
  if (stretches.length === 0) return hideExplorer();
  const select = byId<HTMLSelectElement>('stretch');
  const before = select.value;
  select.replaceChildren(...stretches.map(({ name }) => new Option(name, name, false, name === before)));
  view = shown;
  byId('explorer').hidden = false;
  draw();
}

for (const id of ['stretch', 'bits']) byId(id).addEventListener('change', draw);
byId('gram').addEventListener('click', ({ offsetX }) => choose(Math.floor(offsetX / FRAME_WIDTH)));
byId('gram').addEventListener('keydown', (event) => {
  if (!(event.key in MOVES)) return;
  event.preventDefault();
  choose(frame + MOVES[event.key]);
});
