// The program of every worker. The build turns it into a string. A feature is set up when its first task arrives.

import { serve } from './parallel/serve.js';

serve({
  memory: () => import('./parallel/tasks/memory.js'),
  search: () => import('./parallel/tasks/search.js'),
  tuning: () => import('./parallel/tasks/tuning.js'),
  corpus: () => import('./parallel/tasks/corpus.js'),
  corpusFiles: () => import('./node/corpus-tasks.js'),
  translation: () => import('./parallel/tasks/translation.js'),
});
