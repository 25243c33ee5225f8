// The program of a worker. The build turns it into a string.

import { serve } from './serve.js';
import { WorkerTasks } from './tasks.js';

serve(new WorkerTasks());
