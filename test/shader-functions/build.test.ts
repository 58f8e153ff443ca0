import { expect, test } from 'vitest';
import { compile } from '../../compiler/index.js';
import { diagnosticsOf, warningsOf } from '../support/compile.js';

const IMPORTS = `import { f16, globalId, kernel, shaderFunction, shared, vec2f, type f32, type i32, type u32 } from 'typekernel';\n`;

test('the build writes a file for each language, under the name of the const', async () => {
  const source = `${IMPORTS}const twice = (x: number) => x * 2; export const doubled = shaderFunction(twice);`;
  const { files } = await compile({ files: { 'a.kernel.ts': source } });
  expect(files['a/doubled.wgsl']).toMatch(/^fn doubled\(x: f32\) -> f32 \{/);
  expect(files['a/doubled.glsl']).toContain('\nfloat doubled(float x_) {');
});

test.each([
  ['TK1303', 'reads globalId', 'f = shaderFunction((x: f32) => x + globalId.x)'],
  ['TK1303', 'uses shared memory', 'f = shaderFunction((x: i32) => shared<f32>(4)[x])'],
  ['TK1303', 'prints', 'f = shaderFunction((x: f32) => { console.log(x); return x; })'],
  ['TK1303', 'may throw', 'f = shaderFunction((x: f32) => { if (x < 0) throw new Error("no"); return x; })'],
  [
    'TK1303',
    'reads a table of more than',
    'T = Array.from({ length: 3000 }, (_, k) => k), f = shaderFunction((k: i32) => T[k])',
  ],
  ['TK1303', 'The parameter list is number[]', 'f = shaderFunction((list: number[]) => list[0])'],
  ['TK1303', 'The result is', 'f = shaderFunction((x: f32): vec2f | null => (x > 0 ? vec2f(x) : null))'],
  ['TK1303', 'The result has no type', 'f = shaderFunction((x: f32) => {})'],
  ['TK1303', 'The parameter x has no type', 'f = shaderFunction((x) => x)'],
  ['TK1303', 'one fixed list', 'f = shaderFunction(<T>(x: T) => x)'],
  ['TK1303', 'one fixed list', 'f = shaderFunction(3)'],
  ['TK1303', 'has the name f twice', 'F = shaderFunction((x: f32) => x), f = shaderFunction((x: f32) => x)'],
  ['TK1201', 'cannot see a change', 'f = shaderFunction((p: { n: f32 }) => p.n++)'],
  ['TK1304', 'has that name already', 'smoothstep = shaderFunction((x: f32) => x)'],
  ['TK1304', 'has that name already', 'target = shaderFunction((x: f32) => x)'],
  ['TK1304', 'English letters', 'höhe = shaderFunction((x: f32) => x)'],
  ['TK1305', 'needs f16', 'f = shaderFunction((x: f32): f32 => f16(x) * f16(x + 1))'],
])('%s: %s', async (code, text, declaration) => {
  expect(await diagnosticsOf(`${IMPORTS}export const ${declaration};`)).toMatchObject([
    { code, line: 2, message: expect.stringContaining(text) },
  ]);
});

test('it is warned of like a kernel', async () => {
  const source = `${IMPORTS}export const gap = shaderFunction((a: u32, b: u32) => Math.abs(a - b));`;
  expect(await warningsOf(source)).toMatchObject([{ code: 'TK2101' }]);
});
