// Bundles the benchmarks into one file, which needs only Node, `webgpu` and `koffi`: pack.ts OUT_FILE [ENTRY_FILE]
import { build } from 'esbuild';
import typekernel from '../compiler/tools/bundlers/esbuild.js';
import { sourceAliases } from '../scripts/source-aliases.js';

const [outfile, entry = 'bench/main.ts'] = process.argv.slice(2);

await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  external: ['webgpu', 'koffi'],
  alias: sourceAliases,
  plugins: [typekernel({ targets: [entry.includes('webgl2') ? 'webgl2' : 'wgsl'] })],
  // TensorFlow.js calls `require`.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
});
