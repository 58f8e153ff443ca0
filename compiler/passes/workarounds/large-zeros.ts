// GLSL drivers take seconds over a large zero that is written out, or copied whole.
import { placeOf, read } from '../../ir/build.js';
import { hasConstLength } from '../../ir/formulas.js';
import { functionCaller } from '../../ir/functions.js';
import type { Block, Expr, Kernel, Variable } from '../../ir/nodes.js';
import { mapExpressions, rewriteBodies, rewriteExpr, rewriteStatements } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { typeKey } from '../../ir/types.js';
import { isLargeToZero, zeroing } from '../lower/zeros.js';

const isLargeZero = ({ kind, type }: Expr): boolean => kind === 'zero' && isLargeToZero(type);

const filled = (variable: Variable, value: Expr, span: Span): Block => [
  { kind: 'var', variable, value, isUnset: true, span },
  ...zeroing(placeOf(variable), span),
];

export function zeroInLoops(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  const asCall = (expr: Expr): Expr =>
    !isLargeZero(expr)
      ? expr
      : call(`zeros ${typeKey(expr.type)}`, [], (_, out) => {
          const result: Variable = { name: 'result', type: expr.type, space: 'local', span: out.span };
          out.emit(...filled(result, expr, out.span));
          return read(result);
        });
  return rewriteBodies(kernel, (body) =>
    rewriteStatements(body, (statement) => {
      // No function can see a `Const`.
      if (statement.kind === 'store' && statement.value.kind === 'zero' && hasConstLength(statement.place.type))
        return zeroing(statement.place, statement.span);
      if (statement.kind !== 'var' || !isLargeZero(statement.value))
        return mapExpressions(statement, (expr) => rewriteExpr(expr, asCall));
      return statement.isUnset ? statement : filled(statement.variable, statement.value, statement.span);
    }),
  );
}
