export { type SubtitleOptions, toSubtitles } from '../transcripts/subtitles.js';
export { type PunctuateOptions, punctuate } from './punctuate.js';
export { type PunctuatedWord, PunctuationStream, type StreamOptions } from './stream.js';
