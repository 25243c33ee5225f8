// Finds onnxruntime in Node. `earshot/audio` does not import this, so a page's bundler never looks for that package.

import { EarshotError } from '../core/errors.js';
import type { Runtime } from './session.js';

export async function nodeRuntime(): Promise<Runtime> {
  try {
    // It is CommonJS, whose exports Node puts under `default`, and loaders such as tsx do not.
    const module = await import('onnxruntime-node');
    return module.default ?? module;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const fault =
      code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `does not load (${message.split('\n')[0]})`;
    // Its install script only fetches libraries for CUDA.
    throw new EarshotError(
      `audio needs onnxruntime-node, which ${fault}; run "npm install --ignore-scripts onnxruntime-node", with -g if earshot is installed so`,
      { code: 'UNSUPPORTED', cause },
    );
  }
}
