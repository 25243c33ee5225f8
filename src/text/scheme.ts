// A scheme says how text falls into tokens, by giving each character a role. assembly/text/split.ts applies it.

import { PADDED, SPACE, STRIPPED, registerRoles } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';

export { ALONE, CLITIC, DASH, DIGIT, DOUBLED, DROP, MARK, POINT, SPACE, TERMINAL } from '../wasm/text.js';

/** What a POINT sees past the ends of a line: nothing, a space, or nothing even past leading white space. */
const EDGES = { bare: 0, padded: PADDED, stripped: STRIPPED };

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
