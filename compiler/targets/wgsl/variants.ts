import type { ShaderVariant } from '../../../runtime/core/format.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import type { Kernel } from '../../ir/nodes.js';

/** One way to run a kernel. All give the same results. */
export interface Plan extends Omit<ShaderVariant, 'code'> {
  /** The end of its file's name. */
  readonly suffix: string;
  readonly kernel: Kernel;
}

/** In the order in which the runtime considers them. */
export function planVariants(kernel: Kernel): Plan[] {
  return defaultWorkgroupSizes(kernel).map((workgroupSize, k) => ({
    suffix: k === 0 ? '.wgsl' : '.compat.wgsl',
    kernel: { ...kernel, workgroupSize },
    workgroupSize,
    threadsPerWorkgroup: workgroupSize,
  }));
}
