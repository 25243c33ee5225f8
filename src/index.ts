export { PosteriorIndex } from './posteriors/posterior-index.js';
