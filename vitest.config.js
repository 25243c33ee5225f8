import { defineConfig } from 'vitest/config';

/** These need more than a checkout: the network, the full data, Chromium, or Slurm. */
const SEPARATE = ['package', 'data', 'browser', 'slurm'];

const project = (name, include, exclude, timeout) => ({
  test: { name, include, exclude, testTimeout: timeout, hookTimeout: timeout },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project(
        'unit',
        ['test/**/*.test.ts'],
        SEPARATE.map((name) => `test/${name}/**`),
        60_000,
      ),
      ...SEPARATE.map((name) => project(name, [`test/${name}/*.test.ts`], [], 300_000)),
    ],
  },
});
