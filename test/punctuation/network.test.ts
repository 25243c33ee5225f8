import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreSteps } from '../../bench/baseline/punctuation.js';
import { seeded } from '../../bench/synthetic.js';
import { Learner } from '../../src/punctuation/learner.js';
import { Network } from '../../src/punctuation/network.js';
import { PassStruct, punctuationModule } from '../../src/wasm/punctuation.js';

const shapes = fc.record({
  rows: fc.integer({ min: 1, max: 30 }),
  width: fc.constantFrom(8, 16, 72),
  delays: fc.array(fc.integer({ min: 0, max: 2 }), { minLength: 1, maxLength: 3 }),
});

test('scores are those of plain loops, however the steps are cut into passes', () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(shapes, cuts, fc.nat(), (shape, passes, seed) =>
      punctuationModule().borrow((workspace) => {
        const random = seeded(seed);
        const network = new Network(workspace, shape, 12);
        const weights = Float32Array.from({ length: network.layout.size }, () => (random() - 0.5) / 2);
        workspace.floats(network.weights, weights.length).set(weights);
        const [state, features, scores] = [network.newState(), [], []];
        for (const words of passes) {
          const own = Array.from({ length: 6 * words }, () => Math.floor(random() * shape.rows));
          workspace.integers(network.features, own.length).set(own);
          network.advance(words, state);
          features.push(...own);
          scores.push(...workspace.floats(network.scores, 16 * words));
        }
        const errors = scoreSteps(shape, weights, features)
          .flat()
          .map((score, i) => Math.abs(score - scores[i]));
        expect(Math.max(...errors)).toBeLessThan(1e-3);
      }),
    ),
    { seed: 1, numRuns: 40 },
  );
});

/** A learner with one random batch in place. */
function learning(workspace, steps, dropout) {
  const random = seeded(2);
  const network = new Network(workspace, { rows: 9, width: 8, delays: [1, 2, 0] }, steps);
  const learner = new Learner(network, dropout, random);
  const features = Array.from({ length: 6 * steps }, () => Math.floor(random() * 9));
  workspace.integers(network.features, features.length).set(features);
  const heads = [
    ['mark', 0, 4, 1],
    ['case', 4, 3, 0.7],
    ['question', 7, 2, 0.15],
  ].map(([name, first, classes, weight]) => {
    const labels = Array.from({ length: steps }, () => Math.floor(random() * (classes + 1)) - 1);
    workspace.bytes(learner.labels[name], steps).set(labels);
    return { first, classes, weight, labels };
  });
  const floats = (pointer) => workspace.floats(pointer, network.layout.size);
  return {
    network,
    learner,
    features,
    heads,
    weights: floats(network.weights),
    gradients: floats(learner.gradients),
  };
}

test('every gradient is the finite difference of the plain loss', () => {
  punctuationModule().borrow((workspace) => {
    const { network, learner, features, heads, weights, gradients } = learning(workspace, 12, 0);
    const exact = Float64Array.from(weights);
    const loss = () => {
      let sum = 0;
      scoreSteps(network.shape, exact, features).forEach((scores, step) => {
        for (const { first, classes, weight, labels } of heads.filter((head) => head.labels[step] >= 0)) {
          const total = scores.slice(first, first + classes).reduce((all, score) => all + Math.exp(score), 0);
          sum += weight * (Math.log(total) - scores[first + labels[step]]);
        }
      });
      return sum;
    };
    const start = loss();
    expect(learner.backward()).toBeCloseTo(start, 3);
    const errors = exact.map((weight, i) => {
      exact[i] = weight + 1e-7;
      const slope = (loss() - start) / 1e-7;
      exact[i] = weight;
      return Math.abs(slope - gradients[i]);
    });
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });
});

test('with dropout, and more steps than a block of the product, gradients still follow the loss', () => {
  punctuationModule().borrow((workspace) => {
    const { network, learner, weights, gradients } = learning(workspace, 200, 0.3);
    const states = workspace.integers(PassStruct.get(workspace, network.pass, 'random'), 4);
    const [seeds, start] = [states.slice(), weights.slice()];
    learner.backward();
    const slopes = gradients.slice();
    const starts = [0, ...network.layout.layers, network.layout.scores, network.layout.size];
    for (let part = 0; part + 1 < starts.length; part++) {
      const direction = slopes.map((slope, i) => (i >= starts[part] && i < starts[part + 1] ? slope : 0));
      const length = Math.hypot(...direction);
      const lossAt = (distance) => {
        states.set(seeds);
        weights.set(start.map((weight, i) => weight + (distance * direction[i]) / length));
        return learner.backward();
      };
      expect((lossAt(0.002) - lossAt(-0.002)) / 0.004 / length).toBeCloseTo(1, 1);
    }
  });
});
