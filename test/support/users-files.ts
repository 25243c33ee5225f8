// Small files under the names that the docs' commands use.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeNpy } from 'earshot/formats';
import { speech } from '../../bench/synthetic.js';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import { ark, integers, matrix } from './kaldi.js';
import { spokenSet } from './spoken-letters.js';

const lines = (texts) => `${texts.join('\n')}\n`;

function posteriors(seed) {
  const { data, labels, utterances } = speech([60, 80, 70, 90], 5, seed);
  const each = (value) => ark(Object.fromEntries(utterances.map((own) => [own.id, value(own)])));
  const rowAt = (row) => [...data.subarray(5 * row, 5 * row + 5)];
  const segments = Array.from({ length: 30 }, (_, i) => ({
    start: 10 * i,
    end: 10 * i + 10,
    label: labels[10 * i],
  }));
  return {
    npy: Buffer.concat([...writeNpy(data, [300, 5])]),
    labels: Buffer.concat([...writeNpy(Int32Array.from(labels), [300])]),
    ark: each(({ start, end }) => matrix(labels.slice(start, end).map((_, i) => rowAt(start + i)))),
    alignment: each(({ start, end }) => integers(labels.slice(start, end))),
    utterances: lines([
      'utterance start end speaker',
      ...utterances.map(({ id, start, end, speaker }) => `${id} ${start} ${end} ${speaker}`),
    ]),
    segments: lines([
      'start end label',
      ...segments.map(({ start, end, label }) => `${start} ${end} ${label}`),
    ]),
  };
}

export function writeUsersFiles(folder) {
  const [exemplars, queries] = [1, 2].map(posteriors);
  const { source, target } = madeUpCalls(40);
  const [heard, said, running] = [lines(source), lines(target), source.join(' ')];
  const ctm = lines(running.split(' ').map((word, i) => `call 1 ${i}.0 0.5 ${word}`));
  const [train, test] = [['THE bOAT', 'A bIG CAT', 'bOb CAME'], ['THE bIG bOAT']].map(spokenSet);
  const files = {
    'train.npz': train.npz,
    'train/text': train.text,
    'test.npz': test.npz,
    'test/text': test.text,
    'exemplars.npy train.npy': exemplars.npy,
    'queries.npy test.npy': queries.npy,
    'labels.npy': exemplars.labels,
    'exemplars.ark': exemplars.ark,
    'queries.ark': queries.ark,
    'labels.ark': exemplars.alignment,
    'truth.ark': queries.alignment,
    'utterances.tsv': exemplars.utterances,
    'train.tsv': exemplars.segments,
    'test.tsv': queries.segments,
    'ref.txt ref.0.txt ref.1.txt calls/call.txt train.en dev.en': said,
    'hyp.txt new.txt old.txt new-asr.txt train.es dev.es': heard,
    'asr.txt': running,
    'asr.ctm call.ctm calls/call.ctm': ctm,
    'talk.srt': `1\n00:00:00,000 --> 00:05:00,000\n${running}\n`,
    'tst2012.xml': `<refset><doc docid="call">${target.map((text) => `<seg>${text}</seg>`).join('\n')}</doc></refset>`,
    'talks.tsv': 'talk\tasr\ttranscript\ncall\tasr.ctm\tref.txt\n',
    'talks.txt': lines(source.map(() => 'call')),
    'train.plf': lines(source.map((text) => `(${text.replace(/\S+/g, '(("$&", 0, 1),),')})`)),
  };
  for (const [names, content] of Object.entries(files)) {
    for (const path of names.split(' ').map((name) => join(folder, name))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}
