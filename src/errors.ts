/** A fault in the input or the options. The message is one line: the place, the cause and the mend. */
export class EarshotError extends Error {
  override name = 'EarshotError';

  constructor(message: string, options?: ErrorOptions) {
    super(message.replace(/[\p{Cc}\u2028\u2029]+/gu, ' '), options);
  }
}

/** Runs `action`, and puts `place` before the message of any EarshotError that it throws or rejects with. */
export function within<T>(place: string | (() => string), action: () => T): T {
  const blame = (error: unknown): never => {
    if (error instanceof EarshotError)
      error.message = `${typeof place === 'string' ? place : place()}: ${error.message}`;
    throw error;
  };
  try {
    const result = action();
    return result instanceof Promise ? (result.catch(blame) as T) : result;
  } catch (error) {
    return blame(error);
  }
}

export function formatCount(count: number): string {
  // toLocaleString would load ICU data, which costs a small job 15 ms.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** A user's text, fit for a one-line message. */
export function quote(text: unknown): string {
  const whole = String(text);
  return JSON.stringify(whole.length > 60 ? `${whole.slice(0, 60)}…` : whole);
}

export function checkInteger(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const given = typeof value === 'number' ? value : quote(value);
  throw new EarshotError(
    `${name} must be a whole number from ${least} to ${formatCount(most)}, not ${given}`,
  );
}

export function checkChoice<T extends string>(name: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new EarshotError(`${name} must be one of ${choices.join(', ')}, not ${quote(value)}`);
}

/** `within`, for work that is done as its results are asked for. */
export function* withinEach<T>(place: string, results: Iterable<T>): Generator<T, void> {
  const iterator = results[Symbol.iterator]();
  try {
    for (let next; !(next = within(place, () => iterator.next())).done;) yield next.value;
  } finally {
    iterator.return?.();
  }
}
