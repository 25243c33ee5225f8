import { expect, test } from 'vitest';
import { binary } from '../../src/wasm/binaries/search.js';
import { KernelModule, Workspace } from '../../src/wasm/workspace.js';

const fresh = () => new KernelModule(binary, { shared: true });

test('`using` gives a workspace back, with nothing allocated', () => {
  const module = fresh();
  let first;
  {
    using workspace = module.acquire();
    workspace.allocate(100);
    first = workspace;
  }
  expect(module.acquire() === first).toBe(true);
  expect(first.top).toBe(first.bottom);
});

test.each([undefined, 1000])('a workspace that is released twice is handed out once (bytes: %s)', (bytes) => {
  const module = fresh();
  const workspace = module.acquire(bytes);
  workspace.release();
  workspace.release();
  expect([module.acquire(bytes) === workspace, module.acquire(bytes) === workspace]).toEqual([true, false]);
});

test('a freed memory is not given to a job that would outgrow it', () => {
  const module = fresh();
  module.acquire(0).release();
  for (const workspace of [module.acquire(), module.acquire(1e9)]) {
    expect(workspace.maximum).toBeGreaterThan(2e9);
  }
});

test("another thread's memory never enters the pool", () => {
  const module = fresh();
  const { memory } = module.acquire(0);
  new Workspace(module, memory).release();
  expect(module.acquire(0).memory).not.toBe(memory);
});
