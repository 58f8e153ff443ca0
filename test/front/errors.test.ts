import { describe, expect, test } from 'vitest';
import { PROBLEMS } from '../../compiler/front/problems.js';
import { diagnosticsOf } from '../support/compile.js';

const PRELUDE = `import * as tk from 'typekernel';
import { array, copy, f32, globalId, i32, kernel, localIndex, shared, struct, u32, vec2i, vec3f, workgroupBarrier } from 'typekernel';
import type { Atomic, Const, FixedArray } from 'typekernel';
interface Body { mass: f32; pos: vec3f }
`;
const PARAMETERS =
  'f: f32[], s: i32[], u: u32[], fixed: readonly Body[], bodies: Body[], one: Body, hits: Atomic<u32>[]';

/** A body, and what stands before the kernel. `«` and `»` mark where the error points. */
type Example = [code: string, body: string, before?: string];

const examples: Example[] = [
  ['TK1001', 'f[0] = «;'],
  ['TK1002', 'f[0] = «/a/» ? 1 : 0;'],
  ['TK1002', 'const m = «new Math()»;'],
  ['TK1002', '«for (const k in f) {}»'],
  ['TK1002', 'f[0] = «Math.random()»;'],
  ['TK1002', 'let k = 0; const v = f[k]; k++; f[1] = «v» ?? 5;'],
  ['TK1002', 'const o = s[0] ? { a: 1, b: 2 } : { a: 1 }; const all = { b: 3, «...o» };'],
  ['TK1003', 's[0] = down(s[1]);', 'function down(n: i32): i32 { return n > 0 ? «down(n - 1)» : 0; }'],
  ['TK1003', 's[0] = a(s[1]);', 'const a = (n: i32): i32 => b(n); const b = (n: i32): i32 => «a(n)»;'],
  ['TK1003', 's[0] = A;', 'const A: number = B + 1; const B: number = «A»;'],
  ['TK1004', "const name = s[0] ? 'a' : 'b'; s[1] = «name.length»;"],
  ['TK1004', 'const label = «`${s[0]}`»;'],
  ['TK1005', "«try { throw new Error('no'); } finally { f[0] = 1; }»"],
  ['TK1005', '«try { f[0] = 1; } catch {}»'],
  ['TK1006', '«later()»;', 'async function later() {}'],
  ['TK1007', '«f.push(2)»;'],
  ['TK1007', '«f.splice(0, 1)»;'],
  ['TK1007', '«f.length» = 0;'],
  ['TK1008', 'f[0] = «count»;', 'let count = 0;'],
  ['TK1008', 'f[0] = «TABLE»[0];', 'const TABLE = [1, 2]; TABLE[0] = 5;'],
  ['TK1008', 'f[0] = «TABLE»[0];', 'const TABLE: number[] = []; for (let k = 0; k < 4; k++) TABLE.push(k);'],
  ['TK1008', 'set(«TABLE»);', 'const TABLE = [1]; function set(t: number[]) { t[0] = 2; }'],
  ['TK1008', '«get()[0]» = 2;', 'const TABLE = [1]; const get = () => TABLE;'],
  ['TK1008', 'f[0] = «A»[0].v;', 'const A = [{ v: 1 }]; for (const a of A) a.v = 9;'],
  ['TK1008', 'f[0] = «A»[0];', 'const A = [1, 2]; A.forEach((v, i, all) => { all[i] = v * 2; });'],
  ['TK1008', 'f[0] = «A»[0][0];', 'const A = [[0]]; const [row] = A; const same = row; same[0] = 1;'],
  ['TK1008', 'f[0] = B;', 'const next = ((c) => () => ++«c»)(0); const A = next(), B = next();'],
  ['TK1008', 'f[0] = B;', 'const next = ((o) => () => ++«o.c»)({ c: 0 }); const A = next(), B = next();'],
  ['TK1002', 'f[0] = «(s[0] ? f[1] : f[2])» ?? 9;'],
  ['TK1002', 'const b = bodies[s[0]] ?? bodies[s[1]]; if (!«b») return;'],
  ['TK1009', 'f[0] = «missing»;'],
  ['TK1009', 'const m = new «Map»();'],
  ['TK1009', 'f[0] = «outside»(1);', 'declare function outside(x: number): number;'],
  ['TK1009', 'f[0] = «late»; const late = 1;'],
  ['TK1010', 'const scratch = array<f32>(«s[0]»);'],
  ['TK1010', 'tile[0] = 1;', 'const tile = «shared<f32>(4)»;'],
  ['TK1010', '', 'export const other = kernel((n: Const<f32>) => { const a = array<f32>(«Math.floor(n)»); });'],
  ['TK1011', 'const scratch = array<f32>(«1e9»);'],
  ['TK1011', 'const scratch = «array<vec3f>(4000)»;'],
  ['TK1101', '«s[0] = f[0]»;'],
  ['TK1101', 'f[«s[0] / 2»] = 1;'],
  ['TK1101', 'let k = 0.0; k++; f[«k»] = 1;'],
  ['TK1101', 'const v = vec2i(«f[0]», 1);'],
  ['TK1101', '«s[0] = f[0] as number as i32»;'],
  ['TK1101', 'let least = 1e15; least = Math.min(least, s[0]); «s[1] = least»;'],
  ['TK1102', 'if («s[0] + u[0] < 5») return;'],
  ['TK1102', '«f[0] = globalId.x - u[0]»;'],
  ['TK1102', 'const both = { sum: s[0] * u[0] }; s[1] = «both.sum % 3»;'],
  ['TK1102', 'let best = -1; best = u[0]; s[0] = «Math.max(best, 0)»;'],
  ['TK1103', 'u[0] = «u[1] >> 1»;'],
  ['TK1104', 'f[0] = «one.pos» * 2;'],
  ['TK1104', '«bodies[0] = { mass: 1 }»;'],
  ['TK1104', 'const v = s[0] ? 1 : «one.pos»;'],
  ['TK1104', 'u[0] = «hits[0]» + 1;'],
  ['TK1104', 'const v = globalId.add(«one.pos»);'],
  ['TK1104', 'let r: i32 | undefined; if (s[0]) r = 1; s[1] = «r» + 1;'],
  ['TK1104', 'const b = s[0] ? one : null; f[0] = «b».mass;'],
  ['TK1104', "const c = s[0] ? { k: 'a', v: 1 } : { k: 'b', v: one.pos }; const { k, «v» } = c;"],
  ['TK1105', 'const t = «array<{ a: f32 } | { b: f32 }>(2)»;'],
  ['TK1105', 'const t = «array<{ name: string }>(2)»;'],
  ['TK1105', 'const t = «array<Link>(2)»;', 'interface Link { next: Link }'],
  ['TK1105', 'const t = «array<{ items: f32[] }>(2)»;'],
  ['TK1106', 'f[0] = «one.weight»;'],
  ['TK1106', 'f[0] = «one.pos.w»;'],
  ['TK1106', '«u[0].add»(1);'],
  ['TK1107', 'const v = «vec3f(1, 2)»;'],
  ['TK1107', 'f[0] = «tk.cross(1, 2)».x;'],
  ['TK1107', 'f[0] = «half()»;', 'const half = (x: f32) => x / 2;'],
  ['TK1108', 'f[0] = some(f[1]);', 'function «some»(x: f32): f32 { if (x > 0) return x; }'],
  ['TK1201', "const c = s[0] ? { k: 'a', v: 1 } : { k: 'b', w: 2 }; «c.k» = 'a';"],
  ['TK1201', '«fixed[0].mass = 1»;'],
  ['TK1201', 'grow(one);', 'function grow(body: Body) { «body.mass += 1»; }'],
  ['TK1201', '«bodies[0].pos.xy» = bodies[1].pos.xy;'],
  ['TK1201', 'const x = 1; «x» = 2;'],
  ['TK1202', 'const b = bodies[s[0]]; bodies[s[1]] = one; «b.mass» = 1;'],
  ['TK1202', 'const b = bodies[0]; for (let k = 0; k < 2; k++) { «b.mass» = 1; bodies[k] = one; }'],
  ['TK1202', 'const b = s[0] ? bodies[0] : bodies[1]; «b.mass» = 1;'],
  ['TK1202', 'let b = bodies[0]; if (s[0]) b = bodies[1]; «b.mass» = 1;'],
  ['TK1202', 'const g = () => { bodies[0] = one; return 5; }; «bodies[0].mass» = g();'],
  ['TK1203', 'const b = bodies[s[0]]; bodies[s[1]] = one; bodies[s[2]].mass = 1; f[0] = «b.mass»;'],
  ['TK1203', 'const b = s[0] ? bodies[0] : bodies[1]; bodies[0].mass = 1; f[0] = «b.mass»;'],
  ['TK1203', 'const a = { n: 1 }; let b = a; b.n = 2; if (s[0]) b = { n: 3 }; s[1] = «a.n»;'],
  ['TK1204', 'const either = s[0] ? «f» : f;'],
  ['TK1204', '«hits[0] = hits[1]»;'],
  ['TK1204', '', 'export const other = kernel((n: Const<i32>) => { const a = array<f32>(n); copy(«a»); });'],
  ['TK1301', 'return «5»;'],
  ['TK1301', '', "export const other = «kernel({ workgroupSize: 'n' }, (n: i32) => {})»;"],
  ['TK1301', '', 'export const other = kernel((«x: f32 = 1») => {});'],
  ['TK1301', '', 'export const other = kernel(«{ workgroupSize: 0.5 }», () => {});'],
  ['TK1302', '', 'export const other = «kernel((out: i32[]) => { out[localIndex] = 1; })»;'],
  ['TK1303', '', 'export const other = tk.shaderFunction(«(x: f32) => x + globalId.x»);'],
];

