import { expect, test } from 'vitest';
import { dump } from '../../compiler/ir/dump.js';
import { compileSource, diagnosticsOf, lowerKernels, warningsOf } from '../support/compile.js';

/** What has no JavaScript answer in a kernel. Each error is on the user's own line, though the methods are library source. */
test.each([
  ['TK1007', 'const v = [f[0], f[1]]; v.sort();', 'as text'],
  ['TK1007', 'const v = new Array(3).fill({ n: f[0] });', 'one object'],
  ['TK1007', 'const v = new Float32Array(4); v.set(v.subarray(0, 3), 1);', 'within one array'],
  ['TK1007', 'f.push(1);', 'length is fixed'],
  ['TK1007', 'const v = [f[0]]; v.some((item) => v.push(item) > 5);', 'while some visits'],
  ['TK1201', 'fixed.fill(0);', 'readonly buffer'],
  ['TK1007', 'const v = [f[0], f[1]]; v.join();', 'no method join'],
  ['TK1007', 'const v = new Float32Array(2); v.subarray(1).push(1);', 'length is fixed'],
  ['TK1203', 'let a = [f[0]]; const b = [f[1]]; if (f[2]) a = b; a.push(4); out[0] = b.length;', 'miss that write'],
  ['TK1203', 'let a = [f[0]]; const b = [f[1], 2]; if (f[2]) a = b; b.pop(); out[0] = a.length;', 'miss that write'],
  ['TK1203', 'let a = [f[0]], b = [f[1]]; const t = a; a = b; b = t; b[0] = 9; out[0] = t[0];', 'miss that write'],
  ['TK1203', 'let a = [f[0]], b = [f[1]]; if (f[2]) a = b; [a, b] = [b, a]; b[0] = 9; out[0] = a[0];', 'miss that'],
  ['TK1007', 'const v = new Array(3).map((_, k) => k);', 'holes'],
  ['TK1007', 'const v = new Array(3); v[0] = f[0] > 0 ? 1 : undefined; v.forEach(() => out[0]++);', 'cannot tell'],
  ['TK1002', 'const o: { a: f32; b: f32 } = { b: f[0], a: f[1] }; out[0] = Object.values(o)[0];', 'other keys'],
  ['TK1104', 'const [a = 1] = { get n() { return 1; } } as any;', 'An array of fixed length'],
  ['TK1107', 'out[0] = [f[0], f[1]].reduce(Math.pow);', 'takes 2'],
])('%s: %s', async (code, body, message) => {
  const reports = await diagnosticsOf(`import { kernel, type f32 } from 'typekernel';
export const k = kernel((f: f32[], fixed: readonly f32[], out: f32[]) => {
${body}
});`);
  expect(reports).toMatchObject([{ code, file: 'main.kernel.ts', line: 3, message: expect.stringContaining(message) }]);
});

test('an array that a loop fills keeps plain elements', async () => {
  const { k } = await lowerKernels(`import { kernel, type f32 } from 'typekernel';
export const k = kernel((f: f32[]) => {
  const items = new Array<f32>(6);
  items[0] = 1;
  for (let k = 1; k < items.length; k++) items[k] = f[k];
  const later = new Array<f32>(4);
  later.fill(f[0]);
  f[0] = items.map((item) => item * 2).reduce((a, b) => a + b) + later.reduce((a, b) => a + b);
});`);
  expect(dump(k)).not.toMatch(/undefined|throw/);
});

test('a write to a copied object is warned of after a sort has moved it', async () => {
  const warnings = await warningsOf(`import { kernel, type f32 } from 'typekernel';
export const k = kernel((f: f32[]) => {
  const all = [{ v: f[0] }, { v: f[1] }];
  [...all].sort((a, b) => b.v - a.v)[0].v = 9;
  f[2] = all[1].v;
});`);
  expect(warnings).toMatchObject([{ code: 'TK1501', line: 4 }]);
});

test("a Record's fields lie in the order that is written, whatever the checker met first", async () => {
  const { reflection } = await compileSource(
    `import { kernel, type f32 } from 'typekernel';
type Side = 'west' | 'east';
export const k = kernel((first: 'east', a: Record<Side, f32>[], b: { of: Record<'north' | Side, f32> }[]) => {
  a[0].east = b[0].of.west;
});`,
    { targets: ['wgsl'] },
  );
  const [, a, b] = reflection.k.parameters as any[];
  const names = [a.element, b.element.fields[0].layout].map(({ fields }) => fields.map(({ name }: any) => name));
  expect(names).toEqual([
    ['west', 'east'],
    ['north', 'west', 'east'],
  ]);
});
