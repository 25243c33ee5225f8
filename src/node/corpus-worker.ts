// The program of a worker that writes corpora. The build turns it into a string.

import { serve } from '../parallel/serve.js';
import { CorpusFileTasks } from './corpus-tasks.js';

serve(new CorpusFileTasks());
