// What WGSL compilers reject when they compile, and how the text reads. Each kernel also runs, where it can.
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createDevice, f32, i32 } from '../../runtime/index.js';
import { findBackend } from '../support/backends.js';
import { compileSource, diagnosticsOf, loadKernels, warningsOf } from '../support/compile.js';
import { errorsIn } from './dawn.js';

const gpu = await (await findBackend('webgpu'))?.();
afterAll(() => gpu?.dispose());

const HEAD = `import { array, bitcastToF32, f16, globalId, kernel, sqrt, subgroupShuffle, u32, vec2f, vec2h, vec3f, vec3h,
  type f32, type FixedArray, type i32, type Image2D, type mat2x2h } from 'typekernel';\n`;
const list = (length: number, at: (k: number) => string) => Array.from({ length }, (_, k) => at(k)).join(' ');

const DEEP = `${'(x + '.repeat(130)}1${') ^ 3'.repeat(130)}`;

const TRAPS = `
  const BOUNDS = [-Infinity, 1, Infinity];
  const STEPS = [0, 40, -7];
  export const floats = kernel((never: i32, out: f32[]) => {
    const zeros = array<f32>(2);
    let big = 3e38;
    let none = 0.0;
    for (let k = 0; k < 2; k++) zeros[k] = never ? big * (k + 10) + 1 / none + sqrt(k - 1.5) + bitcastToF32(k | 0x7f800000) : 0;
    out[0] = Math.min(Infinity, 2 + zeros[1]);
    out[1] = BOUNDS[never + 2];
    out[2] = -Infinity;
    out[3] = 3.4028234663852886e38;
    out[4] = -(-out[0]) - -1;
    out[5] = vec2f(never < 1 ? 1 : 0, never > 2 ? 1 : 0).x;
  });
  export const integers = kernel((one: i32, out: i32[]) => {
    const kept = array<i32>(3);
    for (let k = 0; k < 3; k++) kept[k] = ((one / STEPS[k]) | 0) + (one << STEPS[k]) + (k << 31) + kept[STEPS[k]];
    for (let k = 0; k < 3; k++) out[k] = kept[k];
    out[3] = -2147483648 + one;
    out[4] = ((one & 3) | 4) ^ ((one << 2) + 1) & (one - (2 - one));
    out[5] = (one < 2 || one > 5) && !(one === 0) === one > 0 ? 1 : 0;
  });
  export const deep = kernel((x: i32, out: i32[]) => {
    out[0] = ${DEEP};
  });
  export const manyCases = kernel((out: i32[]) => {
    const i = globalId.x;
    switch (i) { ${list(130, (k) => `case ${k}: { const v = i * ${k}; out[i] = v; break; }`)} }
  });
  function pick(i: i32, out: i32[]) { ${list(130, (k) => `const v${k} = i + ${k}; if (i === ${k}) { out[i] = v${k}; return; }`)} }
  export const manyExits = kernel((out: i32[]) => {
    pick(globalId.x, out);
    out[globalId.x] += 1;
  });
  export const longChain = kernel((out: i32[]) => {
    const i = globalId.x;
    ${list(130, (k) => `if (i === ${k}) out[i] = ${3 * k}; else`)} out[i] = -1;
  });`;

