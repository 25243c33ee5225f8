import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import asc from 'assemblyscript/asc';
import { transformSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { writeBindings } from '../../scripts/bindings.js';
import { Struct } from '../../src/wasm/struct.js';

/** Compiles a module whose one struct has these fields, and loads it with its bindings. */
async function compile(fields) {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, 'index.ts'),
    `@unmanaged class Box { ${fields} }
    export const BOX_BITS = 8 * offsetof<Box>();
    export function scale(box: Box, twice: bool): f32 {
      box.next = box;
      return <f32>box.count * box.factor * (twice ? 2 : 1);
    }`,
  );
  let binary;
  const { error } = await asc.main(
    ['index.ts', '--baseDir', folder, '-o', 'out.wasm', '--runtime', 'stub', '--initialMemory', '1'],
    {
      transforms: [writeBindings(join(folder, 'bindings.ts'))],
      writeFile: (_, bytes) => void (binary = bytes),
    },
  );
  if (error) throw error;
  const text = readFileSync(join(folder, 'bindings.ts'), 'utf8');
  const module = { exports: {} };
  new Function('module', 'require', transformSync(text, { loader: 'ts', format: 'cjs' }).code)(
    module,
    () => ({ Struct }),
  );
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary));
  const { buffer } = exports.memory;
  const memory = { i32: new Int32Array(buffer), f32: new Float32Array(buffer), allocate: () => 1024 };
  return { ...module.exports, text, memory, scale: exports.scale };
}

test.each([
  ['count: i32; factor: f32; next: Box;', { count: 0, factor: 4, next: 8 }],
  ['next: Box; factor: f32; count: i32;', { next: 0, factor: 4, count: 8 }],
])('offsets follow the order of the fields, and the caller stays the same: %s', async (fields, offsets) => {
  const { BoxStruct, BOX_BITS, text, memory, scale } = await compile(fields);
  expect(BoxStruct.offsets).toEqual(offsets);
  expect(BOX_BITS).toBe(96);
  expect(text).toContain("scale(box: Ref<'Box'>, twice: boolean): number;");
  const box = BoxStruct.create(memory, { count: -3, factor: 0.5, next: 0 });
  expect(scale(box, true)).toBe(-3);
  expect(BoxStruct.read(memory, box)).toEqual({ count: -3, factor: 0.5, next: box });
  BoxStruct.set(memory, box, 'next', 2 ** 31 + 64);
  expect(BoxStruct.get(memory, box, 'next')).toBe(2 ** 31 + 64);
});

test('a field that TypeScript could not write stops the build', async () => {
  await expect(compile('count: i64; factor: f32; next: Box;')).rejects.toThrow(/Box.count is i64/);
});
