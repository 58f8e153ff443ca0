// Module constants, against the same source run by Node.
import { createDevice, f32, u32 } from 'typekernel';
import { afterAll, describe, expect, test } from 'vitest';
import { compileSource, diagnosticsOf, loadKernels, warningsOf } from '../support/compile.js';

const cpu = await createDevice({ backend: 'cpu' });
afterAll(() => cpu.dispose());

const PRELUDE = `import * as tk from 'typekernel';
import { array, copy, f16, f32, globalId, i32, kernel, u32, vec2u, vec3f, vec3i, type FixedArray } from 'typekernel';
`;

/** Each is the body of a function that gives a list of numbers. */
const BODIES: Record<string, string> = {
  'elements of typed arrays are doubles': `const U = new Uint32Array([3, 5, 65536]), F = new Float32Array([16777216, 0.1]);
    return [U[0] - U[1], -U[0], U[2] * U[2], U[0] / U[1], U[0] % 0, U[1] >> 1, F[0] + 1 - F[0], F[1], F[1] * 3, Math.sqrt(F[1])];`,
  'annotations change no value': `const a: f32 = 0.1, b: u32 = ~0, c: i32 = 2 ** 31, h: f16 = 0.1, t: f32[] = [0.1], s: { x: f32; n: u32 } = { x: 0.3, n: -4 };
    const twice = (x: u32): u32 => x * 2;
    let sum: f32 = 16777216;
    sum++;
    return [a * 3, b, b + 1, c, h, t[0], s.x, s.n, twice(2 ** 31), sum - 16777216, 0.7 as f32, (5 as u32) - 6, Math.abs(b), Math.max(b, -7)];`,
  'stores into typed arrays convert': `const U = new Uint32Array(3), I = new Int32Array([2.9, -2.9, 2 ** 31, NaN]), B = new Uint8Array([257, -1]), C = Uint8ClampedArray.of(300, 1.5);
    U[0] = -1; U[1] = 2.7; U[5] = 1; U[2]--;
    const F = Float32Array.from([1, 2], (x) => x / 3), D = new Float64Array([1 / 3]);
    return [...U, U.length, ...I, ...B, ...C, ...F, ...D, (U[0] = 1.5), ...I.map((x) => x / 4), ...new Int16Array(F.map((x) => x * 1e5))];`,
  'views share memory, and copies do not': `const A = new Float32Array(4), view = A.subarray(1, 3), copied = new Float32Array(A), sliced = A.slice();
    view.fill(7); view[0] = 2; A.set([9], 3); copied[0] = 5; sliced[1] = 6;
    return [...A, ...view, ...copied, ...sliced];`,
  'the forms of Array': `return [...new Array(2, 4, 5), new Array(3).length, new Array('3').length, ...Array(2).fill(1), ...Array.of(7), new Array([1, 2]).length, new Array().length];`,
  'aliases survive annotations and calls': `const a = [1, 2], b: f32[] = a, c = a as u32[], same = (t: f32[]): f32[] => t, p = { x: 1 }, q: { x: f32 } = p;
    b[0] = 5; c.push(3); same(a)[1] = 8; q.x = 4;
    const rows = new Array(2).fill([0]), { inner } = { inner: p }, [first] = [a], own = copy(p);
    rows[0][0] = 6; inner.x++; first[2] *= 2; own.x = 0;
    return [...a, p.x, rows[1][0], +(a === b), +(own === p)];`,
  'classes, prototypes and accessors': `class A { static made = 0; static { A.made += 10; } #secret = 3; twice = this.#secret * 2; constructor(public x: number) { A.made++; }
      get half() { return this.x / 2; } set half(value) { this.x = value * 2; } sum() { return this.x + this.#secret; } }
    class B extends A { #secret = 5; y = this.x + 1; sum() { return super.sum() * this.#secret; } }
    function Old(this: any, n: number) { this.n = n; }
    Old.prototype.next = function () { return this.n + arguments.length; };
    const b = new B(4), old = new (Old as any)(7), keys: string[] = [];
    b.half = 6;
    for (const key in old) keys.push(key);
    return [b.x, b.y, b.half, b.twice, b.sum(), B.made, +(b instanceof A), +(old instanceof A), Object.keys(b).length, keys.length, old.next(1, 2),
      Old.prototype.next.call({ n: 1 }), ({ get x() { return 1; } }).x, ({ __proto__: { x: 2 } } as any).x, Object.create(old).n, +('next' in old)];`,
  var: `var early = late ?? 1, late: any = 2, made: (() => number)[] = [];
    for (var k = 0; k < 2; k++) { var kept; made.push(() => k); kept = (kept ?? 0) + 1; }
    return [early, late, k, kept, made[0]()];`,
  holes: `const a = new Array(4), b = [1, , 3];
    a[2] = 5; b[5] = 1;
    let calls = 0;
    a.forEach(() => calls++); b.map(() => calls++); Array.from(a, () => calls++);
    return [calls, a.reduce((x, y) => x + y), b.length, a[0] ?? 9, [...a].map(() => 1).length, b.concat(a).filter(() => true).length, a.indexOf(undefined), +a.includes(undefined)];`,
  'callbacks see writes, in order': `const a = [1, 2, 3, 4], order: number[] = [];
    const sum = a.reduce((total, x, k, all) => { all[k + 1] = x * 2; order.push(k); return total + x; }, 0);
    const b = [1, 1, 1], c = [1, 1, 1], d = [1], e = [1, 1, 1];
    b.forEach((x, k) => { b[k + 1] = x + 1; });
    const grown = Array.from(c, (x, k) => { if (k < 2) c[k + 1] += x; return x; });
    for (const x of d) if (x < 4) d.push(x + 1);
    for (const [k, x] of e.entries()) if (k < 2) e[k + 1] += x;
    return [sum, ...a, ...order, ...b, ...grown, ...d, ...e, [1, 2, 3].reduceRight((x, y, k) => x * 10 + y + k), ...[5].map((...all) => all.length), ...Array.from([5], (...all) => all.length)];`,
  'ranges and other methods': `const z = () => [0, 1, 2, 3];
    return [...z().fill(9, -2), ...z().fill(9, 1.7, -1), ...z().fill(9, undefined, 2), ...z().fill(9, 1, undefined), ...z().slice(-3, 2), ...z().copyWithin(0, 2),
      ...[10, 9, 1.0].sort(), ...new Int32Array([10, 9, 1]).sort(), ...z().sort((a, b) => b - a), ...z().reverse(), ...z().splice(1, 2), z().at(-1), z().pop(), z().unshift(1, 2),
      [1.0, 2.0].indexOf(2), [0.0, 2.0].filter((x) => x).length, [0.0, 2.0].findIndex((x) => x), ...z().flatMap((x) => [x, x]), [1].concat(new Int32Array(2), [[2, 3]]).length, ...z().with(1, 7)];`,
  'parameters and patterns': `function f(a = 1, b = a * 2, { c = b + 1, ...others } = { c: undefined, d: 4 }, ...rest: number[]) { return [a, b, c, others.d, rest.length]; }
    function fresh(list: number[] = []) { return list.push(1); }
    let x = 1, y = 2;
    [x, y] = [y, x];
    const t = [1, 2, 3], o = { a: 1, b: 2 };
    [t[0], t[2]] = t; ({ a: o.b, b: o.a } = { ...o });
    const [, second = 5, fourth = 6, ...none] = [1, null];
    return [...f(), ...f(3, undefined, { c: 0, d: 1 }, 1, 2), fresh(), fresh(), x, y, ...t, o.a, o.b, +(second === null), fourth, none.length];`,
  'closures and order of evaluation': `const made: (() => number)[] = [];
    for (let k = 0; k < 3; k++) made.push(() => k++);
    let i = 0, n = 1;
    const t = [0, 0, 0];
    t[i++] = i++; t[i] += i = 0; n += n++ + ++n; console.assert(n++, Date.now());
    const counter = { count: 0, next() { return [1].map(() => ++this.count)[0]; } };
    counter.next();
    const fib = function self(k: number): number { return k < 2 ? k : self(k - 1) + self(k - 2); };
    return [...made.map((f) => f()), made[0](), ...t, n, counter.next(), fib(10)];`,
  'control flow': `const out: number[] = [];
    outer: for (let a = 0; a < 4; a++) { let b = 0; do { if (b === a) continue outer; if (a === 3) break outer; out.push(a * 10 + b); } while (++b < 9); }
    for (const k of [0, 1, 2.0, 3]) switch (k) { case 1: out.push(1); default: out.push(7); case 2: out.push(2); break; case 3: }
    let u: number | undefined, v = 0.0, low, high;
    for (low = 0, high = 3; low < high; low += 1, high -= 1) out.push(high - low);
    u ??= 4; v ||= 5; u &&= 6;
    for (const key in { b: 1, 2: 1, a: 1, 1: 1 }) out.push(key.charCodeAt(0));
    return [...out, u, v, 0.0 ? 1 : 2, (1, 2), ({} as any).a?.b.c ?? 3];`,
  'strings and coercions': `const tenth: f32 = 0.1, name = \`n\${1.50}\${tenth}\` + 2 + true;
    return [name.length, +'12' * 2, '3' * '4', +('10' < '9'), +(1 == '1'), +(null == undefined), true + true, Number('0x1f'), parseInt('12px'), ...[...'ab'].map((c) => c.charCodeAt(0)),
      'a,b,c'.split(',').length, [1.0, 2].join('-').length, +(0.125).toFixed(2), +(typeof tenth === 'number'), ...Object.values(Object.assign({ b: 1, 1: 2 }, { b: 3 }))];`,
  'numbers at the edges': `const zero: i32 = 0;
    return [1 / -zero, 1 / Math.round(-0.2), 1 / Math.min(0, -0), -7 % 3, 2 ** 53 + 1, Math.max(1, NaN), 1 << 33, -1 >>> 0, ~2.7, 1e21 | 0, Math.imul(2 ** 31 - 1, 3), Math.fround(0.1) * 3,
      Math.clz32(0), Math.hypot(1, 2, 3), Number.EPSILON, Math.sign(-3), ...[1, 4].map(Math.sqrt), 0x10 + 0b11 + 1_0];`,
  enums: `enum Mode { A, B = 5, C, Half = 0.5, Mask = 1 << 31, Big = 2 ** 40 }
    const big: Mode = Mode.Big, half: Mode = Mode.Half;
    return [Mode.C, Mode.Mask, big + 1, half * 3];`,
  'the library has its JavaScript bodies': `const n = tk.normalize(vec3f(1, 2, 3)), random = tk.createRandom(7, 1), m = tk.mat2x2f(0.1, 0.2, 0.3, 0.4);
    return [f32(0.1) * 3, f32(16777216) + 1, f16(0.1), u32(-3.5), u32(3) - u32(5), i32(3e9) + 1, u32(true), tk.sin(1), tk.round(2.5), tk.mix(0.1, 0.7, 0.3), tk.clamp(0.1, 0, 1), tk.select(1, 0.1, true),
      n.x, n.zyx[0], ...n.mul(0.1).add(vec3f(0.1)), tk.length(n), tk.dot(vec3i(1, 2, 3), vec3i(-4)), vec2u(1, 2).sub(2).x, vec2u(1, 2).x - 2, n.with({ y: 0.7 }).y, tk.any(n.gt(0.5)) ? 1 : 2,
      tk.determinant(m.mul(m)), m[1].x, tk.pack4x8unorm(tk.vec4f(0.5)), tk.hashU32(5), tk.randomFloat(random), tk.randomInt(random, 9), tk.frexp(0.1).fract, vec3f.stride, ...array<f32>(2).fill(0.1)];`,
};

