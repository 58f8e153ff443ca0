// What a production build leaves out or leaves for later must never be missed.
import { rmSync } from 'node:fs';
import { build as esbuild } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildSite, BUNDLERS } from '../../bench/build/bundlers.js';
import { ALL_VISITORS, visit } from '../../bench/build/visit.js';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import { lacksChromium } from '../support/browser/chromium.js';
import { openModule, type ModulePage } from '../support/browser/page.js';
import { CLI, Project } from '../support/project.js';

const kernelFile = (name: string, value: number) => `import { globalId, kernel, type i32 } from 'typekernel';
export const ${name} = kernel((out: i32[]) => { out[globalId.x] = ${value}; });
export const neverUsed = kernel((out: i32[]) => { out[0] = 987654; });`;

const OPEN = `import { createDevice, i32 } from 'typekernel'; const gpu = await createDevice();`;
const FILL = `import { early } from './early.kernel.js'; const out = gpu.buffer(i32, 1); gpu.run(early, { threads: 1 }, out);`;

/** Every primitive, on few elements and on many. It names no types but these, so that the others' kernels are dropped. */
const everyPrimitive = (types: string) => `${OPEN} import * as all from 'typekernel/primitives';
  import { f32, u32, vec2f, ${types} } from 'typekernel';
  for (const length of [4, 2 ** 15]) {
    const words = () => gpu.buffer(u32, length);
    for (const type of [i32, f32, ${types}]) {
      const [from, to] = [gpu.buffer(type, length), gpu.buffer(type, length)];
      all.sort(gpu, from, { values: to });
      for (const op of ['add', 'max']) {
        all.scan(gpu, from, to, { op });
        all.reduce(gpu, from, to, { op });
        all.segmentedScan(gpu, from, 2, to, { op });
        all.segmentedReduce(gpu, from, gpu.buffer(u32, [0, 2]), to.subarray(0, 1), { op });
        all.reduceByKey(gpu, words(), from, to, { op });
      }
      all.compact(gpu, from, words(), to, words());
      if (type.size > 4) continue;
      all.histogram(gpu, from, words(), { min: 0, max: 4 });
      all.histogram(gpu, from, gpu.buffer(u32, 2), { min: 0, max: 4 });
      all.topK(gpu, from, gpu.buffer(type, 2));
    }
    all.fft(gpu, gpu.buffer(vec2f, length), gpu.buffer(vec2f, length));
  }
  for (const [m, k, n] of [[2, 2, 2], [1, 512, 64], [64, 64, 64], [512, 8, 512], [2048, 8, 2048]])
    all.matmul(gpu, ...[m * k, k * n, m * n].map((length) => gpu.buffer(f32, length)), { m, k, n });
  console.log('ran');`;

const project = new Project({
  'tsconfig.json': '{}',
  'early.kernel.ts': kernelFile('early', 111111),
  'late.kernel.ts': kernelFile('late', 222222),
  'library.kernel.ts': kernelFile('stored', 333333),
  'special.kernel.ts': `import { kernel, vec2f, type Atomic, type Const, type i32, type Texture2D } from 'typekernel';
    export const times = kernel((n: Const<i32>, out: i32[]) => { out[0] *= n; });
    export const ticket = kernel((next: Atomic<i32>[], out: i32[]) => { out[0] = next[0].add(1); });
    export const peek = kernel({ fastMath: true }, (picture: Texture2D, out: i32[]) => {
      out[0] = Math.round(picture.sample(vec2f(0.5)).x * 255);
    });`,
  // The device is open before any kernel is defined.
  'gpu.js': `import { createDevice } from 'typekernel';
    export const gpu = await createDevice({ check: location.hash === '#check' });`,
  'main.js': `import { i32 } from 'typekernel';
    import { gpu } from './gpu.js';
    import { early } from './early.kernel.ts';
    import * as library from './built/library.kernel.js';
    import { peek, ticket, times } from './special.kernel.ts';
    const results = [gpu.backend];
    const out = gpu.buffer(i32, 1);
    async function note(kernel, ...args) {
      if (gpu.supports(kernel)) gpu.run(kernel, { threads: 1 }, ...args, out);
      results.push(...(await out.read()));
    }
    await note(early);
    await note(library.stored);
    await note(peek, gpu.image('rgba8unorm', [1, 1], [7, 0, 0, 0]));
    await note(times, 6);
    await note(ticket, gpu.buffer(i32, [9]));
    if (location.hash !== '#stay') await note((await import('./late.kernel.ts')).late);
    console.log(results.join());`,
  'paint.js': `export const paint = (device) => device.image('r8unorm', [1, 1]);`,
});
await project.node(CLI, 'build', 'library.kernel.ts', '--out', 'built');

