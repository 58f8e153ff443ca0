// A row is some of an array's elements, where they lie: what `subarray` gives, and `slice` where no copy is needed.
import { binary, convert, isInside, literal, select } from '../../ir/build.js';
import type { Expr, Step } from '../../ir/nodes.js';
import { I32, type ArrayType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { fail, type Context } from '../lowering/context.js';
import { snapshotExpr, temporary } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { tableOf } from '../values/members.js';
import { describe, isNumberConstant, type ReferenceValue } from '../values/values.js';
import { boundOf, capacityFor, type Bound, type Stack } from './stacks.js';
import { opened } from './stored-stacks.js';
import { memberShape, withMember } from '../types/shapes.js';

/** Both are within the array, and no later statement changes them, but for the length of a stack. */
export interface Row {
  readonly start: Expr;
  readonly length: Expr;
  readonly bound: Bound;
  readonly stack?: Stack;
}

/** A step into a row, as one into its array. Past the row's ends it is out of range there too. */
export function stepInRow(cx: Context, { start, length, stack }: Row, step: Step): Step {
  if (step.kind === 'field') return step;
  const position = step.index.kind === 'literal' ? Number(step.index.value) : -1;
  if (stack?.home?.isSparse && position >= 0 && position < stack.capacity) return { ...step, inRange: true };
  const index = step.inRange ? step.index : temporary(cx, step.index, 'index');
  const shifted = binary('+', start, convert(index, 'i32'));
  return { ...step, index: step.inRange ? shifted : select(isInside(index, length), shifted, literal('i32', -1)) };
}

export const rowOver = (array: ReferenceValue, row: Row): ReferenceValue => ({
  ...array,
  shape: { ...array.shape, type: { ...(array.shape.type as ArrayType), length: undefined } },
  row,
});

/** `rowOf(items, first, length, start, end)`. The last two are the source's own, which may bound the length. */
export function callRow(call: Call): ReferenceValue {
  const { cx, args } = call;
  const array = args[0].kind === 'list' ? tableOf(cx, args[0]) : opened(cx, args[0]);
  if (array.kind !== 'reference' || array.shape.type.kind !== 'array')
    fail(cx, PROBLEMS.arrayMethod, `Only an array of one type has rows, but this is ${describe(array)}.`);
  const offset = call.as(1, I32);
  const start = snapshotExpr(cx, array.row ? binary('+', array.row.start, offset) : offset, 'start');
  const outer = boundOf(array);
  const [from, to] = args.slice(3).map((end) => (isNumberConstant(end) ? Math.trunc(end.value) : NaN));
  const most = from < 0 ? -from : to >= 0 ? Math.max(to - (from || 0), 1) : Infinity;
  const isTighter = most < (outer.isOpen ? Infinity : outer.most);
  const bound = isTighter ? { most, isOpen: false } : { ...outer, most: capacityFor(cx, outer) };
  const length = snapshotExpr(cx, call.as(2, I32), 'length');
  if (array.row?.stack?.isEmpty) return array;
  return {
    ...rowOver(array, { start, length, bound }),
    widen: array.widen && ((all) => array.widen!(withMember(array.shape, 0, memberShape(all)))),
  };
}