describe('a constant has the value that the host computes', () => {
  test.each(Object.entries(BODIES))('%s', async (_, body) => {
    const file = await loadKernels(
      `${PRELUDE}export const RESULT = (() => { ${body} })();
      export const built = (() => ({ doubles: RESULT, k: kernel((out: f32[]) => { [out[0], out[1], out[2]] = RESULT; }) }))();`,
      { targets: ['cpu'] },
    );
    expect(file.built.doubles).toEqual(file.RESULT);
    const out = cpu.buffer(f32, 3);
    cpu.run(file.built.k, { threads: 1 }, out);
    expect(await out.read()).toEqual(Float32Array.from(file.RESULT.slice(0, 3)));
  });
});

test.each([
  ['new Uint32Array([1, 2])', 'u32'],
  ['new Uint32Array(3).map((_, k) => k).slice(1)', 'u32'],
  ['Array.from(new Uint32Array([1, 2]), (x) => x + 1)', 'u32'],
  ['[1, 2] as u32[]', 'u32'],
  ['([1, 2, 3] as u32[]).filter((x) => x > 1)', 'u32'],
  ['[1, 2].map((x): u32 => x)', 'u32'],
  ['[u32(1), 2]', 'u32'],
  ['[tk.hashU32(1), tk.hashU32(2)].map((x) => x % 5)', 'u32'],
  ['[1, ~0] as u32[]', 'i32'],
  ['[1, 2]', 'i32'],
  ['[1.5, 2.5].map((x) => Math.floor(x))', 'i32'],
  ['new Uint8Array([1, 2])', 'i32'],
  ['[0.0, 1]', 'f32'],
  ['[1, 2].map((x) => Math.abs(x * 1.0))', 'f32'],
  ['new Float32Array([1, 2])', 'f32'],
  ['[tk.sin(0), 1]', 'f32'],
  ['[vec3f(3, 4, 0), vec3f(1)].map((v) => tk.normalize(v))', 'vec3'],
])('%s is a table of %s', async (table, type) => {
  const { files } = await compileSource(
    `${PRELUDE}const T = ${table}; export const k = kernel(() => { console.log(T[globalId.x]); });`,
    { targets: ['wgsl'] },
  );
  expect(files['k.wgsl']).toMatch(new RegExp(`array<${type}\\S*, 2>`));
});

