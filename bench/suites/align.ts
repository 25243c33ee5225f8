// Forced alignment of real posteriors: word edges against HMM aligners, mismatched text, and speed against Python's.
// EARSHOT_POSTERIORS names a folder with SET.npz for each set of EARSHOT_DATA's speech.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Posteriorgram, type Word } from 'earshot';
import { type Alignment, forcedAlign } from 'earshot/ctc';
import { loadMatrix } from 'earshot/node';
import { DATA } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { Python } from '../peers/python.js';

type Row = Table['rows'][number];

const FOLDER = process.env.EARSHOT_POSTERIORS;
const FRAME_SHIFT = 0.02;
const FRAMES_A_MINUTE = 60 / FRAME_SHIFT;

interface Utterance {
  id: string;
  text: string;
  rows: Posteriorgram;
}

function linesOf(set: string, file: string): string[] {
  const folder = set.startsWith('speechocean-') ? set.replace('-', '/') : `librispeech/${set}`;
  return readFileSync(join(DATA!, 'speech', folder, file), 'utf8')
    .trim()
    .split('\n');
}

export function loadSet(set: string): Utterance[] {
  const { data, dim, utterances, columns, blank, input } = loadMatrix(join(FOLDER!, `${set}.npz`));
  const options = {
    columns: columns ?? JSON.parse(readFileSync(join(FOLDER!, 'labels.json'), 'utf8')),
    blank,
    input: input ?? 'log-probabilities',
  };
  return linesOf(set, 'text').map((line) => {
    const [id, ...words] = line.split(/\s+/);
    const { start, end } = utterances!.find((utterance) => utterance.id === id)!;
    const rows = Posteriorgram.from({ data: data.subarray(start * dim, end * dim), dim }, options);
    return { id, text: words.join(' '), rows };
  });
}

/** The utterances as one recording. */
export function joined(utterances: Utterance[]): Posteriorgram {
  const { dim, columns, blank, input } = utterances[0].rows;
  const data = new Float32Array(utterances.reduce((sum, { rows }) => sum + rows.data.length, 0));
  let at = 0;
  for (const { rows } of utterances) data.set(rows.data, (at += rows.data.length) - rows.data.length);
  return Posteriorgram.from({ data, dim }, { columns, blank, input });
}

const textsOf = (utterances: Utterance[]): string[] => utterances.map(({ text }) => text);
const wordsOf = ({ transcript }: Alignment): Word[][] =>
  transcript.recordings[0].segments.map(({ words }) => words!);
const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

/** Each reference word is compared with the nearest aligned word of the same spelling. */
export function edges(set: string, utterances: Utterance[], file: string): Row {
  const aligned = new Map(
    utterances.map(({ id, rows, text }) => [id, wordsOf(forcedAlign(rows, [text]))[0]]),
  );
  const [starts, ends]: number[][] = [[], []];
  for (const line of linesOf(set, file)) {
    const [id, , from, length, text] = line.split(/\s+/);
    const [start, end] = [Number(from), Number(from) + Number(length)];
    const [word] = aligned
      .get(id)!
      .filter((own) => own.text === text.toUpperCase())
      .toSorted((a, b) => Math.abs(a.start! - start) - Math.abs(b.start! - start));
    if (!word) throw new Error(`${set}/${file}: ${id} has no word ${text}`);
    starts.push(1000 * Math.abs(word.start! - start));
    ends.push(1000 * Math.abs(word.end! - end));
  }
  const both = [...starts, ...ends];
  return {
    set,
    reference: file,
    words: starts.length,
    'starts, ms': mean(starts),
    'ends, ms': mean(ends),
    'both, ms': mean(both),
  };
}

