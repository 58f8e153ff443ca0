import { builtin, convert } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { isInteger, scalarOf, withScalar, type ScalarKind } from '../../ir/types.js';

/** The same bits as another 32-bit scalar, or a vector of them. */
export function bitcast(value: Expr, scalar: ScalarKind): Expr {
  const from = scalarOf(value.type);
  if (from === scalar || (isInteger(from) && isInteger(scalar))) return convert(value, scalar);
  return builtin(`bitcastTo${scalar.toUpperCase()}`, withScalar(value.type, scalar), value);
}
