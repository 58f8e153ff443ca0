import { isBuiltin } from 'node:module';
import { normalize } from 'pathe';
import type { Compilation, Module, NormalModule } from 'webpack';
import { lookingUp, type Edge, type ModuleGraph, type Source } from './graph.js';

export const idOf = (module: Module): string => normalize((module as NormalModule).resource ?? module.identifier());

/** Once every module is built. Module federation decides only at run time whose runtime a kernel meets. */
export function webpackGraph({ modules, moduleGraph, entries, outputOptions }: Compilation): ModuleGraph | undefined {
  if ([...modules].some(({ type }) => /^(provide|consume-shared|remote)-module$/.test(type))) return undefined;
  const byId = new Map([...modules].map((module) => [idOf(module), module]));

  function sourceOf(id: string): Source {
    const module = byId.get(id);
    if (!module) return { edges: [] };
    const edges = [...moduleGraph.getOutgoingConnections(module)].flatMap(({ dependency, module: target }): Edge[] => {
      const { request } = dependency as { request?: string };
      if (!dependency || !target || target === module || isBuiltin(request ?? '')) return [];
      const isDynamic = moduleGraph.getParentBlock(dependency) !== module;
      return [{ id: 'externalType' in target ? undefined : idOf(target), specifier: request, isDynamic }];
    });
    const isScript = module.type.startsWith('javascript/');
    return { code: (isScript && module.originalSource()?.source().toString()) || '', edges };
  }

  const described = [...entries.values()];
  const roots = described.flatMap(({ dependencies }) =>
    dependencies.flatMap((each) => moduleGraph.getModule(each) ?? []),
  );
  return {
    entries: roots.map(idOf),
    keepsExports: !!outputOptions.library || !!outputOptions.module || described.some(({ options }) => options.library),
    isWhole: true,
    splits: true,
    ...lookingUp(sourceOf),
  };
}
