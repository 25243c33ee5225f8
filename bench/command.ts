import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { once } from './measure.js';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
/** The kernel's own peak would count the parent's pages from before the exec, so Linux's is read instead. */
const REPORT_PEAK = `import fs from 'fs'; process.on('exit', () => console.error(
  fs.existsSync('/proc/self/status') ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status'))[1] : process.resourceUsage().maxRSS))`;

/** The time and peak memory of a whole command. */
export function runCommand(...args: string[]): { seconds: number; megabytes: number } {
  const { seconds, result } = once(() =>
    spawnSync(
      process.execPath,
      ['--import', `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`, CLI, ...args],
      { encoding: 'utf8' },
    ),
  );
  if (result.status !== 0) throw new Error(result.stderr);
  return { seconds, megabytes: (Number(result.stderr.trim().split('\n').at(-1)) * 1024) / 1e6 };
}
