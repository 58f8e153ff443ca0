// Tells the checker of each bigint that is divided by zero, or that has lost bits which a use may see.
import { fits, type Range } from '../../../analysis/bigint-ranges.js';
import { binary, builtin, literal } from '../../../ir/build.js';
import { lowerLazily } from '../../../ir/emitter.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { mapOperands, rewriteBodies } from '../../../ir/rewrite.js';
import { F64, isBigintType } from '../../../ir/types.js';
import { operandsOf, operationOf } from '../../../ir/walk.js';
import { sizesIn } from '../wide/sizes.js';
import { callHost } from './host.js';

/** The operations that make a bigint larger, as they work on doubles. */
const GROWING: Partial<Record<string, (a: Expr, b?: Expr) => Expr>> = {
  '+': (a, b) => binary('+', a, b!),
  '-': (a, b) => (b ? binary('-', a, b) : a),
  '*': (a, b) => binary('*', a, b!),
  '<<': (a, b) => binary('*', a, builtin('Math.pow', F64, literal('f64', 2), b!)),
  bigintPower: (a, b) => builtin('Math.pow', F64, a, b!),
  bigintOfNumber: (a) => a,
};

const asDouble = (operand: Expr): Expr =>
  isBigintType(operand.type) ? builtin('numberOfBigint', F64, operand) : operand;

export function probeBigints(kernel: Kernel): Kernel {
  if (!kernel.wide) return kernel;
  const { rangesOf, sizeOf } = sizesIn(kernel);
  return rewriteBodies(kernel, (body) =>
    lowerLazily(body, (expr, out, original) => {
      if (!isBigintType(expr.type)) return expr;
      const [name, range] = [operationOf(original), rangesOf(original) as Range];
      const grow = sizeOf(original) === 4 && !fits(range, 128) && GROWING[name];
      if (!grow && name !== '/' && name !== '%') return expr;
      const operation = mapOperands(expr, (operand) => out.temporary('operand', operand));
      const [a, b] = operandsOf(operation).map(asDouble);
      const limit = literal('f64', range.low < 0n ? 2 ** 127 : 2 ** 128);
      const probed = out.temporary('probed', grow ? grow(a, b) : b);
      out.emit(grow ? callHost('hugeBigint', [probed, limit], out.span) : callHost('zeroDivisor', [probed], out.span));
      return operation;
    }),
  );
}
