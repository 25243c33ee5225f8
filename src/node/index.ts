export { loadClassifier, loadIndex, loadModel, saveModel } from './models.js';
export { writeFileAtomic } from './output.js';
export { type LoadOptions, loadLabels, loadMatrix } from './posteriors.js';
