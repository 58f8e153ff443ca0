import { describe, expect, test } from 'vitest';
import { warningsOf } from '../support/compile.js';

const PRELUDE = `import { array, clamp, copy, createRandom, f32, f64, globalId, i32, kernel, randomFloat, u32, vec2f } from 'typekernel';
interface Unit { hp: i32 }
interface Query { id: number; scale: f32 }
function hit(blow: { target: Unit; damage: i32 }) { blow.target.hp -= blow.damage; }
`;
const PARAMETERS =
  'f: f32[], s: i32[], u: u32[], units: Unit[], fixed: readonly Unit[], n: u32, wanted: number, query: Query';
const UNITS = 'const a: Unit = { hp: s[0] }, b: Unit = { hp: 5 };';

const sourceOf = (body: string, before = '') =>
  `${PRELUDE}${before}\nexport const k = kernel((${PARAMETERS}) => {\n${body}\n});\n`;

/** A body, and what stands before the kernel. `«` marks where the warning points. */
const warned: [code: string, body: string, before?: string][] = [
  ['TK2101', 'f[0] = Math.abs(«u[0] - u[1]);'],
  ['TK2101', 'f[0] = «u[0] - u[1];'],
  ['TK2101', 'if (u[1] < «u[0] - 1) f[0] = 1;'],
  ['TK2101', 'for (let k = 0; k < «n - 1; k++) f[k] = 1;'],
  ['TK2101', 'const gap = «u[0] - u[1]; if (gap < 0) f[0] = 1;'],
  ['TK2101', 'let left = u[0]; «left -= u[1]; if (left < 0) f[0] = 1;'],
  ['TK2101', 'u[0] = Math.max(«u[1] - 10, 0);'],
  ['TK2101', 'u[0] = Math.floor((«u[1] - u[2]) / 2);'],
  ['TK2101', 'u[0] = («u[1] - u[2]) % 8;'],
  ['TK2101', 'u[0] = u32(«u[1] - u[2]);'],
  ['TK2101', 'f[0] = («u[0] - u[1]) * 2 + 1;'],
  ['TK2101', 'f[0] = vec2f(«5 - n, 0).x;'],
  ['TK2101', 'f[0] = u[0] < u[1] ? «u[0] - u[1] : 0;'],
  ['TK2101', 'f[0] = gap(u[0], u[1]) / 2;', 'const gap = (x: u32, y: u32): u32 => «x - y;'],
  ['TK2101', 'f[0] = half(«u[0] - u[1]);', 'const half = (x: number) => x / 2;'],
  ['TK2101', 'const pair = { gap: «u[0] - u[1], sum: u[0] + u[1] }; f[0] = pair.gap;'],
  ['TK2101', 'const offset: u32 = «(u[0] >>> 24) - 48; if (offset < 10) f[0] = 1;'],
  ['TK2101', 'let last: u32 = 0; for (let k = 0; k < 4; k++) { f[k] = last; last = «u[k] - 1; }'],
  [
    'TK2101',
    'let lo: u32 = 0, hi = n; while (lo <= hi) { const mid = (lo + hi) >>> 1; if (f[mid] > 0) «hi = mid - 1; else lo = mid + 1; }',
  ],
  ['TK2102', 'f[0] = («u[0] * 2654435761) / 2 ** 32;'],
  ['TK2102', 'f[0] = «u[0] * 1e9;'],
  ['TK2102', 'u[0] = («u[1] * 16777619) % 1000;'],
  ['TK2102', 'let seed = s[0]; seed = «seed * 1103515245 + 12345; f[0] = seed / 2 ** 31;'],
  ['TK2102', 'let seed = globalId.x + 1; for (let k = 0; k < 9; k++) s[k] = seed = («seed * 48271) % 2147483647;'],
  ['TK2102', 'let h = 0; for (let k = 0; k < 9; k++) h = («h * 31 + (s[k] & 255)) % 1_000_000_007; s[0] = h;'],
  ['TK2102', 'const product = «u[0] * u[1]; u[2] = (product + 1) % 998244353;'],
  ['TK2102', 's[0] = («globalId.x * globalId.x) % 1000003;'],
  ['TK2102', 's[0] = square(s[1] % s[2], s[2]);', 'const square = (b: number, m: number) => («b * b) % m;'],
  ['TK2103', 'if («u[globalId.x] === wanted) f[0] = 1;'],
  ['TK2103', 'const id = s[0]; if («wanted + 1 > id) f[0] = 1;'],
  ['TK2103', 'if («u[0] === query.id) f[0] = 1;'],
  ['TK2103', 'if (matches(u[0], wanted)) f[0] = 1;', 'const matches = (id: number, key: number) => «id === key;'],
  ['TK1503', 'f[0] = [-1, 1].map((d) => f[s[0] + d]).filter((v) => «v !== undefined).length;'],
  ['TK1503', 'for (const v of [s[s[0]], s[s[1]]]) f[0] += «v ?? 5;'],
  [
    'TK1501',
    'const random = createRandom(1); const «path = { random }; f[0] = randomFloat(path.random) + randomFloat(random);',
  ],
  ['TK1501', `${UNITS} const «both = [a, b]; for (const unit of both) unit.hp += 1; s[0] = a.hp;`],
  ['TK1501', `${UNITS} const «both = [a, b]; b.hp = 7; s[0] = both[1].hp;`],
  ['TK1501', `${UNITS} const «both = [a, b]; both[1].hp++; s[0] = b.hp;`],
  ['TK1501', `${UNITS} const «twice = [a, a]; twice[0].hp++; s[0] = twice[1].hp;`],
  ['TK1501', `${UNITS} const «twice = [a, a]; twice[s[1]].hp++; s[0] = twice[0].hp;`],
  ['TK1501', 'const w = { p: { hp: s[0] }, q: { hp: 2 } }; «w.q = w.p; w.p.hp = 5; s[0] = w.q.hp;'],
  [
    'TK1501',
    'const «w = twice(s[0]); w.p.hp = 5; s[0] = w.q.hp;',
    'function twice(hp: i32) { const p = { hp }; return { p, q: p }; }',
  ],
  [
    'TK1501',
    'const a = { hp: 1, mass: s[0] }, «twice = [a, a]; weigh(twice[s[1]]); s[0] = twice[0].hp;',
    'function weigh(body: { hp: i32; mass: f32 }) { body.hp++; }',
  ],
  ['TK1501', `${UNITS} const «blow = { target: a, damage: 3 }; hit(blow); s[0] = a.hp;`],
  [
    'TK1501',
    `${UNITS} «strike({ target: a }); s[0] = a.hp;`,
    'const strike = (blow: { target: Unit }) => { blow.target.hp--; };',
  ],
  ['TK1501', `${UNITS} const list = array<Unit>(2); «list[0] = a; a.hp = 1; s[0] = list[0].hp;`],
  ['TK1501', 'const row = [{ hp: s[0] }, { hp: 2 }]; «row[0] = row[s[1]]; row[s[1]].hp--; s[0] = row[0].hp;'],
  ['TK1501', 'const row = array<Unit>(4), i = s[0], j = s[1]; «row[i] = row[j]; row[i].hp--; s[0] = row[j].hp;'],
  ['TK1501', 'const row = array<Unit>(4), i = s[0]; «row[i] = row[i + 1]; row[i + 1].hp--; s[0] = row[0].hp;'],
  ['TK1501', 'const row = array<Unit>(4), top = row[0]; «row[1] = top; row[0].hp--; s[0] = row[1].hp;'],
  [
    'TK1501',
    'const row = array<Unit>(2), bag = { unit: { hp: s[3] } }; «row[s[0]] = s[1] ? bag.unit : row[s[2]]; row[0].hp--; s[0] = bag.unit.hp;',
  ],
  ['TK1501', 'const «pair = { first: units[0], n: 1 }; pair.first.hp = 0;'],
  ['TK1501', 'const row = [s[0], s[1]]; const «grid = { row }; grid.row[0] = 3; s[0] = row[0];'],
  [
    'TK1501',
    `${UNITS} s[0] = weaken(a) + a.hp;`,
    'function weaken(unit: Unit) { const «bag = { unit }; bag.unit.hp--; return 1; }',
  ],
  ['TK1501', `${UNITS} const bag = s[1] ? «{ unit: a } : { unit: { hp: 1 } }; bag.unit.hp--; s[0] = a.hp;`],
];

