// The sizes of minified apps: size.ts [BUNDLER,… [APP,…]]. Run `npm run build` first.
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import { openModule } from '../../test/support/browser/page.js';
import { APPS, entryOf, gzippedSize, LEAN, oneFile, type App } from './bundle.js';
import { buildSite, BUNDLERS, type Bundler } from './bundlers.js';
import { ALL_VISITORS, visit } from './visit.js';

const [bundlers = BUNDLERS, apps = Object.keys(APPS)] = process.argv.slice(2).map((list) => list.split(','));
const kilobytes = (texts: Iterable<string>): number => Number((gzippedSize(texts) / 1000).toFixed(1));

// webpack's worker threads would be given this process's loaders, which they cannot run.
process.execArgv = [];

const browser = await openModule('');
try {
  for (const bundler of bundlers as Bundler[]) {
    const rows: Record<string, Record<string, number>> = {};
    for (const app of apps as App[]) {
      const site = await buildSite(bundler, entryOf(app));
      rows[APPS[app]] = {};
      for (const visitor of ALL_VISITORS)
        rows[APPS[app]][visitor] = kilobytes((await visit(browser, site, visitor, { computes: false })).fetched);
    }
    console.log(`kB gzipped that a visitor fetches, from ${bundler} with no options`);
    console.table(rows);
  }
} finally {
  await browser.close();
}

const ONE_FILE: Record<string, PluginOptions> = {
  'WebGPU alone, lean (target 10)': { ...LEAN, targets: ['wgsl'] },
  'all backends, lean (target 25)': LEAN,
  'no options': {},
};
console.log('kB gzipped of the vector add as one file, from esbuild');
for (const [name, options] of Object.entries(ONE_FILE))
  console.log(`${name}: ${gzippedSize([(await oneFile(options)).code]) / 1000}`);
