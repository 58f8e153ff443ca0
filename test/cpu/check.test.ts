import { CheckError, createDevice, f16, f32, i32, u32, vec4i, u8, vec3f } from 'typekernel';
import type { CheckOptions, Device, Finding } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { loadKernels } from '../support/compile.js';
import * as k from './faults.kernel.js';
import { at, FILE } from './marks.js';

async function faultOf(work: (device: Device) => unknown, check: CheckOptions = {}): Promise<CheckError | undefined> {
  using device = await createDevice({ backend: 'cpu', check });
  await work(device);
  return device
    .buffer(u32, 1)
    .read()
    .then(
      () => undefined,
      (error) => (error instanceof CheckError ? error : Promise.reject(error)),
    );
}

const findingsOf = async (work: (device: Device) => unknown, check?: CheckOptions): Promise<readonly Finding[]> =>
  (await faultOf(work, check))?.findings ?? [];

describe('races', () => {
  const count = (kernel: any) => (d: Device) =>
    d.run(kernel, { threads: 4 }, d.buffer(u32, [0, 3, 1, 3]), d.buffer(u32, 4));

  test('in a buffer: both accesses, their threads, the name and the index', async () => {
    const fault = await faultOf(count(k.racyCount));
    expect(fault).toMatchObject({ name: 'CheckError', code: 'check' });
    expect(fault!.findings[0]).toMatchObject({
      kind: 'race',
      kernel: 'racyCount',
      name: 'bins',
      index: [3],
      sites: [
        { ...at('count-write'), thread: [1, 0, 0], access: 'write' },
        { ...at('count-read'), thread: [3, 0, 0], access: 'read' },
      ],
    });
    expect(fault!.message).toContain('racyCount: data race on bins[3]');
    expect(fault!.message).toContain(`${FILE}:${at('count-write').line}:3  thread [1, 0, 0] writes`);
    expect(await findingsOf(count(k.atomicCount))).toEqual([]);
    expect(await findingsOf(count(k.racyCount), { races: false })).toEqual([]);
  });

  test('through a struct that a variable refers to, only on the fields that are used', async () => {
    const findings = (kernel: any, buffers: number) =>
      findingsOf((d) =>
        d.run(kernel, { threads: 4 }, ...Array.from({ length: buffers }, () => d.buffer(k.Weighed, 4))),
      );
    for (const found of [await findings(k.racyHeaviest, 1), await findings(k.racyChoice, 2)]) {
      expect(found[0]).toMatchObject({ kind: 'race', message: expect.stringMatching(/items\[\d\]\.force/) });
    }
    expect(await findings(k.heaviest, 1)).toEqual([]);
  });

  test('in shared memory, until a barrier orders them', async () => {
    const reverse = (kernel: any) => (d: Device) => d.run(kernel, { threads: 16 }, d.buffer(i32, 16));
    const findings = await findingsOf(reverse(k.racyReverse));
    expect(findings).toMatchObject([
      {
        kind: 'race',
        name: 'tile',
        index: [4],
        sites: [
          { ...at('tile-read'), thread: [3, 0, 0], workgroup: [0, 0, 0] },
          { ...at('tile-write'), thread: [4, 0, 0], workgroup: [0, 0, 0] },
        ],
        count: 16,
      },
    ]);
    expect(findings[0].message).toContain('workgroupBarrier()');
    expect(await findingsOf(reverse(k.reverse))).toEqual([]);
  });

  test("between one iteration's read and the next one's write", async () => {
    const rotate = (mended: boolean) => (d: Device) => d.run(k.rotateTwice, { threads: 8 }, mended, d.buffer(i32, 8));
    expect(await findingsOf(rotate(false))).toMatchObject([
      { kind: 'race', sites: [at('rotate-read'), at('rotate-write')] },
    ]);
    expect(await findingsOf(rotate(true))).toEqual([]);
  });

  const through = (storage: boolean, shift: number) => (d: Device) =>
    d.run(k.throughBuffer, { threads: 16 }, storage, shift, d.buffer(i32, 16), d.buffer(i32, 16));

  test('a barrier orders only its own kind of memory', async () => {
    const findings = await findingsOf(through(false, 1));
    expect(findings).toMatchObject([{ kind: 'race', name: 'data', sites: [at('through-write'), at('through-read')] }]);
    expect(findings[0].message).toContain('storageBarrier()');
    expect(await findingsOf(through(true, 1))).toEqual([]);
  });

  test('no barrier orders two workgroups', async () => {
    expect(await findingsOf(through(true, 8))).toMatchObject([
      {
        kind: 'race',
        index: [8],
        sites: [
          { ...at('through-read'), thread: [0, 0, 0], workgroup: [0, 0, 0] },
          { ...at('through-write'), thread: [8, 0, 0], workgroup: [1, 0, 0] },
        ],
      },
    ]);
  });

  test('atomics order nothing else, and never race with each other', async () => {
    const mixed = (wait: boolean) => (d: Device) => d.run(k.atomicAndPlain, { threads: 8 }, wait, d.buffer(u32, 8));
    expect(await findingsOf(mixed(false))).toMatchObject([{ kind: 'race', name: 'flags' }]);
    expect(await findingsOf(mixed(true))).toEqual([]);
  });

  test('workgroupUniformLoad orders what comes before and after it', async () => {
    expect(await findingsOf((d) => d.run(k.agreed, { threads: 16 }, d.buffer(i32, 16)))).toEqual([]);
  });

  test('on one field, but not on two fields of one element', async () => {
    const write = (same: boolean) => (d: Device) => d.run(k.twoWriters, { threads: 4 }, same, d.buffer(k.Body, 4));
    const findings = await findingsOf(write(true));
    expect(findings).toMatchObject([{ kind: 'race', name: 'bodies', index: [2], count: 2 }]);
    expect(findings[0].message).toContain('bodies[2].mass');
    expect(await findingsOf(write(false))).toEqual([]);
  });

  test('on one f16, but not on two in one word', async () => {
    const write = (shift: number) => (d: Device) => d.run(k.halves, { threads: 4 }, shift, d.buffer(f16, 4));
    expect(await findingsOf(write(1))).toMatchObject([{ kind: 'race', index: [0], count: 2 }]);
    expect(await findingsOf(write(0))).toEqual([]);
  });

  test('on one byte, but not on its neighbours', async () => {
    const write = (shift: number) => (d: Device) => d.run(k.bytes, { threads: 4 }, shift, d.buffer(u8, 7).subarray(3));
    expect(await findingsOf(write(1))).toMatchObject([{ kind: 'race', index: [0], count: 2 }]);
    expect(await findingsOf(write(0))).toEqual([]);
  });

  test('in an image', async () => {
    const paint = (shift: number) => (d: Device) =>
      d.run(k.paint, { threads: [4, 3] }, shift, d.image('r32float', [4, 3]));
    expect(await findingsOf(paint(1))).toMatchObject([
      { kind: 'race', name: 'image', index: [0, 0], sites: [at('paint'), { thread: [1, 0, 0] }], count: 6 },
    ]);
    expect(await findingsOf(paint(0))).toEqual([]);
  });

  test('two runs never race', async () => {
    const twice = (d: Device) => {
      const [values, bins] = [d.buffer(u32, [0, 1]), d.buffer(u32, 2)];
      d.run(k.racyCount, { threads: 2 }, values, bins);
      values.write([1, 0]);
      d.run(k.racyCount, { threads: 2 }, values, bins);
    };
    expect(await findingsOf(twice)).toEqual([]);
  });

  test('one race among a million threads', async () => {
    const values = Uint32Array.from({ length: 2 ** 20 }, (_, i) => (i === 999_999 ? 12 : i));
    const findings = await findingsOf((d) =>
      d.run(k.racyCount, { threads: values.length }, d.buffer(u32, values), d.buffer(u32, values.length)),
    );
    expect(findings[0]).toMatchObject({ index: [12], sites: [{ thread: [12, 0, 0] }, { thread: [999_999, 0, 0] }] });
  });

  test('memory grows with the data touched, not with the buffer', async () => {
    let grown = Infinity;
    const log = () => (grown = process.memoryUsage().arrayBuffers - before);
    const { sparse } = await loadKernels(
      `import { globalId, kernel, type u32 } from 'typekernel';
      export const sparse = kernel((out: u32[]) => {
        out[globalId.x << 20] += 1;
        if (globalId.x === 63) console.log('last');
      });`,
      { targets: ['cpu'] },
    );
    using device = await createDevice({ check: true, log });
    const out = device.buffer(u32, 2 ** 26);
    const before = process.memoryUsage().arrayBuffers;
    device.run(sparse, { threads: 64 }, out as never);
    expect(grown).toBeLessThan(out.byteLength / 100);
  });
});

