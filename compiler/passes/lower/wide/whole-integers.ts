// An f64 or a bigint that is made from `a * b` of 32-bit integers gets the whole result, as in JavaScript.
import { builtin, convert, literal, read } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import { bitsBehind, integerKindOf, unwrappedIn } from '../../../ir/marks.js';
import type { Block, Expr, Kernel, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions, rewriteStatements } from '../../../ir/rewrite.js';
import { isDoubleType, scalarType } from '../../../ir/types.js';
import { collect, operandsOf } from '../../../ir/walk.js';

type Wide = 'f64' | 'i64';

/** Where the whole result is kept, if this widens an integer. */
export function wideKindOf(expr: Expr): Wide | undefined {
  if (expr.kind === 'convert') return isDoubleType(expr.type) && integerKindOf(expr.operand) ? 'f64' : undefined;
  return expr.kind === 'builtin' && expr.name === 'bigintOfNumber' && integerKindOf(expr.args[0]) ? 'i64' : undefined;
}

function widened(integer: Expr, kind: Wide): Expr {
  if (kind === 'f64') return convert(integer, kind);
  return integer.kind === 'literal'
    ? literal(kind, integer.value)
    : builtin('bigintOfNumber', scalarType(kind), integer);
}

/** A constant whose value may have wrapped gets a twin that has not. Other variables are left to growing-integers.ts. */
function keepWholeIn(body: Block): Block {
  const lets = collect(body, (each) => each.kind === 'let' && bitsBehind(each.value).overflow && each);
  const declarations = new Map([...lets].map((each) => [each.variable, each]));
  const twins = { f64: new Map<Variable, StatementOf<'let'>>(), i64: new Map<Variable, StatementOf<'let'>>() };

  const whole = (integer: Expr, kind: Wide): Expr =>
    unwrappedIn(integer, (part) => {
      const isAsDeclared = part.kind === 'load' && (part.readings ?? []).every(({ use }) => use);
      const declaration = isAsDeclared && declarations.get(part.place.root);
      if (!declaration) return widened(part, kind);
      const twin = cached(twins[kind], declaration.variable, () => ({
        ...declaration,
        variable: { ...declaration.variable, type: scalarType(kind) },
        value: whole(declaration.value, kind),
      }));
      return read(twin.variable);
    });

  const rewritten = rewriteExpressions(body, (expr) => {
    const kind = wideKindOf(expr);
    return kind ? whole(operandsOf(expr)[0], kind) : expr;
  });
  return rewriteStatements(rewritten, (each) =>
    each.kind === 'let' ? [each, ...Object.values(twins).flatMap((known) => known.get(each.variable) ?? [])] : each,
  );
}

/** Runs after `promoteToDoubles`. */
export const keepIntegersWhole = (kernel: Kernel): Kernel => rewriteBodies(kernel, keepWholeIn);
