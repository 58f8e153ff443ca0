// What the compiler says about a kernel on WebGL2. browser.test.ts runs the shaders.
import { describe, expect, test } from 'vitest';
import { compileSource, diagnosticsOf } from '../support/compile.js';

const IMPORTS = `import {
  globalId, kernel, localIndex, shared, subgroupAdd, threadCount, vec4f, workgroupBarrier,
  type Atomic, type f32, type FixedArray, type i32, type Image2D, type u32, type vec3f,
} from 'typekernel'; const GROUP = { workgroupSize: 8 }; interface Particle { pos: vec3f; life: f32; vel: vec3f }
`.replaceAll('\n', ' ');

const METHODS: Record<string, [method: string, reason: RegExp, source: string]> = {
  inPlace: [
    'transform-feedback',
    /own element of 'a'/,
    '(a: Particle[]) => { if (a[globalId.x].life > 0) a[globalId.x].life--; }',
  ],
  gather: [
    'transform-feedback',
    /own element of 'b'/,
    '(a: readonly i32[], b: i32[]) => { b[globalId.x] = a[a[globalId.x]]; }',
  ],
  rows: ['transform-feedback', /own element/, '(w: i32, a: i32[]) => { const { x, y } = globalId; a[x + w * y] = 1; }'],
  summing: ['transform-feedback', /own element/, '(a: i32[]) => { while (a[globalId.x] < 9) a[globalId.x] += 2; }'],
  texel: [
    'transform-feedback',
    /own element of 'to'/,
    "(to: Image2D<'rgba8unorm'>) => { to.store(globalId.xy, vec4f(1)); }",
  ],
  fiveOutputs: [
    'transform-feedback',
    /own element/,
    '(a: i32[], b: i32[], c: i32[], d: i32[], e: i32[]) => { const i = globalId.x; a[i] = b[i] = c[i] = d[i] = e[i] = i; }',
  ],
  flipped: [
    'scatter',
    /'to' is written at an index/,
    "(to: Image2D<'r32float'>) => { to.store(globalId.yx, vec4f(1)); }",
  ],
  shifted: ['scatter', /'a' is written at an index/, '(a: i32[]) => { a[globalId.x + 1] = 1; }'],
  huge: ['scatter', /more than 224 bytes/, '(a: { w: FixedArray<i32, 57> }[]) => { a[globalId.x].w[0] = 1; }'],
  search: [
    'scatter',
    /index/,
    '(a: readonly i32[], b: i32[]) => { for (let k = 0; ; k++) if (a[k] === 0) { b[k] = 1; break; } }',
  ],
  counting: ['atomics', /'a' is updated atomically/, '(a: Atomic<u32>[]) => { const unused = a[0].add(1); }'],
  appending: ['phases', /atomic updates of 'a' in order/, '(a: Atomic<u32>[], b: u32[]) => { b[a[0].add(1)] = 1; }'],
  logging: ['phases', /lines that they log/, '(a: i32[]) => { console.log(a[globalId.x]); }'],
  runs: [
    'phases',
    /loop that scatters/,
    '(n: i32, a: i32[]) => { for (let k = 0; k < n; k++) a[globalId.x * n + k] = k; }',
  ],
  meeting: [
    'phases',
    /barrier/,
    'GROUP, (n: i32, a: i32[]) => { const t = shared<i32>(8); for (let k = 0; k < n; k++) { t[localIndex]++; workgroupBarrier(); } a[globalId.x] = t[0]; }',
  ],
  striding: [
    'polled-phases',
    /GPU is asked/,
    '(a: i32[]) => { for (let i = globalId.x; i < a.length; i += threadCount.x) a[i] = i; }',
  ],
};

describe('the reflection data', async () => {
  const lines = Object.entries(METHODS).map(([name, [, , source]]) => `export const ${name} = kernel(${source});`);
  const { reflection, files } = await compileSource([IMPORTS, ...lines].join('\n'), { targets: ['webgl2'] });
  const webgl2 = (name: string): any => reflection[name].targets.webgl2;

  test.each(Object.keys(METHODS))('gives the method of %s, the reason and the line', (name) => {
    const [method, reason] = METHODS[name];
    expect(webgl2(name)).toMatchObject({ method, reason: expect.stringMatching(reason) });
    expect(webgl2(name).reason).toContain(`(line ${Object.keys(METHODS).indexOf(name) + 2})`);
  });

  test('names each shader file, and the varyings that it declares', () => {
    const passes = webgl2('fiveOutputs').plans[0].phases[0].passes;
    expect(passes.map(({ suffix, mode, captures }: any) => [suffix, mode, captures.length])).toEqual([
      ['.vert', 'separate', 4],
      ['.2.vert', 'interleaved', 1],
    ]);
    for (const { suffix, varyings } of passes) {
      const declared = [...files[`fiveOutputs${suffix}`].matchAll(/^flat out \w+ (\w+);/gm)].map((match) => match[1]);
      expect(declared).toEqual(varyings);
    }
    expect(webgl2('fiveOutputs').files).toEqual([
      'fiveOutputs.vert',
      'fiveOutputs.2.vert',
      'fiveOutputs.fallback.vert',
    ]);
  });

  test('shows that own elements need no texture, and those that are only written no attribute', () => {
    expect(webgl2('inPlace').plans[0].phases).toMatchObject([
      { attributes: [{ parameter: 'a', words: 8 }], samplers: [] },
    ]);
    expect(webgl2('gather').plans[0].phases).toMatchObject([
      { attributes: [{ parameter: 'a' }], samplers: [{ parameter: 'a' }] },
    ]);
  });
});

test('the plainest kernel brings the code that runs its fragment shader', async () => {
  const source = `${IMPORTS} export const k = kernel((a: f32[]) => { a[globalId.x] *= 2; });`;
  expect((await compileSource(source, { targets: ['webgl2'] })).module.code).toContain('withWebgl2Fragments(');
});

test('TK3202 refuses subgroups at their line', async () => {
  const source = `${IMPORTS}\nexport const refused = kernel(GROUP, (a: i32[]) => {\n a[0] = subgroupAdd(a[1]); });`;
  const reports = await diagnosticsOf(source, { require: ['webgl2'] });
  expect(reports).toMatchObject([{ code: 'TK3202', line: 3, message: expect.stringMatching(/no subgroups/) }]);
});

test('the shaders grow in proportion to the number of conditional swaps', async () => {
  const swap = (k: number) => {
    const [a, b] = [k % 19, (7 * k + 3) % 20].map((index) => `p[20 * globalId.x + ${index}]`);
    return `if (${a}.life > ${b}.life) { const held = ${a}; ${a} = ${b}; ${b} = held; }`;
  };
  const sizes: number[] = [];
  for (const length of [12, 48]) {
    const source = `${IMPORTS} export const k = kernel((p: Particle[]) => { ${Array.from({ length }, (_, k) => swap(k)).join('\n')} });`;
    sizes.push((await compileSource(source, { targets: ['webgl2'] })).module.code.length);
  }
  expect(sizes[1] / sizes[0]).toBeLessThan(4.4);
  expect(sizes[0]).toBeLessThan(120_000);
});
