import nodeResolve from '@rollup/plugin-node-resolve';
import typescript from '@rollup/plugin-typescript';
import * as esbuild from 'esbuild';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { rollup, type RollupCache } from 'rollup';
import { build as viteBuild } from 'vite';
import { describe, expect, test } from 'vitest';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import forRollup from '../../compiler/tools/bundlers/rollup.js';
import forVite from '../../compiler/tools/bundlers/vite.js';
import forWebpack from '../../compiler/tools/bundlers/webpack.js';
import { PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, factor, PRINTS, PRINTS_AFTER_EDIT } from './app.js';

const require = createRequire(import.meta.url);
const webpack: typeof import('webpack') = require('webpack');

const TSCONFIG = JSON.stringify({
  compilerOptions: {
    module: 'nodenext',
    target: 'es2022',
    strict: true,
    skipLibCheck: true,
    rootDir: 'src',
    types: [],
  },
  include: ['src'],
});

/** Each gives a function that builds src/main.ts to out/main.js, minified if it can, and tells what it would watch. */
const BUNDLERS: Record<string, (project: Project, options: PluginOptions) => () => Promise<string[] | undefined>> = {
  esbuild(project, options) {
    const plugins = [forEsbuild(options)];
    const settings = { bundle: true, minify: true, format: 'esm', logLevel: 'silent', outdir: 'out' } as const;
    return async () => {
      await esbuild.build({ ...settings, absWorkingDir: project.root, entryPoints: ['src/main.ts'], plugins });
      return undefined;
    };
  },

  vite(project, options) {
    const plugins = [forVite(options)];
    const rolldownOptions = { input: project.path('src/main.ts'), output: { entryFileNames: 'main.js' } };
    const build = { outDir: 'out', minify: true, ssr: true, rolldownOptions };
    return async () => {
      await viteBuild({
        root: project.root,
        configFile: false,
        logLevel: 'silent',
        plugins,
        build,
        ssr: { noExternal: true },
      });
      return undefined;
    };
  },

  rollup(project, options) {
    const tsc = typescript({
      tsconfig: project.path('tsconfig.json'),
      outDir: project.path('out'),
      filterRoot: project.root,
    });
    const plugins = [tsc, nodeResolve(), forRollup(options)];
    let cache: RollupCache | undefined;
    return async () => {
      const bundle = await rollup({ input: project.path('src/main.ts'), plugins, cache });
      await bundle.write({ dir: project.path('out'), sourcemap: true });
      cache = bundle.cache;
      return bundle.watchFiles;
    };
  },

  webpack(project, options) {
    const compiler = webpack({
      mode: 'production',
      context: project.root,
      entry: './src/main.ts',
      target: 'node20',
      experiments: { outputModule: true },
      output: { path: project.path('out'), filename: 'main.js', module: true, clean: true },
      resolve: { extensionAlias: { '.js': ['.ts', '.js'] } },
      module: { rules: [{ test: /\.ts$/, loader: require.resolve('ts-loader'), options: { transpileOnly: true } }] },
      plugins: [forWebpack(options)],
    });
    return async () => {
      compiler.purgeInputFileSystem();
      const stats = (await promisify(compiler.run.bind(compiler))())!;
      if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
      return [...stats.compilation.fileDependencies];
    };
  },
};

const scriptsOf = (project: Project) =>
  Object.entries(project.readAll('out'))
    .flatMap(([name, text]) => (name.endsWith('.map') ? [] : [text]))
    .join('\n');

describe.each(Object.keys(BUNDLERS))('%s', (name) => {
  const project = new Project({ ...APP, 'tsconfig.json': TSCONFIG }, ['typekernel', 'tslib']);
  const build = BUNDLERS[name](project, { targets: ['cpu'], omit: ['graphs', 'images', 'tuning'] });

  test('builds an app that runs, without unused kernels, other targets, other backends or omitted parts', async () => {
    const watched = await build();
    expect(await project.node('out/main.js')).toBe(PRINTS);
    expect(
      scriptsOf(project).match(
        /987654|@compute|#version|createComputePipeline|beginTransformFeedback|toMermaid|OffscreenCanvas/g,
      ),
    ).toBeNull();
    if (watched) expect(watched).toContain(project.path('src/factor.ts'));
  });

  test('compiles the kernel again after an edit to a helper', async () => {
    project.write({ 'src/factor.ts': factor('x * 10') });
    await build();
    expect(await project.node('out/main.js')).toBe(PRINTS_AFTER_EDIT);
  });

  test('fails at the line of a mistake', async () => {
    project.write({ 'src/factor.ts': BROKEN_FACTOR });
    await expect(build()).rejects.toThrow(/factor\.ts:2:\d+.*TK1\d{3}/);
  });
});