describe.skipIf(lacksChromium())('in a browser', () => {
  let browser: ModulePage;
  beforeAll(async () => void (browser = await openModule('')));
  afterAll(() => browser.close());

  test.each(BUNDLERS)('%s has each kernel ready at once on every backend, whenever it is loaded', async (bundler) => {
    const site = await buildSite(bundler, project.path('main.js'));
    for (const [visitor, hash, backend] of [
      ['WebGPU in software', '', 'webgpu'],
      ['WebGL2', '', 'webgl2'],
      ['CPU', '', 'cpu'],
      ['WebGPU in software', '#check', 'cpu'],
    ] as const) {
      const { printed, fetched } = await visit(browser, site, visitor, { hash });
      expect(printed).toBe(`${backend},111111,333333,7,42,9,222222`);
      expect(fetched.join().includes('.touch(')).toBe(hash === '#check');
      expect(fetched.join().includes('#version')).toBe(backend === 'webgl2');
    }
    const { fetched } = await visit(browser, site, 'WebGPU in software', { hash: '#stay' });
    expect(new Set(fetched.join().match(/111111|222222|987654/g))).toEqual(new Set(['111111']));
  });

  test.each(['', 'u8, f16, f64'])(
    "every GPU gets the primitives' shaders for its route, with the types [%s]",
    async (types) => {
      project.write({ 'routes.js': everyPrimitive(types) });
      const site = await buildSite('esbuild', project.path('routes.js'));
      for (const visitor of ALL_VISITORS.filter((name) => name.startsWith('WebGPU')))
        expect((await visit(browser, site, visitor, { computes: false })).printed).toBe('ran');
    },
  );
});

const plugin = forEsbuild();

/** Gives the entry's own file, and all of them. */
async function bundled(source: string): Promise<{ entry: string; all: string }> {
  rmSync(project.path('out'), { recursive: true, force: true });
  project.write({ 'entry.js': source });
  const settings = { absWorkingDir: project.root, entryPoints: ['entry.js'], outdir: 'out', external: ['outside'] };
  await esbuild({ ...settings, bundle: true, splitting: true, format: 'esm', plugins: [plugin] });
  return { entry: project.read('out/entry.js'), all: Object.values(project.readAll('out')).join() };
}

test.each([
  [false, 'console.log(gpu.backend, window.innerWidth);'],
  [false, `${FILL} window.result = await out.read();`],
  [false, `${FILL} export const backend = gpu.backend;`],
  [false, `import { sort } from 'typekernel/primitives'; sort(gpu, gpu.buffer(i32, 2)); window.done = true;`],
  [false, 'createDevice().then((other) => (window.name = other.backend));'],
  [false, `const { backend } = gpu; window.name = 'gpu: ' + backend; // the gpu`],
  [true, `(await import('./paint.js')).paint(gpu);`],
  [true, `gpu['image']('r8unorm', [1, 1]);`],
  [true, 'window.gpu = gpu;'],
  [true, 'const state = { gpu }; Object.assign(globalThis, { state });'],
  [true, 'export { gpu };'],
  [true, 'export const other = await createDevice();'],
  [true, 'export const open = () => createDevice();'],
  [true, `export { createDevice as open } from 'typekernel';`],
  [true, 'export const run = (kernel, ...args) => gpu.run(kernel, { threads: 1 }, ...args);'],
  [true, `import { use } from 'outside'; use(gpu);`],
])('images are kept (%s) after: %s', async (isKept, source) => {
  expect((await bundled(OPEN + source)).all.includes('a picture that has loaded')).toBe(isKept);
});

test.each([
  [false, 'window.gpu = gpu;'],
  [true, 'window.kernels = { early };'],
  [true, 'export { early };'],
  [true, `export * from './early.kernel.js';`],
])("a kernel keeps its programs for other bundles' devices (%s) after: %s", async (isKept, source) => {
  expect((await bundled(OPEN + FILL + source)).entry.includes('#version')).toBe(isKept);
});

test('a program without subarrays is still told that its arguments share memory', async () => {
  await bundled(
    `${OPEN} const out = gpu.buffer(i32, 1); try { gpu.copy(out, out); } catch ({ code }) { console.log(code); }`,
  );
  expect(await project.node('out/entry.js')).toBe('aliased');
});