describe('out of range', () => {
  const shift = (kernel: any) => (d: Device) => d.run(kernel, { threads: 4 }, d.buffer(f32, 4), d.buffer(f32, 4));

  test('a read and a write', async () => {
    const fault = await faultOf(shift(k.neighbour));
    expect(fault!.findings).toMatchObject([
      { kind: 'out-of-range', name: 'a', index: [-1], sites: [{ ...at('left'), thread: [0, 0, 0], access: 'read' }] },
      {
        kind: 'out-of-range',
        name: 'out',
        index: [4],
        sites: [{ ...at('right'), thread: [3, 0, 0], access: 'write' }],
      },
    ]);
    expect(fault!.message).toContain('out[4] is out of range: the length is 4');
    expect(await findingsOf(shift(k.guardedNeighbour))).toEqual([]);
    expect(await findingsOf(shift(k.neighbourOr))).toEqual([]);
    expect(await findingsOf((d) => d.run(k.halvesOr, { threads: 2 }, d.buffer(f16, 2), d.buffer(f32, 2)))).toEqual([]);
    expect(await findingsOf(shift(k.neighbour), { outOfRange: false })).toEqual([]);
  });

  test("a guard also covers a library function's argument", async () => {
    const run = (d: Device) => d.run(k.guardedPolyfill, { threads: 2 }, d.buffer(vec3f, [[1, 2, 3]]), d.buffer(f32, 2));
    expect(await findingsOf(run)).toEqual([]);
  });

  test("past a subarray's end, though within its buffer", async () => {
    const run = (d: Device) => d.run(k.halves, { threads: 4 }, 0, d.buffer(f16, 9).subarray(1, 4));
    expect(await findingsOf(run)).toMatchObject([{ kind: 'out-of-range', index: [3] }]);
  });

  test("in a thread's own array and in shared memory", async () => {
    const run = (past: number) => (d: Device) => d.run(k.pastOwnArrays, { workgroups: 1 }, past, d.buffer(f32, 4));
    const fault = await faultOf(run(1));
    expect(fault!.findings).toMatchObject([
      { name: 'own', index: [3], sites: [{ thread: [1, 0, 0] }], count: 2 },
      { name: 'rows', index: [4], sites: [{ thread: [1, 1, 0] }], count: 1 },
    ]);
    expect(fault!.message).toContain('rows[4].mass is out of range');
    expect(await findingsOf(run(0))).toEqual([]);
  });

  test('in an image', async () => {
    const fault = await faultOf((d) => d.run(k.paint, { threads: [4, 3] }, 0, d.image('r32float', [4, 2])));
    expect(fault!.findings).toMatchObject([{ kind: 'out-of-range', name: 'image', index: [0, 2], count: 4 }]);
    expect(fault!.message).toContain('image at (0, 2) is out of range: the size is 4 × 2');
  });

  test('in an atomic of a kernel that opted out of bounds checks', async () => {
    const run = (threads: number) => (d: Device) => d.run(k.trusting, { threads }, d.buffer(u32, 4));
    expect(await findingsOf(run(5))).toMatchObject([{ index: [4], sites: [{ access: 'atomic write' }] }]);
    expect(await findingsOf(run(4))).toEqual([]);
  });
});