describe('errors', () => {
  test.each(examples)('%s: %s', async (code, body, before = '') => {
    const marked = `${PRELUDE}${before}\nexport const k = kernel((${PARAMETERS}) => {\n${body}\n});\n`;
    const linesBefore = marked.slice(0, marked.indexOf('«')).split('\n');
    const reports = await diagnosticsOf(marked.replace(/[«»]/g, ''));
    expect(reports.map(({ code, line, column }) => ({ code, line, column }))).toEqual([
      { code, line: linesBefore.length, column: linesBefore.at(-1)!.length + 1 },
    ]);
    expect(reports[0].fix).not.toBe('');
  });

  test('every code has an example', () => {
    const codes = Object.values(PROBLEMS).map(({ code }) => code);
    expect([...new Set(examples.map(([code]) => code))]).toEqual(codes);
  });

  test('several are reported at once, each once, and none for what only follows from another', async () => {
    const reports = await diagnosticsOf({
      'main.kernel.ts': `import { kernel, type f32, type i32 } from 'typekernel';
import { broken } from './helper.js';
export const a = kernel((f: f32[], s: i32[]) => {
  const x = missing;
  f[0] = x + 1;
  s[0] = f[0];
  s[1] = broken(f[0]) + broken(f[1]);
});
export const b = kernel((s: i32[]) => { s[0] = broken(0.5); s[1] = 1.5; });`,
      'helper.ts': `import type { f32, i32 } from 'typekernel';\nexport const broken = (x: f32): i32 => x;`,
    });
    expect(reports.map(({ code, file, line }) => `${file}:${line} ${code}`).sort()).toEqual([
      'helper.ts:2 TK1101',
      'main.kernel.ts:4 TK1009',
      'main.kernel.ts:6 TK1101',
      'main.kernel.ts:9 TK1101',
    ]);
    expect(reports.find(({ file }) => file === 'helper.ts')!.notes).toMatchObject([
      { file: 'main.kernel.ts', line: 7 },
    ]);
  });
});

