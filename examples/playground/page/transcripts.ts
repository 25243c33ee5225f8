// Cuts, compares and scores the two texts as they are typed.

import { type Edit, bleu, cer, chrf, nBest, resegment, ter, wer } from 'earshot';
import { readTranscript } from 'earshot/formats';
import {
  byId,
  download,
  element,
  nameFile,
  onFile,
  onTyping,
  percent,
  reporting,
  showFigures,
  whole,
} from './dom.js';

const ALERT = 'transcript-error';
const MOST_LINES = 1000;

let segments: string[] = [];

function wordOf({ type, reference = '', hypothesis = '' }: Edit<string>): Node | string {
  if (type === 'match') return hypothesis;
  const [said, heard] = [element('del', '', reference), element('ins', '', hypothesis)];
  return reference && hypothesis ? element('span', 'swap', said, heard) : reference ? said : heard;
}

function compare(): void {
  byId('cut').hidden = true;
  showFigures('transcript-figures', {});
  const text = byId('reference').value;
  if (!text.trim()) return;
  const reference = text.replace(/\n$/, '').split('\n');
  const cut = resegment({ reference, hypothesis: byId('hypothesis').value });
  const input = { reference, hypothesis: (segments = cut.segments) };
  const spaced = cut.unit === 'word';
  const options = { ...input, normalize: true, alignments: true };
  const errors = spaced ? wer(options) : cer(options);
  showFigures('transcript-figures', {
    ...('wer' in errors
      ? { 'Word error rate': percent(errors.wer) }
      : { 'Character error rate': percent(errors.cer) }),
    BLEU: bleu({ ...input, tokenize: spaced ? '13a' : 'zh' }).score.toFixed(1),
    TER: spaced ? ter(input).score.toFixed(1) : undefined,
    chrF: chrf(input).score.toFixed(1),
    Segments: whole(segments.length),
  });
  const lines = errors.alignments!.slice(0, MOST_LINES).map((edits) => {
    const line = Object.assign(element('li', ''), { dir: 'auto' });
    for (const edit of edits) line.append(wordOf(edit), spaced ? ' ' : '');
    return line;
  });
  byId('diff').replaceChildren(...lines);
  const more = segments.length > MOST_LINES ? ` Only the first ${whole(MOST_LINES)} segments are shown.` : '';
  byId('diff-note').textContent =
    `The comparison and its error rate ignore case and punctuation; the other scores do not.${more}`;
  byId('cut').hidden = false;
}

export function startTranscripts(): void {
  const update = (): Promise<void> => reporting(ALERT, compare);
  for (const side of ['reference', 'hypothesis']) {
    onTyping(side, update);
    const open = (bytes: Uint8Array, name: string): void => {
      const pieces = [...readTranscript(bytes, { name })].filter(({ reference }) => !reference);
      const texts = pieces.map(({ text, lattice }) => (lattice ? (nBest(lattice, 1)[0]?.text ?? '') : text));
      byId(side).value = texts.map((text) => `${text.replaceAll('\n', ' ')}\n`).join('');
      nameFile(`${side}-file`, name);
      void update();
    };
    onFile(`${side}-file`, ALERT, open, byId(side));
  }
  byId('download').addEventListener('click', () => download('segments.txt', segments));
  void update();
}
