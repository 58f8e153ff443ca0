import { describe, expect, test } from 'vitest';
import { compile } from '../../compiler/index.js';
import { Project } from '../support/project.js';

const kernelUsing = (specifier: string) => `import { globalId, kernel, type f32 } from 'typekernel';
import { shift } from '${specifier}';
export const move = kernel((values: f32[]) => {
  values[globalId.x] = shift(values[globalId.x]);
});
`;
const HELPER = 'export const shift = (x: number): number => x + 4321;\n';
const DECLARED = 'export declare const shift: (x: number) => number;\n';
/** What a package would run on the host. A kernel must get the source instead. */
const BUILT = 'export const shift = (x) => x + 1;\n';

const json = JSON.stringify;
const tsconfig = (compilerOptions: object, rest = {}) => json({ compilerOptions, ...rest });
const targets = ['wgsl'] as const;

/** The import that a kernel in src/ makes, and the files that should lead it to `HELPER`. */
const LAYOUTS: Record<string, [string, Record<string, string>]> = {
  'no tsconfig and no extension': ['./helper', { 'src/helper.ts': HELPER }],
  'a folder with an index': ['./helpers', { 'src/helpers/index.ts': HELPER }],
  'a .ts extension': ['./helper.ts', { 'src/helper.ts': HELPER }],
  'an .mts file': ['./helper.mjs', { 'src/helper.mts': HELPER }],
  'names outside ASCII': ['./größe 大/hélper.js', { 'src/größe 大/hélper.ts': HELPER }],
  'nodenext with the strictest options': [
    './helper.js',
    {
      'src/helper.ts': HELPER,
      'tsconfig.json': tsconfig({ module: 'nodenext', noUncheckedIndexedAccess: true, verbatimModuleSyntax: true }),
    },
  ],
  'loose options from TypeScript 5': [
    'lib/helper',
    {
      'src/lib/helper.ts': HELPER,
      'tsconfig.json': tsconfig({
        target: 'es5',
        moduleResolution: 'node',
        baseUrl: 'src',
        strict: false,
        lib: ['es5'],
      }),
    },
  ],
  'options from a later TypeScript': [
    './helper.js',
    { 'src/helper.ts': HELPER, 'tsconfig.json': tsconfig({ target: 'es2040', checkers: 4, types: ['missing'] }) },
  ],
  'paths in an extended tsconfig with comments and a BOM': [
    '@/helper',
    {
      'lib/helper.ts': HELPER,
      'tsconfig.json': '\uFEFF{\r\n  // ours\r\n  "extends": "./config/base",\r\n}',
      'config/base.json': '{ /* shared */ "compilerOptions": { "paths": { "@/*": ["../lib/*"] }, } }',
    },
  ],
  'a tsconfig that extends a package': [
    '~/helper',
    {
      'lib/helper.ts': HELPER,
      'tsconfig.json': json({ extends: ['@company/tsconfig/base.json'] }),
      'node_modules/@company/tsconfig/base.json': tsconfig({ paths: { '~/*': ['${configDir}/lib/*'] } }),
    },
  ],
  "a tsconfig that only references others, as Vite's templates have": [
    '@/helper',
    {
      'src/helper.ts': HELPER,
      'tools/helper.ts': BUILT,
      'tsconfig.json': json({
        files: [],
        references: [{ path: './tsconfig.node.json' }, { path: './tsconfig.app.json' }],
      }),
      'tsconfig.node.json': tsconfig({ paths: { '@/*': ['./tools/*'] } }, { include: ['tools'] }),
      'tsconfig.app.json': tsconfig({ paths: { '@/*': ['./src/*'] } }, { include: ['src'] }),
    },
  ],
  "a referenced project's output": [
    '../maths/dist/index.js',
    {
      'tsconfig.json': json({ references: [{ path: './maths' }], include: ['src'] }),
      'maths/tsconfig.json': tsconfig({ composite: true, rootDir: 'src', outDir: 'dist' }),
      'maths/src/index.ts': HELPER,
      'maths/dist/index.js': BUILT,
      'maths/dist/index.d.ts': DECLARED,
    },
  ],
  'the imports of package.json': [
    '#helper',
    { 'lib/helper.ts': HELPER, 'package.json': json({ imports: { '#helper': './lib/helper.ts' } }) },
  ],
  'a type error in another file, and in this one': [
    './helper.js',
    { 'src/helper.ts': `${HELPER}export const wrong: string = 1;`, 'src/other.ts': 'const = nonsense' },
  ],
  ...Object.fromEntries(
    Object.entries({
      'exports its source': [{ exports: './src/index.ts' }, {}],
      'has a source condition': [
        { exports: { types: './dist/index.d.ts', source: './src/index.ts', default: './dist/index.js' } },
        {},
      ],
      'has a source field': [{ main: 'dist/index.js', source: 'src/index.ts' }, {}],
      'has declaration maps': [
        { exports: './dist/index.js' },
        { 'node_modules/maths/dist/index.d.ts.map': json({ version: 3, sources: ['../src/index.ts'] }) },
      ],
    }).map(([name, [manifest, more]]) => [
      `a package that ${name}`,
      [
        'maths',
        {
          'node_modules/maths/package.json': json({ name: 'maths', type: 'module', ...manifest }),
          'node_modules/maths/src/index.ts': `export { shift } from './shift.js';`,
          'node_modules/maths/src/shift.ts': HELPER,
          'node_modules/maths/dist/index.js': BUILT,
          'node_modules/maths/dist/index.d.ts': DECLARED,
          ...more,
        },
      ],
    ]),
  ),
};

