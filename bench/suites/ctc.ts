// CTC decoding with a language model, against pyctcdecode, ctc-beam-decoder and flashlight-text.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Posteriorgram, align } from 'earshot';
import { type CtcDecodeOptions, CtcDecoder, LanguageModel } from 'earshot/ctc';
import { readLines } from 'earshot/formats';
import { loadLanguageModel, loadPosteriors, writeFileAtomic } from 'earshot/node';
import { DATA } from '../data.js';
import { type Table, once, race } from '../measure.js';
import { Python } from '../peers/python.js';

const POSTERIORS = process.env.EARSHOT_POSTERIORS;
/** Delete this folder after a change to how models are estimated. */
const CACHE = join(tmpdir(), 'earshot-bench-language-models');
const ROUNDS = 3;

const MODELS = {
  novels: { text: 'lm/novels.txt.gz', order: 4 },
  speechocean: { text: 'speechocean/lm.txt', order: 3 },
};
type ModelName = keyof typeof MODELS;

const SETS: [name: string, folder: string, model: ModelName][] = [
  ['test-clean', 'librispeech/test-clean', 'novels'],
  ['test-other', 'librispeech/test-other', 'novels'],
  ['speechocean-test', 'speechocean/test', 'speechocean'],
];

// Each decoder's weights gave the fewest errors on dev-clean and dev-other, or on speechocean/train, and its search
// is the smallest that made no more there. The first settings serve pyctcdecode too, whose search is the same.
const PREFIX_SEARCH = {
  novels: {
    alpha: 0.5,
    beta: -0.5,
    unk_score_offset: -13,
    beam_width: 32,
    beam_prune_logp: -10,
    token_min_logp: -5,
  },
  speechocean: {
    alpha: 1.2,
    beta: 4,
    unk_score_offset: -3,
    beam_width: 32,
    beam_prune_logp: -6,
    token_min_logp: -3,
  },
};
/** Faster, for 2 more errors in the 3,721 words of LibriSpeech's dev sets, and 10 more in speechocean's 969. */
const NARROW_SEARCH = {
  novels: {
    alpha: 0.3,
    beta: -0.5,
    unk_score_offset: -13,
    beam_width: 4,
    beam_prune_logp: -6,
    token_min_logp: -3,
  },
  speechocean: {
    alpha: 0.9,
    beta: 3,
    unk_score_offset: -4,
    beam_width: 16,
    beam_prune_logp: -4,
    token_min_logp: -3,
  },
};
const FLASHLIGHT = {
  novels: {
    lm_weight: 0.9,
    word_score: 0,
    unk_score: -2,
    sil_score: -1,
    log_add: false,
    beam_size: 24,
    beam_size_token: 3,
    beam_threshold: 10,
  },
  speechocean: {
    lm_weight: 2.9,
    word_score: 0,
    unk_score: -1,
    sil_score: 0,
    log_add: true,
    beam_size: 400,
    beam_size_token: 5,
    beam_threshold: 15,
  },
};
const EARSHOT: Record<ModelName, CtcDecodeOptions> = {
  novels: { labelThreshold: 5 },
  speechocean: {
    lmWeight: 2,
    wordBonus: 1.5,
    unknownPenalty: 5,
    beam: 50,
    beamThreshold: 12,
    labelThreshold: 7,
  },
};
const PEER_HOTWORD_WEIGHT = 15;

interface Model {
  lm: LanguageModel;
  /** Files for the peers: the model as KenLM reads it, and its vocabulary. */
  model: string;
  words: string;
}

interface TestSet {
  name: string;
  model: ModelName;
  rows: Posteriorgram;
  columns: readonly string[];
  blank: number;
  /** By utterance. */
  references: string[][];
  hotwords: string[][];
}

type Run = { seconds: number; texts: string[]; version?: string };
/** Undefined if it is not installed. */
type Contender = (set: TestSet) => Run | Promise<Run | undefined>;

function linesOf(...path: string[]): string[] {
  return [...readLines(readFileSync(join(DATA!, 'speech', ...path)))].filter(Boolean);
}

