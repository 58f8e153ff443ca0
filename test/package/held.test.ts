// Objects as apps hold them.
import { runInNewContext } from 'node:vm';
import { reactive, readonly, ref } from '@vue/reactivity';
import { build } from 'esbuild';
import { afterAll, describe, expect, test } from 'vitest';
import type { Device } from 'typekernel';
import { ALIASES } from '../../bench/build/bundlers.js';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { findBackend } from '../support/backends.js';

type Package = typeof import('typekernel') & typeof import('typekernel/primitives') & typeof import('./held.kernel.js');

const contents = async (source: { read(): Promise<ArrayLike<any>> }) => Array.from(await source.read());

const { outputFiles } = await build({
  stdin: {
    contents: `export * from 'typekernel'; export { sort } from 'typekernel/primitives'; export * from './held.kernel.js';`,
    resolveDir: import.meta.dirname,
  },
  bundle: true,
  globalName: 'copy',
  alias: ALIASES,
  write: false,
  plugins: [typekernel({ targets: ['wgsl', 'cpu'], checkable: false })],
});

/** The package and the kernels once more, as another bundle or a hot reload would bring them. */
const newCopy = (): Package => new Function(`${outputFiles[0].text}; return copy;`)();

type Hold = <T extends object>(value: T) => T;

const isNative = (value: object) => ArrayBuffer.isView(value) || value instanceof Promise;

/** As a store or a logger might write it: new proxies at each read. */
const deepProxy: Hold = (target) =>
  new Proxy(target, {
    get(_, key, receiver) {
      const value: any = Reflect.get(target, key, receiver);
      return typeof value === 'object' && value && !isNative(value) ? deepProxy(value) : value;
    },
  });

const deepFreeze: Hold = (target) => {
  if (Object.isFrozen(target) || isNative(target)) return target;
  for (const key of Reflect.ownKeys(Object.freeze(target))) {
    const value = (target as any)[key];
    if (Object(value) === value) deepFreeze(value);
  }
  return target;
};

const HOLDS: Record<string, Hold> = {
  "in Vue's ref": (value) => ref(value).value as any,
  "in Vue's reactive": (value) => reactive({ value }).value as any,
  "in Vue's readonly": (value) => readonly({ value }).value as any,
  'behind a proxy': (value) => new Proxy(value, {}),
  'behind deep proxies': deepProxy,
  'deeply frozen': deepFreeze,
};

/** Uses every kind of object, in every place where one can be given. */
async function useEverything(open: () => Promise<Device>, hold: Hold, from: Package) {
  const { i32, u32, u8, columns, sort, Cell } = from;
  const [raise, addLow, paint] = [hold(from.raise), hold(from.addLow), hold(from.paint)];
  const gpu = hold(await open());
  const [by, spare, count] = [gpu.buffer(i32, [3, 1, 2]), gpu.buffer(i32, 3), gpu.buffer(u32, [2])].map(hold) as any[];
  const cells = hold(gpu.buffer(hold(columns(Cell)), hold([5, 6, 7].map((level) => ({ count: 0, level })))));
  const bytes = hold(gpu.buffer(u8, [7, 8, 9]));
  const image = hold(gpu.image('r32float', [2, 1]));

  await gpu.prepare(addLow, paint);
  sort(gpu, by, hold({ values: bytes, count }));
  gpu.run(addLow, hold({ threads: count }), by, 2n ** 40n + 10n);
  by.write([20], 2);
  gpu.copy(hold(by.subarray(1)), hold(spare.subarray(0, 2)));
  gpu.clear(hold(bytes.subarray(2)));
  gpu.run(raise, { threads: 3 }, hold({ cells, by }), 2);
  const graph = hold(
    await gpu.graph((given) => {
      const on = new Proxy(given, {});
      on.run(raise, hold({ threads: count }), hold({ cells, by: on.input(() => spare) as any }), 100);
      on.run(paint, { threads: [2, 1] }, image);
    }),
  );
  graph.run(gpu);
  gpu.clear(hold(image.region([0, 0], [1, 1])));

  expect(await contents(by)).toEqual([11, 13, 20]);
  expect(await contents(bytes)).toEqual([8, 7, 0]);
  expect(await contents(hold(cells.column('count')))).toEqual([1322, 2026, 40]);
  expect((await cells.read())[2]).toEqual({ count: 40, level: 7 });
  expect(await contents(image)).toEqual([0, 2]);
  expect([by.raw, image.raw]).not.toContain(undefined);
  expect(() => gpu.buffer(Cell, [{ count: 0.5, level: 0 }])).toThrow('data[0].count must be a 32-bit integer');

  for (const each of [graph, image, by]) each.dispose();
  await expect(by.read()).rejects.toMatchObject({ code: 'disposed' });
  gpu.dispose();
}

for (const backend of ['cpu', 'webgpu'] as const) {
  const host = await (await findBackend(backend))?.();
  const openIn = (copy: Package) => () => copy.createDevice({ backend, device: host!.raw as GPUDevice | undefined });

  describe.skipIf(!host)(`on ${backend}, objects work`, () => {
    afterAll(() => host!.dispose());

    test.each(Object.keys(HOLDS))('%s', (name) => {
      const copy = newCopy();
      return useEverything(openIn(copy), HOLDS[name], copy);
    });

    test("with another copy's kernels, types and primitives", async () => {
      const [one, other] = [newCopy(), newCopy()];
      await useEverything(openIn(one), (value) => value, other);
      const doubling = other.mat2x2f(2, 0, 0, 2);
      expect([...doubling.mul(one.mat2x2f(doubling))[0]]).toEqual([4, 0]);
      expect([...one.vec2f(1, 2).mul(other.vec2f(3, 4))]).toEqual([3, 8]);
    });

    test("with another realm's data", async () => {
      const { f32, vec2f } = newCopy();
      const [floats, pairs, size] = runInNewContext('[Float32Array.of(1, 2), [[3, 4]], [2, 1]]');
      expect(await contents(host!.buffer(f32, floats))).toEqual([1, 2]);
      expect([...(await host!.buffer(vec2f, pairs).read())[0]]).toEqual([3, 4]);
      expect(await contents(host!.image('r32float', size, floats as Float32Array))).toEqual([1, 2]);
    });

    test('only on their own device, however they are held, and are never cloned', async () => {
      const copy = newCopy();
      const gpu = await openIn(copy)();
      const buffer = gpu.buffer(copy.i32, 1);
      expect(() => host!.clear(deepProxy(buffer))).toThrow('another device');
      expect(() => gpu.copy(buffer, deepProxy(buffer))).toThrow('share memory');
      for (const value of [gpu, buffer, gpu.image('r32float', [1, 1]), await gpu.graph(() => {})])
        expect(() => structuredClone({ value })).toThrow('It stays on its device: send its data');
      gpu.dispose();
    });
  });
}
