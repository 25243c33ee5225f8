/** What a program can branch on. docs/errors.md says when each is thrown. */
export type ErrorCode =
  | 'INVALID_INPUT'
  | 'AMBIGUOUS_INPUT'
  | 'INVALID_OPTION'
  | 'DAMAGED_MODEL'
  | 'LIMIT_EXCEEDED'
  | 'OUT_OF_MEMORY'
  | 'FREED'
  | 'CONFLICT'
  | 'FILE_ERROR'
  | 'UNSUPPORTED'
  | 'WORKER_DIED';

/** A fault in the input or the options. The message is one line: the place, the cause and the mend. */
export class EarshotError extends Error {
  override name = 'EarshotError';
  readonly code: ErrorCode;

  constructor(message: string, options: ErrorOptions & { code?: ErrorCode } = {}) {
    super(message.replace(/[\p{Cc}\u2028\u2029]+/gu, ' '), options);
    this.code = options.code ?? 'INVALID_INPUT';
  }
}

export function freedError(what: string): EarshotError {
  return new EarshotError(`this ${what} has been freed; build or load it again`, { code: 'FREED' });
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

/** Text from a file must not steer the terminal. */
export function printable(value: unknown): string {
  return String(value).replace(/\p{Cc}/gu, '\ufffd');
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
