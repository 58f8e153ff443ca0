// An element out of range reads as zero, but `??` and `=== undefined` can still tell, as in JavaScript.
import { allOf, isInside, literal } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { I32, memberCount, memberType } from '../../ir/types.js';
import type { Value } from './values.js';

/** The condition under which JavaScript would have a value here. Undefined if it always would. */
export function presenceOf(value: Value): Expr | 'unknown' | undefined {
  if (value.kind === 'reference') return value.presence ?? inRange(value.place);
  if (value.kind === 'tagged') return value.presence;
  if (value.kind !== 'runtime') return undefined;
  let { expr } = value;
  while (expr.kind === 'swizzle' || expr.kind === 'member') expr = expr.of;
  return value.presence ?? (expr.kind === 'load' ? inRange(expr.place) : undefined);
}

function inRange({ root, path }: Place): Expr | undefined {
  const conditions: Expr[] = [];
  let { type } = root;
  for (const step of path) {
    if (step.kind === 'index' && !step.inRange) {
      const count = memberCount(type);
      const length: Expr = count === undefined ? { kind: 'length', type: I32, buffer: root } : literal('i32', count);
      conditions.push(isInside(step.index, length));
    }
    type = memberType(type, step.kind === 'field' ? step.field : 0);
  }
  return conditions.length > 0 ? allOf(conditions) : undefined;
}
