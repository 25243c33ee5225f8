import { mkdirSync, readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { scratch } from '../support/files.js';

const { path, read, write, run, earshot, expectFailure } = scratch();
const cut = (line) => JSON.parse(earshot(`resegment ${line} --json`));

beforeAll(() => {
  write('ref', 'The cat sat.\nOn the mat.\nGood night!\n\n');
  write('hyp', 'the cat\nsat on a mat good night\n');
  write('ids', 'a\na\nb\nb\n');
  write('talks', 'the cat sat on a mat good\nnight\n');
  write('talks.ctm', 'b A 0.0 0.5 night\na A 1.0 0.5 cat\na A 2.0 0.5 mat\n');
});

test("mweralign's options work as its users expect", () => {
  expect(run('resegment -r ref -t hyp')).toMatchObject({
    status: 0,
    stdout: 'the cat sat\non a mat\ngood night\n\n',
    stderr:
      'AS-WER 12.50%: 1 errors in 8 words\nRead ref (plain text, 4 lines), hyp (plain text, 2 lines); re-segmented; unit word; normaliser basic\n',
  });
  expect(run('resegment -r ref -t talks -d ids -l en -o out').stdout).toBe('');
  expect(read('out')).toBe('the cat sat\non a mat good\nnight\n\n');
  write('zh', '下雨\n喝茶\n');
  expect(run('resegment -r zh -t - -l zh', '下雪喝茶').stdout).toBe('下雪\n喝茶\n');
  write('both', 'x y z ### the cat sat\non a mat good night\n');
  expect(cut('-r both -t hyp --ref-separator')).toMatchObject({ errors: 0, segmentReferences: [1, 0] });
  expect(cut('-r both -t hyp').errors).toBe(3);
});

test('documents are matched by name, and times reach the details', () => {
  cut('-r ref -t talks.ctm -d ids --details details.csv');
  expect(read('details.csv')).toBe(
    'line,document,start,end,errors,words,reference,text\n1,a,1,1.5,2,3,1,cat\n2,a,2,2.5,2,3,1,mat\n3,b,0,0.5,1,2,1,night\n4,b,,,0,0,1,\n',
  );
  write('text', 'a-001 the cat\na-002 the mat\nb-001 good night\n');
  expect(run('resegment -r text -t talks.ctm').stdout).toBe('a-001 cat\na-002 mat\nb-001 night\n');
});

test('score prints each metric, confusions, an alignment and a paired test', () => {
  expect(earshot('score -r ref -t hyp --resegment -m wer --normalize --confusions --alignment -')).toMatch(
    /REF: on the mat\nHYP: on a {3}mat\n {8}S\n[^]*WER +12.50% +1 errors in 8 words[^]*substitution +the +a +1/,
  );
  const scores = JSON.parse(
    earshot(
      'score -r ref -r ref -t ref --baseline hyp --resegment -m bleu,TER -m chrf --tokenize intl --json',
    ),
  );
  expect(Object.keys(scores).join()).toBe('bleu,ter,chrf,read,how,unit,normalizer,warnings');
  expect(scores.bleu.signature).toBe('nrefs:2|case:mixed|eff:no|tok:intl|smooth:exp|version:2.6.0');
  expect(scores.ter).toMatchObject({ score: 0, bootstrap: { low: 0, high: 0, baseline: { score: 50 } } });
  write('long-zh', '今天下雨了我们在家喝茶\n');
  expect(earshot('score -r long-zh -t long-zh')).toMatch(/^CER +0.00%[^]*BLEU +100.00.*tok:zh[^]*asian:yes/);
  expectFailure('score -r ref -t ref --unit char -m wer', /use --metrics cer/);
});

test('score matches Kaldi utterances by id', () => {
  write('ref.kaldi', 'utt1 a b\nutt2 c\n');
  expect(JSON.parse(earshot('score -r ref.kaldi -t - -m wer --json', 'utt2 c\nutt1 a\n')).wer).toMatchObject({
    errors: 1,
    referenceWords: 3,
  });
  expectFailure('score -r ref.kaldi -t -', /lacks the utterance "utt2" of ref.kaldi/, 'utt1 a\n');
});

test('score takes patterns, draws whole recordings, and refuses two systems as one', () => {
  mkdirSync(path('set'));
  const files = {
    'a.ref': 'one two\nthree\n',
    'a.new': 'one two three\n',
    'a.old': 'one too three\n',
    'b.ref': 'four\n',
    'b.new': 'four\n',
    'b.old': 'for\n',
  };
  for (const [name, text] of Object.entries(files)) write(`set/${name}`, text);
  const scores = JSON.parse(
    earshot('score -r set/{talk}.ref -t set/{talk}.new --baseline set/{talk}.old --resegment -m wer --json'),
  );
  expect(scores.wer).toMatchObject({
    errors: 0,
    bootstrap: { resampled: 'recordings', units: 2, pValue: 0.5, baseline: { score: 0.5 } },
  });
  expectFailure(
    'score -r set/a.ref -t set/a.new -t set/a.old --resegment',
    /"a" twice, which looks like two systems.*--baseline/,
  );
  expectFailure(
    'score -r ref -t ref -m wer --lowercase',
    /--lowercase has no effect on wer.*use --normalize/,
  );
});

test('resegment writes times, and score says why its rate is another', () => {
  write('script', 'The cat sat.\nGood night!\n');
  write(
    'one.ctm',
    ['the', 'cat', 'sat', 'good', 'night'].map((word, i) => `r 1 ${i}.0 0.5 ${word} 0.9\n`).join(''),
  );
  cut('-r script -t one.ctm -o cut.srt');
  expect(read('cut.srt')).toContain('2\n00:00:03,000 --> 00:00:04,500\ngood night\n');
  cut('-r script -t one.ctm -o cut.ctm');
  expect(read('cut.ctm')).toContain('r 1 4.00 0.50 night 0.9\n');
  expect(earshot('score -r script -t one.ctm --resegment -m wer')).toMatch(
    /^WER +80.00%[^]*in the rate of resegment; --normalize drops/,
  );
});

test('a document id is the whole line, and corpus tells ids from words by both files', () => {
  write('spaced-ids', 'talk 1\ntalk 1\ntalk 2\ntalk 2\n');
  expect(cut('-r ref -t talks -d spaced-ids').segments[2]).toBe('night');
  write('q.ref', 'Q1 rose\nQ2 fell\nQ3 held\n');
  write('q.asr', 'q1 rose q2 fell q3 held\n');
  earshot('corpus --asr {talk}.asr --transcript {talk}.ref -o quarters');
  expect(read('quarters/asr-transcript.target')).toBe(read('q.ref'));
});

test('corpus reads a manifest, patterns or joined files alike', () => {
  mkdirSync(path('calls'));
  const files = {
    'a.en': 'The cat.\nThe mat.\n',
    'a.fr': 'Chat.\nTapis.\n',
    'a.asr': 'cat mat\n',
    'b.en': 'Night.\n',
    'b.fr': 'Nuit.\n',
    'b.asr': 'night\n',
    'c.en': 'Lost.\n',
    'c.fr': 'Perdu.\n',
  };
  for (const [name, content] of Object.entries(files)) write(`calls/${name}`, content);
  write(
    'calls/list.csv',
    'Talk;ASR;Transcript;Translation\na;a.asr;a.en;a.fr\nb;b.asr;b.en;b.fr\nc;;c.en;c.fr\n',
  );
  for (const side of ['en', 'fr']) write(side, [...'abc'].map((talk) => files[`${talk}.${side}`]).join(''));
  write('abc', 'a\na\nb\nc\n');
  const ways = [
    'calls/list.csv',
    '--asr calls/{talk}.asr --transcript calls/{talk}.en --translation calls/{talk}.fr',
    '--asr talks.ctm --transcript en --translation fr -d abc',
  ];
  for (const [i, way] of ways.entries()) {
    expect(earshot(`corpus ${way} --corpus all -o c${i}`)).toMatch(
      /3 talks.*40.00%\nNo recognition.*: c\n[^]*asr-translation +source +3 +3 +3 +3/,
    );
    expect(['source', 'target'].map((side) => read(`c${i}/asr-translation.${side}`))).toEqual([
      'cat\nmat\nnight\n',
      'Chat.\nTapis.\nNuit.\n',
    ]);
    expect(read(`c${i}/pseudo-translation.source`)).toBe('the cat\nthe mat\nnight\nlost\n');
  }
  write('calls/b.fr', 'Nuit.\nEncore.\n');
  expectFailure('corpus calls/list.csv -o c0', /b.fr: it has 2 lines, but calls\/b.en has 1/);
  expect(read('c0/asr-translation.source')).toBe('cat\nmat\nnight\n');
  expect(readdirSync(path('c0'))).toHaveLength(10);
});

test('lattices give n-best lists, and n-best corpora', () => {
  write('l.plf', "((('cat', -1, 1),('hat', -2, 1),),)\n((('mat', 0, 1),),)\n");
  write('two', 'Cat.\nMat.\n');
  expect(earshot('lattice l.plf --decode cn')).toBe('cat\nmat\n');
  earshot('lattice l.plf --nbest 5 -o l.nbest');
  expect(read('l.nbest')).toBe('0 ||| cat ||| -1.0000\n0 ||| hat ||| -2.0000\n1 ||| mat ||| 0.0000\n');
  for (const asr of ['l.plf', 'l.nbest']) {
    earshot(`corpus --asr ${asr} --transcript two --nbest 5 --corpus asr-transcript --jsonl -o n`);
    expect(
      read('n/asr-transcript.jsonl')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).source),
    ).toEqual(['cat', 'mat', 'hat', 'mat']);
  }
});

