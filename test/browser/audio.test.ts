// `earshot/audio` and onnxruntime-web in a page, bundled with no settings.

import { readFileSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_MODEL } from 'earshot/audio';
import { loadAcousticModel, streamAudio } from 'earshot/node';
import { build } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { launch } from '../../bench/browser.js';
import { serve } from '../../bench/serve.js';
import { HubModel } from '../../src/node/hub.js';
import { greedyText, largestDifference, writeModel } from '../support/audio.js';
import { ROOT, dataPath, scratch } from '../support/files.js';

const { folder, path, write } = scratch();
const contents = `
  import { AcousticModel, decodeAudio } from 'earshot/audio';
  import * as runtime from 'onnxruntime-web/wasm';

  runtime.env.wasm.wasmPaths = { wasm: '/runtime.wasm' };
  export async function hear(folder, clip) {
    const get = (name) => fetch(folder + '/' + name);
    using model = await AcousticModel.create({
      runtime,
      config: await (await get('config.json')).json(),
      vocabulary: await (await get('vocab.json')).json(),
      safetensors: await (await get('model.safetensors')).bytes(),
    });
    const rows = await model.posteriors(decodeAudio(await (await fetch(clip)).bytes(), model.sampleRate));
    return { ...rows, data: Array.from(rows.data) };
  }`;
await build({
  stdin: { contents, resolveDir: ROOT },
  bundle: true,
  format: 'esm',
  logLevel: 'error',
  outfile: path('page.js'),
});
symlinkSync(`${ROOT}node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm`, path('runtime.wasm'));
writeModel(path('tiny'));

const [browser, site] = [await launch(), await serve(folder)];
afterAll(() => browser.close().then(site.close));

async function hearInBoth(name, clip) {
  write('clip', readFileSync(clip));
  const page = await browser.newPage();
  await page.goto(site.url);
  const inPage = await page.evaluate(`import('/page.js').then(({ hear }) => hear('/${name}', '/clip'))`);
  await page.close();
  const model = await loadAcousticModel(path(name));
  return [inPage, await model.posteriors(streamAudio(clip, model.sampleRate))];
}

test.each(['flac', 'mp3', 'opus'])('a page has the posteriors that Node has, from %s', async (format) => {
  const [inPage, inNode] = await hearInBoth('tiny', `${ROOT}test/fixtures/audio/tone.${format}`);
  expect(largestDifference(inPage.data, inNode.data)).toBeLessThan(1e-3);
});

test.skipIf(!process.env.EARSHOT_DATA)('the default model hears the same words in a page', async () => {
  (await loadAcousticModel()).free();
  symlinkSync(dirname(await new HubModel(DEFAULT_MODEL).find('config.json')), path('default'));
  const [inPage, inNode] = await hearInBoth('default', dataPath('speech/formats/44k.mp3'));
  expect(greedyText(inNode).split(' ').length).toBe(17);
  expect(greedyText(inPage)).toBe(greedyText(inNode));
});
