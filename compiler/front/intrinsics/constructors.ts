import { binary, construct, convert, filled, literal, member, zero } from '../../ir/build.js';
import { withReading } from '../../ir/marks.js';
import type { Expr } from '../../ir/nodes.js';
import {
  isFloat,
  isInteger,
  memberType,
  membersOf,
  scalarOf,
  scalarType,
  typeName,
  vectorType,
  withScalar,
  isBigint,
  type MatrixType,
  type ScalarKind,
  type Size,
  type Type,
  type VectorType,
} from '../../ir/types.js';
import { Call } from '../calls/call.js';
import { fail, type Context } from '../lowering/context.js';
import {
  booleanExpr,
  exprAs,
  saturateFloats,
  saturated,
  storedAs,
  truthOf,
  typedConstant,
  requireNumber,
} from '../numbers/conversions.js';
import { f16 } from '../../../runtime/lang/scalars.js';
import { PROBLEMS } from '../problems.js';
import { isBoolean, runtime, typeOf, isBigintValue, type Numeric, type Value } from '../values/values.js';
import { roundedToF32 } from './math.js';
import { temporary } from '../lowering/emit.js';
import { saturatedToNarrow } from '../arrays/typed.js';
import { NARROW_TYPES, narrowKindOf } from '../types/narrow.js';
import { requireBigint, saturatedToBigint } from '../numbers/bigints.js';
import { numberOf, toNumber } from '../syntax/operators.js';

const SCALARS: Readonly<Record<string, ScalarKind>> = { f: 'f32', h: 'f16', i: 'i32', u: 'u32', b: 'bool' };

/** The type that a name such as `f32`, `vec3i` or `mat4x4f` makes. */
export function constructedType(name: string): Type | undefined {
  if (/^(f32|f16|i32|u32|[fiu]64|bool)$/.test(name)) return scalarType(name as ScalarKind);
  if (NARROW_TYPES.has(name)) return NARROW_TYPES.get(name);
  const [, size, suffix] = /^vec([234])([fhiub])$/.exec(name) ?? [];
  if (size) return vectorType(SCALARS[suffix], Number(size) as Size);
  const [, columns, rows, width] = /^mat([234])x([234])([fh])$/.exec(name) ?? [];
  return columns
    ? {
        kind: 'matrix',
        scalar: width === 'f' ? 'f32' : 'f16',
        columns: Number(columns) as Size,
        rows: Number(rows) as Size,
      }
    : undefined;
}

export function callConstructor(call: Call, type: Type): Value {
  const narrow = narrowKindOf(type);
  if (narrow) return saturatedToNarrow(call.at(0), convertScalar(call, 'i32') as Numeric, narrow);
  if (type.kind === 'scalar') return convertScalar(call, type.scalar);
  if (call.args.length === 0) return runtime(zero(type));
  if (type.kind !== 'vector') return runtime(makeMatrix(call, type as MatrixType));
  return runtime(
    type.scalar === 'f16' ? roundedToHalves(makeVector(call, { ...type, scalar: 'f32' })) : makeVector(call, type),
  );
}

function roundedToHalves(floats: Expr): Expr {
  return { kind: 'convert', type: withScalar(floats.type, 'f16'), operand: floats, rounds: true };
}

function roundedToF16(cx: Context, value: Numeric): Numeric {
  if (value.kind === 'constant') return typedConstant('f16', f16(value.value));
  return runtime(roundedToHalves(exprAs(storedAs(cx, value, 'f32'))));
}

function convertScalar(call: Call, scalar: ScalarKind): Value {
  const [value] = call.expect(1);
  const cx = call.at(0);
  if (scalar === 'bool') return truthOf(cx, value);
  if (isBigint(scalar))
    return saturatedToBigint(
      cx,
      isBigintValue(value) ? requireBigint(cx, value) : requireNumber(cx, toNumber(cx, value)),
      scalar,
    );
  if (isBigintValue(value)) return convertScalar(new Call(cx, call.name, [numberOf(cx, value)]), scalar);
  if (value.kind === 'constant' && isBoolean(value)) return typedConstant(scalar, Number(value.value));
  if (isBoolean(value)) return runtime(convert(booleanExpr(value), scalar), scalar === 'i32' ? 'natural' : undefined);
  if (scalar === 'f32') return roundedToF32(cx, call.number(0));
  if (scalar === 'f64') return storedAs(cx, call.number(0), scalar);
  return isInteger(scalar) ? saturated(cx, call.number(0), scalar) : roundedToF16(cx, call.number(0));
}

function vectorPart(call: Call, index: number, scalar: ScalarKind): Expr {
  const value = call.args[index];
  if (value.kind !== 'runtime' || value.expr.type.kind !== 'vector') {
    if (scalar === 'bool') return booleanExpr(truthOf(call.at(index), value));
    return isBoolean(value)
      ? convert(booleanExpr(value), scalar)
      : withReading(exprAs(storedAs(call.at(index), call.number(index), scalar)));
  }
  const { expr } = value;
  const from = scalarOf(expr.type);
  if (scalar === 'bool' && from !== 'bool') return binary('!=', expr, filled(expr.type, 0));
  return isFloat(from) && isInteger(scalar) ? saturateFloats(expr, scalar) : convert(expr, scalar);
}

function makeVector(call: Call, type: VectorType): Expr {
  const parts = call.args.map((_, index) => vectorPart(call, index, type.scalar));
  const count = parts.reduce((sum, part) => sum + (part.type.kind === 'vector' ? part.type.size : 1), 0);
  if (count !== type.size && count !== 1)
    fail(call.cx, PROBLEMS.badCall, `${typeName(type)} has ${type.size} components, but gets ${count}.`);
  return parts.length === 1 && count > 1 ? parts[0] : construct(type, parts);
}

/** The identity, with as much of another matrix as fits at its top left. */
function resized(type: MatrixType, from?: Expr): Expr {
  const { columns, rows } = from?.type.kind === 'matrix' ? from.type : { columns: 0, rows: 0 };
  const entry = (column: number, row: number): Expr =>
    from && column < columns && row < rows
      ? convert(member(member(from, column), row), type.scalar)
      : literal(type.scalar, Number(column === row));
  const columnAt = (column: number): Expr =>
    construct(
      memberType(type),
      membersOf(memberType(type)).map((row) => entry(column, row)),
    );
  return construct(type, membersOf(type).map(columnAt));
}

export function callIdentity(call: Call): Value {
  call.expect(0);
  return runtime(resized(constructedType(call.name.split('.')[0]) as MatrixType));
}

function makeMatrix(call: Call, type: MatrixType): Expr {
  const { args } = call;
  const from = args.length === 1 ? typeOf(args[0]) : undefined;
  if (from?.kind === 'matrix') return resized(type, temporary(call.cx, call.as(0, from), 'matrix'));
  const column = memberType(type);
  if (args.length === type.columns && args.every((arg) => typeOf(arg)?.kind === 'vector'))
    return construct(
      type,
      args.map((_, index) => call.as(index, column)),
    );
  if (args.length !== type.columns * type.rows) {
    fail(
      call.cx,
      PROBLEMS.badCall,
      `${typeName(type)} is made from a matrix, ${type.columns} columns or ${type.columns * type.rows} numbers, but gets ${args.length} arguments.`,
    );
  }
  const numbers = args.map((_, index) => call.as(index, scalarType(type.scalar)));
  return construct(
    type,
    Array.from({ length: type.columns }, (_, index) =>
      construct(column, numbers.slice(index * type.rows, (index + 1) * type.rows)),
    ),
  );
}
