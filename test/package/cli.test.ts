import { readFileSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import manifest from '../../package.json' with { type: 'json' };
import { CLI, PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, factor, KERNELS, MAIN, PRINTS } from './app.js';

const TICKETS = `import { globalId, kernel, type Atomic, type f32, type u32, type vec3f } from 'typekernel';
interface Body { mass: f32; position: vec3f }
export const tickets = kernel((next: Atomic<u32>[], bodies: Body[], dt: f32) => {
  bodies[globalId.x].mass = next[0].add(1) * dt;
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
        'features: none',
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
