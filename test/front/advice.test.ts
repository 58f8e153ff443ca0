// What is no kernel gets an error that shows one. These follow that advice to the letter.
import { createDevice, f32 } from 'typekernel';
import { expect, test } from 'vitest';
import { diagnosticsOf, loadKernels } from '../support/compile.js';

const IMPORTS = `import { globalId, kernel, type Const, type f32, type FixedArray, type i32 } from 'typekernel';\n`;
const load = (source: string) => loadKernels(IMPORTS + source, { targets: ['cpu'] });
const gpu = await createDevice({ backend: 'cpu' });

async function fixFor(source: string): Promise<string> {
  const reports = await diagnosticsOf(IMPORTS + source);
  expect(reports).toHaveLength(1);
  return reports[0].fix;
}

async function result(kernel: any, ...first: unknown[]): Promise<number[]> {
  const data = gpu.buffer(f32, [3, 4]);
  gpu.run(kernel, { threads: 2 }, ...first, data);
  return [...(await data.read())];
}

const ADD = 'data[globalId.x] += by;';

test.each([
  [`<T>(by: T, data: T[])`, ADD, 2],
  [`{ workgroupSize: 2 }, <T extends number>(by: T, data: T[])`, ADD, 2],
  [
    `<T extends f32 | i32, N extends number>(by: FixedArray<T, N>, data: T[])`,
    'data[globalId.x] += by[3];',
    [0, 0, 0, 2],
  ],
  [`<T = f32>(by: f32, data: T[])`, ADD, 2],
])('kernel(%s => …) is told to become a factory', async (head, body, by) => {
  const fix = await fixFor(`export const add = kernel(${head} => { ${body} });`);
  const { add } = await load(fix.slice(fix.indexOf('const addOf')).replace('…', body));
  expect(await result(add, by)).toEqual([5, 6]);
});

test('a generic function as a kernel is told to take its type arguments', async () => {
  const helper = `function addTo<T extends number>(by: T, data: T[]) { ${ADD} }\n`;
  const fix = await fixFor(`${helper}export const add = kernel(addTo);`);
  const { add } = await load(helper + fix.slice(fix.indexOf('export const')));
  expect(await result(add, 2)).toEqual([5, 6]);
});

const FACTORY = `export const makeScale = (size: number) =>
  kernel({ workgroupSize: size }, (data: f32[]) => { data[globalId.x] *= size; });\n`;

test('a factory that is called at run time shows both forms that work', async () => {
  const { makeScale } = await load(FACTORY);
  const { code, message } = await (async () => makeScale(2))().catch((error) => error);
  expect(code).toBe('not-compiled');
  const { scale, scale64 } = await load(FACTORY + message.match(/export const .*/g).join('\n'));
  expect(await result(scale, 2)).toEqual([6, 8]);
  expect(await result(scale64)).toEqual([192, 256]);
});

test.each(['Number(process.argv[2])', 'await loadSize()', 'size'])(
  'a factory that is given %s is told of Const',
  async (argument) => {
    const others = 'export let size = 2; export async function loadSize() { return ++size; }';
    const fix = await fixFor(`${FACTORY}${others} export const scale = makeScale(${argument});`);
    const advised = /kernel\(.*\)/.exec(fix)![0].replace('…', 'data[globalId.x] *= size;');
    expect(await result((await load(`export const scale = ${advised};`)).scale, 2)).toEqual([6, 8]);
  },
);
