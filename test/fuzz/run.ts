// Usage: run.ts INPUTS [SEED] [FORMAT]. Prints, for each format, how many damaged inputs loaded, how many were
// refused, and each way in which others failed.

import { Script } from 'node:vm';
import { pick, seeded } from '../../bench/synthetic.js';
import { mutate, mutateSection } from './mutate.js';
import { TARGETS } from './targets.js';

const [MOST_MS, MOST_BYTES] = [3000, 2 ** 28];
const [inputs = '1000', seed = '1', only] = process.argv.slice(2);

// A script's timeout stops WebAssembly too.
const script = new Script('globalThis.attempt()');

function outcomeOf(call) {
  globalThis.attempt = call;
  const before = process.memoryUsage().external;
  let outcome = 'loaded';
  try {
    script.runInThisContext({ timeout: MOST_MS, displayErrors: false });
  } catch (error) {
    const clear = error.name === 'EarshotError' && /^.{1,500}$/.test(error.message);
    outcome = clear
      ? 'refused'
      : `${error.name}: ${error.message.slice(0, 100)} ${error.stack.split('\n')[1]}`;
  }
  return process.memoryUsage().external - before > MOST_BYTES ? 'took too much memory' : outcome;
}

const report = {};
for (const [format, { use, samples, sections }] of Object.entries(TARGETS)) {
  if (only && format !== only) continue;
  for (const sample of samples) use(Buffer.from(sample), true);
  const counts = (report[format] = { loaded: 0, refused: 0, failures: {} });
  for (let input = 0; input < Number(inputs); input++) {
    const random = seeded(Number(seed) + input);
    const bytes = (sections && random() < 0.9 ? mutateSection : mutate)(
      Buffer.from(pick(random, samples)),
      random,
    );
    const outcome = outcomeOf(() => use(bytes, random() < 0.5));
    if (outcome in counts) counts[outcome]++;
    else (counts.failures[outcome] ??= []).push(Number(seed) + input);
  }
}
console.log(JSON.stringify(report, null, 1));
