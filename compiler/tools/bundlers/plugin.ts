import { createUnplugin, type UnpluginInstance, type UnpluginOptions } from 'unplugin';
import { CompileError, formatReport, onceEach } from '../../diagnostics/report.js';
import { firstOfEach } from '../../ir/collections.js';
import { withInlineMap } from '../inline-map.js';
import { bundlerError, bundlerLog, esbuildMessage } from './errors.js';
import { esbuildMayUseImages, rollupMayUseImages } from './image-use.js';
import { CANDIDATES, Modules, type PluginOptions } from './modules.js';
import { viteHooks } from './vite-hooks.js';

export const plugin: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin(
  (options = {}, { framework }) => {
    const modules = new Modules(options);
    const name = 'typekernel';
    if (framework === 'vite') return { name, vite: viteHooks(modules) };
    if (framework === 'esbuild') return { name, esbuild: esbuildHooks(modules) };

    // Rollup and webpack leave TypeScript to other plugins, which type-check what they are given. So those get the file as
    // it was written, if at all, and the last word goes to JavaScript that is made from the file on the disk.
    let isNew = onceEach();
    return {
      name,
      enforce: 'post',
      // Rollup loads every file again, even with a cache.
      rollup: { buildStart: () => void (isNew = onceEach()) },
      webpack({ context, hooks, options: { cache } }) {
        modules.root = context;
        // What was cached under other options is of no use.
        if (cache && cache.type === 'filesystem') cache.version = `${cache.version ?? ''} ${JSON.stringify(options)}`;
        // webpack caches a warning with its module, so each module gets all of its own, and repeats are dropped at the end.
        hooks.thisCompilation.tap(name, (compilation) => compilation.hooks.processWarnings.tap(name, withoutRepeats));
      },
      load: {
        ...{ order: 'pre' },
        filter: { id: CANDIDATES },
        async handler(id) {
          // Only Rollup lets a plugin wait for the other modules.
          const mayUseImages = async (): Promise<boolean> =>
            framework !== 'rollup' || rollupMayUseImages(this as never);
          const loaded = (await modules.load(id, 'js')) ?? (await modules.withoutImages(id, mayUseImages));
          for (const dependency of loaded?.dependencies ?? []) this.addWatchFile(dependency);
          if (!loaded) return undefined;
          for (const warning of loaded.warnings) {
            if (framework === 'webpack') this.warn({ message: formatReport(warning), stack: '' });
            else if (isNew(warning)) this.warn(bundlerLog(warning, modules));
          }
          if (loaded.code !== undefined) return { code: loaded.code, map: loaded.map };
          if (framework !== 'webpack') throw bundlerError(loaded.errors, modules);
          throw Object.assign(new CompileError(loaded.errors), { hideStack: true });
        },
      },
    };
  },
);

function withoutRepeats<Warning extends Error>(warnings: Warning[]): Warning[] {
  const isNew = firstOfEach((message: string) => message);
  return warnings.filter(({ message }) => !/: warning TK\d+: /.test(message) || isNew(message));
}

function esbuildHooks(modules: Modules): UnpluginOptions['esbuild'] {
  return {
    setup(build) {
      modules.root = build.initialOptions.absWorkingDir ?? modules.root;
      let isNew = onceEach();
      build.onStart(() => void (isNew = onceEach()));
      build.onLoad({ filter: CANDIDATES, namespace: 'file' }, async ({ path }) => {
        const loaded =
          (await modules.load(path, 'ts')) ?? (await modules.withoutImages(path, () => esbuildMayUseImages(build)));
        if (!loaded) return undefined;
        const { code = '', map, errors, warnings, dependencies } = loaded;
        return {
          contents: map ? withInlineMap(code, JSON.stringify(map)) : code,
          loader: 'ts',
          errors: errors.map((report) => esbuildMessage(report, modules)),
          warnings: warnings.filter(isNew).map((report) => esbuildMessage(report, modules)),
          watchFiles: [path, ...dependencies],
        };
      });
    },
  };
}
