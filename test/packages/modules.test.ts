// Small packages in the styles that JavaScript is published in, against the same files run by Node.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'pathe';
import { createDevice, f32 } from 'typekernel';
import { afterAll, expect, test } from 'vitest';
import { compile } from '../../compiler/index.js';
import { piecesOf } from '../../compiler/front/packages/pieces.js';
import { diagnosticsOf, loadKernels, warningsOf } from '../support/compile.js';
import { onHost, X } from './support.js';

const cpu = await createDevice({ backend: 'cpu' });
const root = mkdtempSync(join(tmpdir(), 'typekernel-packages-'));
afterAll(() => (cpu.dispose(), rmSync(root, { recursive: true })));

type Files = Record<string, string>;
const inPackage = (files: Files) =>
  Object.fromEntries(
    Object.entries({ 'package.json': '{}', ...files }).map(([name, text]) => [`node_modules/lib/${name}`, text]),
  );
const project = (
  files: Files,
  body = 'for (let k = 0; k < 4; k++) o[k] = f(x[k]);',
  top = "import { f } from 'lib';",
) => ({
  'main.kernel.ts': `import { kernel, type f32, type i32 } from 'typekernel'; ${top}
    export const subject = kernel((x: readonly f32[], o: f32[]) => { ${body} });`,
  ...inPackage(files),
});

