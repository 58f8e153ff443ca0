// A double gets to an f16 through an f32. If both steps rounded to the nearest, a double just past the middle of two
// halves could land on it, and then go the wrong way. So the first step rounds to odd.
import { binary, builtin, convert, unary } from '../../../ir/build.js';
import { lowerLazily, type Emitter } from '../../../ir/emitter.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { mapOperands, rewriteBodies } from '../../../ir/rewrite.js';
import { F64, isDoubleType, scalarOf, U32 } from '../../../ir/types.js';
import { uint } from '../../../memory/bit-fields.js';

/** The bits of a double that an f32 has no room for. */
const LOST = uint(2 ** 29 - 1);

function roundedToOdd(given: Expr, out: Emitter): Expr {
  const double = out.temporary('double', given);
  const [low, high] = [0, 1].map((k) => out.temporary('word', builtin('wordOfDouble', U32, double, uint(k))));
  const sticky = binary('|', low, binary('+', binary('&', low, LOST), LOST));
  return convert(builtin('doubleOfWords', F64, binary('&', sticky, unary('~', LOST)), high), 'f32');
}

function narrowed(value: Expr, out: Emitter): Expr {
  if (value.kind === 'construct') return mapOperands(value, (part) => narrowed(part, out));
  const source = value.kind === 'convert' ? value.operand : value;
  return isDoubleType(value.type)
    ? roundedToOdd(value, out)
    : isDoubleType(source.type)
      ? roundedToOdd(source, out)
      : value;
}

export const roundHalvesOnce = (kernel: Kernel): Kernel =>
  rewriteBodies(kernel, (body) =>
    lowerLazily(body, (expr, out) =>
      expr.kind === 'convert' && scalarOf(expr.type) === 'f16'
        ? mapOperands(expr, (operand) => narrowed(operand, out))
        : expr,
    ),
  );
