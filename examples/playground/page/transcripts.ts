// Cuts, compares and scores the two texts as they are typed.

import { type Edit, type Transcript, nBest, resegment, score } from 'earshot';
import { parseTranscript } from 'earshot/formats';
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
/** A file that was opened stands for its box until that is edited, so that its ids and times count. */
const opened = new Map<string, { transcript: Transcript; shown: string }>();

function transcriptIn(side: 'reference' | 'hypothesis'): Transcript {
  const [{ value }, file] = [byId(side), opened.get(side)];
  if (file?.shown === value) return file.transcript;
  return parseTranscript(new TextEncoder().encode(value), { name: side, role: side });
}

function wordOf({ type, reference = '', hypothesis = '' }: Edit<string>): Node | string {
  if (type === 'match') return hypothesis;
  const [said, heard] = [element('del', '', reference), element('ins', '', hypothesis)];
  return reference && hypothesis ? element('span', 'swap', said, heard) : reference ? said : heard;
}

function compare(): void {
  byId('cut').hidden = true;
  showFigures('transcript-figures', {});
  if (!byId('reference').value.trim()) return;
  const input = { reference: transcriptIn('reference'), hypothesis: transcriptIn('hypothesis') };
  ({ segments } = resegment(input));
  const scores = score({ ...input, resegment: true, normalize: true, alignments: true });
  const { wer, cer, bleu, ter, read, how, warnings } = scores;
  showFigures('transcript-figures', {
    ...(wer ? { 'Word error rate': percent(wer.wer) } : { 'Character error rate': percent(cer!.cer) }),
    BLEU: bleu!.score.toFixed(1),
    TER: ter?.score.toFixed(1),
    chrF: score({ ...input, resegment: true, metrics: ['chrf'] }).chrf!.score.toFixed(1),
    Segments: whole(segments.length),
  });
  const lines = (wer ?? cer)!.alignments!.slice(0, MOST_LINES).map((edits) => {
    const line = Object.assign(element('li', ''), { dir: 'auto' });
    for (const edit of edits) line.append(wordOf(edit), wer ? ' ' : '');
    return line;
  });
  byId('diff').replaceChildren(...lines);
  const more = segments.length > MOST_LINES ? ` Only the first ${whole(MOST_LINES)} segments are shown.` : '';
  byId('diff-note').textContent =
    `Read ${read.reference} and ${read.hypothesis}; ${how}. ${warnings.map((warning) => `Note: ${warning}. `).join('')}The comparison and its error rate ignore case and punctuation; the other scores do not.${more}`;
  byId('cut').hidden = false;
}

export function startTranscripts(): void {
  const update = (): Promise<void> => reporting(ALERT, compare);
  for (const side of ['reference', 'hypothesis'] as const) {
    onTyping(side, update);
    const open = (bytes: Uint8Array, name: string): void => {
      const transcript = parseTranscript(bytes, { name, role: side });
      const lines = transcript.recordings
        .flatMap((recording) => recording.segments)
        .filter(({ reference }) => !reference);
      byId(side).value = lines
        .map(({ text, lattice }) => `${lattice ? nBest(lattice, 1)[0]?.text : text.replaceAll('\n', ' ')}\n`)
        .join('');
      opened.set(side, { transcript, shown: byId(side).value });
      nameFile(`${side}-file`, name);
      void update();
    };
    onFile(`${side}-file`, ALERT, open, byId(side));
  }
  byId('download').addEventListener('click', () => download('segments.txt', segments));
  void update();
}