/** KenLM reads its own binary file much sooner than ARPA, and scores the same, so that is made if its tool is there. */
async function cachedModel(name: ModelName): Promise<Model> {
  mkdirSync(CACHE, { recursive: true });
  const [own, arpa, binary, words] = ['earshot', 'arpa', 'bin', 'words'].map((end) =>
    join(CACHE, `${name}.${end}`),
  );
  if (!existsSync(own)) {
    const lines = linesOf(MODELS[name].text);
    const trained = LanguageModel.train(lines, { order: MODELS[name].order });
    await writeFileAtomic(words, [[...new Set(lines.flatMap((line) => line.split(' ')))].join('\n')]);
    await writeFileAtomic(arpa, trained.toArpa());
    if (spawnSync('build_binary', [arpa, `${binary}.part`]).status === 0)
      renameSync(`${binary}.part`, binary);
    await writeFileAtomic(own, [trained.toBytes()]);
  }
  return { lm: loadLanguageModel(own), model: existsSync(binary) ? binary : arpa, words };
}

function loadSet([name, folder, model]: (typeof SETS)[number]): TestSet {
  const rows = loadPosteriors(join(POSTERIORS!, `${name}.npz`), { input: 'log-probabilities' });
  const columns = rows.columns ?? JSON.parse(readFileSync(join(POSTERIORS!, 'labels.json'), 'utf8'));
  const texts = new Map(
    linesOf(folder, 'text').map((line) => [line.split(/\s/)[0], line.split(/\s+/).slice(1)]),
  );
  const listed = model === 'novels' ? linesOf(folder, 'hotwords.jsonl').map((line) => JSON.parse(line)) : [];
  const lists = new Map<string, string[]>(listed.map(({ id, list }) => [id, list]));
  const ids = rows.utterances!.map(({ id }) => id);
  if (ids.length !== texts.size || !ids.every((id) => texts.has(id)))
    throw new Error(`${name}.npz does not hold the utterances of ${folder}`);
  return {
    name,
    model,
    rows,
    columns,
    blank: rows.blank ?? 0,
    references: ids.map((id) => texts.get(id)!),
    hotwords: ids.map((id) => lists.get(id) ?? []),
  };
}

