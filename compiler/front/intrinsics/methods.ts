// The methods of vectors and matrices, and `select`.
import { binary, builtin, construct, convert, filled, select, splat, swizzle, unary } from '../../ir/build.js';
import type { BinaryOperator, Comparison, Expr } from '../../ir/nodes.js';
import {
  isFloat,
  isInteger,
  memberType,
  scalarType,
  typeName,
  vectorType,
  withScalar,
  isWide,
  type MatrixType,
  type VectorType,
} from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { coerce, requireShape } from '../types/coerce.js';
import { fail } from '../lowering/context.js';
import { temporary } from '../lowering/emit.js';
import { componentsNamed, fieldsOf } from '../values/members.js';
import { choose, commonShape } from '../types/merge.js';
import { bitsOf, booleanExpr, numberShape, requireSign, scalarKind, truthOf } from '../numbers/conversions.js';
import { compareFloats } from '../numbers/ordering.js';
import { hasUnsignedOrigin, resultOf } from '../numbers/ranges.js';
import { isNonNegative } from '../numbers/signs.js';
import { PROBLEMS } from '../problems.js';
import { describe, isNumeric, isUndefined, runtime, typeOf, type RuntimeValue, type Value } from '../values/values.js';

const ARITHMETIC: Readonly<Record<string, BinaryOperator>> = { add: '+', sub: '-', mul: '*' };
const ORDERINGS: Readonly<Record<string, BinaryOperator>> = { lt: '<', le: '<=', gt: '>', ge: '>=' };
const EQUALITIES: Readonly<Record<string, Comparison>> = { eq: '==', ne: '!=' };
const BITWISE: Readonly<Record<string, BinaryOperator>> = { and: '&', or: '|', xor: '^' };

const noSuchMethod = ({ cx, name }: Call, self: Value): never =>
  fail(cx, PROBLEMS.noSuchMember, `${describe(self)} has no method ${name}.`);

/** The call's one argument, in the vector's own type. */
function operand(call: Call, type: VectorType, byValue: boolean): Expr {
  const [value] = call.expect(1);
  const other = typeOf(value);
  if (other?.kind === 'vector') {
    if (byValue && isInteger(other.scalar) && isInteger(type.scalar) && other.scalar !== type.scalar) {
      fail(call.at(0), PROBLEMS.unknownSign, `${call.name} would mix ${typeName(type)} with ${typeName(other)}.`, {
        fix: `Convert this with ${typeName(type)}(…).`,
      });
    }
    return call.as(0, type);
  }
  if (
    byValue &&
    isNumeric(value) &&
    isInteger(type.scalar) &&
    isInteger(scalarKind(value)) &&
    scalarKind(requireSign(call.at(0), value)) !== type.scalar
  ) {
    const fits =
      numberShape(value).trait === 'natural' || hasUnsignedOrigin(value) || isNonNegative(bitsOf(call.cx, value));
    if (!fits)
      fail(call.at(0), PROBLEMS.unknownSign, `This number may not fit the components of ${typeName(type)}.`, {
        fix: `Convert it with ${type.scalar}(…).`,
      });
  }
  return splat(call.as(0, scalarType(type.scalar)), type);
}

/** The methods that may leave an unsigned vector small enough for its components to go negative. */
const NARROWING: Readonly<Record<string, string>> = { and: '&', shr: '>>', div: 'intDivide', mod: 'intRemainder' };

export function callVectorMethod(call: Call, self: RuntimeValue): Value {
  const result = vectorMethod(call, self);
  const narrows = Object.hasOwn(NARROWING, call.name) && (self.expr.type as VectorType).scalar === 'u32';
  return narrows ? resultOf(result, NARROWING[call.name], [self, ...call.args]) : result;
}

