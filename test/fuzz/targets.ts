// Sound files of each format, and what a user would do with one that loads.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { KnnClassifier, PosteriorIndex, confusionNetwork, nBest, resegment } from 'earshot';
import * as formats from 'earshot/formats';
import { Decoder, LanguageModel, PhraseTable, Translator } from 'earshot/translation';
import { speech } from '../../bench/synthetic.js';
import { ark, compressed, integers, matrix, posterior } from '../support/kaldi.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));
const joined = (pieces) => Buffer.concat(Array.from(pieces, (piece) => Buffer.from(piece)));

const rows = speech([20, 10], 3, 1);
const lines = ['we sold it', 'it sold well', 'we did well'];
const languageModel = LanguageModel.train(lines, { order: 3 });
const table = PhraseTable.extract({ source: lines, target: lines });
const segments = [
  { start: 0, end: 5, label: 'a' },
  { start: 22, end: 30, label: 'b' },
];
const dense = ark({
  a: matrix([
    [1, 2],
    [3, 4],
  ]),
  b: matrix([[5, 6]], Float64Array),
});

function useModel(bytes) {
  const model = bytes.includes('classifier')
    ? KnnClassifier.fromBytes(bytes)
    : PosteriorIndex.fromBytes(bytes);
  const index = model.index ?? model;
  try {
    for (const mode of index.context.length > 1
      ? ['exact', 'tracking']
      : ['exact', 'single-level', 'multi-level'])
      index.search(rows, { mode });
    model.predictProba?.(rows);
    model.remove([1, 2, 50]);
    model.add(
      ...(model.index ? [speech([60], 3, 2), Array(60).fill(model.classes[0])] : [speech([60], 3, 2)]),
    );
    index.search(rows, { among: [3, 4, 5] });
    model.toBytes();
  } finally {
    model.free();
  }
}

function useMatrix(bytes) {
  const read = formats.readMatrix(bytes, { open: (_, offset) => dense.subarray(offset) });
  if (read.data.length < 1e4) PosteriorIndex.build(read).free();
}

function useTranscript(format) {
  return (bytes, named) => {
    const options = { role: 'hypothesis', ...(named && { format }) };
    formats.parseTranscript(bytes, options);
    const pieces = [...formats.readTranscript(bytes, options)];
    for (const { lattice } of pieces.filter((piece) => piece.lattice)) {
      nBest(lattice, 3);
      confusionNetwork(lattice);
    }
    resegment({ reference: lines, hypothesis: pieces });
  };
}

const transcripts = {
  slf: 'VERSION=1.0\nUTTERANCE=u lmscale=9 base=10\nN=4 L=4\nI=0 W=!NULL\nI=1 W=we\nI=2 W="caf\\303\\251"\nI=3 W=it\nJ=0 S=0 E=1 a=-1 l=-2\nJ=1 S=0 E=2 a=-2 l=-1\nJ=2 S=1 E=3 a=-1.5 l=0\nJ=3 S=2 E=3 a=-3 l=0\n',
  plf: "((('we', -0.1, 1),('he', -2.3, 2),),(('sold', 0, 1),),(('it', 0, 1),('*EPS*', (-1, -2), 1),),)\n()\n",
  ctm: ';; talk\nt1 1 0.10 0.20 we 0.9\nt1 1 0.30 0.25 sold 1.0\nt2 A 1.00 0.10 it\n',
  srt: '1\n00:00:01,000 --> 00:00:02,500\n<i>we</i> sold &amp; it\n\n2\n00:00:03,000 --> 00:00:04,000\n[SPEAKER_00]: well\n',
  whisper: [
    '[00:00.000 --> 00:01.500]  we sold\n[1.50s -> 2.00s] it\n',
    '{"segments":[{"start":0,"end":1.5,"text":" we sold","words":[{"word":"we","start":0,"end":0.4}]}]}',
  ],
  nbest: '0 ||| we sold ||| lm= -1 ||| -2\n0 ||| he sold ||| lm= -2 ||| -3\n2 ||| it ||| lm= 0 ||| 0\n',
  xml: '<?xml version="1.0"?>\n<refset><doc docid="1"><seg id="1">we &amp; it</seg><seg id="2">well</seg></doc></refset>\n',
  kaldi: 'utt1 we sold\nutt2 it\n',
  trn: 'we sold (s_1)\n(it) well (s_2)\n',
  stm: ';; talk\nt1 A s 0.0 1.5 <o,f0> we sold\nt1 A s 1.5 2 IGNORE_TIME_SEGMENT_IN_SCORING\n',
  vtt: 'WEBVTT\n\n00:00.000 --> 00:00.990\nwe<00:00.500><c> sold</c>\n\n00:00.990 --> 00:01.000\nwe sold\n\n00:01.000 --> 00:02.000\n<v Al><u>it</u> well\n\n00:02.000 --> 00:03.000\n<v Al>it <u>well</u>\n',
  sbv: '0:00:01.000,0:00:02.500\n- we [Music]\n\n0:00:03.000,0:00:04.000\nAL: sold\n',
  json: [
    '{"audio_filepath":"a.wav","text":"we","pred_text":"he"}\n{"audio_filepath":"b.wav","text":"it","p":NaN}\n',
    '[{"session_id":"m","speaker":"a","start_time":0,"end_time":2,"words":"we sold"}]',
    '{"results":[{"alternatives":[{"transcript":"We.","words":[{"word":"we","endOffset":"1s"}]}]},{"alternatives":[{"words":[{"word":"we","startTime":{"nanos":5},"speakerTag":1}]}]}]}',
    '{"results":{"transcripts":[{"transcript":"We."}],"items":[{"start_time":"0","alternatives":[{"content":"We"}]}]}}',
    '{"results":{"channels":[{"alternatives":[{"transcript":"we","words":[{"word":"we","start":0,"end":1}]}]}]}}',
    '{"format":"earshot-transcript","version":1,"recordings":[{"id":"a","segments":[{"text":"we","words":[{"text":"we"}]}]}]}',
  ],
  table: [
    'start,end,text\n0,900," we ""sold"""\n900,1500," it"\n',
    'token|speaker|ts|endTs|punctuation\nwe|1|0.1|0.2|.\n<laugh>|1|||\n',
  ],
  textgrid:
    '"ooTextFile" "TextGrid" 0 2 <exists> 2 "IntervalTier" "words" 0 2 2 0 1 "we" 1 2 "sold" "IntervalTier" "text" 0 2 1 0 2 "We sold."',
};

