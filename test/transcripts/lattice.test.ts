import { confusionNetwork, nBest } from 'earshot';
import { readTranscript } from 'earshot/formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pick, seeded } from '../../bench/synthetic.js';
import { text } from '../support/files.js';

const parse = (content, format?) =>
  [...readTranscript(text(content), { format })].map(({ lattice }) => lattice);

function randomLattice(seed) {
  const random = seeded(seed);
  const nodes = 2 + Math.floor(6 * random());
  const arc = (from, to) => ({
    from: nodes - 1 - from,
    to: nodes - 1 - to,
    word: pick(random, ['a', 'b', 'c', '']),
    score: -3 * random(),
  });
  const arcs = Array.from({ length: nodes - 1 }, (_, from) => [
    arc(from, from + 1),
    ...[1, 2].map((skip) => arc(from, Math.min(nodes - 1, from + skip))),
  ]).flat();
  return { nodes, start: nodes - 1, end: 0, arcs };
}

function allPaths({ arcs, end }, node) {
  if (node === end) return [{ text: '', score: 0 }];
  return arcs
    .filter(({ from }) => from === node)
    .flatMap(({ to, word, score }) =>
      allPaths({ arcs, end }, to).map((rest) => ({
        text: `${word} ${rest.text}`.trim(),
        score: score + rest.score,
      })),
    );
}

test('n-best paths are the best distinct ones of all paths', () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 30 }), (seed, n) => {
      const lattice = randomLattice(seed);
      const paths = allPaths(lattice, lattice.start).toSorted((a, b) => b.score - a.score);
      expect(nBest(lattice, n)).toEqual(
        paths.filter((path, i) => paths.findIndex((other) => other.text === path.text) === i).slice(0, n),
      );
    }),
    { seed: 1 },
  );
});

test("a confusion network's slots each hold all the probability", () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      for (const slot of confusionNetwork(randomLattice(seed)).slots)
        expect(slot.reduce((sum, { posterior }) => sum + posterior, 0)).toBeCloseTo(1, 9);
    }),
    { seed: 2 },
  );
});

test('the consensus can be a sentence that no path has', () => {
  const paths = [
    ['a b x', 0.4],
    ['a y c', 0.3],
    ['z b c', 0.3],
  ];
  const arcs = paths.flatMap(([words, probability], p) =>
    words.split(' ').map((word, i) => ({
      from: i && 2 * p + i + 1,
      to: i === 2 ? 1 : 2 * p + i + 2,
      word,
      score: i ? 0 : Math.log(probability),
    })),
  );
  const lattice = { nodes: 8, start: 0, end: 1, arcs };
  expect(nBest(lattice, 1)[0].text).toBe('a b x');
  expect(confusionNetwork(lattice)).toMatchObject({ text: 'a b c', expectedErrors: expect.closeTo(1, 3) });
  expect(confusionNetwork(lattice).slots[2]).toEqual([
    { word: 'c', posterior: expect.closeTo(0.6) },
    { word: 'x', posterior: expect.closeTo(0.4) },
  ]);
  expect(confusionNetwork(lattice, { scale: 20 }).text).toBe('a b x');
});

test('PLF: quotes, escapes, several scores, and empty lattices', () => {
  const lattices = parse(`((('l\\'a', -1, 1),("it's)", -0.5, -1, 2),),(('*EPS*', 0, 1),),)\n()\n\n`);
  expect(lattices.map((lattice) => nBest(lattice, 5))).toEqual([
    [
      { text: "l'a", score: -1 },
      { text: "it's)", score: -1.5 },
    ],
    [{ text: '', score: 0 }],
    [{ text: '', score: 0 }],
  ]);
});

const SLF =
  'VERSION=1.0\nlmscale=2 wdpenalty=-1\nN=3 L=3\nI=0\nI=1\nI=2\nJ=0 S=0 E=1 W=caf\\303\\251 a=-3 l=-1\nJ=1 S=0 E=1 W=tea a=-1 l=-3\nJ=2 S=1 E=2 W=!NULL\n';

test('SLF: words on links with scaled scores, words on nodes with posteriors', () => {
  const onNodes =
    'VERSION=1.0\nstart=2\nend=0\nN=3 L=3\nI=0 W=!SENT_END\nI=1 W=b\nI=2 W=a\nJ=0 S=2 E=1 a=-99 p=0.75\nJ=1 S=2 E=0 a=-1 p=0.25\nJ=2 S=1 E=0 a=-9 p=0.75\n';
  expect(parse(SLF + onNodes).map((lattice) => nBest(lattice, 5))).toEqual([
    [
      { text: 'café', score: -3 },
      { text: 'tea', score: -4 },
    ],
    [
      { text: 'a b', score: Math.log(0.75) },
      { text: 'a', score: Math.log(0.25) },
    ],
  ]);
});

test.each([
  [SLF.replace('S=1 E=2', 'S=1 E=0'), /cycle through node [01]/],
  [SLF.replace('E=2', 'E=7'), /line 9 needs E= to be a node from 0 to 2/],
  [SLF.slice(0, SLF.indexOf('J=2')), /3 links, but 3 and 2 follow/],
  ["((('a', 0, 0),),)", /line 1 .* cycle/],
  ["((('a', 0, 2),),)", /past the last node/],
  ["((('a', 0, 1),),)\n((('a', print(1), 1),),)", /line 2 is not PLF/],
  ["((('a', 0, 1),),(('b", /line 1 is not PLF/],
])('bad lattice %# gets a clear error', (content, message) => {
  expect(() => parse(content).map((lattice) => nBest(lattice, 1))).toThrow(message);
});

test('a lattice far longer than the beam still gives each slot its own posteriors', () => {
  const shares = Array.from({ length: 3000 }, (_, slot) => 0.55 + 0.4 * Math.sin(slot) ** 2);
  const arcs = shares.flatMap((share, from) => [
    { from, to: from + 1, word: `a${from}`, score: Math.log(share) },
    { from, to: from + 1, word: from % 5 ? `b${from}` : '', score: Math.log(1 - share) },
  ]);
  // An unlikely short cut past 500 words.
  arcs.push({ from: 1000, to: 1500, word: '', score: -400 });
  const { text, slots, expectedErrors } = confusionNetwork({ nodes: 3001, start: 0, end: 3000, arcs });
  expect(text).toBe(shares.map((_, slot) => `a${slot}`).join(' '));
  expect(Math.max(...slots.map(([best], slot) => Math.abs(best.posterior - shares[slot])))).toBeLessThan(
    1e-6,
  );
  expect(expectedErrors).toBeCloseTo(
    shares.reduce((sum, share) => sum + 1 - share, 0),
    3,
  );
});
