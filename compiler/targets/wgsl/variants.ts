import type { ShaderVariant } from '../../../runtime/core/format.js';
import { featuresOf } from '../../analysis/features.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import type { Kernel, Sides } from '../../ir/nodes.js';
import { holdsHalves, holdsNarrow } from '../../memory/narrow.js';
import { hasMergedColumns } from '../../passes/lower/columns/merge.js';
import { coveredByGroups } from '../../passes/lower/packed/groups.js';
import { groupsFor, sharingsOf } from '../../passes/lower/packed/index.js';
import { denseTile, storesInLoop } from '../../passes/lower/packed/neighbours.js';
import type { Sharing } from '../../passes/lower/packed/sharing.js';
import { batchIterations } from '../../passes/optimise/batch-iterations.js';
import { checkChasesWithoutBranches, checkElementsWithoutBranches } from '../../passes/optimise/branchless-loads.js';
import { coarsenThreads } from '../../passes/optimise/coarsen.js';
import { repeatsLoads } from '../../passes/optimise/cost/accesses.js';
import {
  coarseningOf,
  FEW_THREADS,
  FEWEST_FOR_GROUPS,
  fewestThreadsFor,
  largeWorkgroupOf,
  widerCoarseningOf,
  workgroupSizesOf,
} from '../../passes/optimise/cost/shapes.js';
import { isLongRunning } from '../../passes/optimise/cost/work.js';
import { DROP_CHECKS } from '../../passes/optimise/index.js';
import { accumulatorsOf, privatiseAtomics } from '../../passes/optimise/privatise-atomics.js';
import { reuseTexels } from '../../passes/optimise/reuse-texels.js';
import type { Require } from '../../passes/optimise/specialise.js';
import { coveredThreads, type Coarsening } from '../../passes/optimise/tile-ids.js';
import type { Pass } from '../../passes/run.js';
import { areFixed, storedSides } from '../../ir/formulas.js';

type Shape = Omit<ShaderVariant, 'code' | 'specialised' | 'shifted' | 'isUsual'>;

/** One way to run a kernel. All give the same results. */
export interface Variant extends Shape {
  /** The end of its file's name. */
  readonly suffix: string;
  /** What makes it from the kernel, or from the kernel's specialisation. */
  readonly passes: (require?: Require) => Pass[];
  /** Only for devices that can run no other. */
  readonly isFallback?: boolean;
  readonly isCoarsened: boolean;
  readonly sharing?: Sharing;
}

/** A variant's shaders for usual runs. Each is printed only when asked for. */
export interface UsualShaders {
  print(startsAtZero: boolean): string;
  /** In place of the program's test, if they have one of their own. It has all that the shaders printed so far ask of a run. */
  test?(): string;
}

/** What a host is told of a variant. */
export function shapeOf(variant: Variant): Shape {
  const { suffix, passes, isFallback, isCoarsened, sharing, ...shape } = variant;
  return shape;
}

const withSize =
  (workgroupSize: Sides): Pass =>
  (kernel) => ({ ...kernel, workgroupSize });

/** In the order in which the runtime considers them. */
export function variantsOf(kernel: Kernel, optimize: boolean): Variant[] {
  const portable = shapesOf(kernel, optimize, false);
  if (
    ![...kernel.parameters, ...kernel.shared].some(
      ({ space, type }) => space !== 'uniform' && holdsHalves(type) && !holdsNarrow(type),
    )
  )
    return portable;
  const native = shapesOf(kernel, optimize, true).map((each): Variant => ({
    ...each,
    suffix: `.f16${each.suffix}`,
    features: [...featuresOf(kernel).keys()].sort(),
  }));
  return [...native, ...portable];
}

