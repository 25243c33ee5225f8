// Makes the playground as a folder of static files, which any web server can host.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export async function buildPlayground(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  await build({
    entryPoints: [here('page/main.ts'), here('page/style.css')],
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    logLevel: 'warning',
  });
  cpSync(here('page/index.html'), join(folder, 'index.html'));
  cpSync(here('../data'), join(folder, 'data'), { recursive: true });
}
