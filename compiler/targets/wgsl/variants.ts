import type { ShaderVariant, Triple } from '../../../runtime/core/format.js';
import { layoutOf } from '../../memory/layout.js';
import { defaultWorkgroupSizes, dimensionsOf } from '../../analysis/workgroup.js';
import { sizeOf } from '../../ir/clone.js';
import type { Kernel } from '../../ir/nodes.js';
import { allBodies, someStatement, walkExpressions } from '../../ir/walk.js';
import { coveredThreads, coarsenThreads } from '../../passes/optimise/coarsen.js';

/** One way to run a kernel. All give the same results. */
export interface Variant extends Omit<ShaderVariant, 'code'> {
  /** The end of its file's name. */
  readonly suffix: string;
  readonly kernel: Kernel;
}

/** A smaller launch needs all its threads apart to fill a large GPU. */
const FEWEST_THREADS_TO_COARSEN = 2 ** 20;
/** In statements and expressions. Anything larger is busy with arithmetic, not waiting for memory. */
const LARGEST_COARSENED_KERNEL = 250;

/** In the order in which the runtime considers them. */
export function variantsOf(kernel: Kernel, optimize: boolean): Variant[] {
  const sizes = defaultWorkgroupSizes(kernel);
  const plain = sizes.map((workgroupSize, k) => ({
    suffix: k === 0 ? '.wgsl' : '.compat.wgsl',
    kernel: { ...kernel, workgroupSize },
    workgroupSize,
    threadsPerWorkgroup: workgroupSize,
  }));
  const count = optimize ? threadsPerInvocation(kernel) : 1;
  return count > 1 ? [coarsenedVariant(kernel, count, sizes[0]), ...plain] : plain;
}

export function coarsenedVariant(kernel: Kernel, count: number, workgroupSize: Triple): Variant {
  const coarsening = { count, axis: dimensionsOf(kernel) - 1, workgroupSize };
  return {
    suffix: '.large.wgsl',
    kernel: coarsenThreads(kernel, coarsening),
    workgroupSize,
    threadsPerWorkgroup: coveredThreads(coarsening),
    minThreads: FEWEST_THREADS_TO_COARSEN,
    hardwareOnly: true,
  };
}

/** Enough that an invocation has 16 bytes of each buffer in flight. */
function threadsPerInvocation(kernel: Kernel): number {
  const bodies = allBodies(kernel);
  const hasLoop = bodies.some((body) => someStatement(body, ({ kind }) => kind === 'loop'));
  const size = bodies.reduce((sum, body) => sum + sizeOf(body), 0);
  if (kernel.workgroupSize || hasLoop || size > LARGEST_COARSENED_KERNEL) return 1;
  let widestLoad = 4;
  walkExpressions(kernel.body, (expr) => {
    if (expr.kind === 'load' && expr.place.root.space === 'buffer')
      widestLoad = Math.max(widestLoad, layoutOf(expr.type).size);
  });
  return Math.floor(16 / widestLoad);
}
