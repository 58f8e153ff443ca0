import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pipelineOptions } from '../../compiler/compiler.js';
import type { Diagnostic } from '../../compiler/diagnostics/diagnostic.js';
import { compile } from '../../compiler/index.js';
import { builtin, literal } from '../../compiler/ir/build.js';
import type { Expr } from '../../compiler/ir/nodes.js';
import { F32, I32 } from '../../compiler/ir/types.js';
import { emitKernel } from '../../compiler/pipeline.js';
import { diagnosticsOf, lowerKernels } from '../support/compile.js';

const MAIN = `import { kernel, type f32 } from 'typekernel';
import { helper } from './helper.js';
export const k = kernel((out: f32[]) => { out[0] = helper(out[1]); });`;
const HELPER = 'export const helper = (x: number) => x * 2;\n';

describe('a syntax error', () => {
  test.each([
    '<<<<<<< HEAD\nconst a = 1;\n=======\nconst b = 2;\n>>>>>>> other',
    'function f() { return 2 3 + ; }',
    'function f() { const a = 1; const a = 2; }',
    'function f(a: number) { let a = 1; }',
    'function f(a: number, a: number) {}',
    'function f() {} function f() {}',
    'let a; var a;',
    'enum E { A } const E = 1;',
    "import { clamp } from 'typekernel'; function clamp() {}",
    "import { clamp } from 'typekernel'; export const clamp = 1;",
    "import { clamp, mix as clamp } from 'typekernel';",
    'const a = 1; export { a, a };',
    'export default 1; export default 2;',
    'function f() { const a; }',
    'function f() { break; }',
    'function f() { for (;;) continue missing; }',
    'function f() { a: a: for (;;); }',
    'function f(x: number) { switch (x) { default: default: } }',
    'function f(x: number) { if (x) const y = 1; }',
    'function f(x: number) { x + 1 = 2; }',
    'function f(x: number) { (x * 2)++; }',
    'function f(x: number) { return x ?? 1 || 2; }',
    'function f(x: number) { return -x ** 2; }',
    'function f(x: number) { return { x = 1 }; }',
    'function f(...a: number[], b: number) {}',
    'function f() { await 1; }',
    'const static = 1;',
    'const a = 017;',
    'return;',
  ])('is found in a helper: %s', async (line) => {
    const [first] = await diagnosticsOf({ 'main.kernel.ts': MAIN, 'helper.ts': HELPER + line });
    expect(first).toMatchObject({ code: 'TK1001', file: 'helper.ts', line: 2 });
  });

  test.each([
    ['main.kernel.ts', { 'main.kernel.ts': MAIN.replace('{ out', '{ let a = 1; let a = 2; out'), 'helper.ts': HELPER }],
    ['helper.js', { 'helper.js': 'export function helper(x) { let a = 1; let a = 2; return a; }' }],
    ['far.ts', { 'helper.ts': `export * from './far.js';`, 'far.ts': `${HELPER}}` }],
    ['data.json', { 'helper.ts': `import data from './data.json';\n${HELPER}`, 'data.json': '{ "a": 1 2 }' }],
  ])('is found in %s', async (file, files) => {
    expect((await diagnosticsOf({ 'main.kernel.ts': MAIN, ...files }))[0]).toMatchObject({ code: 'TK1001', file });
  });

  test('is not seen in what TypeScript allows', async () => {
    const helper = `import { Shape } from './shape.js';
      import { vec3f, createDevice, type Device } from 'typekernel';
      const Shape = 1;
      export function helper(x: number): number;
      export function helper(x: boolean): number;
      export function helper(x: any) { const y = 2; { const y = 3; } return x * y; }
      export namespace helper { export const version = 1; }
      interface Point { x: number } interface Point { y: number } const Point = 1;
      type Size = number; function Size() {}
      enum Kind { A } enum Kind { B = 1 }
      var old = 1; var old = 2;
      class Box { #held = 1; static held = 2; get held() { return this.#held; } set held(x) { this.#held = x; } }
      declare const later: number;
      declare global { interface Window { mine: number } }
      for await (const part of [await Promise.resolve(/{a]/)]) document.title = \`\${part}\`;`;
    const files = { 'main.kernel.ts': MAIN, 'helper.ts': helper, 'shape.ts': 'export interface Shape { a: 1 }' };
    expect(await diagnosticsOf(files)).toEqual([]);
  });
});

