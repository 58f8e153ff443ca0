import { expect, test } from 'vitest';
import { diagnosticsOf, warningsOf } from '../support/compile.js';

const sourceOf = (kernel: string) =>
  `import { kernel, type Atomic, type f32, type u16, type u8 } from 'typekernel';\nexport const k = kernel(${kernel});`;

test.each([
  ['TK1105', /cannot be atomic/, '(bytes: Atomic<u8>[]) => { bytes[0].add(1); }'],
  ['TK1105', /has no length/, '(all: { bytes: Uint8Array }[]) => { all[0].bytes[0] = 1; }'],
  ['TK1101', /An integer is needed/, '(bytes: u8[], x: f32) => { bytes[0] = x; }'],
])('%s: %s', async (code, message, kernel) => {
  expect(await diagnosticsOf(sourceOf(kernel))).toMatchObject([
    { code, line: 2, message: expect.stringMatching(message) },
  ]);
});

test('products that fit, or are used as bits or floats, get no warning', async () => {
  const body = 'b[0] = Math.floor((b[1] * a[2]) / 255); a[0] = (a[1] * a[2]) >>> 16; f[0] = (a[1] * a[2]) / 65535;';
  expect(await warningsOf(sourceOf(`(a: u16[], b: u8[], f: f32[]) => { ${body} }`))).toEqual([]);
});

test('a product of two u16 that is divided as an integer gets one', async () => {
  const source = sourceOf('(a: u16[]) => { a[0] = Math.floor((a[1] * a[2]) / 65535); }');
  expect(await warningsOf(source)).toMatchObject([{ code: 'TK2102', line: 2 }]);
});
