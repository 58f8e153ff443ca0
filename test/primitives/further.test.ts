import { createDevice, f32, f64, u32, vec2f, vec3f, type Device, type GraphBuilder } from 'typekernel';
import { fft, matmul, reduce, reduceByKey, repeat, segmentedReduce, segmentedScan, topK } from 'typekernel/primitives';
import { afterAll, describe, expect, test } from 'vitest';
import { largeTiles } from '../../runtime/primitives/kernels/matmul.kernel.js';
import { forcedRoutes, type Route } from '../../runtime/primitives/route.js';
import { createWebgl2 } from '../native/webgl2.js';
import { spyOn } from '../runtime/spy.js';
import { withDevice, type Open } from '../runtime/suites/helpers.js';
import { findBackend, reportMissing } from '../support/backends.js';
import { leastContext } from '../webgl2/page/watched-context.js';
import { furtherTests } from './further.js';
import { expectSame, randomWords } from './inputs.js';
import { composeMaps } from './operators.kernel.js';
import { increment } from './repeat.kernel.js';
import { composeRuns } from './segments.kernel.js';
import { segmentTests } from './segments.js';
import { fftTests, productTests, PRODUCTS } from './transforms.js';

const webgpu = await findBackend('webgpu');
let context: WebGL2RenderingContext | undefined;
try {
  context = leastContext(createWebgl2());
} catch (error) {
  reportMissing('OpenGL ES', (error as Error).message);
}
const checked: Open = () => createDevice({ backend: 'cpu', check: true });

function onRoute(open: Open, route?: Route): () => Device {
  let opened: Device;
  withDevice(open, (device) => {
    opened = device;
    if (route) forcedRoutes.set(device, route);
    // So small inputs are past one dispatch's limit.
    if (device.backend === 'webgpu') (device as any).heap.backend.dispatcher.maxWorkgroups = 2;
  });
  return () => opened;
}

describe('under the race detector', () => furtherTests(onRoute(checked)));
describe.skipIf(!webgpu)('on WebGPU', () => furtherTests(onRoute(webgpu!), 2));

describe.skipIf(!context)('on WebGL2 at the minimum limits, with no extension', () =>
  furtherTests(
    onRoute(() => createDevice({ context })),
    2,
  ),
);

describe('gathering under the race detector', () => {
  const deviceOf = onRoute(checked, 'gather');
  productTests(deviceOf);
  fftTests(deviceOf);
});

describe('tiles under the race detector', () => {
  const deviceOf = onRoute(checked, 'roomy');
  segmentTests(deviceOf, [0, 1, 469, 1920, 4221], 2);
  productTests(deviceOf);
  fftTests(deviceOf);
  describe('of the smallest device', () =>
    fftTests(onRoute(checked, 'workgroups'), [
      [2048, 1],
      [4096, 1],
      [[4, 1024], 1],
    ]));
});

describe.skipIf(!webgpu)('tiles on WebGPU', () => {
  const deviceOf = onRoute(webgpu!, 'roomy');
  productTests(deviceOf, [PRODUCTS[4], PRODUCTS[8]]);
  fftTests(deviceOf, [[32, 3]]);
});

test('the large tiles of a product stay inside matrices that do not fill them', async () => {
  using device = await checked();
  const [m, k, n] = [70, 19, 131];
  const [a, b] = [m * k, k * n].map((length) => Array.from(randomWords(length, length, 7)));
  const output = device.buffer(f32, m * n);
  const product = {
    m,
    n,
    k,
    batch: 1,
    span: k,
    a: { matrix: 0, outer: k, inner: 1 },
    b: { matrix: 0, outer: 1, inner: n },
  };
  const { multiply, rows, columns } = largeTiles.workgroups;
  const workgroups = [Math.ceil(n / columns), Math.ceil(m / rows)] as const;
  device.run(multiply, { workgroups }, true, false, device.buffer(f32, a), device.buffer(f32, b), output, product);
  const rowOf = (at: number) => a.slice(Math.floor(at / n) * k).slice(0, k);
  const results = await output.read();
  expectSame(
    results,
    results.map((_, at) => rowOf(at).reduce((sum, x, term) => sum + x * b[term * n + (at % n)], 0)),
  );
  expect((multiply as any).sharedSize).toBeLessThanOrEqual(16384);
});

