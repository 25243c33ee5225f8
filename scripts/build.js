// Compiles the kernels, embeds them as base64, and bundles the package into dist/.
// Arguments go to the compiler: --debug keeps function names for a profiler.

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

/** Each kernel module and its targets in asconfig.json. */
const MODULES = { posteriors: ['private', 'shared'] };

/** Bundled, so that a plain page can import the root entry with no import map. */
const BUNDLED = ['@assemblyscript/loader', 'crc-32'];

async function compile(name, target) {
  let binary;
  const { error } = await asc.main([`assembly/${name}/index.ts`, '--target', target, '--outFile', 'out.wasm', ...process.argv.slice(2)], {
    stderr: process.stderr,
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) throw error;
  return `export const ${target}Binary: string = '${Buffer.from(binary).toString('base64')}';\n`;
}

mkdirSync('src/wasm/binaries', { recursive: true });
for (const [name, targets] of Object.entries(MODULES)) {
  let source = '// Written by scripts/build.js.\n';
  for (const target of targets) source += await compile(name, target);
  writeFileSync(`src/wasm/binaries/${name}.ts`, source);
}

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/index.ts',
    formats: 'src/formats/index.ts',
    node: 'src/node/index.ts',
    cli: 'src/cli/main.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2023',
  external: ['node:*', ...Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name))],
  define: { EARSHOT_VERSION: JSON.stringify(manifest.version) },
  logLevel: 'warning',
});

const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
execFileSync(process.execPath, [tsc, '--emitDeclarationOnly'], { stdio: 'inherit' });
