// Bundles the conformance suite, compiled, into one file for a machine that has only Node, `webgpu` and `koffi`:
//   npm run script test/native/bundle.ts out/conformance.mjs
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'pathe';
import { KERNEL_FILE } from '../../compiler/tools/disk.js';
import { bundleCases } from '../conformance/bundle-cases.js';
import { buildShaders } from './shaders.js';

const [outfile = 'out/conformance.mjs'] = process.argv.slice(2);
const { text, inputs } = await bundleCases(
  `import { main } from './test/native/gpu-host.ts'; await main(cases, BUILT_SHADERS);`,
  ['wgsl', 'webgl2'],
);
const shaders = await buildShaders(inputs.filter((path) => KERNEL_FILE.test(path)));
mkdirSync(dirname(outfile), { recursive: true });
writeFileSync(outfile, `const BUILT_SHADERS = ${JSON.stringify(shaders)};\n${text}`);
console.log(`Wrote ${outfile}, with ${shaders.length} kernels`);