test('a million tenths keep their sum, by key and in segments', async () => {
  using device = await createDevice({ backend: 'cpu' });
  const tenths = device.buffer(f32, new Float32Array(1e6).fill(0.1));
  const [totals, sums] = [device.buffer(f32, 2), device.buffer(f32, 1e6)];
  reduceByKey(device, device.buffer(u32, 1e6), tenths, totals);
  segmentedScan(device, tenths, device.buffer(u32, [3]), sums);
  expect([...(await totals.read()), ...(await sums.read(1e6 - 1))]).toEqual([
    expect.closeTo(1e5, 1),
    0,
    expect.closeTo(99_999.6, 1),
  ]);
});

test.each([1, 255, 256, 65_535, 65_536])('keys fill an output of %i, and the next is left out', async (length) => {
  using device = await checked();
  const totals = device.buffer(u32, length);
  const keys = device.buffer(u32, [length - 1, length, 2 ** 24, length - 1, 2 ** 32 - 1]);
  reduceByKey(device, keys, device.buffer(u32, [1, 2, 4, 8, 16]), totals);
  expectSame(await totals.read(), new Uint32Array(length).fill(9, -1));
});

test.skipIf(!webgpu)('a loop on WebGPU is one submit, and compiles and reads back nothing', async () => {
  using device = await webgpu!();
  const raw = device.raw as GPUDevice;
  const flag = device.buffer(u32, 1);
  using graph = await device.graph((graph) =>
    repeat(graph, { until: flag, max: 50 }, () => graph.run(increment, { threads: 1 }, flag)),
  );
  const spy = spyOn(raw);
  graph.run();
  await raw.queue.onSubmittedWorkDone();
  expect(spy.take()).toEqual({ createCommandEncoder: 1, beginComputePass: 1, submit: 1 });
  expect([...(await flag.read())]).toEqual([1]);
});

