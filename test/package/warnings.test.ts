// One warning, which two kernel files get from a helper, through each tool.
import * as esbuild from 'esbuild';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { rollup, type RollupCache } from 'rollup';
import { createLogger, createServer, build as viteBuild } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import forRollup from '../../compiler/tools/bundlers/rollup.js';
import forVite from '../../compiler/tools/bundlers/vite.js';
import forWebpack from '../../compiler/tools/bundlers/webpack.js';
import { CLI, PATIENCE, Project } from '../support/project.js';
import { WARNED } from './app.js';

const webpack: typeof import('webpack') = createRequire(import.meta.url)('webpack');

// The kernel files import nothing that is left after compiling, so no bundler needs a TypeScript plugin.
const FILES = { ...WARNED, 'main.js': WARNED['src/main.ts'].replaceAll(/\.\/(\w)\.kernel\.js/g, './src/$1.kernel.ts') };
const project = new Project(FILES);
const WARNING = /smear\.ts:3:3: warning TK3003: Kernel `blur`[^]*fix: /;

const loggerInto = (warnings: string[]) => ({
  ...createLogger('silent'),
  warn: (text: string) => void warnings.push(text),
});

/** Each gives a function that builds, with whatever cache the bundler has, and returns the warnings. */
const BUNDLERS: Record<string, (options: PluginOptions) => Promise<() => Promise<string[]>>> = {
  async esbuild(options) {
    const context = await esbuild.context({
      absWorkingDir: project.root,
      entryPoints: ['main.js'],
      bundle: true,
      packages: 'external',
      write: false,
      logLevel: 'silent',
      plugins: [forEsbuild(options)],
    });
    onTestFinished(() => context.dispose());
    return async () =>
      (await context.rebuild()).warnings.map(
        ({ location: at, text, notes }) =>
          `${at!.file}:${at!.line}:${at!.column + 1}: warning ${text} ${notes.map((note) => note.text)}`,
      );
  },

  async vite(options) {
    const plugins = [forVite(options)];
    return async () => {
      const warnings: string[] = [];
      const build = { ssr: 'main.js', write: false, rolldownOptions: { external: /^typekernel/ } };
      await viteBuild({
        root: project.root,
        configFile: false,
        logLevel: 'warn',
        customLogger: loggerInto(warnings),
        plugins,
        build,
      });
      return warnings;
    };
  },

  async rollup(options) {
    const plugins = [forRollup(options)];
    let cache: RollupCache | undefined;
    return async () => {
      const warnings: string[] = [];
      const onwarn = ({ message }: { message: string }) => void warnings.push(message);
      ({ cache } = await rollup({ input: project.path('main.js'), external: /^typekernel/, plugins, cache, onwarn }));
      return warnings;
    };
  },

  async webpack(options) {
    const compiler = webpack({
      mode: 'development',
      context: project.root,
      entry: './main.js',
      cache: true,
      externals: /^typekernel/,
      output: { path: project.path('out') },
      plugins: [forWebpack(options)],
    });
    return async () => {
      const stats = (await promisify(compiler.run.bind(compiler))())!;
      if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
      return stats.toJson({ all: false, warnings: true }).warnings!.map(({ message }) => message);
    };
  },
};

describe.each(Object.keys(BUNDLERS))('%s', (name) => {
  test('gives the warning once in each build', async () => {
    const build = await BUNDLERS[name]({ targets: ['wgsl'] });
    expect([await build(), await build()]).toEqual(Array(2).fill([expect.stringMatching(WARNING)]));
  });

  test('fails with `warningsAsErrors`', async () => {
    const build = await BUNDLERS[name]({ targets: ['wgsl'], warningsAsErrors: true });
    await expect(build()).rejects.toThrow(/smear\.ts:3:\d+.*TK3003/);
  });
});

test("Vite's dev server gives it once, and again after an edit", async () => {
  const edited = new Project(FILES);
  const warnings: string[] = [];
  const server = await createServer({
    root: edited.root,
    configFile: false,
    customLogger: loggerInto(warnings),
    plugins: [forVite({ targets: ['wgsl'] })],
    server: { middlewareMode: true, ws: false },
  });
  onTestFinished(() => server.close());
  const request = async () => {
    for (const name of 'ab') await server.environments.ssr.transformRequest(`/src/${name}.kernel.ts`);
    return warnings;
  };
  expect(await request()).toEqual([expect.stringMatching(WARNING)]);
  edited.write({ 'src/smear.ts': `${WARNED['src/smear.ts']}// edited` });
  await expect.poll(request, PATIENCE).toEqual(Array(2).fill(expect.stringMatching(WARNING)));
});

test('the Node loader prints it once, or fails on request', async () => {
  const run = (env = {}) => project.run(process.execPath, ['--import', 'typekernel/register', 'src/main.ts'], env);
  const { status, stdout, stderr } = await run();
  expect([status, stdout, stderr]).toEqual([0, 'blur blur\n', expect.stringMatching(WARNING)]);
  expect(stderr.match(/TK3003/g)).toHaveLength(1);
  expect(await run({ TYPEKERNEL_WARNINGS_AS_ERRORS: '1' })).toMatchObject({ status: 1, stdout: '' });
});

describe('the command line', () => {
  test.each([
    ['check', 'No errors in 2 kernels, with 1 warning.'],
    ['inspect', '1 warning.'],
  ])('%s prints and counts it', async (command, summary) => {
    const { status, stdout, stderr } = await project.typekernel(command);
    expect([status, stderr, stdout + stderr]).toEqual([
      0,
      expect.stringMatching(WARNING),
      expect.stringContaining(summary),
    ]);
    expect(stderr).toContain('> 3 |   for (;;) image.store(');
  });

  test('check --json lists it', async () => {
    const { version, errors, warnings } = JSON.parse((await project.typekernel('check', '--json')).stdout);
    expect([version, errors, warnings]).toMatchObject([1, [], [{ code: 'TK3003', file: 'src/smear.ts', line: 3 }]]);
  });

  test('--warnings-as-errors fails, unless refusals are allowed', async () => {
    const args = ['build', 'src', '-o', 'strict', '--warnings-as-errors'];
    expect(await project.typekernel(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('error TK3003'),
    });
    expect(await project.typekernel(...args, '--allow-refusals')).toMatchObject({ status: 0, stderr: '' });
  });

  test('--watch repeats it for a file that it did not build again', async () => {
    const watched = new Project(WARNED);
    const running = watched.start(process.execPath, [CLI, 'build', 'src', '--watch']);
    await expect.poll(() => running.stdout, PATIENCE).toMatch(/Wrote 2 kernels to out, with 1 warning\nWatching/);
    watched.write({ 'src/b.kernel.ts': '' });
    await expect.poll(() => running.stdout, PATIENCE).toContain('Wrote 1 kernel to out, with 1 warning');
    await running.stop();
  });
});
