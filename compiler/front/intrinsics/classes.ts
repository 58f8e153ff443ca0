// `isNaN`, `Number.isInteger` and their like.
import { allOf, builtin, unary } from '../../ir/build.js';
import { BOOL } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { arithmetic } from '../numbers/arithmetic.js';
import { booleanExpr, isIntegral } from '../numbers/conversions.js';
import { compare } from '../numbers/ordering.js';
import { constant, numberConstant, runtime, type Value } from '../values/values.js';

export const CLASSES = ['isNaN', 'isFinite', 'isInteger', 'isSafeInteger'] as const;

export function classify(call: Call, test: (typeof CLASSES)[number]): Value {
  const { cx } = call;
  call.expect(1);
  const x = call.number(0);
  if (x.kind === 'constant' || isIntegral(x)) return constant(Number[test](x.kind === 'constant' ? x.value : 0));
  const found = builtin(`Number.${test}`, BOOL, x.expr);
  if (!x.quotient || test === 'isNaN' || test === 'isFinite') return runtime(found);
  const [rest, divisor] = [arithmetic(cx, '%', ...x.quotient), x.quotient[1]].map((value) =>
    compare(cx, '==', value, numberConstant(0)),
  );
  return runtime(allOf([booleanExpr(rest), unary('!', booleanExpr(divisor))]));
}
