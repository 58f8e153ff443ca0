// A small value of a Const gets the shader that a literal would, in large launches.
import { afterAll, describe, expect, test, vi } from 'vitest';
import { f32, i32, specialise, u32, u8 } from '../../runtime/index.js';
import { findBackend, openWithFirstVariants } from '../support/backends.js';
import { compileSource, loadKernels } from '../support/compile.js';

const gpu = (await findBackend('webgpu')) && (await openWithFirstVariants());
afterAll(() => gpu?.dispose());

const THREADS = 5003;
const BYTES = Uint8Array.from({ length: 20 * THREADS }, (_, k) => Math.imul(k, 0x9e3779b1) >> 11);

const { deltas, best, posterise, quantise, third, sums } = await loadKernels(
  `import { array, globalId, kernel, type Const, type i32 } from 'typekernel';
  export const deltas = kernel((n: Const<i32>, from: Uint8Array, to: Uint8Array) => {
    let last = 0;
    for (let k = 0; k < n; k++) {
      to[globalId.x * n + k] = from[globalId.x * n + k] - last;
      last = from[globalId.x * n + k];
    }
  });
  export const best = kernel((n: Const<i32>, from: readonly i32[], to: i32[]) => {
    const kept = array<i32>(n - 2);
    for (let k = 0; k < n; k++) kept[k % (n - 2)] = Math.max(kept[k % (n - 2)], from[globalId.x + k]);
    to[globalId.x] = kept[0];
  });
  export const posterise = kernel((n: Const<i32>, from: Uint8Array, to: Uint8Array) => {
    to[globalId.x] = Math.floor(from[globalId.x] / n) * n;
  });
  export const quantise = kernel((n: Const<i32>, from: Float32Array, to: Uint8Array) => {
    for (let k = 0; k < n; k++) to[globalId.x * n + k] = from[globalId.x * n + k];
  });
  function total(items: readonly i32[]): i32 {
    let sum = 0;
    for (const item of items) sum += item;
    return sum;
  }
  export const third = kernel((n: Const<i32>, from: readonly i32[], to: i32[]) => {
    const items = array<i32>(n);
    for (let k = 0; k < n; k++) items[k] = from[globalId.x * n + k];
    to[globalId.x] = total(items) + (n > 2 ? items[2] : 0);
  });
  export const sums = kernel((config: { size: Const<i32>; bias: i32 }, from: Uint8Array, to: i32[]) => {
    let sum = config.bias;
    for (let k = 0; k < config.size; k++) sum += from[globalId.x * config.size + k];
    to[globalId.x] = sum;
  });`,
  { targets: ['wgsl'] },
);

/** Whether the shader that the work takes last has a literal wherever the source has the Const. */
function takesLiteral(work: () => void): boolean {
  const { dispatcher } = (gpu as any).heap.backend;
  const pipeline = vi.spyOn(Object.getPrototypeOf(dispatcher.programOf(specialise(deltas, { n: 1 }))), 'pipeline');
  work();
  // An indirect launch is worked out by a shader of its own.
  const code = pipeline.mock.calls.map(([text]) => text as string).findLast((text) => /^const /m.test(text))!;
  pipeline.mockRestore();
  return code.match(/\b(n|config_size)\b/g)!.length === 1;
}

const rightDeltas = (n: number, from: Uint8Array, count: number): Uint8Array =>
  Uint8Array.from({ length: count }, (_, k) => (from[k] ?? 0) - (k % n ? (from[k - 1] ?? 0) : 0));

