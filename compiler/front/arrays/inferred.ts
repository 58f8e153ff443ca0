// An array that starts empty, as `new Array(n)` and `map` make. Its element type is that of what is stored in it.
import { placeOf, zero } from '../../ir/build.js';
import { I32, type ArrayType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { LIMITS } from '../limits.js';
import { AlreadyReported, type Context } from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { sizedArray, withinSizeLimit } from '../types/declared.js';
import { join, memberShape, shapeKey, withoutLiterals, type Shape } from '../types/shapes.js';
import { runtime, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import { typedArrayType } from './typed.js';

export function callUnfilled(call: Call): Value {
  const { cx, args } = call;
  const length = call.constantNumber(0, 'The length of a new array');
  const kind = args[1] && (typeOf(args[1]) as ArrayType | undefined)?.typedArray;
  return kind ? runtime(zero(typedArrayType(cx, kind, length))) : inferredArray(cx, length);
}

export function inferredArray(cx: Context, length: number): ReferenceValue {
  const { assigned } = cx.inference;
  const known = assigned.get(cx.node);
  const element = withoutLiterals(known ?? { type: I32, trait: 'natural' });
  const type = withinSizeLimit(cx, sizedArray(cx, element.type, length), LIMITS.localBytes);
  const variable = newVariable(cx, nameFor(cx, 'items'), type, 'local');
  emit(cx, { kind: 'var', variable, value: zero(type) });
  const widen = (whole: Shape): boolean => {
    const next = memberShape(whole);
    const all = join(assigned.get(cx.node) ?? next, next);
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
