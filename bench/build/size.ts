// The sizes of minified apps. Run `npm run build` first.
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import { bundleApp, fetchedFiles, gzippedSize, LEAN } from './bundle.js';

const CASES: Record<string, PluginOptions> = {
  'WebGPU alone, unused parts omitted (target 10)': { ...LEAN, targets: ['wgsl'] },
  'all backends, unused parts omitted (target 25)': LEAN,
  'WebGPU alone, every part': { targets: ['wgsl'] },
  'all backends, every part': {},
};

const kilobytes = (texts: Iterable<string>): number => Number((gzippedSize(texts) / 1000).toFixed(1));
const asOneFile = async (options: PluginOptions): Promise<number> =>
  kilobytes((await bundleApp(options, false)).files.values());

const rows: Record<string, object> = {};
for (const [name, options] of Object.entries(CASES)) {
  rows[name] = {
    'one file': await asOneFile(options),
    'split: files fetched': kilobytes(fetchedFiles(await bundleApp(options, true))),
  };
}
for (const app of ['sort', 'sum'] as const) {
  rows[`all backends, every part, and a ${app}`] = {
    'one file': kilobytes((await bundleApp({}, false, app)).files.values()),
    'split: files fetched': kilobytes(fetchedFiles(await bundleApp({}, true, app))),
  };
}
console.log('kB gzipped');
console.table(rows);

const added: Record<string, number> = {};
const least = await asOneFile({ ...LEAN, targets: ['wgsl'] });
for (const part of LEAN.omit!) {
  const size = await asOneFile({ targets: ['wgsl'], omit: LEAN.omit!.filter((other) => other !== part) });
  added[part] = Number((size - least).toFixed(1));
}
console.log('kB that each part adds to one file for WebGPU alone');
console.table(added);
