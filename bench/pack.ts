// Bundles the benchmarks into one file, which needs only Node and the `webgpu` package: pack.ts OUT_FILE [ENTRY_FILE]
import { build } from 'esbuild';
import typekernel from '../compiler/tools/bundlers/esbuild.js';
import { sourceAliases } from '../scripts/source-aliases.js';

const [outfile, entry = 'bench/main.ts'] = process.argv.slice(2);

await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  external: ['webgpu'],
  alias: sourceAliases,
  plugins: [typekernel({ targets: ['wgsl'] })],
  // TensorFlow.js calls `require`.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
});
