// Follows imports from the entries, name by name, to find the modules and kernels that a program can reach.
import { isBuiltin } from 'node:module';
import { dirname, extname, join } from 'pathe';
import { cached } from '../../../ir/collections.js';
import type { MappedCode } from '../../../output/mapped-text.js';
import { runtimeModuleAt } from '../stand-ins.js';
import { readGenerated, usedSites, type Generated, type Site } from './generated.js';
import { isStranger, type Edge, type ModuleGraph } from './graph.js';
import { ALL, clausesIn, otherImportsIn, requiresAsImports, withoutComments, type Clause } from './imports.js';

export interface Module {
  readonly id: string;
  /** Its path within typekernel's runtime, if it is there. */
  readonly runtime: string;
  /** Without the generated part. A stranger's is empty, and what cannot be read has none. */
  readonly code?: string;
  readonly clauses: readonly Clause[];
  readonly edges: readonly Edge[];
  readonly built?: Generated & Partial<MappedCode>;
}

/** For each module that is reached, the exports that are wanted of it. */
export type Reach = ReadonlyMap<Module, ReadonlySet<string>>;

/** The code of a kernel module or of the runtime, which the bundler does not have yet. Nothing for any other module. */
export type OwnCode = (id: string) => Promise<Partial<MappedCode> | undefined>;

export const isPrimitive = ({ runtime }: Module): boolean => runtime.startsWith('primitives/');

export const sitesIn = (reach: Reach): [Module, Site][] =>
  [...reach].flatMap(([module, wanted]) =>
    module.built ? usedSites(module.built, wanted).map((site): [Module, Site] => [module, site]) : [],
  );

export const opensDevice = (reach: Reach): boolean =>
  [...reach].some(([{ runtime }, wanted]) => runtime === 'index' && (wanted.has('createDevice') || wanted.has(ALL)));

export class Survey {
  private readonly modules = new Map<string, Promise<Module>>();

  constructor(
    readonly graph: ModuleGraph,
    private readonly ownCode: OwnCode,
  ) {}

  /** All that some code of the roots can reach; or, without `isLazyToo`, all that is loaded with them. */
  async reach(roots: readonly string[], isLazyToo: boolean): Promise<Reach> {
    const reach = new Map<Module, Set<string>>();
    const visit = async (id: string, names: Iterable<string>): Promise<unknown> => {
      const module = await cached(this.modules, id, () => this.read(id));
      const isFirst = !reach.has(module);
      const wanted = cached(reach, module, () => new Set());
      const added = [...names].filter((name) => !wanted.has(name));
      for (const name of added) wanted.add(name);
      if (!isFirst && added.length === 0) return undefined;
      return Promise.all(
        module.edges.map((edge) => {
          if (edge.id === undefined || (edge.isDynamic && !isLazyToo)) return undefined;
          const passed = namesThrough(module, edge, added);
          // The runtime's modules have no effects of their own.
          return passed.length > 0 || !module.runtime ? visit(edge.id, passed) : undefined;
        }),
      );
    };
    await Promise.all(roots.map((id) => visit(id, [ALL])));
    return reach;
  }

  private async read(id: string): Promise<Module> {
    const runtime = runtimeModuleAt(id);
    // Of the runtime, only the primitives have kernels that a program may do without.
    if (runtime && !runtime.startsWith('primitives/')) return { id, runtime, code: '', clauses: [], edges: [] };
    const own = await this.ownCode(id);
    if (!own) {
      const source = await this.graph.read(id);
      const code = isStranger(id, source.code) ? '' : source.code && requiresAsImports(withoutComments(source.code));
      return { id, runtime, code, clauses: clausesIn(code ?? ''), edges: source.edges };
    }
    const generated = readGenerated(own.code ?? '');
    const code = generated?.ownCode ?? (own.code && withoutComments(own.code));
    const clauses = clausesIn(code ?? '');
    const imports: Edge[] = [...clauses.map(({ specifier }) => ({ specifier })), ...otherImportsIn(code ?? '')];
    const edges = imports
      .filter(({ specifier = '' }) => !isBuiltin(specifier))
      .map(async (edge) => ({ ...edge, id: await this.resolve(edge.specifier!, id, runtime) }));
    return {
      id,
      runtime,
      code,
      clauses,
      edges: await Promise.all(edges),
      built: generated && { ...generated, ...own },
    };
  }

  private async resolve(specifier: string, importer: string, runtime: string): Promise<string | undefined> {
    return runtime
      ? join(dirname(importer), specifier.replace(/\.js$/, extname(importer)))
      : this.graph.resolve(specifier, importer);
  }
}

/** What a module takes along an edge, when those of its exports are wanted. */
function namesThrough(module: Module, { specifier, isDynamic }: Edge, wanted: readonly string[]): string[] {
  const clauses = module.clauses.filter((clause) => clause.specifier === specifier);
  if (isDynamic || clauses.length === 0) return [ALL];
  return clauses.flatMap(({ kind, names }) => {
    if (!names) return wanted;
    const isUsed = (here: string): boolean => kind === 'import' || wanted.includes(ALL) || wanted.includes(here);
    return [...names].flatMap(([here, there]) => (isUsed(here) ? there : []));
  });
}
