import type { ShaderVariant } from '../../../runtime/core/format.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import type { Kernel, Sides } from '../../ir/nodes.js';
import { hasMergedColumns } from '../../passes/lower/columns/merge.js';
import { batchIterations } from '../../passes/optimise/batch-iterations.js';
import { coarsenThreads } from '../../passes/optimise/coarsen.js';
import { coarseningOf, fewestThreadsFor, workgroupSizesOf } from '../../passes/optimise/cost.js';
import { DROP_CHECKS } from '../../passes/optimise/index.js';
import { accumulatorsOf, privatiseAtomics } from '../../passes/optimise/privatise-atomics.js';
import type { Require } from '../../passes/optimise/specialise.js';
import { coveredThreads } from '../../passes/optimise/tile-ids.js';
import type { Pass } from '../../passes/run.js';
import { storedSides } from '../../ir/formulas.js';

/** One way to run a kernel. All give the same results. */
export interface Variant extends Omit<ShaderVariant, 'code' | 'specialised'> {
  /** The end of its file's name. */
  readonly suffix: string;
  /** What makes it from the kernel, or from the kernel's specialisation. */
  readonly passes: (require?: Require) => Pass[];
  /** Only for devices that can run no other. */
  readonly isFallback?: boolean;
  readonly isCoarsened: boolean;
}

const withSize =
  (workgroupSize: Sides): Pass =>
  (kernel) => ({ ...kernel, workgroupSize });

/** In the order in which the runtime considers them. */
export function variantsOf(kernel: Kernel, optimize: boolean): Variant[] {
  const sizes = optimize ? workgroupSizesOf(kernel) : defaultWorkgroupSizes(kernel);
  const plain = sizes.map((workgroupSize, k) => ({
    suffix: k === 0 ? '.wgsl' : '.compat.wgsl',
    passes: () => [withSize(workgroupSize), ...(optimize ? [batchIterations] : [])],
    isFallback: k > 0,
    isCoarsened: false,
    workgroupSize: storedSides(workgroupSize),
    threadsPerWorkgroup: storedSides(workgroupSize),
  }));
  // So many columns keep enough loads in flight, and their tests, repeated, take SwiftShader minutes to compile.
  const large = optimize && !hasMergedColumns(kernel) && largeVariant(kernel, sizes[0]);
  return large ? [large, ...plain] : plain;
}

function largeVariant(kernel: Kernel, plainSize: Sides): Variant | undefined {
  const coarsening = coarseningOf(kernel);
  const accumulates = !kernel.wholeWorkgroups && accumulatorsOf(kernel).length > 0;
  if (!coarsening && !accumulates) return undefined;
  return {
    suffix: '.large.wgsl',
    passes: (require) => [
      ...(coarsening ? [coarsenThreads(coarsening, require), ...DROP_CHECKS] : [withSize(plainSize)]),
      ...(accumulates ? [privatiseAtomics] : []),
      batchIterations,
    ],
    workgroupSize: storedSides(coarsening?.workgroupSize ?? plainSize),
    threadsPerWorkgroup: storedSides(coarsening ? coveredThreads(coarsening) : plainSize),
    minThreads: fewestThreadsFor(coarsening),
    hardwareOnly: true,
    isCoarsened: coarsening !== undefined,
  };
}