describe('an unknown name or option', () => {
  test('is no error in an import of a type that nothing uses', async () => {
    const files = { 'main.kernel.ts': MAIN.replace('type f32', 'type f32, type f128'), 'helper.ts': HELPER };
    expect(await compile({ root: '/nowhere', files })).toMatchObject({ errors: [], kernels: [{ name: 'k' }] });
  });

  const IMPORTS = `import { array, kernel, struct, vec2f, type f32, type Image2D, type Texture2D } from 'typekernel';\n`;
  const sampling = (options: string) =>
    `export const k = kernel((t: Texture2D, o: f32[]) => { o[0] = t.sample(vec2f(0), ${options}).x; });`;
  const using = (body: string) => `export const k = kernel((o: f32[]) => { ${body} });`;

  // `«` marks where the error points.
  test.each([
    [`export const k = kernel((a: «Image2D<'banana'>) => {});`, /TK1105.*"banana".*rgba8unorm/],
    [`type Of<F> = Image2D<F>; export const k = kernel((a: «Of<'r32flaot'>) => {});`, /mean 'r32float'/],
    [`const f = (a: «Image2D<'rgb'>) => {}; export const k = kernel((a: Image2D<'r32float'>) => f(a));`, /"rgb"/],
    [sampling(`«{ filtre: 'nearest' }`), /TK1107.*no option filtre.*filter and address/],
    [sampling(`«{ filter: 'nearest', wrap: 'repeat' }`), /no option wrap/],
    [sampling(`«{ address: 'wrap' }`), /address of sample cannot be "wrap".*'repeat'/],
    [sampling(`«'nearest'`), /object of options/],
    [`const how = { filtre: 'nearest' }; ${sampling('«how')}`, /no option filtre/],
    [`export const k = «kernal((o: f32[]) => {});`, /TK1009.*kernal.*mean kernel/],
    [`export const k = «compute({ workgroupSize: 4 }, (o: f32[]) => {});`, /compute is not declared/],
    [`export const all = { k: «Kernel(() => {}) };`, /mean kernel/],
    [`import { «kernal } from 'typekernel';`, /'typekernel' does not export kernal.*mean kernel/],
    [`import «tk from 'typekernel';`, /no default export/],
    [`import type { «f128 } from 'typekernel'; export type Wide = f128;`, /does not export f128/],
    [`export { «sorted } from 'typekernel/primitives';`, /does not export sorted.*mean sort/],
    [`import * as tk from 'typekernel'; export const k = tk.«kernal(() => {});`, /does not export kernal/],
    [`export const k = kernel((o: «u32[]) => {});`, /TK1009.*type u32 is not.*import \{ u32 \}/],
    [`interface Cell { count: «u32 }\nexport const k = kernel((o: Cell[]) => {});`, /import \{ u32 \}/],
    [`interface Cell { count: «u32 }\nexport const Cell = struct<Cell>();`, /import \{ u32 \}/],
    [`export const k = kernel((o: «Atomic<f32>[]) => {});`, /import \{ Atomic \}/],
    [`interface Cell extends «Base { a: f32 }\nexport const k = kernel((o: Cell[]) => {});`, /type Base/],
    [`const half = (x: «u32) => x / 2;\n${using('o[0] = half(1);')}`, /import \{ u32 \}/],
    [`const half = (x: f32): «Banana => x / 2;\n${using('o[0] = half(1);')}`, /type Banana/],
    [`const id = <T>(x: T) => x;\n${using('o[0] = id<«i32>(1);')}`, /import \{ i32 \}/],
    [`import type { Size } from './nowhere.js'; ${using('const n: «Size = 1;')}`, /no type Size .* in '.\/nowhere.js'/],
    [using('let n: «numbr = 1;'), /mean number/],
    [using('o[0] = 1 as «i32;'), /import \{ i32 \}/],
    [using('const a = array<«u32>(4);'), /import \{ u32 \}/],
  ])('%s', async (marked, said) => {
    const before = (IMPORTS + marked).split('«')[0].split('\n');
    const reports = await diagnosticsOf(IMPORTS + marked.replace('«', ''));
    expect(reports).toMatchObject([{ line: before.length, column: before.at(-1)!.length + 1 }]);
    expect(`${reports[0].code} ${reports[0].message} ${reports[0].fix}`).toMatch(said);
  });

  test('`kernel` itself may be the name that is not imported', async () => {
    expect(await diagnosticsOf('export const k = kernel(() => {});')).toMatchObject([
      { fix: expect.stringContaining('import { kernel }') },
    ]);
  });

  test("the host's globals, global types and shared objects of settings are none", async () => {
    const main = `${IMPORTS}import type { Theme } from 'virtual:theme';
      const timer = setTimeout(() => {}, 1);
      const frame = requestAnimationFrame((time: f32) => {});
      const settings = { filter: 'nearest', gain: 2 } as const;
      interface Look { gain: Metres; delay: GLfloat; theme?: Theme }
      const gainOf = (look: Look) => look.gain;
      ${sampling('settings').replace('.x;', '.x * gainOf({ gain: 2, delay: 0 });')}`;
    expect(await diagnosticsOf({ 'main.kernel.ts': main, 'globals.d.ts': 'type Metres = number;' })).toEqual([]);
  });

  test('all that the package exports can be imported', async () => {
    const names = readFileSync(new URL('../tools/exports.txt', import.meta.url), 'utf8').match(
      /(?<=^typekernel )\w+/gm,
    );
    expect(await diagnosticsOf(`import { ${names} } from 'typekernel';`)).toEqual([]);
  });
});

