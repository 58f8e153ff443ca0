import type { KernelInterface } from '../../../runtime/core/format.js';
import { plus } from '../../ir/arithmetic.js';
import { convert } from '../../ir/build.js';
import type { Kernel, Place } from '../../ir/nodes.js';
import { mapPlaces } from '../../ir/rewrite.js';
import type { Pass } from '../run.js';
import { blockField } from './uniform-block.js';

/**
 * A binding starts at a multiple of the device's alignment, so a subarray starts some elements into it. This adds them
 * to each index. Runs after `useUniformBlock`.
 */
export function addBufferStarts(described: KernelInterface): Pass {
  return function addBufferStarts(kernel: Kernel): Kernel {
    const parameterOf = new Map(described.parameters.map((parameter, k) => [kernel.parameters[k], parameter]));
    const body = mapPlaces(kernel.body, (place): Place => {
      const parameter = parameterOf.get(place.root);
      const [first, ...rest] = place.path;
      if (parameter?.kind !== 'buffer' || first.kind !== 'index' || place.root.isOneRun) return place;
      const start = blockField(kernel, parameter.startOffset);
      const index = plus(start, convert(first.index, 'i32'));
      return { ...place, path: [{ ...first, index }, ...rest] };
    });
    return { ...kernel, body };
  };
}
