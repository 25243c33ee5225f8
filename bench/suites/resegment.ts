// resegment, from text to text, against rapidfuzz, which is handed word ids and the true distance.

import { resegment } from 'earshot';
import { foldedWords, numberWords } from '../baseline/text.js';
import { runCommand } from '../command.js';
import { type Call, loadCalls, loadLines, DATA, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { Python } from '../peers/python.js';

type Row = Table['rows'][number];

async function compare(python: Python, name: string, call: Call, rounds: number): Promise<Row> {
  const { errors, referenceWords } = resegment(call);
  const ids = numberWords(
    [call.reference.join(' '), call.hypothesis].map((text) => foldedWords(text).join(' ')),
  );
  const path = python.file('ids.json', JSON.stringify(ids));
  // A process that has just woken finds its caches cold, which would swamp a short call. So both sides rehearse.
  const rehearsals = referenceWords < 20_000 ? 2 : 0;
  const own = (): number =>
    Array.from(
      { length: rehearsals + 1 },
      timed(() => resegment(call)),
    ).at(-1)!;
  const peer = async (): Promise<number> => {
    const reply = await python.call('text.editops', { path, hint: errors, rehearsals });
    if (reply && reply.result !== errors)
      throw new Error(`${name}: rapidfuzz finds ${reply.result} errors, not ${errors}`);
    return reply?.seconds ?? NaN;
  };
  // A short call takes two or three times as long until the engine has optimised it.
  for (let words = 2e6; referenceWords < 5e5 && words > 0; words -= referenceWords) resegment(call);
  const [ours, theirs] = await race([own, peer], rounds);
  return {
    input: name,
    words: referenceWords,
    errors,
    'earshot, ms': 1000 * ours.seconds,
    error: ours.error,
    'rapidfuzz, ms': 1000 * theirs.seconds || 'not installed',
    ratio: theirs.seconds / ours.seconds || undefined,
  };
}

function joined(system: string, words: number): Call {
  return takeWords(sentencePairs(loadCalls(system)), words);
}

function hardInputs(): Record<string, Call> {
  const call = joined('kaldi', 10_000);
  const words = call.hypothesis.split(' ');
  const pairs = sentencePairs(loadCalls('kaldi'));
  const [first, second] = [takeWords(pairs, 10_000), takeWords(pairs, 10_000)];
  const real =
    DATA &&
    loadCalls('kaldi').find(
      ({ hypothesis }) => hypothesis === loadLines('transcripts/earnings21/train/4346923.kaldi.txt')[0],
    );
  return {
    'out-of-domain recogniser': joined('librispeech', 10_000),
    '40% of a call missing': real || { ...call, hypothesis: words.toSpliced(3000, 4000).join(' ') },
    'a phrase 5,000 times': {
      ...call,
      hypothesis: words.toSpliced(5000, 0, 'Thank you very much. '.repeat(5000)).join(' '),
    },
    'nothing but that phrase': { ...call, hypothesis: 'Thank you very much. '.repeat(5000) },
    'unrelated texts': { reference: first.reference, hypothesis: second.hypothesis },
  };
}

async function scripts(): Promise<Row[]> {
  const call = joined('kaldi', 10_000);
  const spell = (change: (text: string) => string): Call => ({
    reference: call.reference.map(change),
    hypothesis: change(call.hypothesis),
  });
  const shift = (lower: number, upper: number) => (text: string) =>
    text.replace(/[a-z]/gi, (letter) =>
      String.fromCharCode(
        letter < 'a' ? upper + letter.charCodeAt(0) - 65 : lower + letter.charCodeAt(0) - 97,
      ),
    );
  const versions = {
    English: call,
    accented: spell((text) =>
      text.replaceAll('e', 'é').replaceAll('E', 'É').replaceAll('c', 'č').replaceAll('C', 'Č'),
    ),
    Cyrillic: spell(shift(0x430, 0x410)),
    Arabic: spell(shift(0x621, 0x621)),
    Devanagari: spell((text) =>
      shift(0x915, 0x915)(text.replace(/\Ba/g, '\u093e').replace(/\Bi/g, '\u093f')),
    ),
  };
  const timings = await race(
    Object.values(versions).map((version) => timed(() => resegment(version))),
    101,
  );
  return Object.keys(versions).map((script, i) => ({
    script,
    ms: 1000 * timings[i].seconds,
    'against English': timings[i].seconds / timings[0].seconds,
  }));
}

export async function resegmentation(): Promise<Table[]> {
  const python = new Python();
  const rows: Row[] = [];
  for (const system of ['kaldi', 'google']) {
    for (const words of [10_000, 100_000])
      rows.push(await compare(python, system, joined(system, words), words > 10_000 ? 9 : 51));
  }
  for (const [name, call] of Object.entries(hardInputs())) rows.push(await compare(python, name, call, 31));
  python.close();
  return [
    { title: 'resegment against rapidfuzz', rows },
    { title: '10,000 words in other scripts', rows: await scripts() },
  ];
}

export async function millionWords(): Promise<Table[]> {
  const python = new Python();
  const call = joined('kaldi', 1_000_000);
  const [reference, hypothesis] = [
    python.file('ref.txt', call.reference.join('\n')),
    python.file('hyp.txt', call.hypothesis),
  ];
  const command = runCommand('resegment', '-r', reference, '-t', hypothesis, '-o', `${hypothesis}.out`);
  const row = {
    ...(await compare(python, 'kaldi', call, 1)),
    'command, s': command.seconds,
    'its peak, MB': command.megabytes,
  };
  python.close();
  return [{ title: 'A million words', rows: [row] }];
}
