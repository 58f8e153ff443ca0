// Assignments that may change an array's length.
import { convert } from '../../ir/build.js';
import type { Context } from '../lowering/context.js';
import { snapshot } from '../lowering/emit.js';
import { store } from '../names/locals.js';
import { indexOf } from '../numbers/conversions.js';
import type { Target } from '../syntax/assignments.js';
import { elementOf } from '../values/members.js';
import {
  constant,
  isNumberConstant,
  runtime,
  settle,
  typeOf,
  type ReferenceValue,
  type Value,
} from '../values/values.js';
import { callLibrary } from './library.js';
import { sliceAt } from './slices.js';
import { allowShrinking, boundOf, canGrow, requireStack, reserveUpTo, stackOf } from './stacks.js';
import { isArray, opened } from './stored-stacks.js';
import { indexedIn } from './appends.js';

/** `items[key]` or `items.length` as the left side of an assignment, where that may change the length. */
export function resizingTarget(cx: Context, items: Value, given: Value): Target | undefined {
  if (!isArray(items) || cx.session.isArrayMethod(cx.node)) return undefined;
  const isLength = given.kind === 'constant' && given.value === 'length';
  const index = isNumberConstant(given) && Number.isInteger(given.value) && given.value >= 0 ? given.value : undefined;
  const row = opened(cx, items);
  const type = typeOf(row);
  if (type?.kind === 'array' && type.typedArray) return undefined;
  if (row.kind === 'reference' && row.row) sliceAt(row.place)?.copy(cx);
  if (!isLength && !stackOf(row)) {
    if (!canGrow(items)) return undefined;
    if (items.kind === 'reference' && index === undefined) indexedIn(cx.attempt).set(items, cx);
    if ((index ?? 0) < (items.kind === 'list' ? items.items.length : boundOf(items).most)) return undefined;
  }
  if (isLength) allowShrinking(cx, items);
  else requireStack(cx, items);
  const [array, key] = [snapshot(cx, items), snapshot(cx, given, 'index')];
  return {
    read: () => settle(elementOf(cx, array, key)),
    write(written) {
      const value = snapshot(cx, written);
      if (isLength) return void callLibrary(cx, 'truncate', [array, value]);
      if (index !== undefined && reserveUpTo(cx, array, index)) callLibrary(cx, 'cover', [array, constant(index + 1)]);
      else callLibrary(cx, 'reach', [array, runtime(convert(indexOf(cx, key), 'i32'))]);
      store(cx, elementOf(cx, array, key) as ReferenceValue, value);
    },
    snapshotIndices() {},
  };
}
