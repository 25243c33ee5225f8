import { writeNpz } from 'earshot/formats';
import { seeded } from '../../bench/synthetic.js';

export const LABELS = ['<pad>', '|', ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ'"];

/** A frame for each letter and a blank after it. A small letter is heard as the next one in the alphabet, though only just. */
export function said(text, seed = 1) {
  const random = seeded(seed);
  const frames = [...text.replaceAll(' ', '|')].flatMap((letter) => [letter, '<pad>']);
  const data = frames.flatMap((label) => {
    const own = LABELS.indexOf(label === '<pad>' ? label : label.toUpperCase());
    const doubtful = /^[a-z]$/.test(label);
    const row = LABELS.map((_, c) =>
      c === own ? 1 : doubtful && c === own + 1 ? 1.5 : 1e-5 * (1 + random()),
    );
    return row.map((value) => value / row.reduce((a, b) => a + b));
  });
  return [Float32Array.from(data), [frames.length, LABELS.length]];
}

/** An .npz as `earshot posteriors` writes one, and Kaldi's text for it. */
export function spokenSet(texts) {
  const description = JSON.stringify({
    version: 1,
    input: 'probabilities',
    frameShift: 0.02,
    blank: 0,
    columns: LABELS,
  });
  const arrays = Object.fromEntries(texts.map((text, i) => [`utt_${i}`, said(text, i)]));
  return {
    npz: Buffer.concat([...writeNpz({ __earshot__: [[description], []], ...arrays })]),
    text: texts.map((text, i) => `utt_${i} ${text.toUpperCase()}\n`).join(''),
  };
}
