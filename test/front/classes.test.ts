import { expect, test } from 'vitest';
import { diagnosticsOf } from '../support/compile.js';

const PRELUDE = `import { array, kernel, type f32, type i32 } from 'typekernel';
class P { constructor(public x: f32 = 0) {} get twice() { return this.x * 2; } bump() { this.x++; return this; } }
class Q extends P { override bump() { this.x += 2; return this; } }
`;

/** `«` marks where the error points. */
const refusals: [code: string, body: string, before?: string][] = [
  ['TK1002', 'const { bump } = new P(); f[0] = free();', 'function free() { return «this.x; }'],
  ['TK1002', 'class L { «static n = 1; }'],
  ['TK1002', '«new R();', 'class R { constructor() { return new P(); } }'],
  ['TK1003', 'f[0] = new R().down(s[0]);', 'class R { down(n: i32): f32 { return n > 0 ? «this.down(n - 1) : 0; } }'],
  ['TK1008', 'R.count = 1;', '«class R { static count = 0; }'],
  ['TK1104', 'f[0] = Number(«ps[0] === ps[1]);'],
  ['TK1106', '«new P().missing();'],
  ['TK1201', '«new P().twice = 1;'],
  ['TK1202', 'const a = new P(), b = new P(); let c = ps[0]; if (s[0]) c = ps[1]; «c.x = 1;'],
  ['TK1204', 'let «r = new R(); r = new R();', 'class R { call = () => 1; }'],
  ['TK1205', 'const p = new P(); «ps[0] = p; p.bump();'],
  ['TK1205', 'const p = new P(), all = array<P>(2); «all[s[0]] = p; all[1].bump(); f[0] = p.x;'],
  ['TK1205', '«ps[s[0]] = ps[s[1]]; ps[0].bump();'],
  ['TK1203', 'const old = ps[0]; ps[0] = new P(); ps[1] = old; ps[1].bump(); f[0] = «old.x;'],
  ['TK1205', 'const p = new P(), «o = { p }; o.p = o.p; o.p.bump(); f[0] = p.x;'],
  ['TK1205', 'const all = array<P>(2); «all[s[0] + 1] = all[0].bump(); all[0].x = 7; f[0] = all[1].x;'],
  ['TK1206', '«ps[0] = new Q();'],
  ['TK1203', 'const q = new Q(); let p = new P(); if (s[0]) p = q; p.bump(); f[0] = «q.x;'],
];

test.each(refusals)('%s: %s', async (code, body, before = '') => {
  const marked = `${PRELUDE}${before}\nexport const k = kernel((f: f32[], s: i32[], ps: P[]) => {\n${body}\n});\n`;
  const lines = marked.slice(0, marked.indexOf('«')).split('\n');
  const reports = await diagnosticsOf(marked.replace('«', ''));
  expect(reports.map(({ code, line, column }) => ({ code, line, column }))).toEqual([
    { code, line: lines.length, column: lines.at(-1)!.length + 1 },
  ]);
});