test('bad input gets one line that names the file', () => {
  write('latin1', Buffer.from('ok\ncaf\xe9\n', 'latin1'));
  write('cycle.slf', 'VERSION=1.0\nN=2 L=2\nI=0\nI=1\nJ=0 S=0 E=1\nJ=1 S=1 E=0\n');
  write('ids3', 'a\nb\nc\nc\n');
  expectFailure('score -r ref -t hyp', /hyp: it has 2 lines, but ref has 4/);
  expectFailure('resegment -r ref -r hyp -t hyp', /hyp: it has 2 lines, but ref has 4/);
  expectFailure('resegment -r ref -t hyp -d hyp', /hyp: it has 2 lines, but ref has 4/);
  expectFailure('resegment -r ref -t hyp -d ids3', /hyp: it has 2 lines for 3 documents/);
  expectFailure('resegment -r ref -t talks.ctm -d ids3', /talks.ctm: document "c" has no hypothesis/);
  expectFailure('resegment -r ref -t latin1', /latin1: line 2 is not UTF-8/);
  expectFailure('resegment -r ref -t hyp -o hyp', /already uses/);
  expectFailure('lattice cycle.slf', /cycle.slf: lattice 1: .* cycle/);
  expectFailure('corpus --asr hyp --transcript ref --nbest 3 -o n', /hyp: it has one hypothesis only/);
});
