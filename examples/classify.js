// Indexes real speech posteriors, and classifies the frames of other speakers.

import { fileURLToPath } from 'node:url';
import { KnnClassifier } from 'earshot';
import { loadLabels, loadMatrix } from 'earshot/node';

const [exemplars, queries] = ['exemplars', 'queries'].map((name) => {
  const path = fileURLToPath(new URL(`data/${name}.npz`, import.meta.url));
  const rows = loadMatrix(path);
  return { rows, labels: loadLabels(path, rows) };
});

// By default so few rows get no buckets, and the hashed modes would search exactly.
const classifier = KnnClassifier.fit(exemplars.rows, exemplars.labels, { minBucketSize: 25 });
console.log(
  `Indexed ${exemplars.labels.length} frames. Classifying ${queries.labels.length} of other speakers.\n`,
);

const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;
let argmax;
for (const mode of ['exact', 'single-level', 'multi-level', 'exhaustive']) {
  const start = performance.now();
  const { accuracy, argmaxAccuracy } = classifier.evaluate(queries.rows, queries.labels, { mode });
  const rate = Math.round(queries.labels.length / ((performance.now() - start) / 1000));
  console.log(
    `${mode.padEnd(14)} accuracy ${percent(accuracy)} ${String(rate).padStart(8)} queries a second`,
  );
  argmax = argmaxAccuracy;
}
console.log(`${'plain argmax'.padEnd(14)} accuracy ${percent(argmax)}`);