describe('a bad argument is named, and changes nothing', async () => {
  const device = await createDevice({ backend: 'cpu' });
  afterAll(() => device.dispose());
  const [a, b, c] = [0, 1, 2].map(() => device.buffer(f32, [4, 3, 2, 1]));
  const [words, points] = [device.buffer(u32, [0, 2, 4, 4]), device.buffer(vec2f, 12)];
  const any = (value: unknown): any => value;
  const square = { m: 2, k: 2, n: 2 };

  test.each<[string, RegExp, () => void]>([
    ['argument', /segments must be a buffer of u32, not of f32/, () => segmentedReduce(device, a, any(b), c)],
    ['argument', /segments must be a buffer/, () => segmentedReduce(device, a, any([0, 4]), c)],
    ['argument', /a length of at least 1, not 0/, () => segmentedReduce(device, a, 0, c)],
    ['argument', /no whole number of segments of 3/, () => segmentedScan(device, a, 3, c)],
    ['argument', /segments needs 5 offsets, not 4/, () => segmentedReduce(device, a, words, c)],
    ['argument', /output has 2 elements, and needs 3/, () => segmentedReduce(device, a, words, c.subarray(2))],
    ['argument', /make it with segmentedOperator/, () => segmentedScan(device, a, 2, c, { op: any(composeMaps) })],
    [
      'argument',
      /input must be a buffer of .*, as op takes/,
      () => segmentedScan(device, a, 2, c, { op: any(composeRuns) }),
    ],
    ['argument', /give a segmentedOperator/, () => segmentedScan(device, device.buffer(vec3f, 1), 1, any(c))],
    ['aliased', /input and output share/, () => segmentedScan(device, a.subarray(0, 2), 1, a.subarray(1))],
    ['argument', /values has 3 elements, and needs 4/, () => reduceByKey(device, words, a.subarray(1), c)],
    ['argument', /keys of f32 are no places/, () => reduceByKey(device, a, b, c)],
    ['argument', /groups.count must be a buffer/, () => reduceByKey(device, a, a, c, { groups: any({ keys: b }) })],
    ['argument', /asks for 4 elements, and input has only 3/, () => topK(device, a.subarray(1), c)],
    ['argument', /indices has 1 elements, and needs 4/, () => topK(device, a, c, { indices: words.subarray(3) })],
    ['argument', /topK: there is no option k/, () => topK(device, a, c, any({ k: 2, smallest: true }))],
    ['argument', /matmul: options must be/, () => matmul(device, a, b, c, any(undefined))],
    ['argument', /matmul: k must be a whole number/, () => matmul(device, a, b, c, any({ m: 2, n: 2 }))],
    ['argument', /b has 4 elements, and must have 2 × 1/, () => matmul(device, a, b, c, { ...square, n: 1 })],
    ['argument', /a has 4 elements, and must have 3 × 2 × 2/, () => matmul(device, a, b, c, { ...square, batch: 3 })],
    ['argument', /output has 4 elements, and needs 16/, () => matmul(device, a, b, c, { m: 4, k: 1, n: 4 })],
    [
      'argument',
      /a must be a buffer of f32 or f16, not of f64/,
      () => matmul(device, any(device.buffer(f64, 4)), b, c, square),
    ],
    ['argument', /Did you mean transposeA/, () => matmul(device, a, b, c, any({ ...square, transposea: true }))],
    ['argument', /broadcast must be 'a' or 'b'/, () => matmul(device, a, b, c, any({ ...square, broadcast: true }))],
    ['aliased', /a and output share memory/, () => matmul(device, a, b, a, square)],
    ['argument', /input must be a buffer of vec2.*, not of f32/, () => fft(device, any(a), any(c))],
    ['argument', /12 points, which is no power of two/, () => fft(device, points, points)],
    ['argument', /size must be a power of two.*\[4, 3\]/, () => fft(device, points, points, { size: [4, 3] })],
    ['argument', /size must be a power of two/, () => fft(device, points, points, { size: 0 })],
    ['argument', /size must be a power of two.*\[4, "1"\]/, () => fft(device, points, points, { size: any([4, '1']) })],
    ['argument', /length is for an operator with a map/, () => reduce(device, a, c, any({ op: 'add', length: 2 }))],
    ['argument', /no whole number of transforms of 8/, () => fft(device, points, points, { size: 8 })],
    ['argument', /a graph that is being built/, () => repeat(any(device), { until: words, max: 1 }, () => {})],
  ])('%s: %s', async (code, message, call) => {
    expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
    for (const buffer of [a, b, c]) expect([...(await buffer.read())]).toEqual([4, 3, 2, 1]);
  });

  const loop = { until: words, max: 2 };
  test.each<[string, RegExp, (graph: GraphBuilder) => void]>([
    ['argument', /until must be a buffer of u32/, (graph) => repeat(graph, { until: any(a), max: 1 }, () => {})],
    ['argument', /max must be a whole number/, (graph) => repeat(graph, { until: words, max: Infinity }, () => {})],
    ['limit', /maxSteps/, (graph) => repeat(graph, { until: words, max: 1e9 }, () => {})],
    ['graph', /nothing has written/, (graph) => repeat(graph, { until: graph.transient(u32, 1), max: 1 }, () => {})],
    ['graph', /cannot be async/, (graph) => repeat(graph, loop, async () => {})],
    [
      'graph',
      /cannot skip the pass draw/,
      (graph) => repeat(graph, loop, () => graph.pass({ name: 'draw' }, () => {})),
    ],
    [
      'graph',
      /clear of an image/,
      (graph) => repeat(graph, loop, () => graph.clear(graph.transient('r32float', [2, 2]))),
    ],
  ])('%s: %s', (code, message, build) =>
    expect(device.graph(build)).rejects.toMatchObject({ code, message: expect.stringMatching(message) }),
  );
});
