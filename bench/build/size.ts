// The size of a minified vector-add app. Run `npm run build` first.
import type { BuildOptions } from '../../compiler/compiler.js';
import { bundleApp, fetchedFiles, gzippedSize } from './bundle.js';

const CASES: Record<string, BuildOptions> = {
  'WebGPU alone': { targets: ['wgsl'] },
  'all backends': {},
  'all backends, checkable: false': { checkable: false },
};

const kilobytes = (texts: Iterable<string>): number => Number((gzippedSize(texts) / 1000).toFixed(1));

const rows: Record<string, object> = {};
for (const [name, options] of Object.entries(CASES)) {
  const [whole, split] = [await bundleApp(options, false), await bundleApp(options, true)];
  rows[name] = { 'one file': kilobytes(whole.files.values()), 'split: files fetched': kilobytes(fetchedFiles(split)) };
}
console.log('kB gzipped');
console.table(rows);
