// An element out of range reads as zero, but `??` and `=== undefined` can still tell, as in JavaScript.
import { allOf, isInside, limitOf } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { stepsOf } from '../../ir/walk.js';
import type { Value } from './values.js';
import { mayBeHole } from '../arrays/holes.js';

/** The condition under which JavaScript would have a value here. Undefined if it always would. */
export function presenceOf(value: Value): Expr | 'unknown' | undefined {
  if (value.kind === 'reference') return value.presence ?? inRange(value.place);
  if (value.kind === 'tagged') return value.presence;
  if (value.kind !== 'runtime') return undefined;
  let { expr } = value;
  while (expr.kind === 'swizzle' || expr.kind === 'member') expr = expr.of;
  return value.presence ?? (expr.kind === 'load' ? inRange(expr.place) : undefined);
}

function inRange(place: Place): Expr | 'unknown' | undefined {
  if (mayBeHole(place)) return 'unknown';
  const conditions = stepsOf(place).flatMap(([step, outer]) =>
    step.kind === 'index' && !step.inRange ? isInside(step.index, limitOf(place.root, outer)) : [],
  );
  return conditions.length > 0 ? allOf(conditions) : undefined;
}
