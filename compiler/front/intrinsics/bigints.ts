// `BigInt` and its functions.
import type { Call } from '../calls/call.js';
import { bigintOf, requireBigint, wrappedBigint } from '../numbers/bigints.js';
import { requireNumber } from '../numbers/conversions.js';
import { fail } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { toNumber } from '../syntax/operators.js';
import { constant, isBigintValue, type Value } from '../values/values.js';
import { natively } from '../build-time/index.js';

export function callBigint(call: Call): Value {
  const cx = call.at(0);
  if (call.name !== 'BigInt') {
    call.expect(2);
    const bits = bigintOf(cx, call.number(0));
    if (bits.kind === 'constant' && bits.value < 0n) fail(cx, PROBLEMS.badCall, 'A number of bits cannot be negative.');
    return wrappedBigint(call.cx, call.name === 'BigInt.asIntN', bits, requireBigint(call.at(1), call.args[1]));
  }
  const [value] = call.expect(1);
  if (isBigintValue(value)) return value;
  const text = value.kind === 'constant' && value.value;
  if (typeof text === 'string') return constant(natively(cx, () => BigInt(text)));
  return bigintOf(cx, requireNumber(cx, toNumber(cx, value)));
}
