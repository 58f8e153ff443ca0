// A row is some of an array's elements, where they lie: what `subarray` gives, and `slice` where no copy is needed.
import { binary, convert, isInside, literal, select } from '../../ir/build.js';
import type { Block, Expr, Step } from '../../ir/nodes.js';
import { I32, type ArrayType } from '../../ir/types.js';
import { someStatement } from '../../ir/walk.js';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import type { Call } from '../calls/call.js';
import { spanOf, fail, type Context } from '../lowering/context.js';
import { snapshotExpr, temporary } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { itemsOf, tableOf } from '../values/members.js';
import { describe, listOf, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import type { Stack } from './stacks.js';
import { typedArrayOf } from './typed.js';

/** Both are within the array, and no later statement changes them, but for the length of a stack. */
export interface Row {
  readonly start: Expr;
  readonly length: Expr;
  readonly stack?: Stack;
}

/** A step into a row, as one into its array. Past the row's ends it is out of range there too. */
export function stepInRow(cx: Context, { start, length }: Row, step: Step): Step {
  if (step.kind === 'field') return step;
  const index = step.inRange ? step.index : temporary(cx, step.index, 'index');
  const shifted = binary('+', start, convert(index, 'i32'));
  return { ...step, index: step.inRange ? shifted : select(isInside(index, length), shifted, literal('i32', -1)) };
}

export function callRow(call: Call): ReferenceValue {
  const { cx, args } = call;
  const array = args[0].kind === 'list' ? tableOf(cx, args[0]) : args[0];
  if (array.kind !== 'reference' || array.shape.type.kind !== 'array')
    fail(cx, PROBLEMS.arrayMethod, `Only an array of one type has rows, but this is ${describe(array)}.`);
  const offset = call.as(1, I32);
  const start = snapshotExpr(cx, array.row ? binary('+', array.row.start, offset) : offset, 'start');
  const row = { start, length: snapshotExpr(cx, call.as(2, I32), 'length') };
  return {
    ...array,
    shape: { ...array.shape, type: { ...array.shape.type, length: undefined } },
    row,
    widen: undefined,
  };
}

export function callSlice(call: Call): Value {
  const { cx } = call;
  const [array, start, length] = call.args;
  if (start.kind === 'constant' && length.kind === 'constant') {
    const items = listOf(itemsOf(cx, array).slice(Number(start.value), Number(start.value) + Number(length.value)));
    const kind = (typeOf(array) as ArrayType | undefined)?.typedArray;
    return kind ? typedArrayOf(cx, kind, items) : items;
  }
  const row = callRow(call);
  // A list that is not in memory yet may be written later, which only shows once it is.
  row.moveToMemory?.(cx);
  if (!row.readOnly) cx.attempt.slices.push({ ...row.place, span: spanOf(cx.frame?.caller ?? cx) });
  return { ...row, readOnly: 'slice' };
}

/** A slice is as good as a copy while nothing writes to its array. */
export function checkSlices({ attempt }: Context, body: Block): void {
  for (const place of attempt.slices) {
    someStatement(body, (statement) => {
      if ((statement.kind !== 'store' && statement.kind !== 'atomic') || statement.place.root !== place.root)
        return false;
      const message = `This slice is no copy, so it would show a write to ${place.root.name}.`;
      const fix = 'Loop over the indices, or write to another array. For a row that shows writes, use subarray.';
      const notes = [{ message: 'the write is here', span: statement.span }];
      return attempt.diagnostics.push(diagnostic(PROBLEMS.staleRead, place.span, message, { fix, notes })) > 0;
    });
  }
}