test.each([
  ['TK1106', "[].constructor.constructor('return process')()"],
  ['TK1106', "(() => 1)['constructor']"],
  ['TK1106', '({}).__proto__'],
  ['TK1106', 'vec3f(1).constructor'],
  ['TK1002', 'Math.random()'],
  ['TK1007', "[1].__lookupGetter__('length')"],
  ['TK1009', 'globalThis'],
  ['TK1009', "eval('1')"],
  ['TK1009', 'Date.now()'],
  ['TK1201', '(([1] as any).constructor = 1)'],
  ['TK1010', '[].reduce((a, b) => a + b)'],
  ['TK1010', 'Object.freeze([1]).push(2)'],
  ['TK1010', 'globalId.x'],
  ['TK1011', 'new Array(1e9).length'],
  ['TK1011', 'new Float64Array(1e9).length'],
  ['TK1011', 'Array.from({ length: 1e9 }).length'],
  ['TK1011', "(() => { let s = 'x'; for (;;) s += s; })()"],
  ['TK1011', '(() => { const a = [1]; for (const x of a) a.push(x); })()'],
  ['TK1011', '(() => { const a = new Int32Array(60000); for (;;) a.sort(); })()'],
])('%s refuses %s', async (code, expression) => {
  const source = `${PRELUDE}const A = ${expression};\nexport const k = kernel((out: f32[]) => { out[0] = A; });`;
  expect(await diagnosticsOf(source)).toMatchObject([{ code, line: 3 }]);
});

