import { ts } from 'ts-morph';
import { binary, convert } from '../../ir/build.js';
import type { Comparison } from '../../ir/nodes.js';
import { BOOL, containsType, isBigintType } from '../../ir/types.js';
import { coerce } from '../types/coerce.js';
import { at, fail, type Context } from '../lowering/context.js';
import { inOrder, keepShallow } from '../lowering/emit.js';
import { arithmetic, isArithmetic, negate } from '../numbers/arithmetic.js';
import { bitwise, complement, isBitwise } from '../numbers/bits.js';
import { requireNumber } from '../numbers/conversions.js';
import { compare } from '../numbers/ordering.js';
import { isJavaScript } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { isSameObject } from '../references/identity.js';
import {
  constant,
  describe,
  isBoolean,
  isNumeric,
  runtime,
  isBigintValue,
  typeOf,
  isUndefined,
  type Numeric,
  type Value,
} from '../values/values.js';
import { evaluateCondition, negated } from './conditions.js';
import { evaluate } from './expressions.js';
import { unionEquality } from '../unions/tests.js';
import { definite, isUnionValue } from '../unions/values.js';
import { isInstanceOf } from '../classes/methods.js';
import { hasField } from '../unions/fields.js';
import { dispatch } from '../classes/dispatch.js';
import { bigintOperation, bigintUnary, compareBigints, numberOfBigint, requireBigint } from '../numbers/bigints.js';

const COMPARISONS: Partial<Record<string, Comparison>> = {
  '===': '==',
  '==': '==',
  '!==': '!=',
  '!=': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
};

export const operatorText = (node: ts.BinaryExpression): string => ts.tokenToString(node.operatorToken.kind) ?? '';

const isPlainBinary = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && (isArithmetic(operatorText(node)) || isBitwise(operatorText(node)));

export function evaluateBinary(cx: Context, node: ts.BinaryExpression): Value {
  // A long sum nests to the left, deeper than the stack would allow.
  const chain = [node];
  for (let { left } = node; isPlainBinary(left); left = left.left) chain.push(left);
  return chain.reduceRight(
    (before: Value, link) => {
      const here = at(cx, link);
      const [left, right] = inOrder(here, [() => before, () => evaluate(here, link.right)]);
      return keepShallow(here, applyOperator(here, operatorText(link), left, right, link));
    },
    evaluate(cx, chain[chain.length - 1].left),
  );
}

/** A union that is used as a number is its payload. */
export const holdsBigint = (value: Value): boolean =>
  isBigintValue(value) || (isUnionValue(value) && containsType(typeOf(value)!, isBigintType));

export function applyOperator(
  cx: Context,
  operator: string,
  left: Value,
  right: Value,
  sides: { left: ts.Node; right: ts.Node },
): Value {
  if (operator === 'instanceof') return isInstanceOf(cx, left, right);
  const comparison = COMPARISONS[operator];
  if ((comparison === '==' || comparison === '!=') && !(isNumeric(left) && isNumeric(right))) {
    const equal = equals(cx, left, right, operator.length === 2);
    return comparison === '==' ? equal : negated(equal);
  }
  if (
    operator === '+' &&
    left.kind === 'constant' &&
    right.kind === 'constant' &&
    [left, right].some(({ value }) => typeof value === 'string')
  ) {
    return constant(`${left.value}${right.value}`);
  }
  if (operator === 'in') return hasField(cx, left, right);
  if (!comparison && !isArithmetic(operator) && !isBitwise(operator))
    fail(cx, PROBLEMS.unsupported, `A kernel has no ${operator} operator.`);
  if (holdsBigint(left) || holdsBigint(right)) {
    if (comparison) return compareBigints(cx, comparison, left, right);
    return bigintOperation(
      cx,
      operator,
      requireBigint(at(cx, sides.left), left),
      requireBigint(at(cx, sides.right), right),
    );
  }
  if (comparison && isJavaScript(cx.node) && [left, right].some(isUndefined)) return constant(false);
  if (isArithmetic(operator) && isJavaScript(cx.node) && [left, right].every(isUndefined)) return constant(NaN);
  // JavaScript has no types to forbid `(a < b) * 6`.
  const operand = (node: ts.Node, value: Value): Numeric =>
    requireNumber(at(cx, node), isJavaScript(node) && isBoolean(value) ? toNumber(cx, value) : value);
  const [a, b] = [operand(sides.left, left), operand(sides.right, right)];
  if (isArithmetic(operator)) return arithmetic(cx, operator, a, b);
  return isBitwise(operator) ? bitwise(cx, operator, a, b) : compare(cx, comparison as Comparison, a, b);
}

export function equals(cx: Context, left: Value, right: Value, isLoose = false): Value {
  if (isNumeric(left) && isNumeric(right)) return compare(cx, '==', left, right);
  if ([left, right].every((side) => isBigintValue(side) || (isLoose && isNumeric(side))))
    return compareBigints(cx, '==', left, right);
  const amongCases = unionEquality(cx, left, right, isLoose);
  if (amongCases) return amongCases;
  if (left.kind === 'constant' && right.kind === 'constant') return constant(left.value === right.value);
  if (isBoolean(left) && isBoolean(right))
    return runtime(binary('==', coerce(cx, left, BOOL), coerce(cx, right, BOOL)));
  if (left.kind === 'intrinsic' && right.kind === 'intrinsic') return constant(left.name === right.name);
  if (left.kind === 'function' && right.kind === 'function') return constant(left === right);
  if (left.kind === 'tagged') return dispatch(cx, left, (here, option) => equals(here, option, right));
  if (right.kind === 'tagged') return equals(cx, right, left);
  // An instance that is in no memory can be nothing that is.
  if ([left, right].some(({ kind }) => kind === 'instance' || kind === 'class')) return constant(left === right);
  const same = isJavaScript(cx.node) && isSameObject(cx, left, right);
  if (same) return same;
  return fail(
    cx,
    PROBLEMS.typeMismatch,
    `=== compares numbers or booleans, but these are ${describe(left)} and ${describe(right)}.`,
    {
      fix: 'Compare vectors with all(a.eq(b)), and structs by their index or their fields.',
    },
  );
}

/** What `Number(x)` gives. */
export const numberOf = (cx: Context, value: Value): Value =>
  holdsBigint(value) ? numberOfBigint(requireBigint(cx, value)) : toNumber(cx, value);

/** What `+x` gives. */
export function toNumber(cx: Context, given: Value): Value {
  const value = definite(cx, given);
  if (!isBoolean(value)) return requireNumber(cx, value);
  return value.kind === 'constant'
    ? constant(Number(value.value))
    : runtime(convert(coerce(cx, value, BOOL), 'i32'), 'natural');
}

export function evaluateUnary(cx: Context, { operator, operand }: ts.PrefixUnaryExpression): Value {
  if (operator === ts.SyntaxKind.ExclamationToken) return negated(evaluateCondition(cx, operand));
  const value = evaluate(cx, operand);
  if (operator === ts.SyntaxKind.PlusToken) return toNumber(cx, value);
  if (holdsBigint(value))
    return bigintUnary(operator === ts.SyntaxKind.MinusToken ? '-' : '~', requireBigint(cx, value));
  const number = requireNumber(at(cx, operand), value);
  return operator === ts.SyntaxKind.MinusToken ? negate(cx, number) : complement(cx, number);
}
