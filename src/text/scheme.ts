// A scheme says how text falls into tokens, by giving each character a role. assembly/text/split.ts applies it.

import { registerRoles } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';

/** Parts tokens. */
export const SPACE = 0x200000;
/** A token by itself, with any MARKs after it. */
export const ALONE = 0x400000;
/** Left out of its token. */
export const DROP = 0x800000;
/** Stands alone unless it is between DIGITs. */
export const POINT = 0x1000000;
export const DIGIT = 0x2000000;
/** Stands alone after a DIGIT. */
export const DASH = 0x4000000;
/** Starts a token if it begins a final 's. */
export const CLITIC = 0x8000000;
export const MARK = 0x10000000;
/** Ends a sentence. Only noted on a character that is dropped. */
export const TERMINAL = 0x20000000;
/** Written twice. */
export const DOUBLED = 0x40000000;

/** What a POINT sees past the ends of a line: nothing, a space, or nothing even past leading white space. */
const EDGES = { bare: 0, padded: 1, stripped: 2 };

export interface Scheme {
  scheme: number;
  roles: Pointer;
  plain: Pointer;
  edges: number;
}

const schemes = new Map<string, Scheme>();

/** `roleOf` returns flags, and in the low bits the code point to write, if it is not the character's own. */
export function defineScheme(
  name: string,
  roleOf: (char: string) => number,
  edges: keyof typeof EDGES = 'bare',
): Scheme {
  if (!schemes.has(name)) {
    const known = new Map<number, number>();
    const lookUp = (code: number): number => {
      if (!known.has(code)) {
        const role = roleOf(String.fromCodePoint(code));
        known.set(code, role % SPACE ? role : role | code);
      }
      return known.get(code)!;
    };
    schemes.set(name, { ...registerRoles(lookUp), edges: EDGES[edges] });
  }
  return schemes.get(name)!;
}
