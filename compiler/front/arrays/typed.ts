// Typed arrays, whose stores convert as JavaScript's do. In a thread's own, each element takes a whole word.
import type { NarrowKind } from '../../../runtime/core/format.js';
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { withReading } from '../../ir/marks.js';
import { F32, I32, U32, F64, scalarType, type ArrayType, type ScalarType } from '../../ir/types.js';
import { Call } from '../calls/call.js';
import { arrayOfLength, type Length } from '../constants/sizes.js';
import { callIntrinsic } from '../intrinsics/index.js';
import { roundedToF32 } from '../intrinsics/math.js';
import { LIMITS } from '../limits.js';
import type { Context } from '../lowering/context.js';
import { bitwise } from '../numbers/bits.js';
import { exprAs, isIntegral, requireNumber, saturated, storedAs } from '../numbers/conversions.js';
import { extreme } from '../numbers/ordering.js';
import { toNumber } from '../syntax/operators.js';
import { coerce } from '../types/coerce.js';
import type { Shape } from '../types/shapes.js';
import { itemsOf } from '../values/members.js';
import { listOf, numberConstant, runtime, type Numeric, type Value } from '../values/values.js';
import { bigintConstant, requireBigint, wrappedBigint } from '../numbers/bigints.js';
import { newSized } from './inferred.js';
import { callLibrary } from './library.js';
import { hasRunTimeLength } from './stored-stacks.js';
import { narrowShape } from '../types/narrow.js';

interface Kind {
  readonly element: Shape & { readonly type: ScalarType };
  /** How a buffer keeps its elements, if they are narrow. */
  readonly stored?: NarrowKind;
  /** Absent where the elements are bigints. */
  convert?(cx: Context, value: Numeric): Numeric;
}

const narrow = (stored: NarrowKind, convert: Kind['convert']): Kind => ({
  element: narrowShape(stored),
  stored,
  convert,
});

const unsigned = (stored: NarrowKind): Kind =>
  narrow(stored, (cx, value) => bitwise(cx, '&', value, numberConstant(SCALARS[stored].range![1])));

const signed = (stored: NarrowKind): Kind =>
  narrow(stored, (cx, value) => {
    const spare = numberConstant(32 - 8 * SCALARS[stored].size);
    return bitwise(cx, '>>', bitwise(cx, '<<', value, spare), spare);
  });

/** What `u8(x)` and its like give. */
export function saturatedToNarrow(cx: Context, value: Numeric, kind: NarrowKind): Numeric {
  const [least, most] = SCALARS[kind].range!.map(numberConstant);
  const limited = extreme(cx, 'min', extreme(cx, 'max', saturated(cx, value, 'i32'), least), most);
  return limited.kind === 'constant' ? limited : { ...runtime(exprAs(limited, 'i32')), shape: narrowShape(kind) };
}

function clamped(cx: Context, value: Numeric): Numeric {
  const whole = isIntegral(value) ? value : (callIntrinsic(new Call(cx, 'round', [value])) as Numeric);
  return saturatedToNarrow(cx, whole, 'u8');
}

export const TYPED_ARRAYS: ReadonlyMap<string, Kind> = new Map<string, Kind>([
  ['Float32Array', { element: { type: F32 }, convert: (cx, value) => roundedToF32(cx, value) }],
  ['Float64Array', { element: { type: F64 }, convert: (_, value) => value }],
  ['BigInt64Array', { element: { type: scalarType('i64') } }],
  ['BigUint64Array', { element: { type: scalarType('u64') } }],
  ['Int32Array', { element: { type: I32 }, convert: (cx, value) => bitwise(cx, '|', value, numberConstant(0)) }],
  ['Uint32Array', { element: { type: U32 }, convert: (cx, value) => bitwise(cx, '>>>', value, numberConstant(0)) }],
  ['Int16Array', signed('i16')],
  ['Uint16Array', unsigned('u16')],
  ['Int8Array', signed('i8')],
  ['Uint8Array', unsigned('u8')],
  ['Uint8ClampedArray', narrow('u8', clamped)],
]);

export function bytesPerElement(kind: string): number {
  const { stored, element } = TYPED_ARRAYS.get(kind)!;
  return SCALARS[stored ?? element.type.scalar].size;
}

export const cellShape = (kind: string): Shape => TYPED_ARRAYS.get(kind)!.element;

/** The number that a typed array keeps of a value. */
export function asCell(cx: Context, kind: string, value: Value): Value {
  const { element, convert } = TYPED_ARRAYS.get(kind)!;
  if (!convert) return wrappedBigint(cx, element.type.scalar === 'i64', bigintConstant(64n), requireBigint(cx, value));
  const kept = storedAs(cx, convert(cx, requireNumber(cx, toNumber(cx, value))), element.type.scalar);
  return kept.kind === 'constant' ? kept : runtime(withReading(kept.expr));
}

export function typedArrayType(cx: Context, kind: string, length: Length): ArrayType {
  return { ...arrayOfLength(cx, cellShape(kind).type, length, LIMITS.localBytes), typedArray: kind };
}

export function typedArrayOf(cx: Context, kind: string, source: Value): Value {
  if (hasRunTimeLength(source))
    return callLibrary(cx, 'filledFrom', [newSized(cx, source, { typedArray: kind }), source]);
  const items = itemsOf(cx, source).map((item) => asCell(cx, kind, item));
  const type = typedArrayType(cx, kind, items.length);
  return runtime(coerce(cx, listOf(items), type));
}

export function newTypedArray(call: Call): Value {
  const { cx, name } = call;
  const [source] = call.expect(1);
  if (source.kind === 'list' || ('shape' in source && source.shape.type.kind !== 'scalar'))
    return typedArrayOf(call.at(0), name, source);
  return newSized(cx, call.number(0), { typedArray: name });
}
