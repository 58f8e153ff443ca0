import { describe, expect, test } from 'vitest';
import { i32, u32, u8, type Buffer, type Device, type Recorder } from 'typekernel';
import { scan, sort } from 'typekernel/primitives';
import { checkedSpread, splitBytes, spread } from './arena.kernel.js';
import { contents, expectRejection, expectThrow, withDevice, type Open } from './helpers.js';

type Range = readonly [start: number, end: number];

const LENGTH = 400;
const START = Array.from({ length: LENGTH }, (_, k) => k * 3 - 100);

/** Where the four arguments of `spread` lie. Each is the largest in one, and few start at an aligned byte. */
const LAYOUTS: readonly (readonly Range[])[] = [
  [
    [0, 64],
    [64, 128],
    [128, 192],
    [192, 256],
  ],
  [
    [7, 300],
    [7, 12],
    [0, 7],
    [300, 305],
  ],
  [
    [399, 400],
    [1, 4],
    [4, 390],
    [390, 399],
  ],
  [
    [5, 5],
    [205, 260],
    [3, 5],
    [5, 205],
  ],
  [
    [9, 20],
    [0, 9],
    [12, 12],
    [400, 400],
  ],
];

function work(on: Recorder, arena: Buffer<i32>): void {
  for (const ranges of LAYOUTS) {
    const [a, b, sums, marks] = ranges.map((range) => arena.subarray(...range));
    on.run(spread, { threads: 100 }, a, b, sums, marks);
  }
  on.copy(arena.subarray(3, 70), arena.subarray(70, 137));
  on.copy(arena.subarray(301, 400), arena.subarray(1, 100));
}

function afterWork(start: readonly number[]): number[] {
  const arena = Int32Array.from(start);
  for (const ranges of LAYOUTS) {
    const [a, b, sums, marks] = ranges.map((range) => arena.subarray(...range));
    for (let k = 0; k < 100; k++) {
      sums[k] += (a[k] ?? 0) + (b[k + 1] ?? 0);
      marks[2 * k] = k + a.length;
    }
  }
  return [...arena.copyWithin(70, 3, 70).copyWithin(1, 301, 400)];
}

export function arenaTests(open: Open) {
  describe('subarrays of one buffer', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('are read, written and copied in one call', async () => {
      const arena = gpu.buffer(i32, START);
      work(gpu, arena);
      expect(await contents(arena)).toEqual(afterWork(START));
      if (gpu.backend !== 'webgpu') return;
      const device = gpu.raw as GPUDevice;
      const encoder = device.createCommandEncoder();
      work(gpu.record(encoder), arena);
      arena.write(START.toReversed());
      device.queue.submit([encoder.finish()]);
      expect(await contents(arena)).toEqual(afterWork(START.toReversed()));
    });

    test('in a graph, also of an input and of a transient', async () => {
      const [fixed, out] = [gpu.buffer(i32, START), gpu.buffer(i32, LENGTH)];
      let given = gpu.buffer(i32, START);
      using graph = await gpu.graph((g) => {
        const [input, transient] = [g.input(() => given), g.transient(i32, LENGTH)];
        g.copy(input, transient);
        for (const arena of [fixed, input, transient]) work(g, arena);
        g.copy(transient, out);
      });
      expect(await contents(fixed)).toEqual(START);
      graph.run();
      given = gpu.buffer(i32, [1, ...START]).subarray(1);
      graph.run();
      expect(await contents(fixed)).toEqual(afterWork(afterWork(START)));
      for (const arena of [given, out]) expect(await contents(arena)).toEqual(afterWork(START));
    });

    test('of bytes may share a word', async () => {
      const arena = gpu.buffer(u8, [9, 0x12, 0x34, 0x56, 0, 0, 0, 0, 0, 0, 9, 9, 9, 9]);
      const [from, low, high] = [1, 4, 7].map((start) => arena.subarray(start, start + 3));
      gpu.run(splitBytes, { threads: 3 }, from, low, high);
      gpu.copy(high, arena.subarray(10, 13));
      expect(await contents(arena)).toEqual([9, 0x12, 0x34, 0x56, 2, 4, 6, 1, 3, 5, 1, 3, 5, 9]);
    });

    test('hold all of a primitive', async () => {
      const arena = gpu.buffer(u32, [3, 1, 2, 30, 10, 20, 0, 0, 0, 9]);
      sort(gpu, arena.subarray(0, 3), { values: arena.subarray(3, 6) });
      scan(gpu, arena.subarray(3, 6), arena.subarray(6, 9), { count: arena.subarray(1, 2), inclusive: true });
      expect((await contents(arena)).slice(0, 8)).toEqual([1, 2, 3, 10, 20, 30, 10, 30]);
    });

    test('must not overlap where one is written, and the error changes nothing', async () => {
      const arena = gpu.buffer(i32, START);
      const at = (start: number) => arena.subarray(start, start + 10);
      const run = () => gpu.run(spread, { threads: 9 }, at(0), at(10), at(20), at(29));
      expectThrow(run, 'aliased', /sums and marks share memory/);
      expectThrow(() => gpu.copy(at(9), at(0)), 'aliased', /from and to share memory/);
      expect(await contents(arena)).toEqual(START);
    });

    test('pass on a throw, but not to the next user of the scratch memory', async () => {
      const [bad, good] = [gpu.buffer(i32, [-(2 ** 31), 0, 0, 0]), gpu.buffer(i32, [1, 2, 3, 4])];
      for (const arena of [bad, good]) {
        const [a, b, sums, marks] = [0, 1, 2, 3].map((k) => arena.subarray(k, k + 1));
        gpu.run(checkedSpread, { threads: 1 }, a, b, sums, marks);
      }
      await expectRejection(bad.read(), 'thrown', /too low/);
      expect(await contents(good)).toEqual([1, 2, 4, 1]);
    });
  });
}