test("a reference that would miss another thread's write is refused", async () => {
  const reports =
    await diagnosticsOf(`${PRELUDE}export const k = kernel({ workgroupSize: 4 }, (f: f32[], one: Body) => {
    const tile = shared<Body>(4);
    const first = tile[0];
    if (localIndex === 3) tile[0].mass = 3;
    if (localIndex === 3) tile[0] = one;
    workgroupBarrier();
    f[localIndex] = first.mass;
  });`);
  expect(reports).toMatchObject([{ code: 'TK1203', line: 11 }]);
});

describe('limits', () => {
  const wrap = (body: string, before = '') =>
    `${PRELUDE}${before}\nexport const k = kernel((s: i32[]) => { ${body} });`;
  const doubling = Array.from({ length: 25 }, (_, k) => `const f${k + 1} = (s: i32[]) => { f${k}(s); f${k}(s); };`);

  test.each([
    ['parentheses', wrap(`s[0] = ${'('.repeat(450)}1${')'.repeat(450)};`)],
    ['parentheses that TypeScript cannot parse', wrap(`s[0] = ${'('.repeat(50_000)}1${')'.repeat(50_000)};`)],
    ['a chain that TypeScript cannot bind', wrap(`s[0] = s${'.x'.repeat(50_000)};`)],
    ['nested types', wrap(`const t = array<${'{ a: '.repeat(20)}i32${' }'.repeat(20)}>(1);`)],
    ['branches', wrap(`${'if (s[0]) {'.repeat(40)}${'}'.repeat(40)}`)],
    ['specialisations', wrap('s[0] = f((x) => x);', 'const f = (g: (x: i32) => i32): i32 => f((x) => g(x));')],
    ['inlined calls', wrap('f25(s);', `const f0 = (s: i32[]) => { s[0]++; };${doubling.join('')}`)],
    ['a build-time loop', wrap('s[0] = N;', 'const N = (() => { for (;;); })();')],
    ['a table', wrap('s[0] = T[s[1]];', 'const T = Array.from({ length: 65_536 }, (_, k) => k);')],
    ['uniforms', `${PRELUDE}export const k = kernel((big: FixedArray<f32, 5000>) => {});`],
    ['a workgroup', `${PRELUDE}export const k = kernel({ workgroupSize: [64, 64] }, () => {});`],
  ])('%s past the limit', async (_, source) => {
    expect((await diagnosticsOf(source)).map(({ code }) => code)).toEqual(['TK1011']);
  });

  test('long sums, chains and switches are within them', async () => {
    const range = Array.from({ length: 300 }, (_, k) => k);
    const body = `s[0] = ${range.map((k) => `s[${k}]`).join(' + ')} + ${range.join(' + s[1] + ')};
      ${range.map((k) => `if (s[0] === ${k}) s[1] = ${k};`).join(' else ')}
      switch (s[1]) { ${range.map((k) => `case ${k}: s[2] = ${k}; break;`).join(' ')} }`;
    expect(await diagnosticsOf(wrap(body))).toEqual([]);
  });
});
