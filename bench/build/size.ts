// The size of a minified vector-add app. Run `npm run build` first.
import type { BuildOptions } from '../../compiler/compiler.js';
import { bundleApp, fetchedFiles, gzippedSize } from './bundle.js';

const CASES: Record<string, [options: BuildOptions, target: number]> = {
  'WebGPU alone': [{ targets: ['wgsl'] }, 10],
  'all backends': [{}, 25],
  'all backends, checkable: false': [{ checkable: false }, 25],
};

const kilobytes = (texts: Iterable<string>): number => Number((gzippedSize(texts) / 1000).toFixed(1));

const rows: Record<string, object> = {};
for (const [name, [options, target]] of Object.entries(CASES)) {
  const whole = kilobytes((await bundleApp(options, false)).files.values());
  const split = kilobytes(fetchedFiles(await bundleApp(options, true)));
  rows[name] = {
    'one file': whole,
    'split: files fetched': split,
    target: split > target ? `${target}, missed` : target,
  };
}
console.log('kB gzipped');
console.table(rows);
