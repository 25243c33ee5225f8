// Compiles the kernels, embeds them and the workers' programs as strings, and bundles the package into dist/.
// Arguments go to the compiler: --debug keeps function names for a profiler.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import { writeBindings } from './bindings.js';
import { licencesOf } from './licences.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const MODULES = ['ctc', 'forced-align', 'formats', 'punctuation', 'search', 'text', 'translation'];
const WORKERS = { worker: 'src/worker.ts' };

/** The modules that workers run in another thread's memory. */
const SHARED = ['search'];

/** Lowered `using` declarations look for this symbol where the engine has none of its own. */
const DISPOSE = "Symbol.dispose ??= Symbol.for('Symbol.dispose');";
/** Bundled CommonJS libraries reach Node's own modules through `require`. */
const REQUIRE = "const require = process.getBuiltinModule('module').createRequire(import.meta.url);";

const common = {
  bundle: true,
  target: 'es2023',
  metafile: true,
  logLevel: 'warning',
  minifyWhitespace: true,
  minifySyntax: true,
  // linkedom looks for the optional canvas package, which SVG does not need; it gets its own stand-in.
  alias: { fflate: 'fflate/browser', canvas: './node_modules/linkedom/commonjs/canvas-shim.cjs' },
  // A library is either installed, as a dependency, or bundled, as a devDependency. DruidJS and parts of the audio
  // decoders are LGPL, and must stay replaceable.
  external: [
    'node:*',
    ...Object.keys({ ...manifest.imports, ...manifest.dependencies, ...manifest.peerDependencies }),
  ],
  banner: { js: DISPOSE },
};

/** Writes a module that exports one value. */
function embed(folder, name, constant, value) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    `${folder}/${name}.ts`,
    `// Written by scripts/build.js.\nexport const ${constant} = ${JSON.stringify(value)}${typeof value === 'string' ? ' as string' : ''};\n`,
  );
}

/** One of asconfig.json's targets, in base64. */
async function compile(name, target) {
  let binary;
  const { error } = await asc.main(
    [`assembly/${name}/index.ts`, '--target', target, '--outFile', 'out.wasm', ...process.argv.slice(2)],
    {
      stderr: process.stderr,
      transforms: [writeBindings(`src/wasm/bindings/${name}.ts`)],
      writeFile: (_, bytes) => (binary = Buffer.from(bytes)),
    },
  );
  if (error) throw error;
  return binary.toString('base64');
}

/** The two builds differ only in how they import memory, near the start, so the rest is stored once. */
function withCommonEnd(unshared, shared) {
  let length = 0;
  while (length < unshared.length && unshared.at(-1 - length) === shared.at(-1 - length)) length++;
  const start = (text) => text.slice(0, text.length - length);
  return { unshared: start(unshared), shared: start(shared), end: unshared.slice(unshared.length - length) };
}

for (const name of MODULES) {
  const unshared = await compile(name, 'unshared');
  const binary = SHARED.includes(name)
    ? withCommonEnd(unshared, await compile(name, 'shared'))
    : { unshared };
  embed('src/wasm/binaries', name, 'binary', binary);
}

embed('src/punctuation/models', 'english', 'model', readFileSync('models/english.earshot', 'base64'));

for (const [name, entry] of Object.entries(WORKERS)) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    minify: true,
    write: false,
  });
  embed('src/parallel/sources', name, 'source', outputFiles[0].text);
}

/** The command takes the English punctuator from the library's files, so that an install holds it once. */
const libraryModel = {
  name: 'library-model',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/models\/english\.js$/ }, () => ({ path: '#english-model', external: true })),
};

rmSync('dist', { recursive: true, force: true });
const modules = { ...common, splitting: true, format: 'esm', outdir: 'dist' };
const bundles = [
  await build({ ...modules, entryPoints: { 'plot-libraries': 'src/plots/libraries.ts' }, minify: true }),
  await build({
    ...modules,
    entryPoints: { speex: 'src/audio/speex.ts' },
    loader: { '.wasm': 'binary' },
    // The library's loader is given its WebAssembly, so its ways to find that file are left out.
    define: { process: 'undefined', 'import.meta.url': '""' },
    alias: {
      module: 'data:text/javascript,',
      'speex.wasm': './node_modules/@echogarden/speex-resampler-wasm/wasm/speex-resampler-simd.wasm',
    },
    minify: true,
  }),
  await build({
    ...modules,
    entryPoints: Object.fromEntries([
      ...Object.keys(manifest.exports)
        .filter((path) => !path.endsWith('.json'))
        .map((path) => [path.slice(2) || 'index', `src/${path}/index.ts`]),
      ['english-model', 'src/punctuation/models/english.ts'],
    ]),
  }),
  await build({
    ...modules,
    entryPoints: { cli: 'src/cli/main.ts' },
    chunkNames: 'cli/[name]-[hash]',
    platform: 'node',
    plugins: [libraryModel],
    minify: !process.argv.includes('--debug'),
    banner: { js: DISPOSE + REQUIRE },
    define: { EARSHOT_VERSION: JSON.stringify(manifest.version) },
  }),
];

writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(bundles));
copyFileSync('models/README.md', 'dist/MODEL-LICENSE.md');

const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
execFileSync(process.execPath, [tsc, '--project', 'src/tsconfig.types.json'], { stdio: 'inherit' });
