import { createDevice, f32, f64, i32, i8, u32, vec3f } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { afterAll, describe, expect, test } from 'vitest';
import { compactions } from '../../runtime/primitives/kernels/compact.kernel.js';
import { integerFolds, integerSums } from '../../runtime/primitives/kernels/folds.kernel.js';
import { countInWorkgroups } from '../../runtime/primitives/kernels/histogram.kernel.js';
import { radixPasses } from '../../runtime/primitives/kernels/sort.kernel.js';
import { forcedRoutes } from '../../runtime/primitives/route.js';
import { findBackend } from '../support/backends.js';
import { runHeldBack, sweepSecondByte } from './held-back.js';
import { expectSame, randomWords } from './inputs.js';
import { argmax, dot } from './maps.kernel.js';
import { Affine, andThen, composeMaps } from './operators.kernel.js';
import { primitiveTests } from './suite.js';

const webgpu = await findBackend('webgpu');

// With a seed, the checker shuffles the workgroups, so most run before those whose posts they wait for.
describe.each(['serial', 'gather', 'workgroups', 'roomy'] as const)('the %s route under the race detector', (route) => {
  const check = route === 'roomy' ? { seed: 3, subgroupThreads: 16 } : {};
  primitiveTests(() => createDevice({ backend: 'cpu', check }), route);
});

describe.skipIf(!webgpu).each(['serial', 'workgroups'] as const)('the %s route on WebGPU', (route) => {
  primitiveTests(() => webgpu!(), route);
});

describe.each([
  ['under the race detector', () => createDevice({ check: true })],
  ['on WebGPU', webgpu],
])('workgroups that are held back %s', (_, open) => {
  test.skipIf(!open)(
    'have their work done by those that wait for them',
    async () => {
      using device = await open!();
      for (const patience of [0, 3])
        for (const [actual, right] of await runHeldBack(device, randomWords(3001, 8), patience))
          expectSame(actual, right);
    },
    120_000,
  );
});

// The CPU runs a thread's rows before the next thread's, so key 32 is ranked before key 1.
test.each([0, 30, 127, 128, 254])('a sort finds the one pair that its atomics swapped, at place %d', async (place) => {
  using device = await createDevice({ backend: 'cpu', check: true });
  const digits = Array.from({ length: 255 }, (_, digit) => digit).filter((digit) => digit !== place);
  for (const index of [1, 32]) digits.splice(index, 0, place);
  const words = Uint32Array.from(digits, (digit, index) => 256 * digit + index);
  expectSame(...(await sweepSecondByte(device, words, 3)));
});

test('the sweep for many keys sorts tiles that pass their trial, one that fails it, and a part of one', async () => {
  using device = await createDevice({ backend: 'cpu', check: true });
  const { keysAlone } = radixPasses.roomy;
  const words = randomWords(4 * keysAlone.tile + 9, 4).map((word, k) => (k < 2 * keysAlone.tile ? word & ~255 : word));
  expectSame(...(await sweepSecondByte(device, words, 3, keysAlone)));
}, 60_000);

test('the portable kernels fit the smallest WebGPU device', () => {
  const { sweep, whole } = radixPasses.workgroups;
  for (const kernel of [
    integerFolds.workgroups.scan,
    integerFolds.workgroups.oneRun.kernel,
    integerSums.workgroups.kernel,
    compactions.workgroups.kernel,
    sweep.kernel,
    whole.kernel,
    ...countInWorkgroups,
  ] as any[]) {
    expect(kernel.workgroupSize).toEqual([128, 1, 1]);
    expect(kernel.sharedSize).toBeLessThanOrEqual(16384);
    expect(kernel.features).toEqual([]);
  }
});

test.skipIf(!webgpu)(
  'a workgroup carries a scan across several tiles',
  async () => {
    using device = await webgpu!();
    forcedRoutes.set(device, 'workgroups');
    const words = randomWords((composeMaps as any).workgroups.tile ** 2 * 2 + 2, 5).map((word) => word | 1);
    const [input, output] = [
      device.buffer(Affine, new Int32Array(words.buffer)),
      device.buffer(Affine, words.length / 2),
    ];
    scan(device, input, output, { op: composeMaps, inclusive: true });

    const right = new Int32Array(words.length);
    let running = { scale: 1, shift: 0 };
    for (let i = 0; i < words.length; i += 2) {
      running = andThen(running, { scale: words[i], shift: words[i + 1] | 0 });
      [right[i], right[i + 1]] = [running.scale, running.shift];
    }
    expectSame(new Int32Array(await output.readBytes()), right);
  },
  120_000,
);