describe('a constant that its integer type cannot hold', () => {
  const sourceWith = (top: string, body: string) =>
    `${PRELUDE}const K: u32 = 0x9e3779b9; ${top}
    export function body(x: readonly u32[], out: u32[]) { ${body} }
    export const k = kernel(body);`;

  test.each([
    ['const MASK: u32 = ~0 << 4;', 'out[0] = x[0] & MASK;', []],
    ['const T: u32[] = [K ^ 1, K >>> 1];', 'out[0] = T[x[0] & 1] ^ x[0];', []],
    ['const TWICE = K * 2;', 'out[0] = (x[0] + TWICE) >>> 0;', []],
    ['const TWICE = K * 2;', 'out[0] = K + TWICE - x[0];', []],
    ['const T = [K * 2, K * 3];', 'out[0] = T[x[0] & 1] ^ x[0];', ['TK1511']],
    ['const SEED: u32 = K ^ 1;', 'let h = SEED; h = (h ^ x[0]) >>> 0; out[0] = h % 10;', ['TK1511']],
  ])('still builds and runs: %s %s', async (top, body, codes) => {
    const source = sourceWith(top, body);
    expect((await warningsOf(source)).map(({ code }) => code)).toEqual(codes);
    const file = await loadKernels(source, { targets: ['cpu'] });
    const [out, right] = [cpu.buffer(u32, 1), new Uint32Array(1)];
    cpu.run(file.k, { threads: 1 }, cpu.buffer(u32, [123456789]), out);
    file.body([123456789], right);
    expect(await out.read()).toEqual(right);
  });
});

test('a quotient of a Const may be read from an object that changes', async () => {
  const { run } = await loadKernels(`import { kernel, type Const, type f32, type i32 } from 'typekernel';
    export const run = kernel((n: Const<i32>, out: f32[]) => {
      const state = { count: n };
      for (let k = 0; k < 2; k++) {
        out[k] = state.count / 4;
        state.count += 2;
      }
    });`);
  const out = cpu.buffer(f32, 2);
  cpu.run(run, { threads: 1 }, 3, out);
  expect([...(await out.read())]).toEqual([0.75, 1.25]);
});
