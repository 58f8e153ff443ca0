// JavaScript's operators. A result has the host's value, and the type that a kernel would give it.
import { isFloat, scalarOf } from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { ARITHMETIC, isArithmetic } from '../numbers/arithmetic.js';
import { BITWISE, isBitwise } from '../numbers/bits.js';
import { PROBLEMS } from '../problems.js';
import { exactly, type Wanted } from '../types/declared.js';
import { constantShape, joinNumbers } from '../types/shapes.js';
import type { NumberConstant } from '../values/values.js';
import { Opaque, annotate, isPrimitive, natively, rawOf, type Datum } from './data.js';
import { findMember, holderOf, isInstance } from './objects.js';
import { numberFor } from './values.js';
import { asArray } from './standard.js';

// The operands may be any primitives, whatever these types say.
const COMPARISONS: Partial<Record<string, (a: number, b: number) => Datum>> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a == b,
  '!=': (a, b) => a != b,
};

export function operate(cx: Context, operator: string, left: Datum, right: Datum): Datum {
  const [a, b] = [rawOf(left), rawOf(right)];
  if (operator === '===' || operator === '!==') return (a === b) === (operator === '===');
  if (operator === 'instanceof' && b instanceof Opaque) return isInstance(a, b) || isInstance(rawOf(asArray(a)), b);
  if (operator === 'in' && isPrimitive(a) && holderOf(b) && !(String(a) in Object.prototype))
    return findMember(holderOf(b), String(a)) !== undefined;
  const apply = isArithmetic(operator)
    ? ARITHMETIC[operator]
    : isBitwise(operator)
      ? BITWISE[operator]
      : COMPARISONS[operator];
  if (!apply) fail(cx, PROBLEMS.unsupported, `The build has no ${operator} operator.`);
  if (!(isPrimitive(a) && isPrimitive(b)) && operator !== '==' && operator !== '!=')
    fail(cx, PROBLEMS.typeMismatch, `${operator} needs numbers here.`, {
      fix: 'For vectors, use methods, as in a.add(b) or a.lt(b).',
    });
  if (typeof a === 'bigint' && typeof b === 'bigint') requireModest(cx, operator, a, b);
  const result = natively(cx, () => apply(a as number, b as number));
  return isArithmetic(operator) && (a !== left || b !== right)
    ? annotate(result, resultType(operator, declared(left), declared(right)))
    : result;
}

export const operateOnBigints = (cx: Context, operator: string, a: bigint, b: bigint): bigint | boolean =>
  operate(cx, operator, a, b) as bigint | boolean;

const LONGEST_BIGINT = 2 ** 16;

/** The engine would take minutes over a result of millions of bits. */
function requireModest(cx: Context, operator: string, a: bigint, b: bigint): void {
  const bitsOf = (x: bigint): number => 4 * x.toString(16).length;
  const shift = operator === '<<' ? Number(b) : operator === '>>' ? -Number(b) : 0;
  const bits =
    operator === '**' ? Math.log2(Math.abs(Number(a))) * Number(b) : bitsOf(a) + (operator === '*' ? bitsOf(b) : shift);
  if (bits > LONGEST_BIGINT) fail(cx, PROBLEMS.limit, `At build time a bigint has at most ${LONGEST_BIGINT} bits.`);
}

function declared(datum: Datum): NumberConstant {
  const number = numberFor(datum);
  return { ...number, scalar: number.scalar ?? number.overflows };
}

function resultType(operator: string, a: NumberConstant, b: NumberConstant): Wanted | 'float' {
  if (!a.scalar && !b.scalar) return a.float || b.float ? 'float' : undefined;
  const { type, trait } = joinNumbers(constantShape(a), constantShape(b));
  const isInteger = operator !== '/' && operator !== '**' && trait !== 'mixed';
  return isFloat(scalarOf(type)) || isInteger ? exactly(type) : undefined;
}
