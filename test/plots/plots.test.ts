import { quantize } from 'earshot';
import { bucketPlot, confusionPlot, posteriorgramPlot, tsnePlot } from 'earshot/plots';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { rowsFrom, seeded } from '../../bench/synthetic.js';
import { HOSTILE, hostilePlots } from '../support/plots.js';

const elements = (svg, name) => DomUtils.getElementsByTagName(name, parseDocument(svg, { xmlMode: true }));
const marks = (svg, kind) =>
  elements(svg, 'g')
    .filter(({ attribs }) => attribs['aria-label'] === kind)
    .map(({ children }) => children);

test('a posteriorgram draws a key only where the posterior reaches a half', () => {
  const svg = posteriorgramPlot(
    quantize([
      [0.9, 0.1],
      [0.6, 0.4],
      [0.4, 0.4],
      [0, 1],
    ]),
  );
  const [posteriors, keys] = marks(svg, 'bar');
  expect(posteriors).toHaveLength(6);
  expect(keys.map(({ attribs }) => Math.round(attribs.width))).toEqual([240, 120]);
});

test('t-SNE keeps far clusters apart, and repeats itself', () => {
  const random = seeded(1);
  const rows = rowsFrom(60, 4, (row, c) => random() + (c === row % 2 ? 20 : 0));
  const labels = Array.from({ length: 60 }, (_, row) => (row % 2 ? 'odd' : 'even'));
  const svg = tsnePlot(rows, labels);
  const points = marks(svg, 'dot')[0].map(({ attribs }) => attribs);
  const gap = (a, b) => Math.hypot(a.cx - b.cx, a.cy - b.cy);
  const nearest = (point) => points.toSorted((a, b) => gap(a, point) - gap(b, point))[1];
  expect(new Set(points.map(({ fill }) => fill)).size).toBe(2);
  expect(points.filter((point) => nearest(point).fill === point.fill)).toHaveLength(60);
  expect(tsnePlot(rows, labels)).toBe(svg);
});

test('a confusion plot shows each count, and a bucket plot each level', () => {
  const texts = (svg) => elements(svg, 'text').map(DomUtils.textContent);
  expect(
    texts(
      confusionPlot({
        labels: ['a', 'b'],
        counts: [
          [71, 13],
          [0, 99],
        ],
      }),
    ),
  ).toEqual(expect.arrayContaining(['71', '13', '99']));
  expect(texts(bucketPlot([[900, 600], [500]]))).toEqual(
    expect.arrayContaining(['1 bit: 2 kept', '2 bits: 1 kept']),
  );
  expect(() => bucketPlot([[]])).toThrow(/no bucket/);
});

test('markup in labels and titles stays text', () => {
  for (const svg of hostilePlots()) {
    expect(elements(svg, 'script')).toEqual([]);
    expect(elements(svg, 'text').map(DomUtils.textContent)).toContain(HOSTILE[0]);
  }
});

test('a wrong option and too much input each have their code', () => {
  const rows = rowsFrom(4, 2, (row, c) => 1 + row * c);
  const one = quantize([[1, 0]]);
  const many = Array.from({ length: 151 }, (_, i) => i);
  for (const [draw, code, message] of [
    [() => bucketPlot([[5]], { titel: 'a' }), 'INVALID_OPTION', /no option "titel"/],
    [() => confusionPlot({ labels: ['a'], counts: [[1]] }, { title: 1 }), 'INVALID_OPTION', /`title`/],
    [() => tsnePlot(rows, [1, 1, 2, 2], { seed: '1' }), 'INVALID_OPTION', /`seed`/],
    [() => tsnePlot(rows, [1, 1, 2, 2], { points: 3 }), 'INVALID_OPTION', /`points`/],
    [() => posteriorgramPlot(one, { firstFrame: 0.5 }), 'INVALID_OPTION', /`firstFrame`/],
    [() => posteriorgramPlot(one, { segments: { start: 0, end: 1 } }), 'INVALID_OPTION', /`segments`/],
    [() => posteriorgramPlot(quantize(rowsFrom(5001, 2, () => 0.5))), 'LIMIT_EXCEEDED', /5,000 frames/],
    [() => confusionPlot({ labels: many, counts: [] }), 'LIMIT_EXCEEDED', /150 labels/],
  ])
    expect(draw).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});