describe('divergent barriers', () => {
  test('after a return that some threads take', async () => {
    const run = (kernel: any, length: number) => (d: Device) => d.run(kernel, { threads: 24 }, d.buffer(i32, length));
    const fault = await faultOf(run(k.earlyReturn, 13));
    expect(fault!.findings).toMatchObject([
      {
        kind: 'divergent-barrier',
        sites: [
          { ...at('after-return'), thread: [8, 0, 0], workgroup: [1, 0, 0] },
          { thread: [13, 0, 0], workgroup: [1, 0, 0] },
        ],
        count: 1,
      },
    ]);
    expect(fault!.message).toContain('only 5 of 8 threads reach a barrier');
    expect(await findingsOf(run(k.earlyReturn, 16))).toEqual([]);
    expect(await findingsOf(run(k.lateReturn, 13))).toEqual([]);
  });

  test('in a loop that threads leave in different iterations', async () => {
    const run = (counts: number[]) => (d: Device) =>
      d.run(k.unevenLoop, { threads: 8 }, d.buffer(i32, counts), d.buffer(i32, 8));
    expect(await findingsOf(run([2, 2, 2, 4, 2, 2, 2, 2]))).toMatchObject([
      { kind: 'divergent-barrier', sites: [{ ...at('uneven'), thread: [3, 0, 0] }, { thread: [0, 0, 0] }], count: 2 },
    ]);
    expect(await findingsOf(run(Array(8).fill(3)))).toEqual([]);
  });
});

