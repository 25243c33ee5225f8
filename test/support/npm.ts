import { execFileSync } from 'node:child_process';

const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config)|npm_config_local_prefix|EARSHOT_|NODE_PATH)/.test(name),
  ),
);

/** Runs a command as a user would, without what npm has told this process about the checkout. */
export const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
