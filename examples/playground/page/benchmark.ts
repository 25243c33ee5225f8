import { quantize } from 'earshot';
import { buildIndex } from 'earshot/parallel';
import { type ModeFigures, compareModes } from '../../../bench/own-data.js';
import { byId, element, percent, reporting, tableRow, whole } from './dom.js';
import { currentData } from './files.js';
import { currentInput } from './posteriors.js';

/** For a mode's batch. The page stands still meanwhile. */
const SECONDS = 0.25;

function show(figures: ModeFigures[]): void {
  const fastest = Math.max(...figures.map(({ queriesPerSecond }) => queriesPerSecond));
  const plain = figures.find(({ mode }) => mode === 'plain JavaScript')?.queriesPerSecond;
  const rows = figures.map(({ mode, queriesPerSecond, recall }) => {
    const bar = element('div', 'bar');
    bar.style.width = percent(queriesPerSecond / fastest);
    return tableRow(
      [
        mode,
        whole(queriesPerSecond),
        bar,
        plain ? `${whole(queriesPerSecond / plain)}×` : '',
        percent(recall),
      ],
      [1, 3, 4],
    );
  });
  byId<HTMLTableElement>('timings').tBodies[0].replaceChildren(...rows);
  byId('timings').hidden = false;
}

async function run(): Promise<void> {
  const data = currentData();
  const [exemplars, queries] = [data.exemplars, data.queries].map(
    (rows) => quantize(rows, { input: currentInput() }).posteriors,
  );
  // The paper's least bucket of 500 is for half a million rows.
  const index = await buildIndex(exemplars, {
    minBucketSize: Math.ceil(exemplars.data.length / exemplars.dim / 1000),
  });
  try {
    const figures: ModeFigures[] = [];
    for (const mode of compareModes({
      index,
      exemplars,
      queries,
      k: Number(byId('k').value),
      seconds: SECONDS,
    })) {
      figures.push(mode);
      show(figures);
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  } finally {
    index.free();
  }
}

export function startBenchmark(): void {
  const button = byId('run');
  button.addEventListener('click', async () => {
    if (button.ariaDisabled === 'true') return;
    button.ariaDisabled = 'true';
    await reporting('benchmark-error', run);
    button.ariaDisabled = 'false';
  });
}
