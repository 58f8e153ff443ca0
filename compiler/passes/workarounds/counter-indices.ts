// Mesa guesses a loop's length from the arrays that its counter indexes, and gets the iterations past their end wrong even
// where a test keeps those from the array. It guesses nothing from an index that is clamped.
import { builtin, literal } from '../../ir/build.js';
import type { Kernel, Place } from '../../ir/nodes.js';
import { mapPlaces, rewriteLoops } from '../../ir/rewrite.js';
import { memberType, scalarOf } from '../../ir/types.js';

function clamped(place: Place): Place {
  if (place.root.space === 'buffer' || place.root.space === 'uniform') return place;
  let { type } = place.root;
  const path = place.path.map((step) => {
    const length = type.kind === 'array' ? type.length : undefined;
    type = memberType(type, step.kind === 'field' ? step.field : 0);
    if (step.kind === 'field' || step.index.kind !== 'load' || !length) return step;
    const { index } = step;
    return { ...step, index: builtin('min', index.type, index, literal(scalarOf(index.type), length - 1)) };
  });
  return { ...place, path };
}

export function clampCounterIndices(kernel: Kernel): Kernel {
  return rewriteLoops(kernel, (loop) => ({ ...loop, body: mapPlaces(loop.body, clamped) }));
}
