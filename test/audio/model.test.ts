import { AcousticModel } from 'earshot/audio';
import { loadAcousticModel, loadMatrix } from 'earshot/node';
import fc from 'fast-check';
import runtime from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { readTensorTable } from '../../src/audio/safetensors.js';
import { wav2vec2Graph } from '../../src/audio/wav2vec2.js';
import { overWindows } from '../../src/audio/windows.js';
import {
  LABELS,
  LAYOUTS,
  collect,
  greedyText,
  inPieces,
  largestDifference,
  noise,
  tinyModel,
  writeModel,
} from '../support/audio.js';
import { ROOT, scratch } from '../support/files.js';

const { path } = scratch();
const load = (name, files?) => loadAcousticModel(writeModel(path(name), files), { threads: 1 });

async function expectPyTorch(model, layout) {
  const { data } = await model.posteriors(noise(4000));
  const expected = loadMatrix(`${ROOT}test/fixtures/audio/pytorch.npz:${layout}`).data;
  expect(largestDifference(data, expected)).toBeLessThan(1e-4);
  model.free();
}

test.each(Object.entries(LAYOUTS))("the %s layout gives PyTorch's posteriors", async (name, layout) => {
  await expectPyTorch(await load(name, tinyModel(layout)), name);
});

test('so do weights in memory, and an ONNX file in a folder', async () => {
  const files = tinyModel();
  const [config, vocabulary] = [files['config.json'], files['vocab.json']].map((text) => JSON.parse(text));
  const safetensors = files['model.safetensors'];
  await expectPyTorch(await AcousticModel.create({ runtime, config, vocabulary, safetensors }), 'group');

  const graph = wav2vec2Graph(config, readTensorTable(safetensors), 'data');
  writeModel(path('exported/onnx'), { 'model.onnx': graph, data: safetensors });
  await expectPyTorch(await load('exported', { ...files, 'model.safetensors': undefined }), 'group');
});

test('long audio has the frames that its length gives, whole or streamed', async () => {
  const model = await load('long');
  const samples = noise(61 * 16000);
  const whole = await model.posteriors(samples);
  expect(whole).toMatchObject({
    frames: 3049,
    input: 'log-probabilities',
    columns: LABELS,
    blank: 3,
    frameShift: 0.02,
  });
  const parts = [];
  for await (const { data } of model.stream(inPieces(samples, 7001))) parts.push(data);
  expect(parts.length).toBe(3);
  expect(await collect(parts)).toEqual(whole.data);
  model.free();
  await expect(model.posteriors(samples)).rejects.toMatchObject({ code: 'FREED' });
});

test('every frame comes once, from its own samples, at any length', async () => {
  const [hop, span] = [4, 5];
  const firstSamples = (samples) =>
    Float32Array.from({ length: Math.floor((samples.length - span) / hop) + 1 }, (_, t) => samples[t * hop]);
  const property = fc.asyncProperty(fc.nat(400), fc.integer({ min: 1, max: 200 }), async (length, size) => {
    const samples = Float32Array.from({ length }, (_, i) => -i);
    const framing = { hop, span, window: 20, overlap: 8, dim: 1 };
    const rows = overWindows(inPieces(samples, size), framing, async (window) => firstSamples(window));
    expect(await collect(rows)).toEqual(firstSamples(samples));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([1, -1])('a letter that the next window moves by %i is neither lost nor doubled', async (move) => {
  const framing = { hop: 1, span: 1, window: 200, overlap: 80, dim: 2 };
  for (let place = 125; place < 195; place++) {
    const samples = new Float32Array(300).fill(1, place, place + 1);
    let windows = 0;
    const run = async (window) => {
      const spike = window.indexOf(1) + move * windows++;
      return new Float32Array(2 * window.length).map((_, at) =>
        (at >> 1 === spike) === (at % 2 === 1) ? 0 : -9,
      );
    };
    const data = await collect(overWindows([samples], framing, run));
    expect(data.filter((value, at) => at % 2 === 1 && value === 0).length).toBe(1);
    expect(greedyText({ data, dim: 2, columns: ['', 'a'], blank: 0 })).toBe('a');
  }
});

test('silence and a single frame work, and less than that is refused', async () => {
  const model = await load('short');
  expect((await model.posteriors(new Float32Array(16000))).data.every((value) => value < 0)).toBe(true);
  expect((await model.posteriors(noise(400))).frames).toBe(1);
  for (const length of [0, 399])
    await expect(model.posteriors(noise(length))).rejects.toThrow(/shorter than one frame, which is 25 ms/);
  await expect(model.posteriors(noise(999).fill(NaN, 5, 6))).rejects.toThrow(/not finite/);
});

test("a tokenizer's added labels complete its vocabulary", async () => {
  const files = { 'vocab.json': '{"a":0,"b":1,"<pad>":3,"|":2}', 'added_tokens.json': '{"<s>":4,"</s>":5}' };
  expect((await load('added', { ...tinyModel(), ...files })).columns).toEqual([
    'a',
    'b',
    '|',
    '<pad>',
    '<s>',
  ]);
});

const withConfig = (changes) => ({ 'config.json': tinyModel(changes)['config.json'] });

test.each(
  [
    [withConfig({ architectures: ['WhisperForConditionalGeneration'] }), /Whisper.*not a CTC model/],
    [withConfig({ architectures: ['Wav2Vec2ForPreTraining'] }), /not a CTC model/],
    [
      withConfig({ architectures: ['WavLMForCTC'], model_type: 'wavlm' }),
      /"wavlm"; export the model to ONNX/,
    ],
    [withConfig({ num_hidden_layers: 3 }), /weights lack "encoder.layers.2/],
    [withConfig({ num_hidden_layers: 1 }), /unknown part "encoder.layers.1/],
    [{ 'config.json': '<html>' }, /config.json: it is not JSON/],
    [{ 'vocab.json': '{"a":0}' }, /5 classes, but vocab.json has no label for class 1/],
    [{ 'vocab.json': undefined }, /it has no vocab.json/],
    [{ 'model.safetensors': undefined }, /it has no model.safetensors or model.onnx/],
    [{ 'model.safetensors': tinyModel()['model.safetensors'].subarray(0, -1) }, /cut short/],
    [{ 'model.safetensors': 'version https://git-lfs' }, /damaged/],
    [{ 'model.safetensors': undefined, 'model.onnx': 'nothing' }, /onnxruntime cannot load the model/],
  ].map(([changes, message], i) => [message, changes, `bad${i}`]),
)('a bad model is refused: %s', async (message, changes, name) => {
  await expect(load(name, { ...tinyModel(), ...changes })).rejects.toMatchObject({
    name: 'EarshotError',
    message: expect.stringMatching(message),
  });
});
