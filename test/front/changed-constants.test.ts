// Constants that the program changes after a kernel has taken their contents.
import { createDevice, f32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { compileSource, diagnosticsOf, loadKernels, warningsOf, type Source } from '../support/compile.js';

const PRELUDE = `import { copy, createDevice, createRandom, f32, globalId, kernel, randomFloat, vec3f, type Device } from 'typekernel';
export const T = [1, 2], F = new Float32Array([1, 2]), S = { gain: 1, frames: 0, rows: [[1], [2]] };`;
const READS = 'T[0] + T[1] + F[0] + F[1] + S.gain + S.rows[0][0]';
const sourceWith = (code: string, reads = READS) =>
  `${PRELUDE}\n${code}\nexport const k = kernel((out: f32[]) => { out[0] = ${reads}; });\nexport const host = () => ${reads};`;

/** What the kernel gives, what the host gives, and what a checked device logs. */
async function run(source: Source, change = (_file: any) => {}, kernelOf = (file: any) => file.k) {
  const file = await loadKernels(source, { targets: ['cpu'] });
  const lines: any[] = [];
  const gpu = await createDevice({ check: true, log: (line) => lines.push(line) });
  change(file);
  const out = gpu.buffer(f32, 1);
  for (let count = 0; count < 2; count++) gpu.run(kernelOf(file), { threads: 1 }, out);
  const [result] = await out.read();
  gpu.dispose();
  return { result, host: file.host?.(), lines };
}

describe('a change that the build can see', () => {
  test.each([
    ['function fill(table = T) { table[1] = 9; } fill();'],
    ['function fill({ table = T } = {}) { table[1] = 9; } fill();'],
    ['let alias: number[]; alias = T; alias[0]++;'],
    ['const either = T.length > 1 ? T : []; either[0] = 5;'],
    ['const given = (undefined as any) ?? T; given.reverse(); given.pop(); given.push(7);'],
    ['const view = F.subarray(1); view[0] = 5;'],
    ['F.subarray(0, 1).set([5]);'],
    ['new Uint32Array(F.buffer)[0] = 0;'],
    ['const { buffer } = F; new DataView(buffer).setFloat32(0, 5, true);'],
    ['const get = () => T; get()[0] = 5;'],
    ['function get() { return S.rows; } const [row] = get(); row[0] = 5;'],
    ['const same = <X>(x: X) => x; same(T).sort((a, b) => b - a).fill(3);'],
    ['const box = { table: T }; box.table[0] = 5;'],
    ['const box = { T }; const { T: again } = box; again[0] = 5;'],
    ['const box: any = {}; box.table = T; box.table[0] = 5;'],
    ['for (const table of [T, F]) table[0] = 5;'],
    ['[T].forEach((table) => table.fill(5));'],
    ['const box = { get table() { return T; } }; box.table[0] = 5;'],
    ['const tools = { fill(table: number[]) { table[0] = 5; } }; tools.fill(T);'],
    ['class Box { table = T; clear() { this.table.fill(0); } } new Box().clear();'],
    ['class Box { constructor(private table: number[]) {} clear() { this.table[0] = 0; } } new Box(T).clear();'],
    ['class Box { t: number[]; constructor(t: number[]) { this.t = t; } } new Box(T).t[0] = 5;'],
    ['Object.assign(S.rows[0], [5]);'],
    ["Reflect.set(S, 'gain', 5);"],
    ["Object.defineProperty(S, 'gain', { value: 5 });"],
    ['Array.prototype.fill.call(T, 5);'],
    ["T['fill'](5);"],
    ['const shallow = { ...S }; shallow.rows[0][0] = 5;'],
    ['[...S.rows][0][0] = 5;'],
    ['S.rows.slice()[0][0] = 5;'],
    ['S.rows.find((row) => row[0] === 1)![0] = 5;'],
    ['S.rows.map((row) => row)[0][0] = 5;'],
    ['for (const [, row] of S.rows.entries()) row[0] = 5;'],
    ['for (const row of Object.values(S.rows)) row[0] = 5;'],
    ['const all: number[][] = []; all.push(T); all[0][0] = 5;'],
    ["const named = new Map<string, number[]>(); named.set('t', T); named.get('t')![0] = 5;"],
    ['[5].reduce((table, x) => { table[0] = x; return table; }, T);'],
    ['function apply(change: (table: number[]) => void) { change(T); } apply((table) => { table[0] = 5; });'],
    ['function clear(...tables: number[][]) { tables[1][0] = 0; } const none = clear(...[[], T]);'],
    ['const O = { gain: 1, raise(v: number) { this.gain = v; } }; O.raise(9);', 'O.gain'],
    ['const O = { t: [1], all() { return this.t; } }; O.all()[0] = 9;', 'O.t[0]'],
    ['const O = (() => { const t = [1]; return { t, raise: () => t[0]++ }; })(); O.raise();', 'O.t[0]'],
    ['const O = (() => { let n = 1; return { get: () => n, raise() { n++; } }; })(); O.raise();', 'O.get()'],
    ['const [get, raise] = (() => { let n = 1; return [() => n, () => n++]; })(); raise();', 'get()'],
    ['function fill(table = T) { table[1] = 9; } fill(); const SUM = T[0] + T[1];', 'SUM'],
  ])('is a warning: %s', async (code, reads?: string) => {
    const source = sourceWith(code, reads);
    const warnings = await warningsOf(source);
    expect(warnings.length).toBeGreaterThan(0);
    for (const warning of warnings) expect(warning).toMatchObject({ code: 'TK1510', notes: [{ line: 3 }] });
    const { result, host } = await run(source);
    expect(result).not.toBe(host);
  });

  test.each([
    'T[0] = 5;',
    'const alias = T; alias.sort();',
    'Object.assign(S, { gain: 5 });',
    'function fill(table: number[]) { table[0] = 5; } fill(T);',
    'declare function fill(table: number[]): void; fill(T);',
  ])('is an error where it is plain: %s', async (code) => {
    expect(await diagnosticsOf(sourceWith(code))).toMatchObject([{ code: 'TK1008', line: 4 }]);
  });

  test("is a warning in one of the library's functions", async () => {
    const code = 'const R = createRandom(1); const draw = (random = R) => randomFloat(random); draw();';
    expect(await warningsOf(sourceWith(code, 'R.state'))).toMatchObject([
      { notes: [{ file: 'typekernel/random.ts' }] },
    ]);
  });

  test('is a warning in a file that the kernel file imports, or in a function without source', async () => {
    const warnings = await warningsOf({
      'main.kernel.ts': `import { kernel, type f32 } from 'typekernel';
        import { identity, trace } from './matrices.js';
        import * as all from './tables.js';
        import './setup.js';
        const M = [1], N = [1], sum = trace(N), made = identity(M);
        export const k = kernel((out: f32[]) => { out[0] = all.T[0] + M[0] + N[0]; });`,
      'tables.ts': 'export const T = [1];',
      'setup.ts': "import { T as table } from './tables.js'; table[0] = 2;",
      'matrices.d.ts':
        'export function identity(out: number[]): number[]; export function trace(m: readonly number[]): number;',
    });
    expect(warnings.map(({ notes }) => notes[0].file)).toEqual(['setup.ts', 'main.kernel.ts']);
  });
});

test.each([
  'export const upload = (gpu: Device) => gpu.buffer(f32, T); export const send = (gpu: any, to: any) => { to.write(F); gpu.run(k, 1, S); };',
  'console.log(T, S); console.table(F); const text = JSON.stringify(S), top = Math.max(...T), keys = Object.keys(S);',
  'const a = T.map((x) => x * 2), b = T.slice(), c = [...T], d = Array.from(F), e = new Float32Array(F), f = T.concat(T); a[0] = b[0] = c[0] = d[0] = e[0] = f[0] = 5;',
  'T.slice().sort(); F.slice().fill(0); T.filter(Boolean).reverse(); new Float32Array(4).set(F); const own = copy(S); own.rows[0][0] = 5; structuredClone(S).gain = 5;',
  'const own = { ...S }, merged = Object.assign({}, S); own.gain = merged.gain = 5; let { gain } = S; gain++; let first = T[0]; first++;',
  'const box = { table: T, count: 0, scratch: [0] }; box.count++; box.scratch[0] = 1; box.table = [];',
  'function sum(table = T) { let total = 0; for (const x of table) total += x; return total; } sum(); sum(T);',
  'function scaled(out: number[], from: number[]) { out[0] = from[0]; return out; } scaled([], T)[0] = 5;',
  'const state = () => S; state().frames++;',
  'const rows = S.rows.map((row) => row.slice()); rows[0][0] = 5; const flat = S.rows.flat(); flat[0] = 5;',
  'interface P { x: f32 } const NONE: P = { x: 0 }; export const reset = kernel((all: P[]) => { all[0] = NONE; all[0].x = 1; });',
])('code that leaves a table as it is gets no warning: %s', async (code) => {
  expect(await warningsOf(sourceWith(code))).toEqual([]);
});

describe('a checked device', () => {
  const FILES = {
    'main.kernel.ts': `import { kernel, type f32 } from 'typekernel';
      import { settings } from './settings.js';
      import { weigh } from './lib/helper.js';
      export const OWN = new Float32Array([0.1, 0.2]);
      const make = (options: { bias: number }) => kernel((out: f32[]) => { out[0] = weigh(settings.gain) + OWN[out.length] + options.bias; });
      export const k = make(settings.inner);
      export const other = kernel((out: f32[]) => { out[0] = weigh(1); });
      export * from './settings.js';
      export * from './lib/all.js';
      export const made = (() => { const t = [1]; return { t, k: kernel((out: f32[]) => { out[0] = t[0]; }) }; })();`,
    'settings.ts': "export const settings = { gain: 2, title: 'a', inner: { bias: 0 } };",
    'lib/all.ts': "export * from './weights.js';",
    'lib/helper.ts': `import type { f32 } from 'typekernel';
      import { WEIGHTS } from './weights.js';
      export const weigh = (x: f32) => x * WEIGHTS[1].y;`,
    'lib/weights.ts': "import { vec2f } from 'typekernel';\nexport const WEIGHTS = [vec2f(1), vec2f(0.1, 3)];",
  };

  test.each([
    [(file: any) => (file.settings.gain = 5), 'settings.gain is 5', 'settings.ts', 1],
    [(file: any) => (file.settings.inner.bias = 1), 'settings.inner.bias is 1', 'settings.ts', 1],
    [(file: any) => file.OWN.fill(7), 'OWN[0] is 7', 'main.kernel.ts', 4],
    [(file: any) => file.WEIGHTS.reverse(), 'WEIGHTS[1].x is 1', 'lib/weights.ts', 2],
    [(file: any) => (file.WEIGHTS.length = 0), 'WEIGHTS[1] is undefined', 'lib/weights.ts', 2],
  ])('logs once what differs from the host: %s', async (change, text, file, line) => {
    const { result, lines } = await run(FILES, change);
    expect(result).toBeCloseTo(6.2);
    expect(lines).toMatchObject([{ kernel: 'k', source: { file, line }, text: expect.stringContaining(text) }]);
  });

  test('is silent about what the kernel does not read, or what is as it was', async () => {
    const { lines } = await run(FILES, ({ settings }) => Object.assign(settings, { title: 'b', gain: 2 }));
    expect(lines).toEqual([]);
  });

  test('is silent about constants of every kind that nothing changes', async () => {
    const code = `enum Mode { A = 2 } namespace inner { export const U = [1]; }
      const V = vec3f(0.1), { gain } = S, HOLES = [1, , NaN], O = { f: () => 1, name: 'a', 'b c': [V] };`;
    const reads = "Mode.A + inner.U[0] + V.x + gain + HOLES[0] + [...HOLES].length + O.f() + O['b c'][0].y + T.length";
    expect((await run(sourceWith(code, reads))).lines).toEqual([]);
  });

  test('sees a table that a factory gave along with its kernel', async () => {
    const { lines } = await run(
      FILES,
      (file) => void (file.made.t[0] = 2),
      (file) => file.made.k,
    );
    expect(lines).toMatchObject([{ text: expect.stringContaining('made.t[0] is 2') }]);
  });

  test('sees a number that was worked out from a changed table', async () => {
    const { lines } = await run(
      sourceWith('function fill(table = T) { table[1] = 9; } fill(); const SUM = T[0] + T[1];', 'SUM'),
    );
    expect(lines).toMatchObject([{ text: expect.stringContaining('SUM is 10') }]);
  });

  test('needs no module that does something when it is loaded, and nothing without checkable', async () => {
    const imports = async (settings: string, checkable = true) => {
      const { module } = await compileSource({ ...FILES, 'settings.ts': settings }, { targets: ['cpu'], checkable });
      return module.code.match(/(?<=import \* as \S+ from ")[^"]+/g);
    };
    expect(await imports(FILES['settings.ts'])).toEqual(['./settings.js', './lib/weights.js']);
    expect(await imports(`${FILES['settings.ts']} export const width = window.innerWidth;`)).toEqual([
      './lib/weights.js',
    ]);
    expect(await imports(FILES['settings.ts'], false)).toBeNull();
  });
});
