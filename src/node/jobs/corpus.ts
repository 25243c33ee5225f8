import { basename } from 'node:path';
import { checkOptions, invalidOption, option } from '../../core/options.js';
import type { TranscriptFormat } from '../../formats/transcripts/read.js';
import { CorpusBuilder } from '../../transcripts/corpus.js';
import type { CorpusReport, StoredCounts } from '../../transcripts/corpus-report.js';
import { type WriteCorpusOptions, corpusPaths, writeCorpus } from '../corpus.js';
import { asJob } from '../file-use.js';
import { jobOf, recordPart } from '../shard-record.js';
import { cutUnit } from '../../transcripts/resegment.js';
import { type TalkSources, openTalks } from '../talks.js';
import { JOB_OPTIONS, type JobOptions, ofType, refuseUnused, stage } from './job.js';

export interface CorpusJobOptions
  extends
    JobOptions,
    Omit<TalkSources, 'documentIds' | 'asrFormat' | 'referenceFormat'>,
    Pick<WriteCorpusOptions, 'maxWer' | 'unit' | 'jsonl' | 'threads'> {
  /** A folder. */
  output: string;
  corpus?: string[];
  docidFile?: string;
  language?: string;
  refFormat?: TranscriptFormat;
  hypFormat?: TranscriptFormat;
}

const OPTIONS = {
  ...JOB_OPTIONS,
  ...ofType('string', 'manifest', 'asr', 'transcript', 'translation', 'docidFile', 'language', 'unit'),
  ...ofType('string', 'refFormat', 'hypFormat', 'decode'),
  ...ofType('number', 'scale', 'nbest', 'maxWer', 'threads'),
  ...ofType('object', 'corpus', 'shard'),
  jsonl: 'boolean',
} as const;

async function build(options: CorpusJobOptions): Promise<CorpusReport> {
  const { manifest, asr, transcript, translation, ...rest } = checkOptions(options, OPTIONS);
  const { output, docidFile, shard, maxWer, decode, scale, nbest, jsonl, threads } = rest;
  if (!output) throw invalidOption(`corpora go to a folder; name one with ${option('output')}`);
  if (manifest) refuseUnused(options, ['asr', 'transcript', 'translation', 'docidFile'], 'with a manifest');
  if (decode !== 'cn') refuseUnused(options, ['scale'], `without ${option('decode', 'cn')}`);
  if (maxWer! >= 5) throw invalidOption(`${option('maxWer')} is a fraction; write ${maxWer! / 100}`);
  const files = { asr, transcript, translation };
  const formats = { asrFormat: rest.hypFormat, referenceFormat: rest.refFormat };
  const talks = openTalks({
    ...files,
    ...formats,
    manifest,
    documentIds: docidFile,
    decode,
    scale,
    nbest,
    shard,
  });
  const corpora = rest.corpus?.flatMap((names) =>
    /^all$/i.test(names) ? CorpusBuilder.all(talks.translated) : names.toLowerCase().split(','),
  );
  const settings = {
    corpora,
    maxWer,
    unit: cutUnit(rest),
    jsonl,
    threads,
    onProgress: stage(options, 'Building'),
  };
  let summary: StoredCounts | undefined;
  const report = await writeCorpus(talks, output, {
    ...settings,
    onCounts: shard && ((counts) => (summary = counts)),
  });
  if (shard) {
    // Each talk's own files are known by their sizes, since reading them all would undo the gain.
    const job = {
      ...jobOf('corpus', rest, { ...(!talks.list && files), docidFile }),
      talks: talks.list?.checksum,
    };
    const names = corpusPaths(talks, output, settings).map(({ path }) => basename(path));
    await recordPart(output, { kind: 'corpus', shard, job, summary }, names);
  }
  return report;
}

/** Builds training corpora from a manifest of talks, or from their files. */
export function corpus(options: CorpusJobOptions): Promise<CorpusReport> {
  return asJob(() => build(options));
}
