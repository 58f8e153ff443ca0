import type { ShaderVariant } from '../../../runtime/core/format.js';
import { featuresOf } from '../../analysis/features.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import type { Kernel, Sides } from '../../ir/nodes.js';
import { holdsHalves, holdsNarrow } from '../../memory/narrow.js';
import { hasMergedColumns } from '../../passes/lower/columns/merge.js';
import { coveredByGroups, type Grouping } from '../../passes/lower/packed/groups.js';
import { groupingOf } from '../../passes/lower/packed/index.js';
import { batchIterations } from '../../passes/optimise/batch-iterations.js';
import { checkChasesWithoutBranches, checkElementsWithoutBranches } from '../../passes/optimise/branchless-loads.js';
import { coarsenThreads } from '../../passes/optimise/coarsen.js';
import {
  coarseningOf,
  FEW_THREADS,
  FEWEST_FOR_GROUPS,
  fewestThreadsFor,
  groupsAnInvocation,
  isLongRunning,
  repeatsLoads,
  workgroupSizesOf,
} from '../../passes/optimise/cost.js';
import { hasLongLoop } from '../../passes/optimise/loops.js';
import { DROP_CHECKS } from '../../passes/optimise/index.js';
import { accumulatorsOf, privatiseAtomics } from '../../passes/optimise/privatise-atomics.js';
import { reuseTexels } from '../../passes/optimise/reuse-texels.js';
import type { Require } from '../../passes/optimise/specialise.js';
import { coveredThreads } from '../../passes/optimise/tile-ids.js';
import type { Pass } from '../../passes/run.js';
import { storedSides } from '../../ir/formulas.js';

/** One way to run a kernel. All give the same results. */
export interface Variant extends Omit<ShaderVariant, 'code' | 'specialised' | 'shifted'> {
  /** The end of its file's name. */
  readonly suffix: string;
  /** What makes it from the kernel, or from the kernel's specialisation. */
  readonly passes: (require?: Require) => Pass[];
  /** Only for devices that can run no other. */
  readonly isFallback?: boolean;
  readonly isCoarsened: boolean;
  readonly grouping?: Grouping;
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
  const grouping = groupingOf(kernel, hasHalves);
  if (grouping) {
    const groups = optimize ? groupsAnInvocation(kernel, grouping.threads) : 1;
    const large = {
      ...inGroups(plain[0], { ...grouping, groups }),
      suffix: '.large.wgsl',
      minThreads: FEWEST_FOR_GROUPS * groups,
      hardwareOnly: true,
    };
    // Beside a long loop an atomic costs little, and a small launch needs all its threads apart.
    if (hasLongLoop(kernel.body)) return [large, ...plain];
    return [...(groups > 1 ? [large] : []), ...plain.map((each) => inGroups(each, grouping))];
  }
  // So many columns keep enough loads in flight, and their tests, repeated, take SwiftShader minutes to compile.
  const large = optimize && !hasMergedColumns(kernel) && largeVariant(kernel, sizes[0]);
  return large ? [large, ...plain] : plain;
}

function inGroups(variant: Variant, grouping: Grouping): Variant {
  const [x, y, z] = variant.workgroupSize.map((side, k) =>
    k === grouping.axis ? coveredByGroups(grouping, side) : side,
  );
  return { ...variant, grouping, threadsPerWorkgroup: [x, y, z] };
}

function largeVariant(kernel: Kernel, plainSize: Sides): Variant | undefined {
  const coarsening = coarseningOf(kernel);
  const accumulates = !kernel.wholeWorkgroups && accumulatorsOf(kernel).length > 0;
  if (!coarsening && !accumulates) return undefined;
  return {
    suffix: '.large.wgsl',
    passes: (require) => [
      ...(coarsening ? [coarsenThreads(coarsening, require), ...DROP_CHECKS] : [withSize(plainSize)]),
      ...(coarsening && !require && repeatsLoads(kernel) ? [checkElementsWithoutBranches] : []),
      ...(accumulates ? [privatiseAtomics] : []),
      reuseTexels,
      (coarsened) => batchIterations(coarsened, coarsening !== undefined),
    ],
    workgroupSize: storedSides(coarsening?.workgroupSize ?? plainSize),
    threadsPerWorkgroup: storedSides(coarsening ? coveredThreads(coarsening) : plainSize),
    minThreads: fewestThreadsFor(kernel, coarsening),
    hardwareOnly: true,
    isCoarsened: coarsening !== undefined,
  };
}
