import { normalize } from 'pathe';
import type { EnvironmentModuleGraph, EnvironmentModuleNode, Plugin, Rollup } from 'vite';
import { onceEach, type Report } from '../../diagnostics/report.js';
import { KERNEL_FILE } from '../disk.js';
import { cached } from '../../ir/collections.js';
import { Bundling } from './bundling.js';
import { bundlerError, bundlerLog } from './errors.js';
import { CANDIDATES, type Modules } from './modules.js';
import { rollupGraph, type Inputs } from './plan/rollup.js';
import { fitted, uncached } from './rollup-hooks.js';

/** A kernel file, perhaps with the version that Vite adds to a package's files. `?raw` and the like are not kernels. */
const KERNEL_ID = new RegExp(KERNEL_FILE.source.replace(/\$$/, '(\\?v=\\w+)?$'));

export function viteHooks(modules: Modules): Partial<Plugin> {
  /** For each environment of a dev server, what its kernel modules were compiled from. */
  const graphs = new Map<EnvironmentModuleGraph, Map<string, readonly string[]>>();
  /** The warnings of each kernel module. A build in watch mode may take a module from its cache, and not compile it. */
  const warningsOf = new Map<string, readonly Report[]>();
  let isNewSinceEdit = onceEach();

  const bundlings = new WeakMap<object, Bundling>();
  const inputsOf = new WeakMap<object, Inputs>();
  function bundlingOf(context: Rollup.PluginContext): Bundling {
    const { environment } = context;
    const splits = !environment.config.build.lib && environment.config.consumer === 'client';
    return cached(
      bundlings,
      environment,
      () => new Bundling(modules, () => rollupGraph(context, inputsOf.get(environment) ?? [], splits)),
    );
  }

  const compiledFrom = (graph: EnvironmentModuleGraph, path: string): EnvironmentModuleNode[] =>
    [...(graphs.get(graph) ?? [])].flatMap(
      ([id, dependencies]) => (dependencies.includes(normalize(path)) && graph.getModuleById(id)) || [],
    );

  function track(graph: EnvironmentModuleGraph, id: string, dependencies: readonly string[]): void {
    graphs.set(graph, (graphs.get(graph) ?? new Map()).set(id, dependencies));
    // Vite records a module's imports only when it compiles, and mending a helper must also end an error.
    const kernels = graph.getModuleById(id);
    if (!kernels) return;
    // An update stops at a module of which this is unknown, as it is until the module has compiled once.
    kernels.isSelfAccepting ??= false;
    for (const dependency of dependencies.map((path) => graph.createFileOnlyEntry(path))) {
      dependency.importers.add(kernels);
      kernels.importedModules.add(dependency);
    }
  }

  return {
    enforce: 'pre',
    configResolved: ({ root }) => void (modules.root = root),

    ...uncached,
    buildStart({ input }) {
      bundlings.delete(this.environment);
      inputsOf.set(this.environment, input);
    },

    load: {
      filter: { id: CANDIDATES },
      async handler(id) {
        if (this.environment.mode !== 'build' || KERNEL_ID.test(id)) return undefined;
        const { code, map } = (await bundlingOf(this).load(id, 'js')) ?? {};
        return code === undefined ? undefined : { code, map };
      },
    },

    transform: {
      filter: { id: [KERNEL_ID, CANDIDATES] },
      async handler(text, id) {
        const bundling = this.environment.mode === 'build' ? bundlingOf(this) : undefined;
        if (!KERNEL_ID.test(id)) return bundling && fitted(bundling, id, text);
        const path = id.replace(/\?v=\w+$/, '');
        const { code, map, errors, warnings, dependencies } =
          (await bundling?.load(path, 'ts', text)) ?? (await modules.compile(path, text))('ts');
        for (const dependency of dependencies) this.addWatchFile(dependency);
        if (this.environment.mode === 'dev') {
          track(this.environment.moduleGraph, id, dependencies);
          for (const warning of warnings.filter(isNewSinceEdit)) this.warn(bundlerLog(warning, modules));
        } else warningsOf.set(id, warnings);
        if (code === undefined) throw bundlerError(errors, modules);
        return { code: (await bundling?.fit(path, code)) ?? code, map };
      },
    },

    buildEnd() {
      const warnings = [...warningsOf].flatMap(([id, found]) => (this.getModuleInfo(id) ? found : []));
      for (const warning of warnings.filter(onceEach())) this.warn(bundlerLog(warning, modules));
    },

    // When a file changes, Vite keeps the code of the modules that import it. But a helper's body is in the kernel's code.
    watchChange(changed) {
      isNewSinceEdit = onceEach();
      for (const graph of graphs.keys()) {
        for (const kernels of compiledFrom(graph, changed)) graph.invalidateModule(kernels);
      }
    },

    // Vite would reload the page for a helper that only kernels use, since no module that it has served imports it.
    hotUpdate({ file, modules: changed }) {
      const kernels = compiledFrom(this.environment.moduleGraph, file);
      return kernels.length > 0 ? [...new Set([...kernels, ...changed.filter(({ id }) => id !== null)])] : undefined;
    },
  };
}