describe('on request', () => {
  test('the first value that is not finite, in the helper that makes it', async () => {
    const run = (a: number[]) => (d: Device) => d.run(k.ratios, { threads: 3 }, d.buffer(f32, a), d.buffer(f32, 3));
    const fault = await faultOf(run([1, 0, 0]), { notFinite: true });
    expect(fault!.findings).toMatchObject([{ kind: 'not-finite', sites: [{ ...at('inverse'), thread: [1, 0, 0] }] }]);
    expect(fault!.message).toContain('makes Infinity');
    expect(await findingsOf(run([1, 1e-40, 1]), { notFinite: true })).toHaveLength(1);
    expect(await findingsOf(run([1, 2, 3]), { notFinite: true })).toEqual([]);
    expect(await findingsOf(run([1, 0, 0]))).toEqual([]);
  });

  test('a NaN from a library function, at the line that calls it', async () => {
    const run = (x: number) => (d: Device) =>
      d.run(k.directions, { threads: 1 }, d.buffer(vec3f, [[x, 0, 0]]), d.buffer(vec3f, 1));
    expect(await findingsOf(run(0), { notFinite: true })).toMatchObject([
      { kind: 'not-finite', sites: [at('normalize')] },
    ]);
    expect(await findingsOf(run(2), { notFinite: true })).toEqual([]);
  });

  test('an infinity that the kernel was given is not one that it made', async () => {
    const run = (d: Device) => d.run(k.givenInfinity, { threads: 2 }, d.buffer(f32, [Infinity, 1]), d.buffer(u32, 2));
    expect(await findingsOf(run, { notFinite: true })).toEqual([]);
  });

  test('integer division by zero', async () => {
    const run = (a: number[]) => (d: Device) => d.run(k.quotients, { threads: 2 }, d.buffer(i32, a), d.buffer(i32, 2));
    expect(await findingsOf(run([3, 0]), { zeroDivisor: true })).toMatchObject([
      { kind: 'zero-divisor', sites: [{ ...at('divide'), thread: [1, 0, 0] }] },
      { kind: 'zero-divisor', sites: [at('remainder')] },
    ]);
    expect(await findingsOf(run([3, -1]), { zeroDivisor: true })).toEqual([]);
    expect(await findingsOf(run([3, 0]))).toEqual([]);
  });

  test('a loop past the budget, which each thread has in full', async () => {
    const run = (a: number[]) => (d: Device) => d.run(k.collatz, { threads: 3 }, d.buffer(u32, a), d.buffer(u32, 3));
    expect(await findingsOf(run([27, 0, 27]), { maxSteps: 111 })).toMatchObject([
      { kind: 'step-budget', sites: [{ ...at('collatz'), thread: [1, 0, 0] }] },
    ]);
    expect(await findingsOf(run([27, 27, 27]), { maxSteps: 111 })).toEqual([]);
    expect(await findingsOf(run([27, 27, 27]), { maxSteps: 110 })).toHaveLength(1);
  });

  test('a loop of barriers past the budget', async () => {
    const run = (stride: number) => (d: Device) => d.run(k.spin, { threads: 8 }, stride, d.buffer(i32, 8));
    expect(await findingsOf(run(0), { maxSteps: 50 })).toMatchObject([{ kind: 'step-budget', sites: [at('spin')] }]);
    expect(await findingsOf(run(1), { maxSteps: 50 })).toEqual([]);
  });
});

