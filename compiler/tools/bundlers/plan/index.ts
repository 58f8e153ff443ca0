// What a production bundle can do without, and what it can leave for a device to fetch. Every doubt counts as a use: that
// costs only a download.
import type { Wanted } from '../stand-ins.js';
import { basename } from 'pathe';
import { BASICS, NARROW, PARTS, WIDE, type Part, type PartRecord } from '../parts.js';
import type { Site } from './generated.js';
import type { ModuleGraph } from './graph.js';
import { ALL } from './imports.js';
import { mayLeakDevice, mayLeakKernel, outletsOf } from './outlets.js';
import { Packs, type WgslPlace } from './packs.js';
import { routesOf } from './routes.js';
import { isPrimitive, opensDevice, sitesIn, Survey, type Module, type OwnCode, type Reach } from './survey.js';

export interface Plan {
  /** The modules of each part of the runtime that nothing in the program mentions. */
  readonly unused: readonly (readonly string[])[];
  readonly packs?: Packs;
}

export const NO_PLAN: Plan = { unused: [] };

/** By their files' names, the primitives' kernels that only data of some types needs. */
const FOR_TYPES: readonly [file: RegExp, mention: RegExp][] = [
  [/^(bytes|halves|narrow)/, NARROW],
  [/^wide/, WIDE],
];

export async function planBundle(graph: ModuleGraph, { targets, omit }: Wanted, ownCode: OwnCode): Promise<Plan> {
  const survey = new Survey(graph, ownCode);
  const reach = await survey.reach(graph.entries, true);
  const modules = [...reach.keys()];
  const index = modules.find(({ runtime }) => runtime === 'index');
  if (!index || modules.some(({ code }) => code === undefined) || !opensDevice(reach)) return NO_PLAN;
  // Another copy's devices would fetch nothing for this one's kernels, and could run kernels that were not surveyed.
  if (modules.some(({ id, runtime }) => !runtime && /runtime[\\/]core[\\/]create-device\.js$/.test(id))) return NO_PLAN;

  const outlets = outletsOf(reach, graph);
  const isClosed = graph.isWhole && !reachesBeyond(modules) && !mayLeakDevice(reach, outlets);
  const texts = textsOf(reach);
  const isMentioned = (mention: RegExp): boolean => !isClosed || texts.some((text) => mention.test(text));
  const unused = unusedParts(omit, isMentioned, modules.filter(isPrimitive));
  if (!graph.splits || mayLeakKernel(reach, outlets)) return { unused };

  const packs = new Packs(index.id, targets);
  const early = await sitesAtOpening(survey, reach);
  for (const [module, site] of sitesIn(reach)) {
    const isIdle = FOR_TYPES.some(([file, mention]) => file.test(basename(module.runtime)) && !isMentioned(mention));
    for (const kernel of site.kernels) {
      // WGSL that only a later chunk needs stays there. The other targets' must be at hand before that chunk runs.
      const wgsl: WgslPlace = !early.has(site)
        ? 'module'
        : isPrimitive(module)
          ? routesOf(kernel, module.built!)
          : 'backend';
      if (isIdle) packs.drop(kernel);
      else packs.move(module, kernel, wgsl);
    }
  }
  // A bundler keeps an unused record if it has a spread in it.
  for (const { built } of graph.isWhole ? modules.filter(isPrimitive) : [])
    for (const kernel of built?.sites.flatMap(({ kernels }) => kernels) ?? []) packs.drop(kernel);
  return { unused, packs };
}

function unusedParts(
  omit: readonly Part[],
  isMentioned: (mention: RegExp) => boolean,
  primitives: readonly Module[],
): Plan['unused'] {
  const isUsed = ({ mention, inPrimitive }: PartRecord): boolean =>
    isMentioned(mention) || primitives.some(({ code = '' }) => inPrimitive?.test(code));
  const unused = Object.entries(PARTS).filter(([name, part]) => !isUsed(part) && !omit.includes(name as Part));
  // A profile alone needs none of them.
  const isBare = ![BASICS, ...Object.values(PARTS)].some((part) => part !== PARTS.tuning && isUsed(part));
  return [...unused.map(([, part]) => part.modules), ...(isBare ? [BASICS.modules] : [])];
}

/** Whether it imports code that is not surveyed: from outside the bundle, or from the runtime but by its usual ways in. */
function reachesBeyond(modules: readonly Module[]): boolean {
  const isInner = ({ runtime }: Module): boolean => !/^(|index|compiled|lang\/.*|primitives\/index)$/.test(runtime);
  const inner = new Set(modules.filter(isInner).map(({ id }) => id));
  return modules.some(({ runtime, edges }) => !runtime && edges.some(({ id }) => id === undefined || inner.has(id)));
}

/** The program's own code, with the descriptions of the kernels and structs that it uses. */
function textsOf(reach: Reach): string[] {
  const takesAll = [...reach].some(([{ runtime }, wanted]) => runtime === 'index' && wanted.has(ALL));
  return [
    ...[...reach.keys()].flatMap(({ runtime, code = '' }) => (runtime ? [] : code)),
    ...sitesIn(reach).flatMap(([module, { data }]) => (isPrimitive(module) ? [] : data)),
    // The types may be picked by names that are only known at run time.
    takesAll ? 'u32 f16 f64 vec2f' : '',
  ];
}

/** The sites that are loaded whenever a device is opened. */
async function sitesAtOpening(survey: Survey, reach: Reach): Promise<Set<Site>> {
  const lazy = [...reach.keys()].flatMap(({ edges }) => edges.flatMap(({ id, isDynamic }) => (isDynamic && id) || []));
  const loadedWith = (roots: Iterable<string>): Promise<Reach[]> =>
    Promise.all([...new Set(roots)].map((root) => survey.reach([root], false)));
  const [entries, later] = [await loadedWith(survey.graph.entries), await loadedWith(lazy)];
  const commonTo = (reaches: readonly Reach[]): Site[] => {
    const [first = new Set<Site>(), ...others] = reaches.map((each) => new Set(sitesIn(each).map(([, site]) => site)));
    return [...first].filter((site) => others.every((sites) => sites.has(site)));
  };
  return new Set([...commonTo(entries), ...commonTo([...entries, ...later].filter(opensDevice))]);
}
