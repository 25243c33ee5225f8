import { startBenchmark } from './benchmark.js';
import { startPostProcessing } from './post-processing.js';
import { startPosteriors } from './posteriors.js';
import { startTranscripts } from './transcripts.js';

// A file that misses its target must not replace the page.
for (const type of ['dragover', 'drop'] as const)
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());

startTranscripts();
startPostProcessing();
startBenchmark();
await startPosteriors();
