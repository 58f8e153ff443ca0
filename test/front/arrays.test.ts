import { expect, test } from 'vitest';
import { diagnosticsOf } from '../support/compile.js';

/** What has no JavaScript answer in a kernel. Each error is on the user's own line, though the methods are library source. */
test.each([
  ['TK1007', 'const v = [f[0], f[1]]; v.sort();', 'as text'],
  ['TK1007', 'const v = new Array(3).fill({ n: f[0] });', 'one object'],
  ['TK1007', 'const v = [f[0], f[1]]; v.copyWithin(0, 1);', 'no method copyWithin'],
  ['TK1007', 'const v = new Float32Array(4); v.set(v.subarray(0, 3), 1);', 'within one array'],
  ['TK1007', 'f.push(1);', 'length is fixed'],
  ['TK1007', 'const rows = [[f[0]], [f[1]]]; rows[f.length].push(1);', 'length is fixed'],
  ['TK1007', 'const v = [f[0]]; v.forEach((item) => { v.push(item); });', 'while forEach visits'],
  ['TK1007', 'const v = new Uint8Array(2).filter((item) => item > 0);', 'no filter'],
  ['TK1010', 'const v = fixed.map((item) => item * 2);', 'known at build time'],
  ['TK1010', 'const v = new Float32Array(f.length);', 'known at build time'],
  ['TK1009', 'const v = new Float64Array(2);', 'Float64Array'],
  ['TK1201', 'fixed.fill(0);', 'readonly buffer'],
  ['TK1201', 'const row = f.slice(f[0], 4); row[0] = 1;', 'slice'],
  ['TK1203', 'const row = f.slice(f[0], 4); f[1] = 5; out[0] = row[0];', 'no copy'],
  ['TK1203', 'const v = [1, 2, 3]; const row = v.slice(f[0]); v[2] = 5; out[0] = row[0];', 'no copy'],
  ['TK1107', 'out[0] = [f[0], f[1]].reduce(Math.pow);', 'takes 2'],
])('%s: %s', async (code, body, message) => {
  const reports = await diagnosticsOf(`import { kernel, type f32 } from 'typekernel';
export const k = kernel((f: f32[], fixed: readonly f32[], out: f32[]) => {
${body}
});`);
  expect(reports).toMatchObject([{ code, file: 'main.kernel.ts', line: 3, message: expect.stringContaining(message) }]);
});
