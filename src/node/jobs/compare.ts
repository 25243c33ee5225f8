// `earshot compare`: several systems' files against one reference, and the report.

import { EarshotError } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import { readLines } from '../../formats/lines.js';
import { comparisonReport } from '../../plots/report.js';
import {
  COMPARE_OPTIONS,
  type CompareOptions,
  checkSystems,
  compare as compareSystems,
} from '../../transcripts/compare.js';
import type { Comparison } from '../../transcripts/comparison.js';
import { displayName, streamFile } from '../input.js';
import { writeFileAtomic } from '../output.js';
import { JOB_OPTIONS, type JobOptions, ofType, refuseUnused, runJob, stage } from './job.js';
import { PAIR_FILES, type PairFiles, openPair } from './transcript-files.js';

export interface CompareJobOptions extends JobOptions, CompareOptions, Omit<PairFiles, 'hypFile'> {
  /** Each system's files or pattern, by its name. */
  systems: Record<string, PairFiles['hypFile']>;
  /** A file with a word or phrase on each line. */
  keywords?: string;
  /** Of the report. */
  title?: string;
}

function loadKeywords(path: string): string[] {
  const keywords = [...streamFile(path, readLines)].map((line) => line.trim()).filter(Boolean);
  if (keywords.length > 0) return keywords;
  throw new EarshotError(`${displayName(path)}: it has no keywords; list one on each line`);
}

/** `output` is the HTML report. */
export function compare(options: CompareJobOptions): Promise<Comparison> {
  const { hypFile: _, ...files } = PAIR_FILES;
  const types = {
    ...JOB_OPTIONS,
    ...COMPARE_OPTIONS,
    ...files,
    ...ofType('string', 'keywords', 'title'),
    systems: 'object',
  } as const;
  return runJob(options, types, async () => {
    const { output, keywords, title } = options;
    if (!output) refuseUnused(options, ['title'], 'without a report');
    else if (!/\.html?$/i.test(output))
      throw invalidOption(`the report is a web page; give ${option('output')} a name that ends in .html`);
    const named = checkSystems(options.systems);
    const { reference, systems, documents } = openPair(
      { ...options, hypFile: named[0][1] },
      ...named.slice(1).map(([, paths]) => paths),
    );
    const comparison = compareSystems({
      ...pickOptions<CompareOptions>(options, COMPARE_OPTIONS),
      reference,
      systems: Object.fromEntries(named.map(([name], at) => [name, systems[at]])),
      keywords: keywords ? loadKeywords(keywords) : undefined,
      documents,
      onProgress: stage(options, 'Scoring'),
    });
    if (output) await writeFileAtomic(output, [comparisonReport(comparison, { title })]);
    return comparison;
  });
}
