import { int, isLiteral } from '../../../ir/arithmetic.js';
import { construct, member, swizzle } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, InputName } from '../../../ir/nodes.js';
import type { Span } from '../../../ir/span.js';
import { countedLoop } from '../../../ir/statements.js';

type Iteration = (id: Expr[], out: Emitter) => Block;

/** Loops along z, y and x, the last innermost. At least one count must not be a literal 1. */
export function forEachId(name: InputName, counts: Expr, span: Span, body: Iteration): Block {
  const loop = (id: Expr[], out: Emitter): Block => {
    const axis = 2 - id.length;
    if (axis < 0) return body(id, out);
    const count = member(counts, axis);
    if (isLiteral(count, 1)) return loop([int(0), ...id], out);
    return countedLoop(count, span, (k, inner) => loop([k, ...id], inner), { name: `${name}_${'xyz'[axis]}` });
  };
  return loop([], new Emitter(span));
}

/** Copies code, with these scalars in the place of those inputs. */
export const withInputs = (inputs: Partial<Record<InputName, readonly Expr[]>>): Cloner =>
  new Cloner((expr) => {
    if (expr.kind === 'swizzle') return swizzle(expr.of, expr.components);
    const parts = expr.kind === 'input' && inputs[expr.name];
    return !parts ? expr : parts.length === 1 ? parts[0] : construct(expr.type, parts);
  });