const PACKAGES: Record<string, Files> = {
  'behind a declaration, and exported again': {
    'package.json': '{ "exports": { "types": "./types.d.ts", "import": "./main.js" } }',
    'types.d.ts': 'export declare function f(x: number): number;',
    'main.js': "export * from './other.js'; export * from './named.js';",
    'other.js': 'export const unused = new Date();',
    'named.js': "import g, * as all from './inner.js'; const h = (x) => g(x) + all.K; export { h as f };",
    'inner.js': 'export const K = 3; export default function (x) { return x * K; }',
  },
  'with source that only its JavaScript can stand for': {
    'package.json': '{ "name": "lib", "main": "index.js", "types": "index.d.ts", "source": "src/index.ts" }',
    'index.d.ts': 'export declare function f(x: number): number;',
    'src/index.ts': 'let k = 1; k++; export const f = (x: number) => x * k;',
    'index.js': 'let k = 1; k++; export const f = (x) => x * k;',
  },
  'variables as the initialisation leaves them': {
    'index.js': `var a = 1, b = a, table = [], id = 0; a = 5;
      const first = ++id, second = next();
      function next() { return ++id; }
      let late;
      function fill(n) { for (var i = 0; i < n; i++) table[i] = i * a; }
      fill(4); a *= 2;
      var alias = table; alias[1] = -1;
      var Mode; (function (Mode) { Mode[Mode.Up = 7] = 'Up'; })(Mode || (Mode = {}));
      if (typeof window !== 'undefined') window.table = table;
      late = table[3];
      export const f = (x) => x * a + b + table[x > 0.5 ? 1 : 2] + second * 100 + first + id + late + Mode.Up;`,
  },
  'a table that another module fills': {
    'index.js':
      "import { register, byName } from './all.js'; register('twice', (x) => x * 2); export const f = (x) => byName.twice(x);",
    'all.js': 'export const byName = {}; export function register(name, f) { byName[name] = f; }',
  },
  prototypes: {
    'index.js': `function Shape(size) { this.size = size; Shape.prototype.isShape = true; }
      var proto = Shape.prototype;
      proto.twice = function () { return this.area() * 2; };
      Object.defineProperty(proto, 'half', { get: function () { return this.size / 2; } });
      function Square(size) { Shape.call(this, size); }
      Square.prototype = Object.create(Shape.prototype);
      Object.assign(Square.prototype, { constructor: Square, area: function () { return this.size * this.size; } });
      Square.UNIT = new Square(3);
      export function f(x) { var s = new Square(x); return s.twice() + s.half + Square.UNIT.area() + (s.isShape && s instanceof Shape ? 1 : 0); }`,
  },
  'old idioms': {
    'index.js': `function scale(x) { var by = arguments.length > 1 && arguments[1] !== void 0 ? arguments[1] : 3; return x * by; }
      function pick(x, options, out) {
        options = options || {};
        if (out === undefined) out = [0, 0];
        var mode = options.mode || 'add';
        switch (mode) { case 'add': out[0] = x + 1; break; case 'neg': out[0] = -x; break; default: throw new Error(mode); }
        return out;
      }
      export function f(x) {
        for (var i = 0, sum = 0; i < 3; i++) { var kept; if (i === 0) kept = x; sum += kept; }
        if (x > 0) { var y = 1; } else { var y = 2; }
        var mine = [5, 5];
        pick(x, { mode: 'neg' }, mine);
        var grown = []; grown[1] = x; if (x > 0) grown[3] = 2;
        return grown.length + grown[1] + (grown[3] || 0) + sum + i + y + scale(x) + scale(x, 2) + pick(x)[0] + mine[0] + (typeof x === 'number') + (x < 0) * 6;
      }`,
  },
  'scratch objects': {
    'index.js': `const t = new Float32Array(3), state = { gain: 2, last: { x: 0 } };
      export function f(x) { t[0] = x; if (x > 0) t[1] = 1; else t[1] = 2; state.last.x = t[0] * t[1]; return state.last.x * state.gain + t[2]; }`,
  },
  'objects that change after they got another name': {
    'index.js': `import table from './table.js'; import Shape from './shape.js'; import './first.js'; import './second.js';
      const inner = [1], outer = { inner }; inner[0] = 4;
      const held = [1], holder = { held: held || [] }; holder.held[0] = 6;
      export const f = (x) => x + table[0] + outer.inner[0] * 10 + held[0] * 100 + new Shape().size();`,
    'table.js': 'const table = [1]; export default table; table[0] = 2;',
    'shape.js': 'class Shape { size() { return 0; } } export default Shape;',
    'first.js': "import Shape from './shape.js';          Shape.prototype.size = () => 1000;",
    'second.js': "import S from './shape.js'; S.prototype.size = () => 2000;",
  },
  'standard objects at build time': {
    'index.js': `const cache = new Map([[NaN, 1], [Float32Array, 2], ['gone', 3]]), seen = new Set([1]);
      cache.delete('gone'); cache.set(NaN, 5);
      for (const n of seen) if (n < 4) seen.add(n + 1).add(1);
      const sizes = new Map([[1, 10], [2, 20]]), options = { a: 1, b: 2 }; delete options.a;
      globalThis.libSettings = globalThis.libSettings || { gain: globalThis.Math.sqrt(9) };
      const { gain } = globalThis.libSettings, [, hex] = /^#([0-9a-f]+)$/i.exec('#1F');
      function count() { return [].slice.call(arguments, 1).length + Object.prototype.toString.call(arguments[0]).length; }
      const add = function (a, b) { return this.k + a + b; }.bind({ k: 1 }, 2);
      const K = [...cache.values()].join('') * 1 + Array.from(seen).length + Object.keys(options).length + gain
        + parseInt(hex, 16) + count([], 1, 2) + 'a-b'.replace(/-/g, (dash) => dash + dash).length + add(3);
      export const f = (x) => K + add(x) + (sizes.get(Math.ceil(x)) ?? 0) + (seen.has(Math.ceil(x)) ? 100 : 0);`,
  },
  'lazy initialisation': {
    'index.js': `let table, ready = false; const squares = [];
      function prepare() { for (var i = 0; i < 4; i++) squares.push(i * i); ready = true; }
      const scale = (() => { let apply = null, k = 3; return (x) => (apply || (apply = (y) => y * k))(x); })();
      export function f(x) {
        if (table === undefined) table = [5, 6].map((n) => n * 2);
        if (!ready) prepare();
        return table[x > 0 ? 1 : 0] + squares[Math.ceil(x) + 1] + scale(x);
      }`,
  },
  'scratch variables, strings and booleans': {
    'index.js': `var t; const state = { mode: 'none', isSet: false };
      const line = (() => { let a = 0, b = 0; return { set(p, q) { a = p; b = q; }, at: (x) => a * x + b }; })();
      export function f(x) {
        t = x * 2; line.set(t, 1); state.mode = 'twice'; state.isSet = x > 0;
        return line.at(t) + (state.mode === 'twice' && state.isSet ? 10 : 0);
      }`,
  },
  'tests of what a value is': {
    'index.js': `function Point(x) { if (!(this instanceof Point)) return new Point(x); this.x = x; }
      const tag = (value) => Object.prototype.toString.call(value), positive = (x) => { if (x > 0) return x; };
      function first(value) { return value.length > 1 ? value[0] : 'x' in Point(value) ? Point(value).x : 0; }
      function rest() { return Array.prototype.slice.call(arguments, 1); }
      export const f = (x) => first(x) + first([x, 1]) + Math.max.apply(null, rest(9, x, 0)) + (typeof positive(x) === 'number') * 10
        + tag(x).length + tag([x]).length + tag(null).length + tag(new Float32Array(2)).length + ({ x } instanceof Point)
        + ([x] instanceof Array) + ArrayBuffer.isView([x]) + Object.prototype.hasOwnProperty.call({ x }, 'x');`,
  },
  'a class that extends Array': {
    'index.js': `class Pair extends Array {
        constructor(a, b) { super(0, 0); this[0] = a; this[1] = b; }
        scale(k) { for (let i = 0; i < this.length; i++) this[i] *= k; return this; }
      }
      const BASE = new Pair(1, 2).scale(3), ONES = new Pair(0, 0).fill(1);
      export function f(x) {
        const pair = new Pair(x, 5).scale(x), [a, b] = pair.reverse();
        let sum = 0; for (const each of pair) sum += each;
        return a - b + sum + BASE[x > 0 ? 1 : 0] + ONES[1] + pair.reduce((p, q) => p * q);
      }`,
  },
  'a counted loop over objects and functions': {
    'index.js': `class Cell { constructor() { this.n = 0; } }
      const cells = [new Cell(), new Cell(), new Cell()], rules = [(x) => x, (x) => x * x, () => 7];
      export function f(x) {
        for (var i = 0, n = cells.length; i < n; i++) cells[i].n = rules[i](x);
        let sum = 0;
        for (let k = 2; k >= 0; k--) { if (cells[k].n < 0) break; if (k === 1 && x > 1) continue; sum += cells[k].n; }
        return sum;
      }`,
  },
  CommonJS: {
    'index.js': `'use strict'; Object.defineProperty(exports, '__esModule', { value: true }); exports.f = exports.K = void 0;
      var util = require('./util'), data = require('./data.json');
      exports.K = 4; exports.f = f;
      function f(x) { return (0, util.twice)(x) + exports.K + util(x) + data.k; }`,
    'util.js': 'module.exports = function (x) { return x + 1; }; module.exports.twice = (x) => x * 2;',
    'data.json': '{ "k": 9 }',
  },
  UMD: {
    'index.js': `(function (global, factory) {
        typeof exports === 'object' && typeof module !== 'undefined' ? factory(exports) : factory(global.lib = {});
      })(this, function (exports) { var K = 3; function f(x) { return x * K; } K++; exports.f = f; });`,
  },
};

