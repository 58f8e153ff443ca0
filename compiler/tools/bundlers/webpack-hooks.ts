import { promisify } from 'node:util';
import type { UnpluginOptions } from 'unplugin';
import type { Compilation, Module } from 'webpack';
import { CompileError, formatReport } from '../../diagnostics/report.js';
import { cached, firstOfEach } from '../../ir/collections.js';
import { Bundling } from './bundling.js';
import { CANDIDATES, type Modules, type PluginOptions } from './modules.js';
import type { ModuleGraph } from './plan/graph.js';
import { idOf, webpackGraph } from './plan/webpack.js';
import { PACK_QUERY } from './stand-ins.js';

const NAME = 'typekernel';

/** As with Rollup, other loaders get a kernel file as it was written, and the last word goes to the file on the disk. */
export function webpackHooks(modules: Modules, options: PluginOptions): Omit<UnpluginOptions, 'name'> {
  /** A loader cannot wait for other modules, so those that a plan may change are built again once all are known. */
  const graphs = new WeakMap<object, ModuleGraph | undefined>();
  const bundlings = new WeakMap<object, Bundling>();

  async function buildToPlan(compilation: Compilation): Promise<void> {
    graphs.set(compilation, webpackGraph(compilation));
    const candidates = [...compilation.modules].filter((module) => CANDIDATES.test(idOf(module)));
    await Promise.all(candidates.map((module) => rebuild(compilation, module)));
  }

  return {
    enforce: 'post',
    webpack({ context, hooks, options: { cache, mode = 'production' } }) {
      modules.root = context;
      // What was cached under other options is of no use.
      if (cache && cache.type === 'filesystem') cache.version = `${cache.version ?? ''} ${JSON.stringify(options)}`;
      // webpack caches a warning with its module, so each module gets all of its own, and repeats are dropped at the end.
      hooks.thisCompilation.tap(NAME, (compilation) => compilation.hooks.processWarnings.tap(NAME, withoutRepeats));
      // For `typekernel/compiler` in a browser: webpack applies ts-morph's `browser` field only to names without the scheme.
      hooks.normalModuleFactory.tap(NAME, (factory) =>
        factory.hooks.beforeResolve.tap(NAME, (data) => {
          if (data.context.includes('@ts-morph')) data.request = data.request.replace(/^node:/, '');
        }),
      );
      if (mode === 'production')
        hooks.finishMake.tapPromise(NAME, async (compilation) => {
          if (!compilation.compiler.isChild()) await buildToPlan(compilation);
        });
    },
    load: {
      filter: { id: CANDIDATES },
      async handler(id) {
        const native = this.getNativeBuildContext?.();
        if (native?.framework !== 'webpack') return undefined;
        const { compilation = native.compiler, loaderContext } = native;
        const bundling = cached(bundlings, compilation, () => new Bundling(modules, () => graphs.get(compilation)));
        const isPlanned = graphs.has(compilation);
        if (isPlanned) loaderContext?.cacheable(false);
        else if (PACK_QUERY.test(id)) return '';

        const loaded = await bundling.load(id, 'js');
        for (const dependency of loaded?.dependencies ?? []) this.addWatchFile(dependency);
        for (const warning of loaded?.warnings ?? []) this.warn({ message: formatReport(warning), stack: '' });
        if (loaded?.errors.length) throw Object.assign(new CompileError(loaded.errors), { hideStack: true });
        const code = (isPlanned ? await bundling.fit(id, loaded?.code) : undefined) ?? loaded?.code;
        return code === undefined ? undefined : { code, map: loaded?.map };
      },
    },
  };
}

/** webpack puts off the imports of a module without side effects until another asks for them, and none would ask again. */
async function rebuild(compilation: Compilation, module: Module): Promise<void> {
  const { factoryMeta } = module;
  module.factoryMeta = { ...factoryMeta, sideEffectFree: false };
  await promisify(compilation.rebuildModule.bind(compilation))(module);
  module.factoryMeta = factoryMeta;
}

function withoutRepeats<Warning extends Error>(warnings: Warning[]): Warning[] {
  const isNew = firstOfEach((message: string) => message);
  return warnings.filter(({ message }) => !/: warning TK\d+: /.test(message) || isNew(message));
}
