import type { Plugin } from 'rollup';
import { onceEach } from '../../diagnostics/report.js';
import { dirname, join } from 'pathe';
import { Bundling } from './bundling.js';
import { bundlerError, bundlerLog } from './errors.js';
import { CANDIDATES, type Modules } from './modules.js';
import { rollupGraph } from './plan/rollup.js';
import { PACK_QUERY } from './stand-ins.js';

/** The plan depends on every module, so what was fitted to the last one is of no use. */
export const uncached = {
  shouldTransformCachedModule: ({ id }: { id: string }): true | null => CANDIDATES.test(id) || null,
};

/** What `transform` gives. It waits for the plan, which `load` must not: Rollup loads only so many files at a time. */
export async function fitted(
  bundling: Bundling,
  id: string,
  text: string,
): Promise<{ code: string; map: null } | undefined> {
  const code = CANDIDATES.test(id) ? await bundling.fit(id, text) : undefined;
  return code === undefined ? undefined : { code, map: null };
}

/**
 * Rollup leaves TypeScript to other plugins, which type-check what they are given. So those get the file as it was
 * written, if at all, and the last word goes to JavaScript that is made from the file on the disk.
 */
export function rollupHooks(modules: Modules): Partial<Plugin> {
  let isNew = onceEach();
  let bundling: Bundling;
  return {
    ...uncached,
    // Rollup loads every file again, even with a cache.
    buildStart({ input }) {
      isNew = onceEach();
      bundling = new Bundling(modules, () => rollupGraph(this, input, true));
    },
    resolveId: {
      order: 'pre',
      handler: (specifier, importer) =>
        importer && PACK_QUERY.test(specifier) ? join(dirname(importer), specifier) : undefined,
    },
    load: {
      order: 'pre',
      async handler(id) {
        const loaded = CANDIDATES.test(id) && (await bundling.load(id, 'js'));
        if (!loaded) return undefined;
        for (const dependency of loaded.dependencies) this.addWatchFile(dependency);
        for (const warning of loaded.warnings.filter(isNew)) this.warn(bundlerLog(warning, modules));
        if (loaded.code === undefined) throw bundlerError(loaded.errors, modules);
        return { code: loaded.code, map: loaded.map };
      },
    },
    transform: { order: 'pre', handler: (text, id) => fitted(bundling, id, text) },
  };
}
