// Library messages name options as `name` or `name: value` (see core/options.ts). Users of a command know flags.

import type { Command } from 'commander';

/** Library options whose flags have other names. */
const ALIASES: Record<string, string> = {
  alignments: 'alignment',
  columns: 'classes',
  contexts: 'context',
  corpora: 'corpus',
  documentIds: 'docidFile',
  asrFormat: 'hypFormat',
  referenceFormat: 'refFormat',
};

/** Rewrites each option as the flag of the first command that has one. Quoted text is the user's, and stays. */
export function withFlags(message: string, commands: readonly Command[]): string {
  const flags = commands.flatMap(({ options }) => options);
  return message.replace(
    /"(?:[^"\\]|\\.)*"|`(\w+)(?:: '?([^`]*?)'?)?`/g,
    (whole, name?: string, value?: string) => {
      const named = flags.filter((flag) => name && [name, ALIASES[name]].includes(flag.attributeName()));
      const flag = named.find(({ negate }) => negate === (value === 'false')) ?? named[0];
      if (!flag) return whole;
      const text = name!.length === 1 ? flag.short! : flag.long!;
      if (flag.required || flag.optional) return value === undefined ? text : `${text} ${value}`;
      return value === 'false' && !flag.negate ? `no ${text}` : text;
    },
  );
}
