import { createDevice, f32, i32, u32, vec3f } from 'typekernel';
import { afterAll, describe, expect, test } from 'vitest';
import { compileSource, loadKernels, lowerKernels } from '../support/compile.js';

const cpu = await createDevice({ backend: 'cpu' });
afterAll(() => cpu.dispose());

async function run(kernel: any, type: any, data: any[], ...uniforms: unknown[]) {
  const buffer = cpu.buffer(type, data);
  cpu.run(kernel, { threads: data.length }, buffer, ...uniforms);
  return [...(await buffer.read())];
}

describe('kernel files', () => {
  test('kernels are found wherever a top-level declaration makes them, and all else stays as written', async () => {
    const source = `import { kernel, globalId, type i32 } from 'typekernel';
      const adder = (amount: number) => kernel((data: i32[]) => { data[globalId.x] += amount; });
      const hidden = adder(1);
      export { hidden as renamed };
      export const listed = [hidden, adder(2)];
      export const made = [3, 4].map(adder);
      export const { five } = (() => ({ five: adder(5) }))();
      export const registry = { six: adder(6), hidden, started: new Date(0), describe: () => 'text' };
      export namespace inner { export const seven = adder(7); }
      export const unrelated = JSON.stringify([...new Set('ab')]);
      export default adder(8);`;
    const file = await loadKernels(source, { targets: ['cpu'] });
    const kernels = [
      file.renamed,
      file.listed[1],
      ...file.made,
      file.five,
      file.registry.six,
      file.inner.seven,
      file.default,
    ];
    expect(kernels.map(({ name }) => name)).toEqual([
      'hidden',
      'listed_1',
      'made_0',
      'made_1',
      'five',
      'registry_six',
      'seven',
      'main',
    ]);
    for (const [index, kernel] of kernels.entries()) expect(await run(kernel, i32, [10])).toEqual([11 + index]);
    expect(file.listed[0]).toBe(file.renamed);
    expect([file.registry.describe(), file.unrelated]).toEqual(['text', '["a","b"]']);
  });

  test('a factory takes types, functions and options', async () => {
    const file = await loadKernels(
      `import { f32, globalId, kernel, localIndex, shared, u32, vec3f, workgroupBarrier, type DataType } from 'typekernel';
      function withNeighbour<T>(_type: DataType<T>, combine: (a: T, b: T) => T, { size = 2, mode = 'next' } = {}) {
        return kernel({ workgroupSize: size }, (data: T[]) => {
          const tile = shared<T>(size);
          tile[localIndex] = data[globalId.x];
          workgroupBarrier();
          data[globalId.x] = combine(tile[localIndex], tile[mode === 'next' ? (localIndex + 1) % size : 0]);
        });
      }
      export const sums = withNeighbour(u32, (a, b) => a + b);
      export const largest = withNeighbour(f32, Math.max, { size: 3, mode: 'first' });
      export const products = withNeighbour(vec3f, (a, b) => a.mul(b));`,
      { targets: ['cpu'] },
    );
    expect(await run(file.sums, u32, [2 ** 32 - 1, 2])).toEqual([1, 1]);
    expect(await run(file.largest, f32, [1.5, 0.5, 2.5])).toEqual([1.5, 1.5, 2.5]);
    expect(await run(file.products, vec3f, [vec3f(1, 2, 3), vec3f(2)])).toEqual([vec3f(2, 4, 6), vec3f(2, 4, 6)]);
  });

  test('a generic function can be a body, and the workgroup size a length', async () => {
    const file = await loadKernels(
      `import { globalId, kernel, localIndex, shared, workgroupBarrier, workgroupSize, type u32 } from 'typekernel';
      function reverse<T>(data: T[]) {
        const tile = shared<T>(workgroupSize.x);
        tile[localIndex] = data[globalId.x];
        workgroupBarrier();
        data[globalId.x] = tile[tile.length - 1 - localIndex];
      }
      export const k = kernel({ workgroupSize: 3 }, reverse<u32>);`,
      { targets: ['cpu'] },
    );
    expect(await run(file.k, u32, [1, 2, 3, 4, 5, 6])).toEqual([3, 2, 1, 6, 5, 4]);
  });

  test('tables are worked out at build time, in doubles', async () => {
    const file = await loadKernels(
      `import { array, globalId, kernel, normalize, vec3f, type f32 } from 'typekernel';
      function gaussian(radius: number) {
        const weights = array<f32>(2 * radius + 1);
        for (let k = -radius; k <= radius; k++) weights[k + radius] = Math.exp(-k * k);
        const sum = weights.reduce((a, b) => a + b, 0);
        return weights.map((weight) => weight / sum);
      }
      const WEIGHTS = gaussian(1);
      const BYTES = new Uint32Array([-1, 2, 3]);
      const SIDES = [vec3f(3, 4, 0), vec3f(0, 2, 0), vec3f(0, 0, 1)].map((side) => normalize(side));
      const TINY = (2 ** 53 - 1) - (2 ** 53 - 2);
      export const k = kernel((out: f32[]) => {
        const i = globalId.x;
        out[i] = WEIGHTS[i] + (BYTES[i] >>> 28) + SIDES[i].y + TINY;
      });`,
      { targets: ['cpu'] },
    );
    const side = 1 / (Math.E + 2);
    const right = [side + 15 + 0.8 + 1, 1 - 2 * side + 1 + 1, side + 1];
    expect(await run(file.k, f32, [0, 0, 0])).toEqual(right.map((value) => expect.closeTo(value, 5)));
  });

  test('a pure helper is one function for each way that it is called; one that touches memory is inlined', async () => {
    const source = `import { globalId, kernel, type f32, type i32 } from 'typekernel';
      const square = (x: number) => x * x;
      function clearAt(data: f32[], index: i32) { data[index] = 0; }
      export const k = kernel((floats: f32[], integers: i32[]) => {
        const position = globalId.x;
        floats[position] = square(floats[0]) + square(floats[1]) + square(integers[0]) + square(3);
        clearAt(floats, position + 1);
      });`;
    const { files } = await compileSource(source, { targets: ['wgsl'], optimize: false });
    expect(files['k.wgsl'].match(/^fn square\w*\(x: \w+\)/gm)).toHaveLength(2);
    for (const name of ['floats', 'integers', 'position']) expect(files['k.wgsl']).toContain(name);
  });

  test('only a kernel that can observe its workgroup runs whole ones', async () => {
    const kernels = await lowerKernels(`import { globalId, kernel, localId, threadCount, type i32 } from 'typekernel';
      export const exact = kernel({ workgroupSize: [4, 2] }, (out: i32[]) => { out[globalId.x] = threadCount.x; });
      export const whole = kernel({ workgroupSize: 4 }, (out: i32[]) => { out[globalId.x] = localId.x; });`);
    expect(kernels.exact).toMatchObject({ workgroupSize: [4, 2, 1], wholeWorkgroups: false });
    expect(kernels.whole).toMatchObject({ workgroupSize: [4, 1, 1], wholeWorkgroups: true });
  });
});
