// Production builds of an app against dist/, in each bundler: minified, and split where something is loaded on demand.
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import * as esbuild from 'esbuild';
import { dirname, join } from 'pathe';
import { rollup, type Plugin } from 'rollup';
import { build as vite } from 'vite';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import forRollup from '../../compiler/tools/bundlers/rollup.js';
import forVite from '../../compiler/tools/bundlers/vite.js';
import forWebpack from '../../compiler/tools/bundlers/webpack.js';
import { packageDirectory } from '../../compiler/tools/disk.js';

const require = createRequire(import.meta.url);

export const ALIASES: Record<string, string> = {
  'typekernel/primitives': join(packageDirectory, 'dist/runtime/primitives/index.js'),
  'typekernel/compiled': join(packageDirectory, 'dist/runtime/compiled.js'),
  typekernel: join(packageDirectory, 'dist/runtime/index.js'),
};

/** Rollup's part of the work that the other bundlers do themselves. */
const asTheOthers: Plugin = {
  name: 'as the others',
  resolveId(id, importer = '') {
    if (ALIASES[id]) return { id: ALIASES[id], moduleSideEffects: false };
    const source = join(dirname(importer), id.replace(/\.js$/, '.ts'));
    return id.startsWith('.') && existsSync(source) ? source : null;
  },
  transform: async (code, id) => (id.endsWith('.ts') ? (await esbuild.transform(code, { loader: 'ts' })).code : null),
  renderChunk: async (code) => (await esbuild.transform(code, { minify: true })).code,
};

/** Each writes main.js, and what that loads, into `out`. */
const BUILDS = {
  async vite(entry: string, out: string, options: PluginOptions) {
    // A page as the entry brings Vite's own helpers, as an app has them.
    writeFileSync(join(out, 'index.html'), `<script type="module" src="/@fs/${entry}"></script>`);
    const rolldownOptions = { output: { entryFileNames: 'main.js' } };
    await vite({
      root: out,
      configFile: false,
      logLevel: 'error',
      resolve: { alias: ALIASES },
      plugins: [forVite(options)],
      build: { outDir: '.', assetsDir: '', emptyOutDir: false, rolldownOptions },
    });
  },

  async esbuild(entry: string, out: string, options: PluginOptions) {
    const settings = { bundle: true, minify: true, splitting: true, format: 'esm', alias: ALIASES } as const;
    await esbuild.build({ ...settings, entryPoints: { main: entry }, outdir: out, plugins: [forEsbuild(options)] });
  },

  async rollup(entry: string, out: string, options: PluginOptions) {
    const bundle = await rollup({ input: { main: entry }, plugins: [asTheOthers, nodeResolve(), forRollup(options)] });
    await bundle.write({ dir: out });
  },

  async webpack(entry: string, out: string, options: PluginOptions) {
    const compiler = (require('webpack') as typeof import('webpack'))({
      mode: 'production',
      context: packageDirectory,
      entry,
      output: { path: out, publicPath: '/' },
      resolve: { alias: ALIASES, extensionAlias: { '.js': ['.ts', '.js'] } },
      module: { rules: [{ test: /\.ts$/, loader: require.resolve('ts-loader'), options: { transpileOnly: true } }] },
      plugins: [forWebpack(options)],
    });
    const stats = (await promisify(compiler.run.bind(compiler))())!;
    if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  },
};

export type Bundler = keyof typeof BUILDS;
export const BUNDLERS = Object.keys(BUILDS) as Bundler[];

/** The files of a site, by path. Its page is /app. */
export async function buildSite(
  bundler: Bundler,
  entry: string,
  options: PluginOptions = {},
): Promise<Map<string, string>> {
  const out = realpathSync(mkdtempSync(join(tmpdir(), 'typekernel-site-')));
  try {
    await BUILDS[bundler](entry, out, options);
    const scripts = readdirSync(out).filter((name) => name.endsWith('.js'));
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; img-src data:">`;
    return new Map([
      ['/app', `<!doctype html>${policy}<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`],
      ...scripts.map((name) => [`/${name}`, readFileSync(join(out, name), 'utf8')] as const),
    ]);
  } finally {
    rmSync(out, { recursive: true });
  }
}