describe('a chain of 4,000', () => {
  const chain = (link: (k: number) => string, between: string) =>
    Array.from({ length: 4000 }, (_, k) => link(k)).join(between);
  const build = (line: string) => {
    const main = `import { kernel, vec2f, type f32 } from 'typekernel';\nconst x: number = 1;\n${line}`;
    return compile({ files: { 'main.kernel.ts': main }, targets: ['wgsl'] });
  };

  test.each([
    ['terms', chain(() => 'x', ' + ')],
    ['conditions', `${chain((k) => `x > ${k}`, ' && ')} ? 1 : 0`],
    ['powers', chain(() => 'x', ' ** ')],
    ['methods', `vec2f(x)${chain(() => '.add(1)', '')}.x`],
    ['branches', `(() => { ${chain((k) => `if (x === ${k}) return ${k};`, ' else ')} return 0; })()`],
  ])('%s builds, or is refused at its line', async (_, expression) => {
    for (const line of [
      `export const k = kernel((out: f32[], x: f32) => { out[0] = ${expression}; });`,
      `export const C = ${expression}; export const k = kernel((out: f32[]) => { out[0] = C; });`,
    ]) {
      const { errors, kernels } = await build(line);
      expect(errors.map(({ code, line }) => `${code} ${line}`)).toEqual(kernels.length > 0 ? [] : ['TK1011 3']);
    }
    expect((await build('export const k = kernel((out: f32[]) => { out[0] = x; });')).errors).toEqual([]);
  });
});

describe("the front end's IR is validated", () => {
  const [one, two] = [literal('f32', 1), literal('i32', 2)];

  test.each<[Expr, string]>([
    [two, 'is i32, but should be f32'],
    [builtin('sqrt', F32, two), 'sqrt cannot make f32 of (i32)'],
    [builtin('min', F32, one, two), 'min cannot make f32 of (f32, i32)'],
    [builtin('abs', F32, builtin('abs', I32, one)), 'abs cannot make'],
    [builtin('sqrt', F32, one, one), 'sqrt takes 1'],
    [builtin('banana', F32, one), 'no builtin banana'],
  ])('case %#', async (value, said) => {
    const { k } = await lowerKernels({ 'main.kernel.ts': MAIN, 'helper.ts': HELPER });
    const body = k.body.map((statement) => (statement.kind === 'store' ? { ...statement, value } : statement));
    const errors: Diagnostic[] = [];
    emitKernel({ ...k, body }, await pipelineOptions({ targets: [] }), errors);
    expect(errors).toMatchObject([{ code: 'TK4003', message: expect.stringContaining(said) }]);
  });
});