test("webpack's cache on the disk does not outlive a change of options", async () => {
  const project = new Project({ 'main.js': `export { createDevice } from 'typekernel';` });
  const hasGraphs = async (options: PluginOptions) => {
    const compiler = webpack({
      mode: 'development',
      context: project.root,
      entry: './main.js',
      cache: { type: 'filesystem', cacheDirectory: project.path('cache') },
      output: { path: project.path('out'), clean: true },
      plugins: [forWebpack(options)],
    });
    await promisify(compiler.run.bind(compiler))();
    await promisify(compiler.close.bind(compiler))();
    return scriptsOf(project).includes('toMermaid');
  };
  expect([await hasGraphs({ omit: ['graphs'] }), await hasGraphs({})]).toEqual([false, true]);
});

test('bundled for a browser, compile() needs no disk and gives what it gives in Node', async () => {
  const main = `import { compile } from 'typekernel/compiler';
    compile({ files: ${JSON.stringify(APP)}, targets: ['wgsl'] }).then((result) => console.log(JSON.stringify(result)));`;
  const project = new Project({ 'main.js': main });
  const entry = { absWorkingDir: project.root, entryPoints: ['main.js'], outfile: 'bundle.cjs' };
  await esbuild.build({ ...entry, bundle: true, platform: 'browser', logLevel: 'error' });
  const printed = await new Promise((log) => {
    const browser = { console: { log }, TextDecoder, TextEncoder, performance, setTimeout };
    runInNewContext(project.read('bundle.cjs'), browser);
  });
  expect(printed).toContain('@compute');
  expect(printed).toBe(await project.node('main.js'));
});

describe('options', () => {
  const bundle = async (main: string, options: PluginOptions, settings: esbuild.BuildOptions = {}) => {
    const project = new Project({ ...APP, 'src/main.ts': main });
    const entry = { absWorkingDir: project.root, entryPoints: ['src/main.ts'], outdir: 'out' };
    await esbuild.build({ ...entry, bundle: true, format: 'esm', plugins: [forEsbuild(options)], ...settings });
    return project;
  };

  test('minifying changes nothing in a kernel but the spelling of its JavaScript', async () => {
    const main = `import { scale } from './scale.kernel.js'; console.log(JSON.stringify(scale));`;
    const plain = await (await bundle(main, {})).node('out/main.js');
    expect(plain).toContain('@compute');
    expect(await (await bundle(main, {}, { minify: true })).node('out/main.js')).toBe(plain);
  });

  test('the defaults allow checked mode, and `checkable: false` makes the bundle smaller', async () => {
    const main = APP['src/main.ts'].replace(`backend: 'cpu'`, `backend: 'cpu', check: true`);
    const [full, slim] = [await bundle(main, {}), await bundle(main, { checkable: false })];
    expect(await full.node('out/main.js')).toBe(PRINTS);
    await expect(slim.node('out/main.js')).rejects.toThrow(/checkable/);
    expect(scriptsOf(slim).length).toBeLessThan(scriptsOf(full).length);
  });

  test('a backend that was left out says how to get it back', async () => {
    const project = await bundle(APP['src/main.ts'], { targets: ['wgsl'] });
    await expect(project.node('out/main.js')).rejects.toThrow(`add 'cpu' to the plugin's targets`);
  });

  test('the primitives lose the unwanted targets and their checked code too', async () => {
    const main = `import { createDevice, u32 } from 'typekernel';
      import { scan } from 'typekernel/primitives';
      const device = await createDevice({ backend: 'cpu' });
      const sums = device.buffer(u32, 3);
      scan(device, device.buffer(u32, [4, 5, 6]), sums);
      console.log((await sums.read()).join());`;
    const project = await bundle(main, { targets: ['cpu'], checkable: false });
    expect(await project.node('out/main.js')).toBe('0,4,9');
    // A kernel's WGSL is told by its variants, since graphs and buffers of bytes have a shader of their own.
    const marksIn = (built: Project) =>
      new Set(scriptsOf(built).match(/"threadsPerWorkgroup":|#version|checker\.touch/g));
    expect([marksIn(project).size, marksIn(await bundle(main, {})).size]).toEqual([0, 3]);
  });

  test('an unknown target is refused at once', () => {
    expect(() => forVite({ targets: ['metal' as any] })).toThrow('There is no target "metal"');
  });

  test('a kernel file that was bundled without the plugin says how to set it up', async () => {
    const project = await bundle(APP['src/main.ts'], {}, { plugins: [] });
    await expect(project.node('out/main.js')).rejects.toThrow(/typekernel\/vite[^]*typekernel\/register/);
  });
});

test("esbuild's watch mode follows a helper that only the kernel uses", async () => {
  const project = new Project({
    ...APP,
    'src/scale.kernel.ts': APP['src/scale.kernel.ts'].replace('=> scaled(x)', '=> x'),
  });
  const entry = { absWorkingDir: project.root, entryPoints: ['src/main.ts'], outdir: 'out' };
  const context = await esbuild.context({
    ...entry,
    bundle: true,
    format: 'esm',
    plugins: [forEsbuild({ targets: ['cpu'] })],
  });
  try {
    await context.watch();
    await expect.poll(() => scriptsOf(project), PATIENCE).toContain('defineKernel');
    project.write({ 'src/factor.ts': factor('x * 4321') });
    await expect.poll(() => scriptsOf(project), PATIENCE).toContain('4321');
  } finally {
    await context.dispose();
  }
});