function write(directory: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
}

async function resultOf(source: Files): Promise<number[]> {
  const o = cpu.buffer(f32, X.length);
  cpu.run((await loadKernels(source, { targets: ['cpu'] })).subject, { threads: 1 }, cpu.buffer(f32, X), o);
  return [...(await o.read())];
}

test.each(Object.entries(PACKAGES))('%s', async (name, files) => {
  const directory = join(root, name);
  write(directory, inPackage(files));
  const expected = onHost("import { f } from 'lib';", 'for (let k = 0; k < 4; k++) o[k] = f(x[k]);', directory);
  expect(await resultOf(project(files))).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test("a package's types are loaded where a parameter or an export needs them", async () => {
  const files = {
    'index.js': 'export const make = (gain) => ({ gain });',
    'index.d.ts': 'export interface Setting { gain: number } export declare function make(gain: number): Setting;',
  };
  const top = "import { make, type Setting } from 'lib';";
  const taking = `${top} export const taking = kernel((s: Setting, o: f32[]) => { o[0] = make(s.gain).gain; });`;
  expect(await diagnosticsOf(project(files, '', taking))).toEqual([]);

  const directory = join(root, 'typed');
  write(directory, project(files, 'o[0] = unit().gain;', `${top} export const unit = () => make(1);`));
  const built = await compile({ root: directory, inputs: ['main.kernel.ts'], targets: ['cpu'] });
  expect(built.files['main.kernel.d.ts']).toContain('unit: () => Setting');
  write(directory, project(files, 'o[0] = unit().gain;', `${top} export const unit = (): Setting => make(1);`));
  const annotated = await compile({ root: directory, inputs: ['main.kernel.ts'], targets: ['cpu'] });
  expect(annotated.files['main.kernel.d.ts']).toMatch(/import { type Setting } from "lib"[^]*unit: \(\) => Setting/);
});

test('a compiled kernel library gives its constants and helpers', async () => {
  const library = join(root, 'library');
  write(library, {
    'lib.kernel.ts': `import { globalId, kernel, length, vec2f, type f32 } from 'typekernel';
      export const GAIN = 3, TABLE = [1, 2].map((k) => k * GAIN);
      export const reach = (x: f32): f32 => length(vec2f(x, 0)) * TABLE[1];
      export const apply = kernel((data: f32[]) => { data[globalId.x] = reach(data[globalId.x]); });`,
  });
  const { files } = await compile({ root: library, inputs: ['.'], targets: ['cpu'] });
  const source = project(
    files as Files,
    'o[0] = reach(x[2]) + GAIN;',
    "import { GAIN, reach } from 'lib/lib.kernel.js';",
  );
  expect((await resultOf(source))[0]).toBe(6);
});

test.each([
  ['TK1008', 'let seed = 1; export const f = (x) => x + seed++;'],
  ['TK1008', 'const state = { sum: 0 }; export const f = (x) => (state.sum += x);'],
  ['TK1008', 'const t = [0]; export function f(x) { if (x > 0) t[0] = x; return t[0]; }'],
  ['TK1008', 'const t = [0]; export function f(x) { const old = t[0]; t[0] = x; return old; }'],
  [
    'TK1008',
    "const s = { mode: 'a' }; export function f(x) { const was = s.mode === 'a'; s.mode = 'b'; return was ? x : 0; }",
  ],
  [
    'TK1008',
    'const s = { used: false }; export function f(x) { const k = s.used ? 2 : 1; s.used = true; return k * x; }',
  ],
  ['TK1008', 'const s = {}; export function f(x) { const k = s.last === undefined ? 0 : 1; s.last = x; return k; }'],
  ['TK1008', 'let first; export function f(x) { if (!first) first = x; return first; }'],
  ['TK1008', 'let seen = false; export function f(x) { if (!seen) { seen = true; return 0; } return x; }'],
  ['TK1106', 'const k = globalThis.process.pid; export const f = (x) => x * k;'],
  ['TK1009', 'var k = 1; k = process.pid; export const f = (x) => x * k;'],
  ['TK1009', "const fs = require('node:fs'); const k = fs.readFileSync('x').length; exports.f = (x) => x * k;"],
  ['TK1106', "const k = f.constructor('return 1')(); export function f(x) { return x * k; }"],
  ['TK1001', 'export const f = (x) => x +* 2;'],
])('%s refuses %s', async (code, text) => {
  const [error] = await diagnosticsOf(project({ 'index.js': text }));
  expect(error).toMatchObject({ code, file: 'node_modules/lib/index.js' });
  expect(error.notes.at(-1)).toMatchObject({ file: 'main.kernel.ts', line: 2 });
});

test("an error and a warning show every call from the user's line", async () => {
  const chain = (last: string) => ({
    'index.js': `${[...'fabcde'].map((name, k) => `export const ${name} = (x) => ${'abcdeg'[k]}(x);`).join('\n')}
      const g = (x) => ${last};`,
  });
  const calls = [...'gedcbaf'].map((name) => `${name} is called here`);
  const [error] = await diagnosticsOf(project(chain('Math.random()')));
  const [warning] = await warningsOf(project(chain('(x * 1103515245 + 12345) % 2147483647'), 'o[0] = f(x[0] | 0);'));
  for (const { notes } of [error, warning]) {
    expect(notes.slice(-7).map(({ message }) => message)).toEqual(calls);
    expect(notes.at(-1)).toMatchObject({ file: 'main.kernel.ts', line: 2 });
  }
});

test.each([
  ['class A { static n = 1; } A.n = 2;', 'A.n'],
  ['class A { static n = 1; static next() { return this.n++; } }', 'A.n'],
  ["import { TABLE } from 'lib'; TABLE[0] = 5;", 'TABLE[0]'],
])('what the host changes is refused: %s', async (top, use) => {
  const files = { 'index.js': 'export const TABLE = [1];', 'index.d.ts': 'export declare const TABLE: number[];' };
  expect(await diagnosticsOf(project(files, `o[0] = ${use};`, top))).toMatchObject([{ code: 'TK1008' }]);
});

const SETTINGS = {
  'index.js': `export const settings = { gain: 1, title: '', setGain(gain) { this.gain = gain; } };
    let bias = 0; const _t = [0];
    function store(value) { bias = value; }
    export function setBias(value) { store(value); }
    export function f(x) { _t[0] = x; return _t[0] * settings.gain + bias; }`,
};

test.each([
  ['settings.gain = 2;', 1],
  ['export const later = () => lib.settings.setGain(2);', 1],
  ['setBias(1);', 1],
  ["settings.title = 'a'; f(1);", 0],
])('a change to a package is warned of if a kernel reads it: %s', async (change, count) => {
  const top = `import { f, setBias, settings } from 'lib'; import * as lib from 'lib'; ${change}`;
  const warning = { code: 'TK1510', file: 'main.kernel.ts', line: 1 };
  expect(await warningsOf(project(SETTINGS, undefined, top))).toMatchObject(Array(count).fill(warning));
});

test.each([
  ["import { setBias } from 'lib'; setBias(1);", 1],
  ["import * as lib from 'lib'; lib.settings.gain = 2;", 1],
  ["import { f, settings } from 'lib'; settings.title = 'a'; f(1); // setBias(1)", 0],
])('so is one in a file that no kernel imports: %s', async (main, count) => {
  const warning = { code: 'TK1510', file: 'src/main.ts', line: 1 };
  expect(await warningsOf({ ...project(SETTINGS), 'src/main.ts': main })).toMatchObject(Array(count).fill(warning));
  expect(await warningsOf({ ...project(SETTINGS), 'dist/main.js': main })).toEqual([]);
});

test("a constant may work in a package's variable, but not leave something there for others", async () => {
  const files = {
    'index.js': `let at = 0;
      export function count(text) { at = 0; while (at < text.length) at++; return at; }
      export const last = () => at, next = () => ++at;`,
  };
  const errorsOf = (top: string, body: string) =>
    diagnosticsOf(project(files, `o[0] = ${body};`, `import { count, last, next } from 'lib'; ${top}`));
  expect(await errorsOf("const A = count('ab'), B = count('c');", 'A + B')).toEqual([]);
  expect(await errorsOf("const A = count('ab');", 'A + last()')).toMatchObject([{ code: 'TK1008' }]);
  expect(await errorsOf("const A = count('ab');", 'last() + A')).toMatchObject([{ code: 'TK1008' }]);
  expect(await errorsOf('const A = next();', 'A')).toMatchObject([{ code: 'TK1008' }]);
});

test("a package's declarations are read as far as fields and results lead, and whole if an export shows more", async () => {
  const files = {
    'index.js': 'export class Body { mass = 1; push() {} }',
    'index.d.ts': "export * from './body.js'; export * from './base.js'; export * from './force.js';",
    'base.d.ts': 'export interface Base { id: number }',
    'force.d.ts': 'export interface Force { size: number }',
    'body.d.ts': `import type { Base } from './base.js'; import type { Force } from './force.js';
      export interface Item extends Base { mass: number }
      export declare class Body { mass: number; push(force: Force): void }`,
  };
  const source = `import { kernel } from 'typekernel'; import { Body, type Item } from 'lib';
    export const push = new Body().push;
    export const k = kernel((items: Item[]) => { items[0].mass = new Body().mass + items[0].id; });`;
  const result = await compile({ root, files: { ...inPackage(files), 'main.kernel.ts': source } });
  expect(result.errors).toEqual([]);
  expect(JSON.stringify(result.files)).toMatch(/force: import\(.{1,30}\)\.Force/);
});

test('a bundle is cut only at its own declarations', () => {
  const decoys =
    'const s = `\nfunction no() {} ${`}`}`, r = /[/}]class No {/, d = 4 / 2, q = "}"; /* class No {} */ x = function no() {};';
  const text = `${decoys}\nclass A { b() { function no() {} } } A.b = 1; export function c(d = {}) {}${' '.repeat(20_000)}`;
  const declared = piecesOf(text).filter(({ declares }) => declares);
  expect(declared.map(({ start, end }) => text.slice(start, end))).toEqual([
    'class A { b() { function no() {} } }',
    'export function c(d = {}) {}',
  ]);
});
