// Most small kernels index their buffers by `globalId.x`. One test a run then stands for all those bounds checks.
import type { Block, Place, Variable } from '../../ir/nodes.js';
import { mapPlaces } from '../../ir/rewrite.js';
import { aliasResolver, isAxisX } from './active-threads.js';

/** The body without those checks. It is right if each of `buffers` is as long as the launch is wide. */
export function assumeOwnElements(body: Block): { body: Block; buffers: Variable[] } {
  const resolve = aliasResolver(body);
  const buffers = new Set<Variable>();
  const trusting = mapPlaces(body, (place): Place => {
    const [step, ...rest] = place.path;
    if (place.root.space !== 'buffer' || step?.kind !== 'index' || step.inRange) return place;
    if (!isAxisX(resolve(step.index), 'globalId')) return place;
    buffers.add(place.root);
    return { ...place, path: [{ ...step, inRange: true }, ...rest] };
  });
  return { body: trusting, buffers: [...buffers] };
}
