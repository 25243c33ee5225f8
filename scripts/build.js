// Compiles the kernels, embeds them as base64, and bundles the package into dist/.
// Arguments go to the compiler: --debug keeps function names for a profiler.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** Each kernel module and its targets in asconfig.json. */
const MODULES = { posteriors: ['private', 'shared'], text: ['private'] };

/** Bundled, so that a plain page can import the root entry with no import map. */
const BUNDLED = ['@assemblyscript/loader', 'crc-32'];

/** Left out of the command, which loads them only to draw. DruidJS is LGPL, and must stay replaceable. */
const PLOTTING = ['@observablehq/plot', '@saehrimnir/druidjs', 'linkedom'];

async function compile(name, target) {
  let binary;
  const { error } = await asc.main(
    [`assembly/${name}/index.ts`, '--target', target, '--outFile', 'out.wasm', ...process.argv.slice(2)],
    {
      stderr: process.stderr,
      writeFile: (_, contents) => void (binary = contents),
    },
  );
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
const common = {
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2023',
  metafile: true,
  logLevel: 'warning',
};
const bundles = [
  await build({
    ...common,
    entryPoints: {
      index: 'src/index.ts',
      formats: 'src/formats/index.ts',
      node: 'src/node/index.ts',
      plots: 'src/plots/index.ts',
    },
    outdir: 'dist',
    external: ['node:*', ...Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name))],
  }),
  // The command carries its libraries: resolving them would double the time that it takes to start.
  await build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts' },
    outdir: 'dist',
    chunkNames: 'cli-[hash]',
    platform: 'node',
    external: PLOTTING,
    alias: { fflate: 'fflate/browser' },
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    define: { EARSHOT_VERSION: JSON.stringify(manifest.version) },
  }),
];

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...folders].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^(licen[cs]e|notice)/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n`));

const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
execFileSync(process.execPath, [tsc, '--emitDeclarationOnly'], { stdio: 'inherit' });
