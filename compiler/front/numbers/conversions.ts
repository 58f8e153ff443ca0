// Every way in which a number changes its type.
import { allValuesOf } from '../../analysis/intervals.js';
import { binary, builtin, convert, filled, literal, select } from '../../ir/build.js';
import { withReading, type IntegerKind, type Use } from '../../ir/marks.js';
import type { Expr, ExprOf } from '../../ir/nodes.js';
import {
  I32,
  U32,
  isFloat,
  isInteger,
  scalarOf,
  scalarType,
  withScalar,
  isDoubleType,
  type ScalarKind,
} from '../../ir/types.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { constantShape, isWhole, type Shape } from '../types/shapes.js';
import {
  constant,
  describe,
  isNullish,
  isNumeric,
  runtime,
  typeOf,
  isBigintValue,
  type NumberConstant,
  type Numeric,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { divideExactly, saturatedQuotient } from './division.js';
import { rangeOfNumber, withRange } from './ranges.js';
import { isNonNegative } from './signs.js';
import { unionTruth } from '../unions/tests.js';
import { definite, isUnionValue } from '../unions/values.js';

export const RANGES = { i32: allValuesOf(I32), u32: allValuesOf(U32) };

export const numberShape = (value: Numeric): Shape => (value.kind === 'constant' ? constantShape(value) : value.shape);
export const scalarKind = (value: Numeric): ScalarKind => scalarOf(numberShape(value).type);
export const isIntegral = (value: Numeric): boolean => isInteger(scalarKind(value));

/** Marks an operation on floats if these, its operands, are whole numbers: see passes/lower/low-bits.ts. */
export const markedIfWhole = (operation: Expr, ...operands: Numeric[]): Expr =>
  operands.map(numberShape).every(isWhole) ? { ...operation, ofWholes: true } : operation;

/** What a conversion to an integer starts from. */
const truncated = (value: RuntimeValue): RuntimeValue =>
  value.expr.ofWholes && value.expr.kind === 'binary'
    ? runtime(builtin('trunc', value.expr.type, value.expr), 'whole')
    : value;

export const digitsOf = ({ digits, value }: NumberConstant): number => digits ?? value;

function constantAs(constant: NumberConstant, scalar: ScalarKind): ExprOf<'literal'> {
  const { value, digits } = constant;
  const expr = literal(scalar, scalar === 'f64' ? digitsOf(constant) : value) as ExprOf<'literal'>;
  return scalar === 'f32' && digits !== undefined ? { ...expr, digits } : expr;
}

/** The number's expression in that scalar type, with no check. */
export const exprAs = (value: Numeric, scalar: ScalarKind = scalarKind(value)): Expr =>
  value.kind === 'constant' ? constantAs(value, scalar) : convert(value.expr, scalar);

/** An integer's bits in that type. One that has gone negative wraps again as a u32, which may deserve a warning. */
export function integerAs(cx: Context, value: Numeric, scalar: IntegerKind): Expr {
  const wraps = scalar === 'u32' && numberShape(value).trait === 'fromUnsigned' && rangeOfNumber(value)[0] < 0;
  if (!wraps) return exprAs(value, scalar);
  return { kind: 'convert', type: U32, operand: exprAs(value), overflow: { widens: false, span: spanOf(cx) } };
}

export const typedConstant = (scalar: ScalarKind, value: number): NumberConstant =>
  retyped({ kind: 'constant', value }, scalar);

function retyped(constant: NumberConstant, scalar: ScalarKind): NumberConstant {
  const { value, digits } = constantAs(constant, scalar);
  return { kind: 'constant', scalar, value: Number(value), ...(digits !== undefined && { digits }) };
}

export function requireNumber(cx: Context, given: Value): Numeric {
  const value = definite(cx, given);
  if (isNumeric(value)) return value;
  if (value.kind === 'constant' && typeof value.value === 'string')
    fail(cx, PROBLEMS.string, 'A kernel has no strings.');
  const type = typeOf(value);
  let fix: string | undefined;
  if (isBigintValue(value)) fix = 'Convert it with Number(x), or the other side with BigInt(y).';
  else if (type?.kind === 'vector' || type?.kind === 'matrix')
    fix = 'Use its methods, as in a.add(b), a.mul(2) or a.lt(b), or take a component.';
  else if (type?.kind === 'atomic') fix = 'Use its methods, as in counter.load() or counter.add(1).';
  else if (type?.kind === 'scalar' || (value.kind === 'constant' && !isNullish(value)))
    fix = 'Convert a boolean with i32(x) or f32(x).';
  return fail(cx, PROBLEMS.typeMismatch, `A number is needed here, but this is ${describe(value)}.`, { fix });
}

/** For a use that depends on the number's value, and not only on its bits. */
export function requireSign(cx: Context, value: Numeric, use: Use = 'compared'): Numeric {
  if (numberShape(value).trait !== 'mixed') return usedAs(cx, value, use);
  return fail(
    cx,
    PROBLEMS.unknownSign,
    'This number mixes an i32 with a u32, so its sign is unknown, and this use depends on it.',
  );
}

/** Marks an integer with a use that would show if it had wrapped. */
export const usedAs = (cx: Context, value: Numeric, kind: Use): Numeric =>
  value.kind === 'constant' ? value : { ...value, expr: withReading(value.expr, { kind, span: spanOf(cx) }) };

function requireWhole(cx: Context, value: Numeric): Numeric {
  if (value.kind === 'runtime' && value.exact) return value.exact;
  if (value.kind === 'constant' ? Number.isInteger(value.value) : isIntegral(value) || value.shape.trait === 'whole')
    return value;
  if (value.kind === 'runtime' && value.quotient) {
    fail(cx, PROBLEMS.floatAsInteger, 'An integer is needed here, but / gives a float.', {
      fix: 'Write Math.floor(a / b), (a / b) | 0 or i32(a / b): on integers, all are exact.',
    });
  }
  return fail(cx, PROBLEMS.floatAsInteger, `An integer is needed here, but this is ${describe(value)}.`);
}

/** The number as it is stored or passed: floats round, and integers wrap. */
export function storedAs(cx: Context, value: Numeric, scalar: ScalarKind): Numeric {
  const source = isFloat(scalar) ? requireSign(cx, value, 'float') : requireWhole(cx, value);
  if (source.kind === 'constant') return retyped(source, scalar);
  const { trait, range } = source.shape;
  if (scalarKind(source) === scalar && trait !== 'mixed') return withRange(runtime(source.expr, trait), range);
  if (!isInteger(scalar)) return runtime(convert(source.expr, scalar));
  if (!isIntegral(source)) {
    return runtime(convert({ ...bitsOf(cx, source), overflow: { widens: false, span: spanOf(cx) } }, scalar));
  }
  return withRange(
    runtime(integerAs(cx, source, scalar)),
    range && range[0] >= 0 && range[1] < 2 ** 31 ? range : undefined,
  );
}

/** The same for an annotation, where JavaScript does not wrap. A constant that does not fit keeps a mark of that. */
export function declaredAs(cx: Context, value: Numeric, scalar: ScalarKind): Numeric {
  const stored = storedAs(cx, value, scalar);
  if (stored.kind !== 'constant' || value.kind !== 'constant' || !isInteger(scalar) || !isIntegral(value))
    return stored;
  const overflow = { widens: false, span: spanOf(cx) };
  return stored.value === value.value
    ? stored
    : runtime({ kind: 'convert', type: scalarType(scalar), operand: exprAs(value), overflow });
}

/** The number's 32 bits, as an i32 or u32, as JavaScript's bitwise operators take them. */
export function bitsOf(cx: Context, value: Numeric): Expr {
  if (value.kind === 'constant') return literal(scalarKind(value) === 'u32' ? 'u32' : 'i32', value.value);
  if (isIntegral(value)) return value.expr;
  if (value.exact) return bitsOf(cx, value.exact);
  if (value.quotient) return bitsOf(cx, divideExactly(cx, 'trunc', ...value.quotient));
  const float = truncated(value);
  return markedIfWhole(builtin('wrapToI32', I32, atLeastF32(float.expr)), float);
}

/** The number as an index. NaN is out of range. One too large for 32 bits stays out of range, where wrapping might bring it back. */
export function indexOf(cx: Context, value: Value): Expr {
  const whole = requireWhole(cx, requireNumber(cx, value));
  if (isIntegral(whole)) return exprAs(whole);
  if (whole.kind === 'constant') return exprAs(saturated(cx, whole, 'i32'));
  return markedIfWhole(builtin('floatAsIndex', I32, atLeastF32(whole.expr)), whole);
}

/** What `i32(x)` and `u32(x)` give. */
export function saturated(cx: Context, given: Numeric, scalar: IntegerKind): Numeric {
  const [low, high] = RANGES[scalar];
  if (given.kind === 'constant') return typedConstant(scalar, Math.min(Math.max(Math.trunc(given.value), low), high));
  if (given.quotient) return saturatedQuotient(cx, ...given.quotient, scalar);
  if (given.exact) return saturatedPower(cx, given.expr, given.exact, scalar);
  const from = scalarKind(given);
  const value = requireSign(cx, given, from === 'u32' && scalar === 'i32' ? 'saturated' : 'converted') as RuntimeValue;
  if (from === scalar) return value;
  if (isFloat(from)) {
    const float = truncated(value);
    return runtime(markedIfWhole(saturateFloats(float.expr, scalar), float));
  }
  const trait = scalar === 'i32' ? 'natural' : undefined;
  if (isNonNegative(value.expr)) return runtime(convert(value.expr, scalar), trait);
  const { type } = value.expr;
  const limited =
    from === 'i32'
      ? builtin('max', type, value.expr, filled(type, 0))
      : builtin('min', type, value.expr, filled(type, high));
  return runtime(convert(limited, scalar), trait);
}

/** The integer form is exact but wraps, so the float form says when to saturate. */
function saturatedPower(cx: Context, approximate: Expr, exact: Numeric, scalar: IntegerKind): Numeric {
  const [low, high] = RANGES[scalar];
  const fits = binary(
    '&&',
    binary('>=', approximate, filled(approximate.type, low)),
    binary('<', approximate, filled(approximate.type, high + 1)),
  );
  const ifTrue = withReading(convert(bitsOf(cx, exact), scalar));
  return runtime(select(fits, ifTrue, saturateFloats(approximate, scalar)));
}

const atLeastF32 = (floats: Expr): Expr => (isDoubleType(floats.type) ? floats : convert(floats, 'f32'));

export function saturateFloats(floats: Expr, scalar: IntegerKind): Expr {
  return builtin(
    scalar === 'i32' ? 'saturateToI32' : 'saturateToU32',
    withScalar(floats.type, scalar),
    atLeastF32(floats),
  );
}

/** The value as a condition: a constant or a run-time boolean. */
export function truthOf(cx: Context, value: Value): Value {
  if (value.kind === 'constant') return constant(Boolean(value.value));
  if (isUnionValue(value)) return unionTruth(cx, value);
  const type = typeOf(value);
  if (!type) return constant(true);
  if (value.kind !== 'runtime' || type.kind !== 'scalar') {
    const fix =
      type.kind === 'vector'
        ? 'Reduce a boolean vector with any(v) or all(v).'
        : 'Test a field, or compare an index with the length.';
    fail(cx, PROBLEMS.typeMismatch, `A condition is a boolean or a number, but this is ${describe(value)}.`, { fix });
  }
  if (type.scalar === 'bool') return value;
  // Unlike != 0, this is false for NaN, as in JavaScript.
  if (isFloat(type.scalar)) return runtime(binary('>', builtin('abs', type, value.expr), filled(type, 0)));
  return runtime(binary('!=', withReading(value.expr, { kind: 'equated', span: spanOf(cx) }), filled(type, 0)));
}

export const booleanExpr = (value: Value): Expr =>
  value.kind === 'runtime' ? value.expr : literal('bool', value.kind === 'constant' && Boolean(value.value));
