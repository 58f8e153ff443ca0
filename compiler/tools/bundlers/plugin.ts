import { createUnplugin, type UnpluginInstance, type UnpluginOptions } from 'unplugin';
import { CompileError } from '../../diagnostics/report.js';
import { withInlineMap } from '../inline-map.js';
import { bundlerError, esbuildMessage } from './errors.js';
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
    return {
      name,
      enforce: 'post',
      webpack({ context, options: { cache } }) {
        modules.root = context;
        // What was cached under other options is of no use.
        if (cache && cache.type === 'filesystem') cache.version = `${cache.version ?? ''} ${JSON.stringify(options)}`;
      },
      load: {
        ...{ order: 'pre' },
        filter: { id: CANDIDATES },
        async handler(id) {
          const loaded = await modules.load(id, 'js');
          for (const dependency of loaded?.dependencies ?? []) this.addWatchFile(dependency);
          if (!loaded) return undefined;
          if (loaded.code !== undefined) return { code: loaded.code, map: loaded.map };
          if (framework !== 'webpack') throw bundlerError(loaded.errors, modules);
          throw Object.assign(new CompileError(loaded.errors), { hideStack: true });
        },
      },
    };
  },
);

function esbuildHooks(modules: Modules): UnpluginOptions['esbuild'] {
  return {
    setup(build) {
      modules.root = build.initialOptions.absWorkingDir ?? modules.root;
      build.onLoad({ filter: CANDIDATES, namespace: 'file' }, async ({ path }) => {
        const loaded = await modules.load(path, 'ts');
        if (!loaded) return undefined;
        const { code = '', map, errors, dependencies } = loaded;
        return {
          contents: map ? withInlineMap(code, JSON.stringify(map)) : code,
          loader: 'ts',
          errors: errors.map((report) => esbuildMessage(report, modules)),
          watchFiles: [path, ...dependencies],
        };
      });
    },
  };
}
