// The uses of integers that see through their wrapping.
import { findWraps } from '../../../analysis/wraps/index.js';
import { binary, builtin, convert, literal, select } from '../../../ir/build.js';
import { bitsBehind, withReading, type Reading } from '../../../ir/marks.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { F32, isFloat, scalarOf, type ScalarKind } from '../../../ir/types.js';
import { hasRoomInShader } from '../twins.js';
import { boundedSteps } from './bounded-steps.js';
import type { Sink } from './demand.js';
import { trackCarries } from './track.js';

export function sinkBehind(
  operand: Expr,
  isWanted: (reading: Reading) => boolean,
  replace: Sink['replace'],
): Sink | undefined {
  const of = bitsBehind(operand);
  const reading = of.readings?.at(-1);
  return reading && isWanted(reading) ? { of, reading, replace } : undefined;
}

const unwrapped = (value: Expr, carry: Expr, float: ScalarKind): Expr =>
  float === 'f64'
    ? binary('+', convert(value, float), binary('*', convert(carry, float), literal(float, 2 ** 32)))
    : convert(builtin('unwrap', F32, value, carry), float);

/** A float that is made from signed arithmetic gets its whole result, as in `i * 1e9`. */
export function unwrapFloats(kernel: Kernel): Kernel {
  const steps = boundedSteps(kernel);
  return trackCarries(kernel, {
    follows: ({ widens }) => widens,
    mayOverflow: (mark) => !steps.has(mark) && findWraps(kernel).overflows.has(mark),
    keepsCarry: (mark) => steps.has(mark),
    changesWithType: () => false,
    ordersWhole: true,
    hasRoom: hasRoomInShader,
    sinkAt: (expr) =>
      expr.kind === 'convert' && isFloat(scalarOf(expr.type))
        ? sinkBehind(
            expr.operand,
            ({ use }) => use?.kind === 'float',
            (value, carry) => unwrapped(withReading(value), carry, scalarOf(expr.type)),
          )
        : undefined,
  });
}

/** `i32(a - b)` of two u32 is negative where the difference is. */
export function unwrapSaturations(kernel: Kernel): Kernel {
  const { saturations } = findWraps(kernel);
  if (saturations.size === 0) return kernel;
  const [lowest, highest] = [2 ** 31, 2 ** 31 - 1].map((bits) => literal('u32', bits));
  const saturate: Sink['replace'] = (given, givenCarry, out) => {
    const [value, carry] = [out.temporary('bits', given), out.temporary('carry', givenCarry)];
    const is = (operator: '==' | '<', number: number): Expr => binary(operator, carry, literal('f32', number));
    const negative = select(is('==', -1), builtin('max', value.type, value, lowest), lowest);
    const positive = select(is('==', 0), builtin('min', value.type, value, highest), highest);
    return withReading(select(is('<', 0), negative, positive), undefined, 'i32');
  };
  return trackCarries(kernel, {
    follows: () => true,
    mayOverflow: () => true,
    changesWithType: () => true,
    hasRoom: hasRoomInShader,
    sinkAt: (expr) =>
      expr.kind === 'builtin' && expr.name === 'min'
        ? sinkBehind(expr.args[0], (reading) => saturations.has(reading), saturate)
        : undefined,
  });
}
