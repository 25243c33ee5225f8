// Gathers the licences of the libraries that are bundled into dist/.

import { existsSync, readFileSync, readdirSync } from 'node:fs';

/** The kernels hold parts of AssemblyScript's library, and its loader comes with no licence file of its own. */
const COMPILER = 'node_modules/assemblyscript';

/** Takes esbuild's results. */
export function licencesOf(bundles) {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  // A library's published files may already hold its dependencies, which esbuild then never sees.
  for (const folder of folders) {
    const { dependencies = {} } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    for (const name of Object.keys(dependencies)) {
      const found = [`${folder}/node_modules/${name}`, `node_modules/${name}`].find((path) =>
        existsSync(path),
      );
      if (found) folders.add(found);
    }
  }
  const notices = [COMPILER, ...folders].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^(licen[cs]e|copying|notice)/i.test(name))
      .map(
        (name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`,
      ),
  );
  return [...new Set(notices)].join(`\n${'-'.repeat(80)}\n`);
}
