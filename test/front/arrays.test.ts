import { expect, test } from 'vitest';
import { diagnosticsOf } from '../support/compile.js';

/** What has no JavaScript answer in a kernel. Each error is on the user's own line, though the methods are library source. */
test.each([
  ['TK1007', 'const v = [f[0], f[1]]; v.sort();', 'as text'],
  ['TK1007', 'const v = new Array(3).fill({ n: f[0] });', 'one object'],
  ['TK1007', 'const v = new Float32Array(4); v.set(v.subarray(0, 3), 1);', 'within one array'],
  ['TK1007', 'f.push(1);', 'length is fixed'],
  ['TK1007', 'const v = [f[0]]; v.forEach((item) => { v.push(item); });', 'while forEach visits'],
  ['TK1007', 'const v = new Uint8Array(2).filter((item) => item > 0);', 'no filter'],
  ['TK1009', 'const v = new Float64Array(2);', 'Float64Array'],
  ['TK1201', 'fixed.fill(0);', 'readonly buffer'],
  ['TK1007', 'const v = [f[0], f[1]]; v.join();', 'no method join'],
  ['TK1007', 'const v = new Float32Array(2); v.subarray(1).push(1);', 'length is fixed'],
  ['TK1203', 'let a = [f[0]]; const b = [f[1]]; if (f[2]) a = b; a.push(4); out[0] = b.length;', 'miss that write'],
  ['TK1203', 'let a = [f[0]]; const b = [f[1], 2]; if (f[2]) a = b; b.pop(); out[0] = a.length;', 'miss that write'],
  ['TK1203', 'let a = [f[0]], b = [f[1]]; const t = a; a = b; b = t; b[0] = 9; out[0] = t[0];', 'miss that write'],
  ['TK1203', 'let a = [f[0]], b = [f[1]]; if (f[2]) a = b; [a, b] = [b, a]; b[0] = 9; out[0] = a[0];', 'miss that'],
  ['TK1107', 'out[0] = [f[0], f[1]].reduce(Math.pow);', 'takes 2'],
])('%s: %s', async (code, body, message) => {
  const reports = await diagnosticsOf(`import { kernel, type f32 } from 'typekernel';
export const k = kernel((f: f32[], fixed: readonly f32[], out: f32[]) => {
${body}
});`);
  expect(reports).toMatchObject([{ code, file: 'main.kernel.ts', line: 3, message: expect.stringContaining(message) }]);
});
