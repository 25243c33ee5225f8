export { type SubtitleOptions, toSubtitles } from '../transcripts/subtitles.js';
export { type PunctuateOptions, punctuate } from './punctuate.js';
export { type PunctuatedWord, PunctuationStream, type StreamOptions } from './stream.js';
export { englishTagger } from './english.js';
export { type Tag, type TagStream, Tagger } from './tagger.js';
export { type PunctuatorText, type TrainPunctuatorOptions, trainPunctuator } from './train.js';
