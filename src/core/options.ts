// Checks on the options that callers pass, and the way that messages name them.

import { EarshotError, formatCount, quote } from './errors.js';

type TypeName = 'boolean' | 'number' | 'string' | 'function' | 'object';

/** Every option of a call, with what `typeof` may say of it. The compiler keeps this in step with the interface. */
export type OptionTypes<Options> = Record<keyof Options, TypeName | readonly TypeName[]>;

/** How a message names an option, and perhaps a value for it. The command line rewrites this form as a flag. */
export function option(name: string, value?: string | number | boolean): string {
  if (value === undefined) return `\`${name}\``;
  return `\`${name}: ${typeof value === 'string' ? `'${value}'` : value}\``;
}

export function invalidOption(message: string): EarshotError {
  return new EarshotError(message, { code: 'INVALID_OPTION' });
}

function shown(value: unknown): string {
  return typeof value === 'string' || typeof value === 'object' ? quote(value) : String(value);
}

/** Refuses an option that is unknown or of the wrong type. One that is undefined or null counts as not given. */
export function checkOptions<Options extends object>(options: Options, types: OptionTypes<Options>): Options {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw invalidOption(`the options must be an object, not ${shown(options)}`);
  for (const name in options) {
    const value = options[name];
    if (value === undefined || value === null) continue;
    if (!Object.hasOwn(types, name))
      throw invalidOption(
        `there is no option ${quote(name)}; this call takes ${Object.keys(types).join(', ')}`,
      );
    const allowed: string | readonly string[] = types[name];
    if (!allowed.includes(typeof value))
      throw invalidOption(
        `${option(name)} must be of type ${[allowed].flat().join(' or ')}, not ${shown(value)}`,
      );
  }
  return options;
}

/** Those of a call's options that an inner call takes. */
export function pickOptions<Options extends object>(
  options: NoInfer<Options>,
  types: OptionTypes<Options>,
): Options {
  return Object.fromEntries(
    Object.entries(options).filter(([name]) => Object.hasOwn(types, name)),
  ) as Options;
}

export function checkInteger(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw invalidOption(
    `${name} must be a whole number from ${least} to ${formatCount(most)}, not ${shown(value)}`,
  );
}

export function checkChoice<T extends string>(name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw invalidOption(`${name} must be one of ${choices.join(', ')}, not ${quote(value)}`);
}