const silent: [body: string, before?: string][] = [
  [
    `const row = array<Unit>(4);
    for (let k = 1; k < 4; k++) {
      const key = row[k];
      let j = k;
      for (; j > 0 && row[j - 1].hp > key.hp; j--) row[j] = row[j - 1];
      row[j] = key;
    }
    for (let k = 0; k < 4; k++) row[k].hp += k;
    s[0] = row[s[1]].hp;`,
  ],
  [
    'const row = array<Unit>(4), i = s[0], j = s[1], t = row[i]; row[i] = row[j]; row[j] = t; row[i].hp--; s[0] = row[j].hp;',
  ],
  ['s[0] = ((s[1] * s[2]) % 10007) + ((globalId.y * s[1] + globalId.x) % 1000003) + ((globalId.x * 31) % 1000000007);'],
  ['s[0] = ((globalId.x * s[1]) % s[2]) + (((globalId.x % s[1]) * 3) % s[2]) + (((s[3] % s[1]) * s[4] + 1) % s[2]);'],
  ['u[0] = (((u[1] * 31 + u[2]) >>> 0) % 1000000007) + ((Math.imul(u[3], 48271) >>> 0) % 2147483647);'],
  ['let seed = s[0]; for (let k = 0; k < 9; k++) s[k] = seed = i32((f64(seed) * 48271) % 2147483647);'],
  ['f[0] = (u[0] - u[1]) >>> 0;'],
  ['f[0] = (u[0] - u[1]) | 0;'],
  ['f[0] = Math.abs(i32(u[0] - u[1])) + Math.abs(i32(u[0]) - i32(u[1])) + (f32(u[0]) - u[1]);'],
  ['const gap: i32 = u[0] - u[1]; f[0] = gap;'],
  ['u[0] = u[1] - u[2]; f[u[0] - 1] = 1; if (u[0] === n - 1) f[0] = 2;'],
  ['f[0] = u[0] > u[1] ? (u[0] - u[1]) * 0.5 : 0;'],
  ['f[0] = u[0] > u[1] ? u[0] - u[1] : u[1] - u[0];'],
  ['const x = u[0], y = u[1]; if (x < y) return; f[0] = x - y;'],
  ['if (u[0] >= u[1]) f[0] = u[0] - u[1];'],
  ['const x = u[0], y = u[1], gap = x - y; if (x >= y) f[0] = gap;'],
  ['if (n === 0) return; f[0] = n - 1;'],
  ['if (n) f[0] = n - 1;'],
  ['if (globalId.x >= n) return; f[0] = f[Math.min(globalId.x + 1, n - 1)] / (n - 1);'],
  ['for (let k = 0; k < n; k++) f[k] = k / (n - 1);'],
  ['for (let k = n; k > 0; k--) f[k] = k - 1;'],
  ['for (let k = n; k-- > 0; ) f[k] = k;'],
  ['for (let k = n - 1; k >= 0; k--) f[k] = k;'],
  ['for (let k = u[0], first = k; k < n; k++) f[k] = k - first;'],
  [
    'let lo: u32 = 0, hi = n; while (lo < hi) { const mid = lo + Math.floor((hi - lo) / 2); if (f[mid] > 0) hi = mid; else lo = mid + 1; }',
  ],
  ['f[0] = Math.max(u[0], u[1]) - Math.min(u[0], u[1]);'],
  ['f[0] = Math.max(n, 1) - 1 + (n - Math.min(n, u[0]));'],
  ['f[0] = n - (n % 4) + (n - Math.floor(n / u[0]) * u[0]) + (n - (n >>> 1));'],
  ['u[0] = Math.floor((u[1] + n - 1) / n) + ((globalId.x + n - 1) % n) + ((u[1] - u[2] + n) % n);'],
  ['const d = u[0] - u[1]; if (d * d < n) f[0] = 1;'],
  ['let h = u[0]; h -= 7; h = (h ^ (h >>> 16)) >>> 0; f[0] = h / 2 ** 32;'],
  ['const pair = { gap: u[0] - u[1], sum: u[0] + u[1] }; f[0] = pair.sum; u[0] = pair.gap;'],
  ['f[0] = (Math.imul(u[0], 2654435761) >>> 0) / 2 ** 32 + ((u[0] * 1664525) >>> 8) + s[0] * 123456789;'],
  ['u[0] = u[1] * 747796405 + 1; u[1] = (u[2] * 1664525) % 1024; f[0] = u[0] * 2 ** 24 + globalId.x * n;'],
  ['if (globalId.x >= wanted || globalId.x - 1 > wanted) return; for (let k = 0; k < wanted; k++) f[k] *= wanted;'],
  ['if (u[0] > query.scale || u[0] >>> 24 === wanted || f32(u[0]) === wanted || u[0] > wanted * 0.5) f[0] = 1;'],
  ['f[0] = clamp((u[0] >>> 24) - 128, -100, 100);'],
  [`${UNITS} const both = [copy(a), copy(b)]; both[0].hp++; both[1].hp++; s[0] = a.hp + b.hp;`],
  [`${UNITS} const both = [a, b]; for (const unit of both) unit.hp++; s[0] = both[0].hp;`],
  [`${UNITS} const blow = { target: a, damage: 3 }; blow.damage++; s[0] = a.hp + blow.target.hp;`],
  [`${UNITS} for (const unit of [a, units[0]]) unit.hp++; s[0] = a.hp;`],
  ['const pair = { first: units[globalId.x], n: 1 }; pair.first.hp = 0; units[globalId.x] = pair.first;'],
  ['const work = { unit: fixed[0], n: 1 }; work.unit.hp++; units[0] = work.unit;'],
  ['const l = [{ hp: s[0] }, { hp: 2 }]; const t = l[0]; l[0] = l[1]; l[1] = t; l[0].hp = 9; s[0] = l[1].hp;'],
  [`${UNITS} units[0] = a; a.hp++; units[1] = a;`],
  [
    'const list = array<Unit>(4); for (let k = 0; k < 4; k++) { const unit = { hp: s[k] }; unit.hp++; list[k] = unit; } s[0] = list[s[1]].hp;',
  ],
];

