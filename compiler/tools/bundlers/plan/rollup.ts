import { isBuiltin } from 'node:module';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { disk } from '../../disk.js';
import { isStranger, type Edge, type ModuleGraph, type Source } from './graph.js';
import { clausesIn } from './imports.js';

interface ModuleInfo {
  readonly code: string | null;
  readonly isEntry: boolean;
  readonly importedIds: readonly string[];
  readonly dynamicallyImportedIds: readonly string[];
}

interface Resolution {
  readonly id: string;
  readonly external?: boolean | string;
}

/** What Rollup and Vite give a hook. */
export interface RollupContext {
  getModuleIds(): Iterable<string>;
  getModuleInfo(id: string): ModuleInfo | null;
  load(options: { id: string; resolveDependencies: boolean }): Promise<ModuleInfo>;
  resolve(specifier: string, importer?: string): Promise<Resolution | null>;
}

/** Kernel modules wait for the plan, so a module whose plugin waits for one of them would never load. */
const PATIENCE_MS = 60_000;

/** What is neither virtual nor a file is external. */
const isBundled = (id: string): boolean => id.startsWith('\0') || disk.fileExists(id.replace(/\?.*/, ''));

export type Inputs = readonly string[] | Readonly<Record<string, string>>;

export async function rollupGraph(context: RollupContext, inputs: Inputs, splits: boolean): Promise<ModuleGraph> {
  const resolutions = new Map<string, Resolution>();

  async function resolve(specifier: string, importer?: string): Promise<string | undefined> {
    const found = await context.resolve(specifier, importer).catch(() => null);
    if (!found || found.external) return undefined;
    resolutions.set(found.id, found);
    return found.id;
  }

  async function load(id: string): Promise<ModuleInfo | undefined> {
    // Whoever loads a module first says whether it has side effects, which the bundler knows best.
    await setImmediate();
    const timer = new AbortController();
    const loading = context.load({ ...resolutions.get(id), id, resolveDependencies: true });
    return Promise.race([loading, setTimeout(PATIENCE_MS, undefined, timer)])
      .catch(() => undefined)
      .finally(() => timer.abort());
  }

  async function read(id: string): Promise<Source> {
    const module = await load(id);
    if (typeof module?.code !== 'string') return { edges: [] };
    const { code, importedIds, dynamicallyImportedIds } = module;
    const specifiers = isStranger(id, code) ? [] : clausesIn(code).map(({ specifier }) => specifier);
    const named = await Promise.all(
      specifiers.map(async (specifier) => ({ specifier, id: await resolve(specifier, id) })),
    );
    const edgesTo = (target: string, isDynamic: boolean): Edge[] => {
      if (isBuiltin(target)) return [];
      const known = isDynamic ? [] : named.filter((edge) => edge.id === target);
      return known.length > 0 ? known : [{ id: isBundled(target) ? target : undefined, isDynamic }];
    };
    const edges = [
      ...importedIds.flatMap((target) => edgesTo(target, false)),
      ...dynamicallyImportedIds.flatMap((target) => edgesTo(target, true)),
    ];
    return { code, edges };
  }

  // The bundler may not have come to every input yet, and a plugin may have added entries.
  const given = await Promise.all(Object.values(inputs).map((input) => resolve(input)));
  const known = [...context.getModuleIds()].filter((id) => context.getModuleInfo(id)?.isEntry);
  return {
    entries: [...new Set([...known, ...given.filter((id) => id !== undefined)])],
    keepsExports: true,
    isWhole: true,
    splits,
    read,
    resolve,
  };
}
