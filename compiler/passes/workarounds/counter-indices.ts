// Mesa guesses a loop's length from the arrays that its counter indexes, and gets the iterations past their end wrong even
// where a test keeps those from the array. It guesses nothing from an index that is clamped.
import { builtin, convert, limitOf } from '../../ir/build.js';
import type { Kernel, Place } from '../../ir/nodes.js';
import { mapPlaces, rewriteLoops } from '../../ir/rewrite.js';
import { scalarOf } from '../../ir/types.js';
import { stepsOf } from '../../ir/walk.js';
import { plus } from '../../ir/arithmetic.js';

function clamped(place: Place): Place {
  if (place.root.space === 'buffer' || place.root.space === 'uniform') return place;
  const path = stepsOf(place).map(([step, outer]) => {
    if (step.kind === 'field' || step.index.kind !== 'load' || outer.kind !== 'array') return step;
    const { index } = step;
    const last = convert(plus(limitOf(place.root, outer), -1), scalarOf(index.type));
    return { ...step, index: builtin('min', index.type, index, last) };
  });
  return { ...place, path };
}

export function clampCounterIndices(kernel: Kernel): Kernel {
  return rewriteLoops(kernel, (loop) => ({ ...loop, body: mapPlaces(loop.body, clamped) }));
}
