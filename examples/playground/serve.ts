import { ISOLATED, serve } from '../../bench/serve.js';
import { buildPlayground } from './build.js';

const FOLDER = 'build/playground';

await buildPlayground(FOLDER);
const { url } = await serve(FOLDER, ISOLATED, Number(process.env.PORT ?? 0));
console.log(`The playground is at ${url}\nIts files are in ${FOLDER}. Ctrl-C stops it.`);
