// Bundles long.ts, compiler and all, for a machine that has only Node, `webgpu` and `koffi`:
//   npm run script test/random/bundle.ts out/random.mjs
// Deno runs it too, and its `webgpu` is then wgpu: DENO_UNSTABLE_WEBGPU=1 deno run -A out/random.mjs --on webgpu
// It must run from somewhere inside a copy of the repository, since the compiler reads runtime/lang/.
import { build } from 'esbuild';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { sourceAliases } from '../../scripts/source-aliases.js';
import { RUNNERS } from './runners.js';

const [outfile = 'out/random.mjs'] = process.argv.slice(2);
const runners = Object.keys(RUNNERS).filter((name) => name !== 'webgl2');

// TypeScript is a CommonJS module, and expects these.
const COMMON_JS = [
  `import { createRequire as createBundleRequire } from 'node:module';`,
  'const require = createBundleRequire(import.meta.url);',
  'const { filename: __filename, dirname: __dirname } = import.meta;',
];

await build({
  entryPoints: ['test/random/long.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  external: ['webgpu', 'koffi', '*/browser/page.js'],
  alias: sourceAliases,
  // For the runtime's own kernels.
  plugins: [typekernel({ targets: ['wgsl', 'webgl2', 'cpu'] })],
  define: { 'process.env.DEFAULT_RUNNERS': JSON.stringify(runners.join()) },
  banner: { js: COMMON_JS.join('\n') },
});
console.log(`Wrote ${outfile}, which runs on ${runners.join(', ')}`);
