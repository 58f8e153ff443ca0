// Tells the checker of floats that give a GPU another answer than JavaScript, and by more than a rounding.
import { mayComeFrom } from '../../../analysis/flows.js';
import { literalOf } from '../../../builtins/forms.js';
import { isPowerOfTwo } from '../../../ir/arithmetic.js';
import { binary, builtin, literal } from '../../../ir/build.js';
import { lowerLazily } from '../../../ir/emitter.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { rewriteBodies } from '../../../ir/rewrite.js';
import { scalarsOf } from '../../../ir/scalars-of.js';
import { when } from '../../../ir/statements.js';
import { F32, isFloat, isInteger } from '../../../ir/types.js';
import { findInKernel, operandsOf } from '../../../ir/walk.js';
import { PAST_DOUBLES } from '../low-bits.js';
import { callHost } from './host.js';
import { EXACT_BUILTINS } from './rounding.js';

/** The builtins that show the last digits of their first argument, and the magnitude from which they no longer do. */
const DIGIT_USES = new Map([
  ['wrapToI32', Infinity],
  ['floatRemainder', Infinity],
  ['floatAsIndex', 2 ** 31],
  ['saturateToI32', 2 ** 31],
  ['saturateToU32', 2 ** 32],
]);
const ORDERINGS = ['min', 'max', 'clamp'];
/** The builtins whose result needs no more digits than an argument has. */
const EXACT = new Set([...EXACT_BUILTINS, 'floatRemainder']);

/** An f64 is JavaScript's on every target. */
const holdsFloats = ({ type }: Expr): boolean => 'scalar' in type && isFloat(type.scalar) && type.scalar !== 'f64';
const scalesExactly = (expr: Expr): boolean => isPowerOfTwo(Math.abs(literalOf(expr) ?? NaN));

/** The power of two by which this scales a number, which rounds nothing. */
function scaleOf(expr: Expr): Expr | undefined {
  if (expr.kind !== 'binary') return undefined;
  return (expr.operator === '*' ? operandsOf(expr) : expr.operator === '/' ? [expr.right] : []).find(scalesExactly);
}

function roundingTest(kernel: Kernel): (expr: Expr) => boolean {
  const scales = new Set(findInKernel(kernel, scaleOf));
  const rounds = (expr: Expr): boolean => {
    if (!holdsFloats(expr)) return false;
    if (expr.kind === 'literal') return Math.abs(Number(expr.value)) >= 2 ** 24 && !scales.has(expr);
    if (expr.kind === 'convert') return 'scalar' in expr.operand.type && isInteger(expr.operand.type.scalar);
    return expr.kind === 'binary' ? !scaleOf(expr) : expr.kind === 'builtin' && !EXACT.has(expr.name);
  };
  // What has gone through `f32()` is meant to be rounded.
  return mayComeFrom(kernel, rounds, (expr) => expr.kind !== 'builtin' || expr.name !== 'Math.fround');
}

export function probeFloats(kernel: Kernel): Kernel {
  const mayHaveRounded = roundingTest(kernel);
  return rewriteBodies(kernel, (body) =>
    lowerLazily(body, (expr, out, original) => {
      if (expr.kind !== 'builtin' || expr.args.length === 0 || !holdsFloats(expr.args[0])) return expr;
      if (ORDERINGS.includes(expr.name)) {
        const args = expr.args.map((arg) => out.temporary('ordered', arg));
        for (const scalar of args.flatMap((arg) => scalarsOf(arg)))
          if (scalar.kind !== 'literal') out.emit(callHost('ordered', [scalar], out.span));
        return { ...expr, args };
      }
      if (expr.name === 'ifSmall' && literalOf(expr.args[1]) === PAST_DOUBLES) {
        const used = out.temporary('used', expr.args[0]);
        const isPast = binary('>=', builtin('abs', F32, used), expr.args[1]);
        out.emit(when(isPast, [callHost('digitsUsed', [used, literal('f32', Infinity)], out.span)], out.span));
        return { ...expr, args: expr.args.with(0, used) };
      }
      const limit = expr.shownBelow ?? DIGIT_USES.get(expr.name);
      if (!limit || !mayHaveRounded(operandsOf(original)[0])) return expr;
      const used = out.temporary('used', expr.args[0]);
      for (const scalar of scalarsOf(used)) out.emit(callHost('digitsUsed', [scalar, literal('f32', limit)], out.span));
      return { ...expr, args: [used, ...expr.args.slice(1)] };
    }),
  );
}