/** Every tenth sentence is left out of the text or the audio. Ten runs leave each one out once. */
export function mismatch(set: string, utterances: Utterance[], lacking: 'text' | 'audio'): Row {
  const offsetsOf = (own: Utterance[]): Map<Utterance, number> => {
    let frames = 0;
    return new Map(own.map((one) => [one, ((frames += one.rows.frames) - one.rows.frames) * FRAME_SHIFT]));
  };
  const [all, offsets] = [joined(utterances), offsetsOf(utterances)];
  const whole = forcedAlign(all, textsOf(utterances));
  const before = new Map(wordsOf(whole).map((words, i) => [utterances[i], words]));
  let [words, steady, found] = [0, 0, 0];
  for (let run = 0; run < 10; run++) {
    const kept = utterances.filter((_, i) => i % 10 !== run);
    const [heard, written] = lacking === 'text' ? [utterances, kept] : [kept, utterances];
    const alignment = forcedAlign(lacking === 'text' ? all : joined(kept), textsOf(written));
    const [after, moved] = [wordsOf(alignment), offsetsOf(heard)];
    for (const [i, one] of utterances.entries()) {
      const offset = offsets.get(one)!;
      if (i % 10 === run) {
        const middle = offset + (one.rows.frames * FRAME_SHIFT) / 2;
        found += Number(
          lacking === 'text'
            ? alignment.untranscribed.some(({ start, end }) => start < middle && middle < end)
            : alignment.unspoken.some(({ segment, whole: isWhole }) => segment === i && isWhole),
        );
        continue;
      }
      const shift = offset - moved.get(one)!;
      for (const [at, { start, end }] of after[written.indexOf(one)].entries()) {
        const was = before.get(one)![at];
        words++;
        steady += Number(
          Math.max(Math.abs(start! + shift - was.start!), Math.abs(end! + shift - was.end!)) < 0.05,
        );
      }
    }
  }
  return {
    set,
    'missing from': lacking,
    'other words within 50 ms, %': (100 * steady) / words,
    'sentences found': `${found} of ${utterances.length}`,
    'reports with none missing': (lacking === 'text' ? whole.untranscribed : whole.unspoken).length,
  };
}

/** What one call adds to the peak of a fresh process that holds the posteriors. Only Linux tells. */
function addedMegabytes(job: string): number | undefined {
  if (!existsSync('/proc/self/status')) return undefined;
  const program = `
    import { readFileSync } from 'node:fs';
    import { forcedAlign } from 'earshot/ctc';
    const { path, texts, dim, columns, blank } = JSON.parse(readFileSync(process.argv[1], 'utf8'));
    const data = new Float32Array(readFileSync(path).buffer);
    const before = process.memoryUsage.rss();
    forcedAlign({ data, dim }, texts, { columns, blank, input: 'logits' });
    console.log(1024 * /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] - before);`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', program, job])) / 1e6;
}

async function speed(python: Python, name: string, utterances: Utterance[], peers: string[]): Promise<Row> {
  const [rows, texts] = [joined(utterances), textsOf(utterances)];
  const { data, dim, columns, blank = 0, input } = rows;
  const path = python.file('rows.f32', data);
  const job = python.file('job.json', JSON.stringify({ path, texts, dim, columns, blank }));
  // Like the peers, earshot is given a bare array, so checking the values is part of its time.
  const [ours] = await race([timed(() => forcedAlign({ data, dim }, texts, { columns, blank, input }))], 3);
  const row: Row = { audio: name, 'earshot, s': ours.seconds, 'added peak, MB': addedMegabytes(job) };
  let fastest = Infinity;
  for (const peer of peers) {
    const reply = await python.call(`align.${peer.replace('-', '_')}`, { job });
    row[`${peer}, s`] = reply?.seconds ?? 'not installed';
    fastest = Math.min(fastest, reply?.seconds ?? Infinity);
  }
  return { ...row, ratio: fastest < Infinity ? fastest / ours.seconds : undefined };
}

export async function alignment(): Promise<Table[]> {
  if (!FOLDER || !DATA) {
    console.error('align needs EARSHOT_DATA and EARSHOT_POSTERIORS');
    return [];
  }
  const names = ['test-clean', 'test-other', 'dev-clean', 'dev-other', 'train-timed', 'speechocean-test'];
  const sets = Object.fromEntries(names.map((name) => [name, loadSet(name)]));
  const first = (minutes: number): Utterance[] => {
    let frames = 0;
    return Object.values(sets)
      .flat()
      .filter(({ rows }) => (frames += rows.frames) - rows.frames < minutes * FRAMES_A_MINUTE);
  };
  const python = new Python();
  const speeds = [
    // torchaudio's table for an hour would take 19 GB.
    await speed(python, '10 minutes', first(10).slice(0, -1), ['ctc-segmentation', 'torchaudio']),
    await speed(python, '1 hour', first(60), ['ctc-segmentation']),
    await speed(python, 'that hour 10 times', Array(10).fill(first(60)).flat(), []),
  ];
  python.close();
  const tests = ['test-clean', 'test-other'];
  return [
    { title: 'Forced alignment of one long recording', rows: speeds },
    {
      title: 'Mean distance of word edges from those of HMM aligners',
      rows: tests.flatMap((set) => ['sphinx.ctm', 'mfa-some.ctm'].map((file) => edges(set, sets[set], file))),
    },
    {
      title: 'A tenth of the sentences missing',
      rows: [...tests, 'speechocean-test'].flatMap((set) =>
        (['text', 'audio'] as const).map((lacking) => mismatch(set, sets[set], lacking)),
      ),
    },
  ];
}