describe('a kernel finds its helper with', () => {
  test.each(Object.entries(LAYOUTS))('%s', async (_, [specifier, files]) => {
    const { root } = new Project({ 'src/move.kernel.ts': kernelUsing(specifier), ...files }, []);
    const result = await compile({ root, inputs: ['src'], targets });
    expect(result.errors).toEqual([]);
    expect(result.files['move/move.wgsl']).toContain('4321');
  });

  test('a symlinked package, whose own imports start from where it really is', async () => {
    const project = new Project({
      'app/move.kernel.ts': kernelUsing('maths'),
      'store/maths/package.json': json({ name: 'maths', exports: './index.ts' }),
      'store/maths/index.ts': `export { shift } from 'inner';`,
      'store/node_modules/inner/index.ts': HELPER,
    });
    project.link('app/node_modules/maths', project.path('store/maths'));
    const { files } = await compile({ root: project.path('app'), targets });
    expect(files['move/move.wgsl']).toContain('4321');
  });
});

describe('compile', () => {
  const files = { 'move.kernel.ts': kernelUsing('./helper.js'), 'helper.ts': HELPER };
  const inMemory = (sources: Record<string, string>) => compile({ root: '/nowhere', files: sources, targets });

  test('gives the same from memory as from the disk', async () => {
    const result = await inMemory(files);
    expect(result.kernels).toMatchObject([{ name: 'move', directory: 'move', reflection: { version: 1 } }]);
    expect(await compile({ root: new Project(files).root, targets })).toEqual(result);
  });

  test('gives the same for CRLF and a BOM, in output and in errors', async () => {
    const asWindows = (sources: Record<string, string>) =>
      Object.fromEntries(
        Object.entries(sources).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
      );
    const [clean, windows] = [await inMemory(files), await inMemory(asWindows(files))];
    // A source map holds the source's own text.
    expect({ ...windows.files, 'move.kernel.js.map': '' }).toEqual({ ...clean.files, 'move.kernel.js.map': '' });

    const broken = { ...files, 'helper.ts': HELPER.replace('4321', 'Date.now()') };
    const { errors } = await inMemory(broken);
    expect(errors).toMatchObject([{ file: 'helper.ts', line: 1, column: 49 }]);
    expect((await inMemory(asWindows(broken))).errors).toEqual(errors);
  });

  test("a package's JavaScript is compiled, and one with types alone is an error at the call", async () => {
    const typed = { 'move.kernel.ts': kernelUsing('maths'), 'node_modules/maths/index.d.ts': DECLARED };
    expect(await inMemory({ ...typed, 'node_modules/maths/index.js': BUILT })).toMatchObject({
      errors: [],
      kernels: [{ name: 'move' }],
    });
    const { errors } = await inMemory(typed);
    expect(errors).toMatchObject([{ file: 'move.kernel.ts', line: 4, message: expect.stringContaining('shift') }]);
  });

  test.each([
    ['broken JSON', '{\n  "compilerOptions": { "strict" true }\n}', 2],
    ['a missing base', '{ "extends": "./missing.json" }', 1],
  ])('a tsconfig with %s is TK4001', async (_, text, line) => {
    const { errors } = await inMemory({ ...files, 'tsconfig.json': text });
    expect(errors).toMatchObject([{ code: 'TK4001', file: 'tsconfig.json', line }]);
  });

  test('an export whose type cannot be written down is TK4002', async () => {
    const hidden = 'export const Thing = class { private secret = 1; };';
    const { errors } = await inMemory({ ...files, 'move.kernel.ts': files['move.kernel.ts'] + hidden });
    expect(errors).toMatchObject([{ code: 'TK4002', line: 6 }]);
  });

  test('the modules that a kernel file still needs come with it, linked by relative paths', async () => {
    const project = new Project({
      'tsconfig.json': tsconfig({ paths: { '@/*': ['./shared/*'] } }),
      'shared/helper.ts': `${HELPER}export interface Options { by: number }`,
      'src/deep/move.kernel.ts': `${kernelUsing('@/helper')}export const onHost = (o: import('@/helper').Options) => shift(o.by);`,
      'src/all.kernel.ts': `export * from './deep/move.kernel';`,
    });
    const { files: output } = await compile({ root: project.root, inputs: ['src/all.kernel.ts'], targets });
    expect(output['all.kernel.js']).toContain(`"./deep/move.kernel.js"`);
    expect(output['deep/move.kernel.js']).toContain(`"../_.._/shared/helper.js"`);
    expect(output['deep/move.kernel.d.ts']).toContain(`import("../_.._/shared/helper.js").Options`);
    expect(output['deep/move.kernel.d.ts']).toContain(`import("typekernel").Kernel<[values: f32[]]>`);
    expect(output['_.._/shared/helper.js']).toContain('x + 4321');
    expect(output['_.._/shared/helper.d.ts']).toContain('interface Options');
  });

  test('a missing input rejects', async () => {
    await expect(compile({ root: '/nowhere', inputs: ['src'] })).rejects.toThrow('There is no file or folder "src"');
  });
});
