// Compiles the kernels, embeds them and the workers' programs as strings, and bundles the package into dist/.
// Arguments go to the compiler: --debug keeps function names for a profiler.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import { writeBindings } from './bindings.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const MODULES = ['formats', 'search', 'text', 'translation'];
const WORKERS = { worker: 'src/parallel/worker.ts', 'corpus-worker': 'src/node/corpus-worker.ts' };

/** All other libraries are bundled, so that a plain page needs no import map. DruidJS is LGPL, and must stay replaceable. */
const PLOTTING = ['@observablehq/plot', '@saehrimnir/druidjs', 'linkedom'];

/** The command loads these when it first calls them. Few jobs do, and they would add a third to a small one. */
const LATE = {
  htmlparser2: 'Parser',
  'entities/decode': 'decodeHTMLStrict',
  'cli-progress': 'SingleBar',
  'string-width': 'default',
};
const loadLate = {
  name: 'load-late',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[\w/-]+$/ }, ({ path, namespace }) =>
      path in LATE ? { path, namespace: 'late', external: namespace === 'late' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'late' }, ({ path }) => ({
      contents: `let real;
        function late(...args) {
          real ??= require('${path}')${LATE[path] === 'default' ? '' : `.${LATE[path]}`};
          return new.target ? new real(...args) : real(...args);
        }
        export { late as ${LATE[path]} };`,
    }));
  },
};

const common = {
  bundle: true,
  target: 'es2023',
  metafile: true,
  logLevel: 'warning',
  minifyWhitespace: true,
  minifySyntax: true,
  alias: { fflate: 'fflate/browser' },
};

/** Writes a module that exports one value. */
function embed(folder, name, constant, value) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    `${folder}/${name}.ts`,
    `// Written by scripts/build.js.\nexport const ${constant} = ${JSON.stringify(value)}${typeof value === 'string' ? ' as string' : ''};\n`,
  );
}

/** src/wasm/binary.ts has the layout. The commonest bytes get the characters that are commonest in minified code. */
function toBinary(bytes) {
  const singles = [
    ...'etsrnia,o()=.lcdhu; fpm:gwb0y1[]kvx2>?&-+S!IRCAETPLONFBDMjz4Uq*_3WH/586G9KVY7JQXZ%^@#',
  ];
  const codes = [...singles, ...[...'{|}~'].flatMap((first) => singles.map((second) => first + second))];
  const counts = Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const ranked = [...counts.keys()].toSorted((a, b) => counts[b] - counts[a]);
  const codeOf = counts.map((_, byte) => codes[ranked.indexOf(byte)]);
  const memory = '\x03env\x06memory\x02';
  return {
    text: [...codeOf, ...Array.from(bytes, (byte) => codeOf[byte])].join(''),
    memoryFlags: bytes.indexOf(memory) + memory.length,
  };
}

for (const name of MODULES) {
  const { error } = await asc.main(
    [`assembly/${name}/index.ts`, '--outFile', 'out.wasm', ...process.argv.slice(2)],
    {
      stderr: process.stderr,
      transforms: [writeBindings(`src/wasm/bindings/${name}.ts`)],
      writeFile: (_, binary) => embed('src/wasm/binaries', name, 'binary', toBinary(Buffer.from(binary))),
    },
  );
  if (error) throw error;
}

for (const [name, entry] of Object.entries(WORKERS)) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    external: ['node:*'],
    minify: true,
    write: false,
  });
  embed('src/parallel/sources', name, 'source', outputFiles[0].text);
}

rmSync('dist', { recursive: true, force: true });
const modules = { ...common, splitting: true, format: 'esm', outdir: 'dist' };
const bundles = [
  await build({
    ...modules,
    entryPoints: Object.fromEntries(
      Object.keys(manifest.exports)
        .filter((path) => !path.endsWith('.json'))
        .map((path) => [path.slice(2) || 'index', `src/${path}/index.ts`]),
    ),
    // Every entry then reaches these small files, which so land in one chunk. Each chunk costs Node a millisecond.
    inject: ['src/core/errors.ts', 'src/frames/segments.ts', 'src/core/model-file.ts'],
    external: ['node:*', 'signal-exit', ...PLOTTING],
  }),
  await build({
    ...modules,
    entryPoints: { cli: 'src/cli/main.ts' },
    chunkNames: 'cli/[name]-[hash]',
    platform: 'node',
    plugins: [loadLate],
    external: PLOTTING,
    minify: !process.argv.includes('--debug'),
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    define: { EARSHOT_VERSION: JSON.stringify(manifest.version) },
  }),
];

// No chunk has side effects, so a bare import of one would only cost time, and draw warnings from users' bundlers.
for (const path of bundles.flatMap(({ metafile }) => Object.keys(metafile.outputs)))
  writeFileSync(path, readFileSync(path, 'utf8').replace(/import"\.\/(cli\/)?chunk-\w+\.js";/g, ''));

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...folders].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^(licen[cs]e|notice)/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n`));

const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
execFileSync(process.execPath, [tsc, '--project', 'src/tsconfig.types.json'], { stdio: 'inherit' });