/** An error is on a listed word if that was said, or was put in where nothing was. */
function countErrors({ references, hotwords }: TestSet, texts: string[]): { listed: number; other: number } {
  const errors = { listed: 0, other: 0 };
  for (const [i, reference] of references.entries()) {
    for (const edit of align({ reference, hypothesis: texts[i].match(/\S+/g) ?? [] }).edits) {
      const word = String(edit.reference ?? edit.hypothesis);
      if (edit.type !== 'match') errors[hotwords[i].includes(word) ? 'listed' : 'other']++;
    }
  }
  return errors;
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** For each contender that is installed, its result on each set. All run once untimed, and then take turns. */
async function contest(
  contenders: Record<string, Contender>,
  sets: TestSet[],
): Promise<[string, { seconds: number; listed: number; other: number }[]][]> {
  const entries: { name: string; set: TestSet; run: Contender; texts: string[] }[] = [];
  for (const [name, run] of Object.entries(contenders)) {
    for (const set of sets) {
      const first = await run(set);
      if (first)
        entries.push({ name: `${name} ${first.version ?? ''}`.trim(), set, run, texts: first.texts });
      else if (set === sets[0]) console.log(`${name} is not installed`);
    }
  }
  const timings = await race(
    entries.map(
      ({ run, set }) =>
        async () =>
          (await run(set))!.seconds,
    ),
    ROUNDS,
  );
  const results = entries.map(({ name, set, texts }, i) => ({
    name,
    ...timings[i],
    ...countErrors(set, texts),
  }));
  return [...new Set(results.map(({ name }) => name))].map((name) => [
    name,
    results.filter((own) => own.name === name),
  ]);
}

/** With `lists`, each utterance has hot words of its own. */
function ours(
  decoderOf: (set: TestSet) => CtcDecoder,
  optionsOf?: (set: TestSet) => CtcDecodeOptions,
  lists = false,
): Contender {
  return (set) => {
    const [decoder, options, { data, dim, input, utterances }] = [decoderOf(set), optionsOf?.(set), set.rows];
    const { seconds, result } = once(() =>
      lists
        ? utterances!.map(({ start, end }, i) =>
            decoder.decode(
              { data: data.subarray(start * dim, end * dim), dim },
              { ...options, input, hotwords: set.hotwords[i] },
            ),
          )
        : decoder.transcribe(set.rows, options).recordings.map(({ segments }) => segments[0]),
    );
    return { seconds, texts: result.map(({ text }) => text) };
  };
}

export async function ctc(): Promise<Table[]> {
  if (!DATA || !POSTERIORS) return [];
  const sets = SETS.map(loadSet);
  const books = sets.filter(({ model }) => model === 'novels');
  const models = { novels: await cachedModel('novels'), speechocean: await cachedModel('speechocean') };
  const thousand = [...new Set(books.flatMap(({ hotwords }) => hotwords.flat()))].slice(0, 1000);

  const [{ columns, blank }] = sets;
  using greedy = new CtcDecoder({ columns, blank });
  using novels = new CtcDecoder({ columns, blank, lm: models.novels.lm });
  using speechocean = new CtcDecoder({ columns, blank, lm: models.speechocean.lm });
  using biased = new CtcDecoder({ columns, blank, lm: models.novels.lm, hotwords: thousand });
  const decoderOf = ({ model }: TestSet): CtcDecoder => ({ novels, speechocean })[model];
  const tuned = ({ model }: TestSet): CtcDecodeOptions => EARSHOT[model];

  // pyctcdecode needs an older NumPy than the other peers may have.
  const [python, older] = [new Python(), new Python(process.env.EARSHOT_PYCTCDECODE_PYTHON)];
  const paths = new Map(sets.map((set) => [set, python.file(set.name, set.rows.data)]));
  const peer =
    (name: string, settings: Record<ModelName, object>, listsOf?: (set: TestSet) => string[][]): Contender =>
    async (set) => {
      const { model, words } = models[set.model];
      const reply = await (name === 'pyctcdecode' ? older : python).call('ctc.decode', {
        peer: name,
        path: paths.get(set),
        lengths: set.rows.utterances!.map(({ start, end }) => end - start),
        labels: columns,
        blank,
        model,
        words,
        settings: { ...settings[set.model], ...(listsOf && { hotword_weight: PEER_HOTWORD_WEIGHT }) },
        hotwords: listsOf?.(set),
      });
      return reply && { ...reply, texts: reply.result };
    };

  const plain = await contest(
    {
      'earshot, greedy': ours(() => greedy),
      'earshot, defaults': ours(decoderOf),
      'earshot, tuned': ours(decoderOf, tuned),
      'ctc-beam-decoder': peer('ctc-beam-decoder', PREFIX_SEARCH),
      'narrow ctc-beam-decoder': peer('ctc-beam-decoder', NARROW_SEARCH),
      'flashlight-text': peer('flashlight-text', FLASHLIGHT),
      pyctcdecode: peer('pyctcdecode', PREFIX_SEARCH),
    },
    sets,
  );
  const hot = await contest(
    {
      'earshot, none': ours(decoderOf),
      "earshot, each utterance's 100": ours(decoderOf, undefined, true),
      'earshot, the same 1,000': ours(() => biased),
      'none, ctc-beam-decoder': peer('ctc-beam-decoder', PREFIX_SEARCH),
      "each utterance's 100, ctc-beam-decoder": peer(
        'ctc-beam-decoder',
        PREFIX_SEARCH,
        ({ hotwords }) => hotwords,
      ),
      'the same 1,000, ctc-beam-decoder': peer('ctc-beam-decoder', PREFIX_SEARCH, ({ hotwords }) =>
        hotwords.map(() => thousand),
      ),
    },
    books,
  );
  python.close();
  older.close();

  const words = sets.map(({ references }) => references.flat().length);
  const bySet = (values: number[], pooled: number, total: string): Table['rows'][number] => ({
    ...Object.fromEntries(sets.map(({ name }, i) => [name, values[i]])),
    [total]: pooled,
  });
  return [
    {
      title: 'CTC decoding: WER, %',
      rows: plain.map(([decoder, results]) => {
        const errors = results.map(({ listed, other }) => listed + other);
        const rates = errors.map((count, i) => (100 * count) / words[i]);
        return { decoder, ...bySet(rates, (100 * sum(errors)) / sum(words), 'pooled') };
      }),
    },
    {
      title: 'CTC decoding: ms',
      rows: plain.map(([decoder, results]) => {
        const times = results.map(({ seconds }) => 1000 * seconds);
        return { decoder, ...bySet(times, sum(times), 'all') };
      }),
    },
    {
      title: 'Hot words, on test-clean and test-other',
      rows: hot.map(([name, results]) => ({
        'hot words': name,
        // The thousand are there for their time: most of the listed words are not among them.
        ...(!name.includes('1,000') && {
          'errors on listed words': sum(results.map(({ listed }) => listed)),
          'on others': sum(results.map(({ other }) => other)),
        }),
        ms: 1000 * sum(results.map(({ seconds }) => seconds)),
      })),
    },
  ];
}
