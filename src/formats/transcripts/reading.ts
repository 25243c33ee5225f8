// What the transcript readers share: the caller's wishes, a record of what was found, and times.

import { formatCount } from '../../core/errors.js';
import { checkChoice, option } from '../../core/options.js';
import type { Recording } from '../../core/types.js';
import { parseNumber } from '../numbers.js';

const ROLES = ['reference', 'hypothesis'] as const;
export type Role = (typeof ROLES)[number];

/** The mend for a file that only seems to have structure. */
export const AS_TEXT = `give ${option('format', 'text')} if all of it is words`;

/** One reading of one file. */
export class Reading {
  format = 'text';
  /** What the file turned out to be, such as "Deepgram's JSON". */
  kind = 'plain text';
  /** Of earshot's own JSON, which holds them as they are. */
  recordings?: Recording[];
  private readonly counts = new Map<string, number>();

  constructor(
    /** Whether word times are wanted, since they cost more than the text. */
    readonly wantsWords: boolean,
    readonly role?: Role,
  ) {
    if (role) checkChoice('role', role, ROLES);
  }

  /** Counts something that is in the file but was not said. `what` is a noun that takes an s. */
  setAside(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  /** Such as "WebVTT, 12 segments, without 3 speaker labels". */
  describe(recordings: readonly Recording[], unit: 'line' | 'word' | 'segment'): string {
    const counted = (what: string, n: number): string => `${formatCount(n)} ${what}${n === 1 ? '' : 's'}`;
    const size = recordings.reduce(
      (sum, { segments }) => sum + (unit === 'word' ? segments[0].words! : segments).length,
      0,
    );
    const aside = Array.from(this.counts, ([what, n]) => counted(what, n)).join(' and ');
    return [
      this.kind,
      counted(unit, size),
      recordings.length > 1 && counted('recording', recordings.length),
      aside && `without ${aside}`,
    ]
      .filter(Boolean)
      .join(', ');
  }
}

/** A clock time, with groups for its hours, minutes and seconds. */
export const CLOCK = '(?:(\\d+):)?(\\d{1,2}):(\\d{1,2}(?:[.,]\\d+)?)';
const WHOLE_CLOCK = /* @__PURE__ */ new RegExp(`^${CLOCK}$`);

export function clockSeconds(hours: string | undefined, minutes: string, rest: string): number {
  return 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(rest.replace(',', '.'));
}

/** A finite number, a clock time, or one of Google's durations: "1.5s" or `{ seconds, nanos }`. */
export function toNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value === 'string') {
    const cell = value.trim();
    const plain = parseNumber(cell);
    if (plain !== undefined) return toNumber(plain);
    const clock = WHOLE_CLOCK.exec(cell);
    return clock ? clockSeconds(clock[1], clock[2], clock[3]) : toNumber(parseNumber(cell.replace(/s$/, '')));
  }
  if (typeof value !== 'object' || value === null) return undefined;
  const { seconds = 0, nanos = 0 } = value as Record<string, unknown>;
  return typeof seconds === 'object' || typeof nanos === 'object'
    ? undefined
    : toNumber(Number(seconds) + Number(nanos) / 1e9);
}