export const TARGETS = {
  ark: {
    use: useMatrix,
    samples: [
      dense,
      ark({
        a: compressed('CM', 2, 2, [0, 9, 99, 999, 5, 6, 7, 65535], [1, 100, 200, 255]),
        b: compressed('CM2', 1, 2, [9, 999]),
        c: compressed('CM3', 1, 2, [], [1, 2]),
      }),
      ark({
        a: posterior([
          [
            [0, 0.5],
            [2, 0.5],
          ],
          [[1, 1]],
        ]),
      }),
      'a [\n 0.1 0.9\n 0.5 0.5 ]\nb [\n 1e-3 1 ]\n',
      'a [ 0 0.5 2 0.5 ] [ 1 1 ]\n',
      'a x.ark:2\nb x.ark:2[0:0,0:1]\n',
      gzipSync(dense),
    ],
  },
  numpy: {
    use: useMatrix,
    samples: [
      joined(formats.writeNpy(rows.data.subarray(0, 12), [4, 3])),
      fixture('numpy/batch-F.npy'),
      fixture('numpy/batch-lengths.npz'),
      joined(
        formats.writeNpz({ a: [rows.data.subarray(0, 6), [2, 3]], b: [rows.data.subarray(0, 3), [1, 3]] }),
      ),
    ],
  },
  csv: {
    use: useMatrix,
    samples: [
      'utt,time,a,b,label\nu,0,0.1,0.9,x\nu,0.02,0.5,0.5,y\n',
      ',a,b\n0,0.1,0.9\n1,0.5,0.5\n',
      'Title\n0,1;0,9\n0,5;0,5\n',
      '1e-1 9e-1\n.5 .5\n',
    ],
  },
  labels: {
    use: (bytes) => formats.readLabels(bytes),
    samples: [
      ark({ a: integers([1, 2, 3]) }),
      'My labels\nname\n,\n"a"\n',
      fixture('numpy/batch-targets-F.npy'),
      'a 1 2 3\nb 4 5 6\n',
      'row,label\n0,x\n1,y\n',
      joined(formats.writeNpy(['a', 'bb'], [2])),
    ],
  },
  segments: {
    use: (bytes) => formats.readSegments(bytes, rows),
    samples: ['textgrid', 'ctm', 'table'].map((format) =>
      joined(formats.writeSegments(segments, { format, utterances: rows.utterances })),
    ),
  },
  utterances: {
    use: (bytes) => formats.readUtterances(bytes),
    samples: ['utterance\tstart\tend\tspeaker\na\t0\t20\ts\nb\t20\t30\tt\n'],
  },
  ...Object.fromEntries(
    Object.entries(transcripts).map(([format, sample]) => [
      format,
      { use: useTranscript(format), samples: [sample].flat() },
    ]),
  ),
  arpa: {
    use: (bytes) =>
      new Decoder(table, LanguageModel.fromArpa(bytes)).decode('we sold well now', { nbest: 3 }),
    samples: [joined(languageModel.toArpa())],
  },
  'phrase table': {
    use: (bytes) =>
      new Decoder(PhraseTable.fromMoses(bytes), languageModel).decode('we sold well now', { nbest: 3 }),
    samples: [joined(table.toMoses())],
  },
  'index file': {
    sections: true,
    use: (bytes) => useModel(Buffer.from(bytes)),
    samples: ['classifier-v1', 'context-v2', 'changed-tree-v2', 'changed-context-v2'].map((name) =>
      fixture(`${name}.earshot`),
    ),
  },
  'translator file': {
    sections: true,
    use: (bytes) => Translator.fromBytes(bytes).translate('in japan revenue grew five percent'),
    samples: [fixture('translator-v2.earshot')],
  },
};
