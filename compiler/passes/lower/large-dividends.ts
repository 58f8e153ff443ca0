// In `seconds % period`, an integer is divided by a float, which is often a `number` that happens to be whole. An f32 holds
// only 24 bits of the integer, so one that has more is divided as an integer if the divisor allows it.
import { allValuesOf } from '../../analysis/intervals.js';
import { EXACT_IN_F32, integerBehind, largeIntegersIn } from '../../analysis/large-integers.js';
import { allOf, binary, builtin, convert, literal, read, zero } from '../../ir/build.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { integerKindOf } from '../../ir/marks.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { mapOperands, rewriteBodies } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import { F32, isSingleType } from '../../ir/types.js';
import { findInKernel, operandsOf } from '../../ir/walk.js';
import { DIVISIONS, PAST_I32 } from './low-bits.js';

export const TRUNCATIONS = ['wrapToI32', 'saturateToI32', 'saturateToU32'];

const float = (value: number): Expr => literal('f32', value);

/** The operation that has the dividend and the divisor, if this is a remainder or a rounded quotient. */
function divisionIn(expr: Expr): Expr | undefined {
  if (expr.kind !== 'builtin' || !(DIVISIONS[expr.name] ?? TRUNCATIONS.includes(expr.name))) return undefined;
  const [first] = expr.args;
  if (!isSingleType(first.type)) return undefined;
  if (expr.name === 'floatRemainder') return expr;
  return first.kind === 'binary' && first.operator === '/' ? first : undefined;
}

/** Runs after `unwrapFloats`, and before `keepLowBits`, which passes the quotient's digits on. */
export function divideLargeIntegers(kernel: Kernel): Kernel {
  const mayBeLarge = largeIntegersIn(kernel);
  const isWanted = (expr: Expr): boolean => {
    const division = divisionIn(expr);
    if (!division) return false;
    const [dividend, divisor] = operandsOf(division);
    const integer = integerBehind(dividend);
    if (!integer || (divisor.kind === 'literal' && !Number.isInteger(divisor.value))) return false;
    // `keepLowBits` divides an i32 by what is known to be whole.
    return !(division.ofWholes && integerKindOf(integer) === 'i32') && mayBeLarge(dividend);
  };
  const wanted = new Set(findInKernel(kernel, (expr) => isWanted(expr) && expr));
  if (wanted.size === 0) return kernel;
  return rewriteBodies(kernel, (body) =>
    lowerExpressions(body, (expr, out, original) => {
      if (!wanted.has(original)) return expr;
      const call = expr as ExprOf<'builtin'>;
      if (DIVISIONS[call.name]) return divided(call, out);
      return { ...call, args: [divided(builtin('trunc', F32, call.args[0]) as typeof call, out)], ofWholes: true };
    }),
  );
}

function divided(call: ExprOf<'builtin'>, out: Emitter): Expr {
  const division = divisionIn(call)!;
  const [left, right] = operandsOf(division);
  const [dividend, divisor] = [
    mapOperands(left, (part) => out.temporary('dividend', part)),
    out.temporary('divisor', right),
  ];
  const parts = [dividend, divisor];
  const ofFloats = mapOperands(division, () => parts.shift()!);

  const integer = integerBehind(dividend)!;
  const scalar = integerKindOf(integer)!;
  const [, carry] = operandsOf(dividend);
  const isLarge = binary('>=', builtin('abs', F32, dividend), float(division.ofWholes ? PAST_I32 : EXACT_IN_F32));
  const isWhole = [
    binary('>=', divisor, float(1)),
    binary('<', divisor, float(allValuesOf(integer.type)[1] + 1)),
    binary('==', divisor, builtin('floor', F32, divisor)),
  ];
  const name = scalar === 'u32' && call.name === 'floor' ? DIVISIONS.trunc : DIVISIONS[call.name];
  const exact = builtin(name!, integer.type, integer, convert(divisor, scalar));

  const { span } = out;
  const result = out.local('divided', zero(F32));
  out.emit(
    when(
      allOf([isLarge, ...isWhole, ...(carry ? [binary('==', carry, zero(carry.type))] : [])]),
      [assign(result, convert(exact, 'f32'), span)],
      span,
      [assign(result, division === call ? ofFloats : { ...call, args: [ofFloats] }, span)],
    ),
  );
  return read(result);
}