describe.skipIf(!gpu).each([true, false])('with optimize: %s', (optimize) => {
  let loading: Promise<any> | undefined;
  async function results(name: string, type: any, length: number, threads: number, ...args: unknown[]) {
    const kernels = await (loading ??= loadKernels(HEAD + TRAPS, { targets: ['wgsl'], require: ['wgsl'], optimize }));
    const out = gpu!.buffer<f32>(type, length);
    gpu!.run(kernels[name], { threads }, ...args, out);
    return [...(await out.read())];
  }

  test('infinities, and constants that overflow in code that never runs', async () => {
    expect(await results('floats', f32, 6, 1, 0)).toEqual([2, Infinity, -Infinity, 3.4028234663852886e38, 3, 1]);
  });

  test('constant divisors, shifts and indices, and precedence', async () => {
    const right = [1, (256 + 2 ** 31) | 0, 2 ** 25, -2147483647, 5, 1];
    expect(await results('integers', i32, 6, 1, 1)).toEqual(right);
  });

  test('deep expressions', async () => {
    const right = new Function('x', `return ${DEEP};`)(7);
    expect(await results('deep', i32, 1, 1, 7)).toEqual([right]);
  });

  test.each([
    ['manyCases', (i: number) => (i < 130 ? i * i : 0)],
    ['manyExits', (i: number) => (i < 130 ? 2 * i + 1 : 1)],
    ['longChain', (i: number) => (i < 130 ? 3 * i : -1)],
  ])('%s nests no deeper than WGSL allows', async (name, right) => {
    expect(await results(name, i32, 132, 132)).toEqual(Array.from({ length: 132 }, (_, i) => right(i)));
  });
});

test("the text keeps the user's names wherever WGSL allows, and Dawn accepts it", async () => {
  const { files } = await compileSource(
    `${HEAD}
    interface Params { size: f32; self: f32; __proto: f32; größe: f32 }
    const lighten = (color: vec3f, step: f32) => color.add(step);
    export const named = kernel((params: Params[], target: vec3f[], main: f32, $: f32, _: f32, f32x: f32) => {
      const { size: length, größe } = params[globalId.x + 1];
      const select = Math.min(length, größe) > 1 ? main : $;
      const min = params[0].self + params[0].__proto + _;
      const workgroup_id = lighten(target[0], select);
      target[1] = workgroup_id.mul(min * f32x);
    });
    interface Halves { turn: mat2x2h; list: FixedArray<f16, 3>; point: vec3h }
    export const halves = kernel((scale: f16, all: Halves, out: vec2h[]) => {
      out[0] = all.turn[globalId.x].mul(scale).add(vec2h(all.list[globalId.x], all.point.z)).mul(f16(0.1));
      out[1] = vec2h(70000, -Infinity);
      console.log(out[0], all);
    });
    export const lanes = kernel({ workgroupSize: 4 }, (out: i32[]) => {
      out[0] = subgroupShuffle(out[1], 500);
    });
    export const images = kernel((unused: i32[], measured: readonly i32[], both: Image2D<'r32float'>) => {
      both.store(both.size.sub(measured.length), both.load(globalId.xy));
    });`,
    { targets: ['wgsl'], require: ['wgsl'] },
  );
  for (const [name, text] of Object.entries(files))
    if (name.endsWith('.wgsl')) expect(await errorsIn(text), text).toEqual([]);
  for (const kept of [
    'struct Params {\n  size: f32',
    'größe: f32',
    'fn lighten(color: vec3f, step: f32)',
    'params: array<Params>',
    'let length',
  ]) {
    expect(files['named.wgsl']).toContain(kept);
  }
});

