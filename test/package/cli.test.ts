import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import manifest from '../../package.json' with { type: 'json' };
import * as language from '../../runtime/lang/index.js';
import { CLI, PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, factor, KERNELS, MAIN, PRINTS } from './app.js';

const TICKETS = `import { globalId, kernel, subgroupAdd, type Atomic, type f32, type u32, type vec3f } from 'typekernel';
interface Body { mass: f32; position: vec3f }
export const tickets = kernel({ workgroupSize: 64 }, (next: Atomic<u32>[], bodies: Body[], dt: f32) => {
  bodies[globalId.x].mass = subgroupAdd(next[0].add(1)) * dt;
});
`;

describe('build', () => {
  const project = new Project(APP);
  let first: Record<string, string>;

  test('writes shaders, reflection and a module, the same wherever it runs and with no absolute path', async () => {
    const { status, stdout } = await project.typekernel('build', 'src', '--out', 'lib');
    expect([status, stdout]).toEqual([0, expect.stringContaining('Wrote 2 kernels to lib')]);
    first = project.readAll('lib');
    const { targets } = JSON.parse(first['scale/scale.json']);
    const endings = { wgsl: '.wgsl', glsl430: '.comp', glsl310es: '.comp', webgl2: '.vert' };
    for (const [target, ending] of Object.entries(endings)) {
      expect(targets[target].files[0]).toMatch(new RegExp(`^scale.*\\${ending}$`));
      expect(first[`scale/${targets[target].files[0]}`]).toContain('main');
    }
    expect(JSON.stringify(first)).not.toMatch(new RegExp(`${project.root}|${packageDirectory}`));

    const deeper = new Project(Object.fromEntries(Object.entries(APP).map(([name, text]) => [`a/b/${name}`, text])));
    await deeper.output('sh', ['-c', `cd a/b && "${process.execPath}" "${CLI}" build src/scale.kernel.ts -o ../../x`]);
    expect(deeper.readAll('x')).toEqual(first);
  });

  test('the module runs with no plugin, and its types are those of the source', async () => {
    const user = `${MAIN.replace('./scale.kernel.js', './lib/scale.kernel.js')}`;
    const misuse = `export function misuse() {\n// @ts-expect-error\ndevice.run(scale, { threads: 3 }, 5);\n}`;
    project.write({ 'user.js': user, 'user-types.ts': user + misuse });
    expect(await project.node('user.js')).toBe(PRINTS);
    const tsc = join(packageDirectory, 'node_modules/typescript/bin/tsc');
    expect(await project.node(tsc, '--noEmit', '--strict', '--module', 'nodenext', 'user-types.ts')).toBe('');
  });

  test('a failed build reports every error and leaves the output as it was', async () => {
    project.write({ 'src/factor.ts': BROKEN_FACTOR, 'src/z.kernel.ts': TICKETS.replace('* dt', '* Math.random()') });
    const { status, stderr } = await project.typekernel('build', 'src', '--out', 'lib');
    expect(status).toBe(1);
    expect(stderr).toMatch(/^src\/factor\.ts:2:\d+: error TK1\d+: .*\n.*\n> 2 \| .*\n.*\^[^]*\nfix: \w/);
    expect(stderr).toMatch(/\nsrc\/z\.kernel\.ts:4:\d+: error[^]*\n2 errors\./);
    expect(project.readAll('lib')).toEqual(first);
  });

  test('what an earlier build wrote for a kernel that is gone is removed, and nothing else', async () => {
    rmSync(project.path('src/z.kernel.ts'));
    project.write({
      ...APP,
      'src/scale.kernel.ts': KERNELS.replace('neverUsed', 'renamed'),
      'lib/scale/mine.json': '{}',
    });
    await project.typekernel('build', 'src', '--out', 'lib', '--target', 'wgsl');
    const names = Object.keys(project.readAll('lib/scale'));
    expect(names).toEqual(expect.arrayContaining(['mine.json', 'renamed.json', 'renamed.wgsl', 'scale.wgsl']));
    expect(names.filter((name) => /^neverUsed|\.(comp|vert)$/.test(name))).toEqual([]);
  });

  test("a file's last kernel is removed too, and two files may not share a folder", async () => {
    const small = new Project(APP);
    const build = () => small.typekernel('build', 'src', '--target', 'wgsl', '--no-optimize');
    await build();
    small.write({ 'src/scale.kernel.ts': 'export const nothing = 1;' });
    await build();
    expect(small.readAll('out/scale')).toEqual({});
    small.write({ 'src/scale.kernel.mts': KERNELS });
    expect(await build()).toMatchObject({ status: 2, stderr: expect.stringMatching(/scale\.kernel\.mts.*Rename/) });
  });

  test('a source is never replaced', async () => {
    const script = 'export const factor = (x) => x * 2;';
    const mixed = new Project({ ...APP, 'src/factor.js': script });
    rmSync(mixed.path('src/factor.ts'));
    const { status, stderr } = await mixed.typekernel('build', 'src', '--out', 'src', '-t', 'cpu');
    expect([status, stderr]).toEqual([2, expect.stringContaining('would replace the source src/factor.js')]);
    expect(mixed.read('src/factor.js')).toBe(script);
  });

  test.each(['helper.js', 'helper.d.ts', 'scale.kernel.js.map', 'scale/scale.wgsl', 'scale/scale.json', 'scale'])(
    'a hand-written %s is never replaced, and nothing is written',
    async (name) => {
      const mine = new Project({ ...APP, [`public/${name}`]: '{}' });
      const { status, stderr } = await mine.typekernel('build', 'src', '-o', 'public', '-t', 'wgsl');
      expect([status, stderr]).toEqual([2, expect.stringContaining(`public/${name}`)]);
      expect(mine.readAll('public')).toEqual({ [name]: '{}' });
    },
  );

  test('output that was edited by hand is neither replaced nor removed', async () => {
    const edited = new Project(APP);
    const build = () => edited.typekernel('build', 'src', '-t', 'wgsl');
    await build();
    edited.write({
      'out/scale/neverUsed.wgsl': '// mine',
      'src/scale.kernel.ts': KERNELS.replace('neverUsed', 'other'),
    });
    expect([(await build()).status, edited.read('out/scale/neverUsed.wgsl')]).toEqual([0, '// mine']);
    edited.write({ 'out/helper.d.ts': '// mine' });
    expect([(await build()).status, edited.read('out/helper.d.ts')]).toEqual([2, '// mine']);
  });

  test('the output of version 0.1, which has no record of its files, is replaced', async () => {
    const stored = readFileSync(join(packageDirectory, 'test/fixtures/compiled/output-0.1.json'), 'utf8');
    const { sources, output } = JSON.parse(stored) as Record<string, Record<string, string>>;
    const edited = Object.entries(sources).map(([name, text]) => [
      name,
      text.replaceAll('1234', '4321').replace('gone', 'other'),
    ]);
    const old = new Project({ ...Object.fromEntries(edited), ...output });
    expect(await old.typekernel('build', 'src', '-t', 'wgsl')).toMatchObject({ status: 0, stderr: '' });
    expect(JSON.stringify(old.readAll('out'))).not.toMatch(/1234|gone/);
  });

  test('--watch follows helpers outside its inputs, errors and new files', async () => {
    const { 'src/factor.ts': original, ...rest } = APP;
    const helper = rest['src/helper.ts'].replace('./factor', '../shared/factor');
    const watched = new Project({ ...rest, 'src/helper.ts': helper, 'shared/factor.ts': original });
    const running = watched.start(process.execPath, [CLI, 'build', 'src', '--watch', '-t', 'wgsl']);
    const shader = () => watched.read('out/scale/scale.wgsl');
    await expect.poll(() => running.stdout, PATIENCE).toContain('Watching');

    const good = shader();
    watched.write({ 'shared/factor.ts': BROKEN_FACTOR });
    await expect.poll(() => running.stderr, PATIENCE).toContain('shared/factor.ts:2');
    expect(shader()).toBe(good);
    watched.write({ 'shared/factor.ts': factor('x * 4321') });
    await expect.poll(shader, PATIENCE).toContain('4321');
    watched.write({ 'src/new/tickets.kernel.ts': TICKETS });
    await expect.poll(() => watched.read('out/new/tickets/tickets.wgsl'), PATIENCE).toContain('atomicAdd');
    await running.stop();
  });

  test('--watch outlives deleted folders, sees imports appear, and removes the output of a renamed file', async () => {
    const watched = new Project({ 'src/deep/scale.kernel.ts': KERNELS.replace('./helper', '../../lib/maths/helper') });
    const running = watched.start(process.execPath, [CLI, 'build', 'src', '--watch', '-t', 'wgsl']);
    const helper = (value: number) => ({ 'lib/maths/helper.js': `export const scaled = (x) => x * ${value};` });
    const builds = (value: number, name = 'deep/scale') =>
      expect.poll(() => watched.read(`out/${name}/scale.wgsl`), PATIENCE).toContain(String(value));
    const fails = async (change: () => void, message: RegExp) => {
      running.stderr = '';
      change();
      await expect.poll(() => running.stderr, PATIENCE).toMatch(message);
    };

    await fails(() => {}, /scaled is not available/);
    watched.write(helper(1001));
    await builds(1001);

    // As a switch of branches does it: at once, and then with a build in between.
    rmSync(watched.path('lib'), { recursive: true });
    watched.write(helper(1002));
    await builds(1002);
    await fails(() => rmSync(watched.path('lib'), { recursive: true }), /scaled is not available/);
    watched.write(helper(1003));
    await builds(1003);
    watched.write(helper(1004));
    await builds(1004);

    const kernels = watched.read('src/deep/scale.kernel.ts');
    await fails(() => renameSync(watched.path('src'), watched.path('away')), /no file or folder "src"/);
    await fails(() => mkdirSync(watched.path('src/deep'), { recursive: true }), /no \*\.kernel\.ts file/);
    watched.write({ 'src/deep/scale.kernel.ts': kernels, ...helper(1005) });
    await builds(1005);

    renameSync(watched.path('src/deep'), watched.path('src/moved'));
    await builds(1005, 'moved/scale');
    await expect.poll(() => readdirSync(watched.path('out')), PATIENCE).toEqual(['.typekernel.json', '_.._', 'moved']);
    await running.stop();
  });

  test("the types of a module may name any of the language's types, as may those that tsc writes", async () => {
    const source = [
      `import * as tk from 'typekernel';`,
      `import { transpose, type mat3x3f, type vec3f, type Image2D, type ImageFormat, type Vec3 } from 'typekernel';`,
      `export const flip = (m: mat3x3f) => transpose(m);`,
      `export const derived = (m: mat3x3f, v: vec3f) => [m.mul(m), m[0], v.lt(1), v.xy.eq(v.zz).not(), v.xxyy.gt(0)] as const;`,
      `export const texel = <F extends ImageFormat>(image: Image2D<F>) => image.load(tk.vec2i());`,
      `export const shape = <S>(v: Vec3<S>) => v.__shape;`,
      `export const methods = (m: mat3x3f, v: tk.vec2u, a: tk.Atomic<tk.u32>) => [m.mul, v.mul, v.and, v.with, a.or] as const;`,
      ...Object.keys(language)
        .filter((name) => !/^(kernel|struct|shaderFunction)$/.test(name))
        .map((name) => `export const $${name} = () => ({ value: tk.${name} });`),
    ].join('\n');
    const typed = new Project({ 'all.kernel.ts': source }, Object.keys(manifest.dependencies));
    // Of a linked package, TypeScript would name any file by its path.
    typed.copyPackage();
    await typed.node(`node_modules/typekernel/${manifest.bin.typekernel}`, 'build', '-t', 'cpu');
    expect(typed.read('out/all.kernel.d.ts')).not.toMatch(/(?<!\$)\bany\b/);
    typed.write({
      'use.ts': `import { mat3x3f } from 'typekernel';
        import { flip } from './out/all.kernel.js';
        export const flipped: mat3x3f = flip(mat3x3f());`,
    });
    const tsc = join(packageDirectory, 'node_modules/typescript/bin/tsc');
    const flags = '--strict --module nodenext --declaration --skipDefaultLibCheck --outDir theirs'.split(' ');
    expect(await typed.node(tsc, ...flags, 'all.kernel.ts', 'use.ts')).toBe('');
  });
});

