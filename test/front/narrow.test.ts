import { expect, test } from 'vitest';
import { diagnosticsOf, warningsOf } from '../support/compile.js';

const sourceOf = (kernel: string) =>
  `import { kernel, type Atomic, type Const, type f32, type u16, type u32, type u8 } from 'typekernel';\nexport const k = kernel(${kernel});`;

test.each([
  ['TK1105', /cannot be atomic/, '(bytes: Atomic<u8>[]) => { bytes[0].add(1); }'],
  ['TK1105', /has no length/, '(all: { bytes: Uint8Array }[]) => { all[0].bytes[0] = 1; }'],
  ['TK1101', /An integer is needed/, '(bytes: u8[], x: f32) => { bytes[0] = x; }'],
])('%s: %s', async (code, message, kernel) => {
  expect(await diagnosticsOf(sourceOf(kernel))).toMatchObject([
    { code, line: 2, message: expect.stringMatching(message) },
  ]);
});

test.each([
  '(a: Uint32Array, f: f32[]) => { f[0] = new Float32Array(a.buffer)[0]; }',
  '(a: Uint8Array, f: f32[]) => { f[0] = new DataView(a).getInt16(0); }',
])('a view is told what to write instead: %s', async (kernel) => {
  expect(await diagnosticsOf(sourceOf(kernel))).toMatchObject([{ fix: expect.stringMatching(/bitcastToF32/) }]);
});

test('rows whose length is a Const are told to share one array', async () => {
  const kernel = '(n: Const<u32>, f: f32[]) => { f[0] = Array.from({ length: n }, () => new Float32Array(n))[0][0]; }';
  expect(await diagnosticsOf(sourceOf(kernel))).toMatchObject([{ code: 'TK1204', fix: expect.stringMatching(/rows/) }]);
});

test('products that fit, or are used as bits or floats, get no warning', async () => {
  const body = 'b[0] = Math.floor((b[1] * a[2]) / 255); a[0] = (a[1] * a[2]) >>> 16; f[0] = (a[1] * a[2]) / 65535;';
  expect(await warningsOf(sourceOf(`(a: u16[], b: u8[], f: f32[]) => { ${body} }`))).toEqual([]);
});

test('a product of two u16 gets one for its remainder, and none for its quotient, which is exact', async () => {
  const source = sourceOf('(a: u16[]) => { a[0] = Math.floor((a[1] * a[2]) / 65535);\n a[1] = (a[1] * a[2]) % a[3]; }');
  expect(await warningsOf(source)).toMatchObject([{ code: 'TK2102', line: 3 }]);
});
