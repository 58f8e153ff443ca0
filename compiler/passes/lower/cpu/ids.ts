import { int, isLiteral } from '../../../ir/arithmetic.js';
import { construct, swizzle } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, InputName } from '../../../ir/nodes.js';
import { countedLoop } from '../../../ir/statements.js';

/** Loops along z, y and x, the last innermost. */
export function forEachId(
  name: string,
  counts: Expr[],
  out: Emitter,
  body: (id: Expr[], out: Emitter) => Block,
): Block {
  const loop = (id: Expr[], inner: Emitter): Block => {
    const axis = 2 - id.length;
    if (axis < 0) return body(id, inner);
    if (isLiteral(counts[axis], 1)) return loop([int(0), ...id], inner);
    return countedLoop(counts[axis], out.span, (k, next) => loop([k, ...id], next), { name: `${name}_${'xyz'[axis]}` });
  };
  return loop([], out);
}

/** Copies code, with these scalars in the place of those inputs. */
export const withInputs = (inputs: Partial<Record<InputName, readonly Expr[]>>): Cloner =>
  new Cloner((expr) => {
    if (expr.kind === 'swizzle') return swizzle(expr.of, expr.components);
    const parts = expr.kind === 'input' && inputs[expr.name];
    return !parts ? expr : parts.length === 1 ? parts[0] : construct(expr.type, parts);
  });