test('what WebGPU cannot do is refused at its line', async () => {
  const reports = await diagnosticsOf(
    `${HEAD}export const inPlace = kernel((image: Image2D<'rgba8unorm'>) => {
      image.store(globalId.xy, image.load(globalId.xy));
    });
    export const endless = kernel((out: i32[]) => {
      for (;;) out[0]++;
    });
    export const nested = kernel((a: readonly i32[], out: i32[]) => {
      ${list(9, (k) => `part${k}: { ${list(7, (exit) => `if (a[${7 * k + exit}] > 0) break part${k};`)}`)} out[0] = 1; ${'}'.repeat(9)}
    });`,
    { targets: ['wgsl'], require: ['wgsl'] },
  );
  expect(reports.map(({ code, line }) => [code, line])).toEqual([
    ['TK3003', 7],
    ['TK3002', 10],
  ]);
});

test('variables past what WGSL guarantees a function are warned of, at the largest', async () => {
  const withArrays = (name: string, options: string, second: number) => `
    export const ${name} = kernel({ ${options} }, (out: f32[], k: i32) => {
      const first = array<f32>(1000);
      const second = array<f32>(${second});
      second[k] = first[k] = out[0];
      out[1] = first[k + 1] + second[k + 1];
    });`;
  const source =
    HEAD + withArrays('fits', '', 1000) + withArrays('over', '', 1100) + withArrays('cpu', "targets: ['cpu']", 1100);
  expect(await warningsOf(source, { targets: ['wgsl'] })).toMatchObject([
    { code: 'TK3004', line: 12, message: expect.stringMatching(/`over` has 84\d\d bytes/) },
  ]);
});

describe.skipIf(!gpu)('where a browser lacks something', () => {
  const raw = gpu?.raw as GPUDevice;
  /** The device, with some of its properties replaced. */
  function openAltered(replaced: Partial<Record<keyof GPUDevice, unknown>>) {
    const device = new Proxy(raw, {
      get(_, key: keyof GPUDevice) {
        const value: any = replaced[key] ?? raw[key];
        return typeof value === 'function' ? value.bind(raw) : value;
      },
    });
    return createDevice({ device });
  }

  test('language extensions: dot products are defined, a barrier does without, and an r32 image is refused', async () => {
    vi.stubGlobal('navigator', { gpu: { wgslLanguageFeatures: new Set() } });
    onTestFinished(() => void vi.unstubAllGlobals());
    const { dots, inPlace } = await loadKernels(
      `${HEAD}import { dot4I8Packed, dot4U8Packed, textureBarrier } from 'typekernel';
      export const dots = kernel({ workgroupSize: 1 }, (out: i32[], a: u32, b: u32) => {
        out[0] = dot4I8Packed(a, b);
        textureBarrier();
        out[1] = dot4U8Packed(a, b);
      });
      export const inPlace = kernel((image: Image2D<'r32float'>) => {
        image.store(globalId.xy, image.load(globalId.xy).mul(2));
      });`,
      { targets: ['wgsl'] },
    );
    const { code } = dots.programs.wgsl.variants[0];
    expect(code).toMatch(/fn dot4I8Packed[^]*fn dot4U8Packed/);
    expect(code).not.toContain('textureBarrier');
    const out = gpu!.buffer(i32, 2);
    gpu!.run(dots, { threads: 1 }, out, 0x80ff0203, 0x7f0405fe);
    expect([...(await out.read())]).toEqual([-128 * 127 - 4 + 10 - 6, 128 * 127 + 255 * 4 + 10 + 3 * 254]);
    expect(() => gpu!.run(inPlace, { threads: 1 }, gpu!.image('r32float', [1, 1]))).toThrow(
      /lacks readonly_and_readwrite_storage_textures/,
    );
  });

  test('compatibility mode counts read-only images against the limit on samplers', async () => {
    const { two } = await loadKernels(
      `${HEAD}export const two = kernel((a: Image2D<'r32float'>, b: Image2D<'r32float'>, out: f32[]) => {
        out[0] = a.load(globalId.xy).x + b.load(globalId.xy).x;
      });`,
      { targets: ['wgsl'] },
    );
    const limits = new Proxy(
      {},
      { get: (_, key) => (key === 'maxSamplersPerShaderStage' ? 1 : (raw.limits as any)[key]) },
    );
    using core = await openAltered({ limits });
    using compatible = await openAltered({ limits, features: new Set() });
    expect([core.supports(two), compatible.supports(two)]).toEqual([true, false]);
  });

  test('a clock that gives only zeros is reported, and then left alone', async () => {
    const createCommandEncoder = () =>
      Object.defineProperty(raw.createCommandEncoder(), 'resolveQuerySet', { value() {} });
    using device = await openAltered({ createCommandEncoder });
    const out = device.buffer(i32, 4);
    using graph = await device.graph((builder) => builder.clear(out));
    await expect(graph.time()).rejects.toThrow(/timestamps are all zero/);
    expect(await graph.time()).toMatchObject({ clock: 'wall' });
  });
});
