// The tagger's network in plain loops over doubles. src/punctuation/network.ts gives the equations.

const [FEATURES, SCORES] = [6, 16];

function squash(x: number): number {
  return x / Math.sqrt(1 + x * x);
}

/** The 16 scores at each step. `features` has six rows of embeddings for each. */
export function scoreSteps(
  { rows, width, delays }: { rows: number; width: number; delays: readonly number[] },
  weights: ArrayLike<number>,
  features: ArrayLike<number>,
): number[][] {
  let start = rows * width;
  const affine = (input: number[], columns: number): number[] => {
    const out = Array.from({ length: columns }, (_, i) => weights[start + input.length * columns + i]);
    for (let row = 0; row < input.length; row++)
      for (let i = 0; i < columns; i++) out[i] += input[row] * weights[start + row * columns + i];
    return out;
  };
  const zeros = Array.from({ length: width }, () => 0);
  let steps = Array.from({ length: features.length / FEATURES }, (_, step) =>
    zeros.map((sum, i) => {
      for (let at = 0; at < FEATURES; at++) sum += weights[features[step * FEATURES + at] * width + i];
      return sum;
    }),
  );
  for (const delay of delays) {
    const input = (step: number): number[] => steps[step] ?? zeros;
    const cells = [...zeros];
    steps = steps.map((_, step) => {
      const gates = affine([...input(step - 2), ...input(step - 1), ...input(step)], 3 * width);
      return input(step - delay).map((residual, i) => {
        const kept = (1 + squash(gates[width + i])) / 2;
        cells[i] = kept * cells[i] + (1 - kept) * squash(gates[i]);
        return residual + cells[i] * Math.max(0, gates[2 * width + i]);
      });
    });
    start += (3 * width + 1) * 3 * width;
  }
  return steps.map((step) => affine(step, SCORES));
}
