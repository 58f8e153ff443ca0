// Replaces each builtin that a dialect cannot spell with its polyfill.
import { BUILTINS, hasSpelling, type Dialect } from '../../builtins/index.js';
import { Body, Term } from '../../builtins/term.js';
import { Emitter, lowerLazily } from '../../ir/emitter.js';
import { functionCaller, type Definition } from '../../ir/functions.js';
import type { Block, Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteKernelExpressions } from '../../ir/rewrite.js';
import type { Pass } from '../run.js';

const isMissing = (expr: Expr, dialect: Dialect): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' && !hasSpelling(dialect, expr);

/** It may hold other builtins that are missing. */
function polyfill(name: string, dialect: Dialect): Definition {
  const expand = BUILTINS.get(name)?.expand;
  if (!expand) throw new Error(`The builtin ${name} has no spelling in ${dialect}, and no expansion`);
  return (args, out) => {
    const terms = args.map((arg) => new Term(arg));
    return expand(terms, new Body(dialect, out)).expr;
  };
}

function asFunctions(kernel: Kernel, dialect: Dialect): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) =>
    isMissing(expr, dialect) ? call(expr.name, expr.args, polyfill(expr.name, dialect)) : expr,
  );
}

/** In JavaScript a vector would have to be passed in pieces, so the statements go in front of the call. */
function inPlace(body: Block): Block {
  return lowerLazily(body, (expr, out) => {
    if (!isMissing(expr, 'js')) return expr;
    const args = expr.args.map((arg) => out.temporary('argument', arg));
    const inner = new Emitter(out.span);
    const value = polyfill(expr.name, 'js')(args, inner);
    const statements = inPlace([...inner.statements, { kind: 'return', value, span: out.span }]);
    const last = statements.at(-1);
    if (last?.kind !== 'return' || !last.value) throw new Error(`The polyfill of ${expr.name} gives no value`);
    out.emit(...statements.slice(0, -1));
    return last.value;
  });
}

export function expandBuiltins(dialect: Dialect): Pass {
  return (kernel) => (dialect === 'js' ? rewriteBodies(kernel, inPlace) : asFunctions(kernel, dialect));
}