function vectorMethod(call: Call, self: RuntimeValue): Value {
  const { name } = call;
  const { expr } = self;
  const type = expr.type as VectorType;
  const { scalar } = type;
  const has = (table: object): boolean => Object.hasOwn(table, name);
  if (name === 'with') return runtime(withComponents(call, expr, type));
  if (has(EQUALITIES))
    return runtime((isFloat(scalar) ? compareFloats : binary)(EQUALITIES[name], expr, operand(call, type, true)));
  if (!isFloat(scalar)) {
    if (has(BITWISE))
      return runtime(
        binary(scalar === 'bool' && name === 'xor' ? '!=' : BITWISE[name], expr, operand(call, type, false)),
      );
    if (name === 'not') return runtime(unary(scalar === 'bool' ? '!' : '~', expr));
  }
  if (scalar === 'bool') return noSuchMethod(call, self);

  const other = call.args[0] && typeOf(call.args[0]);
  if (name === 'mul' && other?.kind === 'matrix')
    return runtime(binary('*', coerce(call.cx, self, vectorType(other.scalar, other.rows)), call.as(0, other)));
  if (has(ORDERINGS)) return runtime(binary(ORDERINGS[name], expr, operand(call, type, true)));
  if (has(ARITHMETIC)) {
    const right = operand(call, type, false);
    const { trait, type: given } = requireShape(call.cx, call.args[0]);
    const staysWhole =
      self.shape.trait === 'whole' && (trait === 'whole' || ('scalar' in given && isInteger(given.scalar)));
    return runtime(binary(ARITHMETIC[name], expr, right), staysWhole ? 'whole' : undefined);
  }
  if (name === 'div' || name === 'mod') {
    const right = operand(call, type, true);
    if (isInteger(scalar)) return runtime(builtin(name === 'div' ? 'intDivide' : 'intRemainder', type, expr, right));
    return runtime(name === 'div' ? binary('/', expr, right) : builtin('floatRemainder', type, expr, right));
  }
  if (name === 'neg') return runtime(scalar === 'u32' ? binary('-', filled(type, 0), expr) : unary('-', expr));
  if ((name === 'shl' || name === 'shr') && isInteger(scalar)) {
    const counts = withScalar(type, 'u32');
    const [given] = call.expect(1);
    const count =
      given.kind === 'constant'
        ? filled(counts, Number(given.value) & 31)
        : binary('&', convert(operand(call, type, false), 'u32'), filled(counts, 31));
    return runtime(binary(name === 'shl' ? '<<' : '>>', expr, count));
  }
  return noSuchMethod(call, self);
}

function withComponents(call: Call, vector: Expr, type: VectorType): Expr {
  const source = temporary(call.cx, vector, 'vector');
  const parts = Array.from({ length: type.size }, (_, index) => swizzle(source, [index]));
  for (const [name, value] of fieldsOf(call.at(0), call.expect(1)[0])) {
    const components = componentsNamed(name, type.size);
    if (components?.length !== 1)
      fail(call.at(0), PROBLEMS.noSuchMember, `${typeName(type)} has no component ${name}.`);
    if (!isUndefined(value)) parts[components[0]] = coerce(call.at(0), value, memberType(type));
  }
  return construct(type, parts);
}

export function callMatrixMethod(call: Call, self: RuntimeValue): Value {
  const type = self.expr.type as MatrixType;
  if (!Object.hasOwn(ARITHMETIC, call.name)) return noSuchMethod(call, self);
  const other = typeOf(call.expect(1)[0]);
  if (call.name !== 'mul') return runtime(binary(ARITHMETIC[call.name], self.expr, call.as(0, type)));
  if (other?.kind === 'vector')
    return runtime(binary('*', self.expr, call.as(0, vectorType(type.scalar, type.columns))));
  return runtime(
    binary(
      '*',
      self.expr,
      call.as(
        0,
        other?.kind === 'matrix' ? { ...type, columns: other.columns, rows: type.columns } : scalarType(type.scalar),
      ),
    ),
  );
}

export function callSelect(call: Call): Value {
  const [ifFalse, ifTrue, condition] = call
    .expect(3)
    .map((value, index) => ({ value, cx: call.at(index), statements: [] }));
  const mask = typeOf(condition.value);
  if (mask?.kind !== 'vector') {
    const truth = truthOf(condition.cx, condition.value);
    if (truth.kind === 'constant') return (truth.value ? ifTrue : ifFalse).value;
    return choose(call.cx, booleanExpr(truth), ifTrue, ifFalse);
  }
  const vectors = [ifFalse, ifTrue].filter(({ value }) => typeOf(value)?.kind === 'vector');
  const { type } = commonShape(vectors.length > 0 ? vectors : [ifFalse, ifTrue]);
  if (!('scalar' in type) || isWide(type.scalar))
    fail(call.cx, PROBLEMS.badCall, 'With a boolean vector, select takes vectors, or numbers of up to 32 bits.');
  const result = vectorType(type.scalar, mask.size);
  const [no, yes] = [0, 1].map((index) =>
    splat(call.as(index, typeOf(call.args[index])?.kind === 'vector' ? result : scalarType(type.scalar)), result),
  );
  return runtime(select(call.as(2, vectorType('bool', mask.size)), yes, no));
}
