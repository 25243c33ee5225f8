// The benchmarks' JSON, and how its values read.

import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, platform, totalmem } from 'node:os';
import { DATA } from '../data.js';
import type { Table } from '../measure.js';

export interface SuiteResult {
  date: string;
  earshot: string;
  machine: string;
  node: string;
  data: 'full' | 'example';
  tables: Table[];
}

export type Results = Record<string, SuiteResult>;

export function resultOf(tables: Table[]): SuiteResult {
  return {
    date: new Date().toISOString().slice(0, 10),
    earshot: JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version,
    machine: `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${platform()}`,
    node: process.version,
    data: DATA ? 'full' : 'example',
    tables,
  };
}

export function columnsOf({ rows }: Table): string[] {
  return [...new Set(rows.flatMap((row) => Object.keys(row).filter((name) => row[name] !== undefined)))];
}

export function heading(column: string): string {
  return /^(earshot|rapidfuzz|ms$|k$)/.test(column) ? column : column[0].toUpperCase() + column.slice(1);
}

export function formatValue(value: string | number | undefined | null, column: string): string {
  if (typeof value !== 'number') return value ?? '';
  if (column.endsWith('error')) return `±${(100 * value).toFixed(0)}%`;
  if (/%$|^points|BLEU|TER|WER|perplexity/.test(column)) return value.toFixed(2);
  const digits = Number.isInteger(value)
    ? {}
    : { minimumSignificantDigits: value < 100 ? 3 : 1, maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits) + (/ratio|against|over |faster/.test(column) ? '×' : '');
}