describe('varying the run', () => {
  test.each(['tickets', 'looseTickets'] as const)('a seed gives %s an order of its own', async (name) => {
    const orderOf = async (seed?: number) => {
      using device = await createDevice({ check: { seed } });
      const out = device.buffer(u32, 80);
      device.run(k[name], { threads: 80 }, device.buffer(u32, 1), out);
      return [...(await out.read())];
    };
    const [plain, first, again, second] = await Promise.all([undefined, 1, 1, 2].map(orderOf));
    expect(plain).toEqual([...plain.keys()]);
    expect(first).toEqual(again);
    expect(first).not.toEqual(second);
    expect(first.toSorted((a, b) => a - b)).toEqual(plain);
    const firstOfEachGroup = [0, 16, 32, 48, 64].map((start) => Math.min(...first.slice(start, start + 16)));
    expect(firstOfEachGroup).not.toEqual([0, 16, 32, 48, 64]);
    expect(first.slice(0, 16)).not.toEqual(first.slice(0, 16).toSorted((a, b) => a - b));
  });

  test('a smaller subgroup exposes a kernel that assumes a size', async () => {
    const totalAt = async (subgroupSize?: number) => {
      using device = await createDevice({ check: { subgroupSize } });
      const out = device.buffer(u32, 1);
      device.run(k.assumesThirtyTwo, { threads: 32 }, out);
      return (await out.read())[0];
    };
    expect(await Promise.all([undefined, 128, 8, 4].map(totalAt))).toEqual([496, 496, 28, 6]);
  });

  test.each([16, 5, 1])('subgroups of 32 may have only %i threads', async (subgroupThreads) => {
    using device = await createDevice({ check: { subgroupThreads, seed: 1 } });
    const out = device.buffer(vec4i, 32);
    device.run(k.countsLanes, { threads: 32 }, out);
    const right = Array.from({ length: 32 }, (_, thread) => {
      const lane = thread % subgroupThreads;
      return [32, lane, Math.min(subgroupThreads, 32 - (thread - lane)), thread - lane];
    });
    expect([...new Int32Array(await out.readBytes())]).toEqual(right.flat());
  });
});

describe('the device', () => {
  test('a fault rejects the reads after it, and not those before', async () => {
    using device = await createDevice({ check: true });
    const [a, out, image] = [device.buffer(f32, [7]), device.buffer(f32, 1), device.image('r32float', [1, 1])];
    const before = a.read();
    device.run(k.neighbour, { threads: 1 }, a, out);
    await expect(out.read()).rejects.toBeInstanceOf(CheckError);
    await expect(image.read()).rejects.toBeInstanceOf(CheckError);
    expect([...(await before)]).toEqual([7]);
  });

  test('findings are bounded', async () => {
    const fault = await faultOf((d) => {
      for (let run = 0; run < 150; run++) d.run(k.trusting, { threads: 2 }, d.buffer(u32, 1));
    });
    expect(fault!.findings).toHaveLength(100);
    expect(fault!.message).toMatch(/and 140 more$/);
  });

  test.each([
    { subgroupSize: 6 },
    { subgroupThreads: 33 },
    { subgroupThreads: 0 },
    { seed: 0.5 },
    { maxSteps: -1 },
    { races: 1 },
    { nan: true },
  ])('refuses %o', (check) =>
    expect(createDevice({ check: check as CheckOptions })).rejects.toMatchObject({
      code: 'argument',
      message: expect.stringContaining(Object.keys(check)[0]),
    }),
  );

  test('refuses more threads than it can tell apart', async () => {
    using device = await createDevice({ check: true });
    expect(() => device.run(k.trusting, { threads: [2 ** 16, 2 ** 16] }, device.buffer(u32, 1))).toThrow(
      /maxCheckedThreads/,
    );
  });

  test('refuses a kernel that was built without checked code', async () => {
    const { bare } = await loadKernels(
      `import { kernel, type u32 } from 'typekernel';
      export const bare = kernel((out: u32[]) => { out[0] = 1; });`,
      { targets: ['cpu'], checkable: false },
    );
    using device = await createDevice({ check: true });
    expect(() => device.run(bare, { threads: 1 }, device.buffer(u32, 1) as never)).toThrow(/checkable: false/);
  });
});
