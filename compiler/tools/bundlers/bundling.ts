import { normalize } from 'pathe';
import { cached } from '../../ir/collections.js';
import type { MappedCode } from '../../output/mapped-text.js';
import { disk, KERNEL_FILE } from '../disk.js';
import type { Loaded } from '../module-builder.js';
import type { KernelModule, Modules } from './modules.js';
import type { ModuleGraph } from './plan/graph.js';
import { NO_PLAN, planBundle, type Plan } from './plan/index.js';
import { PACK_QUERY, plannedStandInFor, runtimeModuleAt } from './stand-ins.js';

const hasPrograms = (code: string): boolean => code.includes('\n//#target ');

/** One run of a bundler, for production. It sees the whole program first, and then cuts its modules to fit. */
export class Bundling {
  private readonly compiled = new Map<string, Promise<KernelModule>>();
  private planning: Promise<Plan> | undefined;

  constructor(
    private readonly modules: Modules,
    private readonly graph: () => Promise<ModuleGraph | undefined> | ModuleGraph | undefined,
  ) {}

  /** Compiles a kernel file, slims one that was built earlier, or writes a pack. Gives nothing for any other file. */
  async load(id: string, language: 'ts' | 'js', text?: string): Promise<Loaded | undefined> {
    const pack = PACK_QUERY.exec(id)?.[1];
    if (pack) return { ...(await this.plan()).packs?.module(pack), errors: [], warnings: [], dependencies: [] };
    if (!KERNEL_FILE.test(id)) return this.modules.slim(id);
    const isEdited = text !== undefined && text !== disk.readFile(id);
    const file = isEdited
      ? this.modules.compile(id, text)
      : cached(this.compiled, normalize(id), () => this.modules.compile(id));
    return (await file)(language);
  }

  /** What the plan makes of a module's code, if that is different. A kernel module's source map stays true. */
  async fit(id: string, code = disk.readFile(id) ?? ''): Promise<string | undefined> {
    if (hasPrograms(code)) return (await this.plan()).packs?.without(normalize(id), code);
    return runtimeModuleAt(id) ? plannedStandInFor(id, code, this.modules.wanted, await this.plan()) : undefined;
  }

  private plan(): Promise<Plan> {
    const plan = async (): Promise<Plan> => {
      const graph = await this.graph();
      return graph ? planBundle(graph, this.modules.wanted, (id) => this.ownCode(id)) : NO_PLAN;
    };
    return (this.planning ??= plan());
  }

  private async ownCode(id: string): Promise<Partial<MappedCode> | undefined> {
    if (KERNEL_FILE.test(id)) return disk.fileExists(id) ? this.load(id, 'js') : {};
    const isRuntime = runtimeModuleAt(id) !== '';
    const code = isRuntime || id.endsWith('.kernel.js') ? disk.readFile(id) : undefined;
    return code !== undefined && (isRuntime || hasPrograms(code)) ? (this.modules.slim(id) ?? { code }) : undefined;
  }
}