describe.skipIf(!gpu)('a Const', () => {
  test.each([
    [3, true],
    [5, true],
    [18, false],
    [19, false],
    [20, false],
  ])('of %i that is a stride of bytes is a literal: %s', async (n, isLiteral) => {
    const [from, to] = [gpu!.buffer(u8, BYTES), gpu!.buffer(u8, n * THREADS)];
    expect(takesLiteral(() => gpu!.run(deltas, { threads: THREADS }, n, from, to))).toBe(isLiteral);
    expect(await to.read()).toEqual(rightDeltas(n, BYTES, n * THREADS));
  });

  test.each([
    [0, 0],
    [5, 0],
    [8, 2],
  ])(
    'is a literal on subarrays from %i and %i, and in a launch whose size only the GPU knows',
    async (first, start) => {
      const [from, to] = [gpu!.buffer(u8, BYTES).subarray(first), gpu!.buffer(u8, start + 3 * THREADS).subarray(start)];
      for (const threads of [THREADS, gpu!.buffer(u32, [THREADS])]) {
        gpu!.clear(to);
        expect(takesLiteral(() => gpu!.run(deltas, { threads }, 3, from, to))).toBe(true);
        expect(await to.read()).toEqual(rightDeltas(3, BYTES.subarray(first), 3 * THREADS));
      }
    },
  );

  test('that is rarer has a literal only for usual runs', async () => {
    const [from, to] = [gpu!.buffer(u8, BYTES), gpu!.buffer(u8, 9 * THREADS)];
    expect(takesLiteral(() => gpu!.run(deltas, { threads: THREADS }, 9, from.subarray(1), to))).toBe(true);
    expect(await to.read()).toEqual(rightDeltas(9, BYTES.subarray(1), 9 * THREADS));
    expect(takesLiteral(() => gpu!.run(deltas, { threads: gpu!.buffer(u32, [THREADS]) }, 9, from, to))).toBe(false);
    expect(await to.read()).toEqual(rightDeltas(9, BYTES, 9 * THREADS));
  });

  test('that sizes an array is a literal, unless the run goes out of range', async () => {
    const [from, to] = [gpu!.buffer(i32, Int32Array.from(BYTES.subarray(0, THREADS + 4))), gpu!.buffer(i32, THREADS)];
    const right = (length: number) =>
      Int32Array.from({ length: THREADS }, (_, k) => Math.max(BYTES[k], k + 3 < length ? BYTES[k + 3] : 0));
    expect(takesLiteral(() => gpu!.run(best, { threads: THREADS }, 5, from, to))).toBe(true);
    expect(await to.read()).toEqual(right(THREADS + 4));
    expect(takesLiteral(() => gpu!.run(best, { threads: THREADS }, 5, from.subarray(0, THREADS), to))).toBe(false);
    expect(await to.read()).toEqual(right(THREADS));
  });

  test('may make an array too short for an index that is then not reached', async () => {
    const [from, to] = [gpu!.buffer(i32, Int32Array.from(BYTES)), gpu!.buffer(i32, THREADS)];
    for (const start of [0, 1]) {
      gpu!.run(third, { threads: THREADS }, 1, from.subarray(start), to);
      expect(await to.read()).toEqual(Int32Array.from(BYTES.subarray(start, start + THREADS)));
    }
  });

  test('is a literal in an object parameter that has no buffer', async () => {
    const [from, to] = [gpu!.buffer(u8, BYTES), gpu!.buffer(i32, THREADS)];
    expect(takesLiteral(() => gpu!.run(sums, { threads: THREADS }, { size: 2, bias: 7 }, from, to))).toBe(true);
    expect(await to.read()).toEqual(
      Int32Array.from({ length: THREADS }, (_, k) => 7 + BYTES[2 * k] + BYTES[2 * k + 1]),
    );
  });

  test('that divides a byte is a literal if it is a power of two, in a graph too', async () => {
    const [from, to] = [gpu!.buffer(u8, BYTES), gpu!.buffer(u8, BYTES.length)];
    expect(takesLiteral(() => gpu!.run(posterise, { threads: BYTES.length }, 32, from, to))).toBe(true);
    expect(await to.read()).toEqual(BYTES.map((byte) => byte & ~31));
    (await gpu!.graph((graph) => graph.run(posterise, { threads: BYTES.length }, 8, from, to))).run();
    expect(await to.read()).toEqual(BYTES.map((byte) => byte & ~7));
  });

  test('stays one in a map from floats, which is faster as one row', async () => {
    const [from, to] = [gpu!.buffer(f32, Float32Array.from(BYTES)), gpu!.buffer(u8, 5 * THREADS)];
    expect(takesLiteral(() => gpu!.run(quantise, { threads: THREADS }, 5, from, to))).toBe(false);
    expect(await to.read()).toEqual(BYTES.subarray(0, 5 * THREADS));
  });
});

test('a value that is past a limit gets no shader', async () => {
  const { module } = await compileSource(
    `import { array, globalId, kernel, type Const, type i32 } from 'typekernel';
    export const main = kernel((n: Const<i32>, from: Uint8Array, to: i32[]) => {
      const sums = array<i32>(3 - n);
      for (let k = 0; k < n; k++) sums[0] += from[globalId.x * n + k];
      to[globalId.x] = sums[0];
    });`,
    { targets: ['wgsl'] },
  );
  const values = [...module.code.matchAll(/"==", ?"n", ?(\d+)/g)].map(([, value]) => Number(value));
  expect(new Set(values)).toEqual(new Set([1, 2]));
});