test.skipIf(!webgpu)(
  "primitives record into the caller's encoder, and wait for its submit",
  async () => {
    using device = await webgpu!();
    const raw = device.raw as GPUDevice;
    const [keys, sums] = [device.buffer(u32, [5, 1, 3]), device.buffer(u32, 3)];
    const encoder = raw.createCommandEncoder();
    const on = device.record(encoder);
    sort(on, keys);
    scan(on, keys, sums);
    const [doubles, bytes] = [device.buffer(f64, [0.3, -1e300, 0.1]), device.buffer(i8, [9, -7, 0, 5]).subarray(1)];
    const [packed, kept, total] = [device.buffer(f64, 3), device.buffer(u32, 1), device.buffer(f64, 1)];
    const running = device.buffer(i8, 3);
    sort(on, doubles, { values: bytes });
    compact(on, doubles, sums, packed, kept);
    reduce(on, packed, total, { count: kept });
    scan(on, bytes, running, { inclusive: true });
    expect([...(await keys.read()), ...(await bytes.read())]).toEqual([5, 1, 3, -7, 0, 5]);
    raw.queue.submit([encoder.finish()]);
    expect([...(await keys.read()), ...(await sums.read())]).toEqual([1, 3, 5, 0, 1, 4]);
    expect([...(await total.read()), ...(await running.read())]).toEqual([0.1 + 0.3, 0, 5, -2]);
  },
  120_000,
);

describe('a bad argument is named, and changes nothing', async () => {
  const [device, other] = [await createDevice({ backend: 'cpu' }), await createDevice({ backend: 'cpu' })];
  afterAll(() => [device, other].forEach((each) => each.dispose()));
  const [a, b, c] = [0, 1, 2].map(() => device.buffer(u32, [3, 2, 1]));
  const [x, y] = [0, 1].map(() => device.buffer(f32, 3));
  const gone = device.buffer(u32, 3);
  gone.dispose();
  const any = (value: unknown): any => value;

  test.each<[string, RegExp, () => void]>([
    ['argument', /reduce: on must be a device/, () => reduce(any(a), b, c)],
    ['argument', /reduce: input must be a buffer/, () => reduce(device, any([1]), b)],
    ['argument', /reduce: output has 0 elements, and needs 1/, () => reduce(device, a, b.subarray(0, 0))],
    ['argument', /reduce: op must be 'add'/, () => reduce(device, a, b, { op: any('sum') })],
    [
      'argument',
      /give an operator\(\) in place of 'add'/,
      () => reduce(device, device.buffer(vec3f, 1), device.buffer(vec3f, 1)),
    ],
    ['argument', /input/, () => reduce(device, a, b, { op: any(composeMaps) })],
    ['version', /op was compiled by another release/, () => reduce(device, a, b, { op: any({ format: 99 }) })],
    ['argument', /scan: output has 2 elements, and needs 3/, () => scan(device, a, b.subarray(1))],
    ['argument', /scan: output must be a buffer of u32, not of i32/, () => scan(device, a, any(device.buffer(i32, 3)))],
    ['argument', /scan: inclusive must be true or false/, () => scan(device, a, b, { inclusive: any('no') })],
    ['aliased', /scan: input and output share memory/, () => scan(device, a.subarray(1), a)],
    ['aliased', /scan: input and count share memory/, () => scan(device, a, a, { count: a })],
    ['aliased', /scan: inputs.b and output share memory/, () => scan(device, { a: x, b: y }, y, { op: dot })],
    [
      'argument',
      /inputs.a has 3 elements, and inputs.b 2/,
      () => reduce(device, { a: x, b: x.subarray(1) }, y, { op: dot }),
    ],
    ['argument', /inputs.b must be a buffer/, () => reduce(device, any({ a: x }), y, { op: dot })],
    ['argument', /inputs.a must be a buffer of f32, not of u32/, () => reduce(device, any({ a, b }), y, { op: dot })],
    [
      'argument',
      /reduce: length must be a whole number/,
      () => reduce(device, { a: x, b: x }, y, { op: dot, length: -1 }),
    ],
    ['argument', /output must be a buffer of { value/, () => reduce(device, x, any(b), { op: argmax })],
    ['argument', /scan: count must be a buffer/, () => scan(device, a, b, { count: any(2) })],
    ['argument', /sort: keys must be a buffer of u32, i32 or f32/, () => sort(device, device.buffer(vec3f, 2))],
    ['argument', /sort: values has 1 elements, and needs 3/, () => sort(device, a, { values: b.subarray(2) })],
    [
      'argument',
      /output must be a buffer of i8 or i32, not of u32/,
      () => reduce(device, device.buffer(i8, 1), any(b)),
    ],
    ['argument', /flags must be a buffer of u32 or u8/, () => compact(device, a, any(device.buffer(i8, 3)), b, c)],
    ['argument', /at most 32 bits, not f64/, () => histogram(device, device.buffer(f64, 1), b, { min: 0, max: 1 })],
    ['disposed', /sort: values is disposed/, () => sort(device, a, { values: gone })],
    ['foreign', /sort: count belongs to another device/, () => sort(device, a, { count: other.buffer(u32, 1) })],
    ['argument', /compact: flags has 2 elements/, () => compact(device, a, a.subarray(1), b, c)],
    ['aliased', /compact: output and kept share memory/, () => compact(device, a, a, b, b)],
    ['argument', /histogram: min and max must be finite/, () => histogram(device, a, b, { min: 1, max: 1 })],
    ['argument', /histogram: min and max must be finite/, () => histogram(device, a, b, any(undefined))],
    ['limit', /past the range of f32/, () => histogram(device, device.buffer(f32, 1), b, { min: 0, max: 1e39 })],
  ])('%s: %s', async (code, message, call) => {
    expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
    for (const buffer of [a, b, c]) expect([...(await buffer.read())]).toEqual([3, 2, 1]);
  });
});
