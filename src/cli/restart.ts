// Under `ulimit -v`, WebAssembly needs a flag that Node takes only as it starts. So the command starts itself again.

import { NO_GUARD_PAGES, addressLimit, hasNoGuardPages } from '../core/address-space.js';

const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** Standard streams, and the descriptors that arguments name, as a shell's `<(...)` does. */
function inheritedFiles(): (number | 'ignore')[] {
  const { existsSync } = process.getBuiltinModule('node:fs');
  const named = process.argv
    .flatMap((argument) => /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(argument)?.[1] ?? [])
    .filter((descriptor) => existsSync(`/proc/self/fd/${descriptor}`));
  const kept = [0, 1, 2, ...named.map(Number)];
  return Array.from({ length: Math.max(...kept) + 1 }, (_, i) => (kept.includes(i) ? i : 'ignore'));
}

/** Returns at once if this process can do the work. Otherwise a new one does it, and this one ends as that one did. */
export async function restartIfLimited(): Promise<void> {
  if (addressLimit() === Infinity || hasNoGuardPages()) return;
  const { spawn } = process.getBuiltinModule('node:child_process');
  const { once } = process.getBuiltinModule('node:events');
  const child = spawn(process.execPath, [NO_GUARD_PAGES, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: inheritedFiles(),
    // Left alone, glibc reserves 64 MB for each thread's allocations.
    env: { MALLOC_ARENA_MAX: '2', ...process.env },
  });
  for (const signal of PASSED_SIGNALS) process.on(signal, () => child.kill(signal));
  const [status, signal] = await once(child, 'exit');
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(status ?? 1);
}
