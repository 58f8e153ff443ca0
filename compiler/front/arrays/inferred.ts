// An array that starts empty, as `new Array(n)` and `map` make. Its element type is that of what is stored in it.
import { ts } from 'ts-morph';
import { placeOf, zero } from '../../ir/build.js';
import { type ArrayType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { arrayOfLength, fixedLength, zeroedArray, type Length } from '../constants/sizes.js';
import { LIMITS } from '../limits.js';
import { AlreadyReported, type Context } from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { join, memberShape, shapeKey, withoutLiterals, type Shape } from '../types/shapes.js';
import { isNumeric, settle, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import { typedArrayType } from './typed.js';
import { propertyOf } from '../values/members.js';
import { sizedByCall } from './appends.js';
import { hasHoles, mayHaveHoles } from './holes.js';
import { callLibrary } from './library.js';
import { NATURAL, combineElements, isStackType, stackShape } from './stack-shapes.js';
import { growerAt, growers, newStack, roomAt } from './stacks.js';
import { opened } from './stored-stacks.js';

/** `unfilled(like, keepsKind, keepsHoles)`. */
export function callUnfilled({ cx, args: [like, keepsKind, keepsHoles] }: Call): Value {
  const typedArray = keepsKind && (typeOf(opened(cx, like)) as ArrayType | undefined)?.typedArray;
  return newSized(cx, like, { typedArray, unwritten: keepsHoles && hasHoles(cx, like) ? 'holes' : undefined });
}

/** A new array of some length, or as long as another. */
export function newSized(
  cx: Context,
  size: Value,
  options: { typedArray?: string; unwritten?: 'holes' | 'undefined' },
): Value {
  const { typedArray, unwritten } = options;
  const length = isNumeric(size) ? size : settle(propertyOf(cx, size, 'length'));
  // A row may be empty, and no fixed array can.
  const fixed = size.kind === 'reference' && size.row ? undefined : fixedLength(cx, length);
  const holes = { areHoles: unwritten === 'holes', count: typeof fixed === 'number' ? fixed : undefined };
  if (!fixed || roomAt(cx)) {
    const stack = newStack(cx, [], typedArray);
    callLibrary(cx, 'extend', [stack, length, size]);
    if (unwritten && !stack.row)
      stack.widen?.(stackShape({ capacity: 1, element: cx.inference.assigned.get(cx.node) ?? NATURAL }));
    else if (unwritten && !isFilled(cx)) mayHaveHoles(cx, stack, holes);
    return stack;
  }
  if (typedArray) return zeroedArray(cx, typedArrayType(cx, typedArray, fixed));
  const array = inferredArray(cx, fixed);
  growers.set(array.place.root, growerAt(cx));
  sizedByCall.add(array.place.root);
  if (unwritten && !isFilled(cx)) mayHaveHoles(cx, array, holes);
  return array;
}

/** As in `new Array(n).fill(0)`. */
const isFilled = ({ node: { parent } }: Context): boolean =>
  ts.isPropertyAccessExpression(parent) &&
  parent.name.text === 'fill' &&
  ts.isCallExpression(parent.parent) &&
  parent.parent.arguments.length === 1;

export function inferredArray(cx: Context, length: Length, typedArray?: string): ReferenceValue {
  const { assigned } = cx.inference;
  const known = assigned.get(cx.node);
  const element = withoutLiterals(known ?? NATURAL);
  const type = typedArray
    ? typedArrayType(cx, typedArray, length)
    : arrayOfLength(cx, element.type, length, LIMITS.localBytes);
  const variable = newVariable(cx, nameFor(cx, 'items'), type, 'local');
  emit(cx, { kind: 'var', variable, value: zero(type) });
  if (typedArray) return { kind: 'reference', place: placeOf(variable), shape: { type } };
  const widen = (whole: Shape): boolean => {
    if (isStackType(whole.type)) return true;
    const next = memberShape(whole);
    const all = combineElements(assigned.get(cx.node) ?? next, next, join);
    // Where nothing holds both, the store reports it.
    if (!all) return true;
    assigned.set(cx.node, all);
    if (shapeKey(all) === shapeKey(element)) return true;
    cx.attempt.retry = true;
    // What follows would learn the wrong things from a number in place of a struct.
    if (all.type.kind !== element.type.kind) throw new AlreadyReported();
    return false;
  };
  return { kind: 'reference', place: placeOf(variable), shape: { type, members: [element] }, widen };
}
