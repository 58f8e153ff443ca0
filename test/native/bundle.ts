// Bundles the conformance suite, compiled, into one file for a machine that has only Node, `webgpu` and `koffi`:
//   npm run script test/native/bundle.ts out/conformance.mjs
import { mkdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { basename, dirname } from 'pathe';
import { globSync } from 'tinyglobby';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { KERNEL_FILE } from '../../compiler/tools/disk.js';
import { sourceAliases } from '../../scripts/source-aliases.js';
import { buildShaders } from './shaders.js';

const [outfile = 'out/conformance.mjs'] = process.argv.slice(2);
const topics = globSync('test/conformance/*.cases.ts').sort();
const entry = [
  ...topics.map((path, k) => `import topic${k} from './${path}';`),
  `import { nameCases } from './test/conformance/case.ts';`,
  `import { main } from './test/native/gpu-host.ts';`,
  `const cases = [${topics.map((path, k) => `...nameCases('${basename(path, '.cases.ts')}', topic${k})`)}];`,
  'await main(cases, BUILT_SHADERS);',
];

const { outputFiles, metafile } = await build({
  stdin: { contents: entry.join('\n'), resolveDir: process.cwd() },
  bundle: true,
  platform: 'node',
  format: 'esm',
  external: ['webgpu', 'koffi'],
  alias: sourceAliases,
  plugins: [typekernel({ targets: ['wgsl'] })],
  metafile: true,
  write: false,
});
const shaders = await buildShaders(Object.keys(metafile.inputs).filter((path) => KERNEL_FILE.test(path)));
mkdirSync(dirname(outfile), { recursive: true });
writeFileSync(outfile, `const BUILT_SHADERS = ${JSON.stringify(shaders)};\n${outputFiles[0].text}`);
console.log(`Wrote ${outfile}, with ${topics.length} topics and ${shaders.length} kernels`);