function shapesOf(kernel: Kernel, optimize: boolean, hasHalves: boolean): Variant[] {
  const sizes = optimize ? workgroupSizesOf(kernel) : defaultWorkgroupSizes(kernel);
  const usesBoth = optimize && sizes.length > 1 && isLongRunning(kernel);
  const plain = sizes.map((workgroupSize, k): Variant => ({
    suffix: k === 0 ? '.wgsl' : '.compat.wgsl',
    passes: () => [
      withSize(workgroupSize),
      ...(optimize ? [reuseTexels, batchIterations, checkChasesWithoutBranches] : []),
    ],
    isFallback: k > 0 && !usesBoth,
    ...(usesBoth && k === 0 && { minThreads: FEW_THREADS }),
    isCoarsened: false,
    workgroupSize: storedSides(workgroupSize),
    threadsPerWorkgroup: storedSides(workgroupSize),
  }));
  // So many columns keep enough loads in flight, and their tests, repeated, take SwiftShader minutes to compile.
  const coarsened = (): Variant[] => (optimize && !hasMergedColumns(kernel) ? largeVariants(kernel, sizes[0]) : []);
  const all = sizes.map((workgroupSize) => sharingsOf({ ...kernel, workgroupSize }, hasHalves));
  if (!all[0]) return [...coarsened(), ...plain];

  const { large, small } = all[0];
  const shaped = plain.map((each, k) => withSharing(each, all[k]!.small, kernel, sizes[k]));
  if (large.grouping) {
    const groups = optimize ? groupsFor({ ...kernel, workgroupSize: sizes[0] }, large.grouping.threads) : 1;
    const first = {
      ...withSharing(plain[0], { ...large, grouping: { ...large.grouping, groups } }, kernel, sizes[0]),
      suffix: '.large.wgsl',
      minThreads: FEWEST_FOR_GROUPS * groups,
      hardwareOnly: true,
    };
    return groups > 1 || large !== small ? [first, ...shaped] : shaped;
  }
  const { indices, neighbours } = small;
  const apart = (variant: Variant): Variant => ({ ...variant, sharing: { indices } });
  // A `Const` may give a size that the neighbours do not divide.
  if (neighbours && !areFixed(sizes[0])) return [{ ...shaped[0], suffix: '.words.wgsl' }, ...plain.map(apart)];
  // A tile's threads would take turns at the one word that is held.
  if (neighbours?.isInStep || indices.some(({ buffer }) => storesInLoop(kernel.body, [buffer]))) return shaped;
  const relayed = (variant: Variant): Variant =>
    neighbours && kernel.wholeWorkgroups
      ? { ...variant, sharing: small, passes: (require) => [neighbours.pass(), ...variant.passes(require)] }
      : apart(variant);
  return [...coarsened().map(relayed), ...shaped];
}

function withSharing(variant: Variant, sharing: Sharing, { wholeWorkgroups }: Kernel, size: Sides): Variant {
  const { grouping, neighbours } = sharing;
  if (grouping) {
    const [x, y, z] = variant.workgroupSize.map((side, k) =>
      k === grouping.axis ? coveredByGroups(grouping, side) : side,
    );
    return { ...variant, sharing, threadsPerWorkgroup: [x, y, z] };
  }
  if (!neighbours) return { ...variant, sharing };
  const { threads, isInStep, pass } = neighbours;
  if (!isInStep) return { ...variant, sharing, passes: () => [...variant.passes(), pass()] };
  const coarsening = denseTile({ wholeWorkgroups, workgroupSize: size }, threads);
  return {
    ...variant,
    sharing,
    passes: (require) => [withSize(size), pass(require), ...DROP_CHECKS],
    isCoarsened: true,
    workgroupSize: storedSides(coarsening.workgroupSize),
    threadsPerWorkgroup: storedSides(coveredThreads(coarsening)),
  };
}

function largeVariants(kernel: Kernel, usualSize: Sides): Variant[] {
  const usual = coarseningOf(kernel);
  const accumulates = !kernel.wholeWorkgroups && accumulatorsOf(kernel).length > 0;
  const largeSize = largeWorkgroupOf(kernel);
  if (!usual && !accumulates && !largeSize) return [];
  const plainSize = largeSize ?? usualSize;
  const variant = (suffix: string, coarsening: Coarsening | undefined): Variant => ({
    suffix,
    passes: (require) => [
      ...(coarsening ? [coarsenThreads(coarsening, require), ...DROP_CHECKS] : [withSize(plainSize)]),
      ...(coarsening && !require && repeatsLoads(kernel) ? [checkElementsWithoutBranches] : []),
      ...(accumulates ? [privatiseAtomics] : []),
      reuseTexels,
      (coarsened) => batchIterations(coarsened, coarsening !== undefined),
      ...(coarsening || accumulates ? [] : [checkChasesWithoutBranches]),
    ],
    workgroupSize: storedSides(coarsening?.workgroupSize ?? plainSize),
    threadsPerWorkgroup: storedSides(coarsening ? coveredThreads(coarsening) : plainSize),
    minThreads: fewestThreadsFor(kernel, coarsening),
    hardwareOnly: true,
    isCoarsened: coarsening !== undefined,
  });
  const wider = usual && widerCoarseningOf(kernel, usual);
  return [...(wider ? [variant('.larger.wgsl', wider)] : []), variant('.large.wgsl', usual)];
}