describe('warnings', () => {
  test.each(warned)('%s: %s', async (code, body, before) => {
    const marked = sourceOf(body, before);
    const linesBefore = marked.slice(0, marked.indexOf('«')).split('\n');
    const reports = await warningsOf(marked.replace('«', ''));
    expect(reports.map(({ code, line, column }) => ({ code, line, column }))).toEqual([
      { code, line: linesBefore.length, column: linesBefore.at(-1)!.length + 1 },
    ]);
  });

  test.each(silent)('none: %s', async (body, before) => {
    expect((await warningsOf(sourceOf(body, before))).map(({ code, frame }) => `${code}\n${frame}`)).toEqual([]);
  });

  test('one points at the use that shows the wrap, too', async () => {
    const [warning] = await warningsOf(sourceOf('const gap = u[0] - u[1];\nf[0] = gap;'));
    expect(warning.notes).toMatchObject([{ message: 'it is made a float here', line: warning.line + 1 }]);
  });
});

test.for([
  ['TK2103', 'u[0] = wanted >>> 0;'],
  ['TK2103', 'u[0] &= query.id;'],
  ['TK2103', 's[0] = Math.imul(globalId.x ^ wanted, 0x45d9f3b);'],
  ['', 'f[globalId.x ^ wanted] = f[globalId.x & wanted]; u[0] >>>= wanted; u[1] = Math.floor(wanted * 255);'],
  [
    '',
    'f[0] = [-1, 1].filter((d) => f[s[0] + d] !== undefined).length; const near = [s[s[0]], 2]; f[1] = near[s[1]] ?? 5;',
  ],
])('warnings "%s" for %s', async ([code, body]) => {
  expect((await warningsOf(sourceOf(body))).map((warning) => warning.code).join()).toBe(code);
});