describe('other commands', () => {
  const project = new Project({ 'tickets.kernel.ts': TICKETS, 'notes.txt': '', 'empty/notes.txt': '' });

  test('check passes a kernel that a target refuses, and lists the refusal', async () => {
    const { status, stdout } = await project.typekernel('check', '--json');
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      errors: [],
      kernels: [{ name: 'tickets', refusals: { webgl2: { file: 'tickets.kernel.ts', line: 4 } } }],
    });
  });

  test('check fails if that target was asked for', async () => {
    const { status, stdout } = await project.typekernel('check', '--json', '--target', 'wgsl,webgl2');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).errors).toMatchObject([{ code: expect.stringMatching(/^TK32/), line: 4 }]);
  });

  test('inspect shows bindings, padding and what each target does', async () => {
    const { stdout } = await project.typekernel('inspect', 'tickets.kernel.ts');
    const lines = stdout.split('\n').map((line) => line.trim().replace(/ {2,}/g, ' | '));
    expect(lines).toEqual(
      expect.arrayContaining([
        'features: subgroups',
        'bodies | Body[], stride 32 | write | 2',
        'struct Body: 32 bytes, aligned to 16',
        '4 | 12 | (padding)',
        '16 | 12 | position: vec3f',
        '28 | 4 | (padding)',
        'wgsl: compute shader',
        expect.stringMatching(/^webgl2 refuses it: tickets\.kernel\.ts:4:/),
      ]),
    );
  });

  test('doctor runs a kernel on each backend, and says how to get the others', async () => {
    const { status, stdout } = await project.typekernel('doctor');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^webgl2: not available .*\n {2}It runs in browsers only[^]*^cpu: works/m);
  });

  test('--version and --help', async () => {
    expect(await project.node(CLI, '--version')).toBe(manifest.version);
    expect(await project.node(CLI, '--help')).toMatch(/build[^]*check[^]*inspect[^]*doctor/);
  });

  test.each([
    [['build', 'missing'], 'There is no file or folder "missing"'],
    [['check', 'notes.txt'], 'must end in .kernel.ts'],
    [['inspect', 'empty'], 'There is no *.kernel.ts file in empty'],
    [['build', '-t', 'metal'], 'There is no target "metal"'],
    [['build', '-t', 'cpu', '-o', 'notes.txt'], 'notes.txt'],
    [['biuld'], 'Did you mean build?'],
    [[], 'Usage:'],
  ])('%j is a usage error', async (args, message) => {
    const { status, stderr } = await project.typekernel(...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});
