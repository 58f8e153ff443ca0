// Replaces each builtin that a dialect cannot spell with its polyfill.
import { BUILTINS, hasSpelling, type Dialect } from '../../builtins/index.js';
import { Body, Term } from '../../builtins/term.js';
import { read } from '../../ir/build.js';
import type { Block, Expr, ExprOf, Func, Kernel, Variable } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { typeName } from '../../ir/types.js';
import { Emitter, lowerExpressions } from '../../ir/emitter.js';
import type { Pass } from '../run.js';

type BuiltinCall = ExprOf<'builtin'>;

const isMissing = (expr: Expr, dialect: Dialect): expr is BuiltinCall =>
  expr.kind === 'builtin' && !hasSpelling(dialect, expr);

/** The polyfill's statements, of which the last returns. They may hold builtins that are missing in their turn. */
function polyfill(call: BuiltinCall, args: readonly Expr[], dialect: Dialect, span: Span): Block {
  const expand = BUILTINS.get(call.name)?.expand;
  if (!expand) throw new Error(`The builtin ${call.name} has no spelling in ${dialect}, and no expansion`);
  const out = new Emitter(span);
  const terms = args.map((arg) => new Term(arg));
  const { expr: value } = expand(terms, new Body(dialect, out));
  return [...out.statements, { kind: 'return', value, span }];
}

/** One function for each builtin and type, which keeps a shader short and readable. */
function asFunctions(kernel: Kernel, dialect: Dialect): Kernel {
  const { span } = kernel;
  const functions = new Map<string, Func>();

  const define = (call: BuiltinCall, name: string): Func => {
    const parameters = call.args.map(({ type }, k): Variable => ({ name: 'abcd'[k], type, space: 'value', span }));
    const body = expandIn(polyfill(call, parameters.map(read), dialect, span));
    return { name, span, parameters, returns: call.type, body };
  };
  const expandIn = (body: Block): Block =>
    rewriteExpressions(body, (expr) => {
      if (!isMissing(expr, dialect)) return expr;
      const name = `${expr.name.replace('Math.', '')}_${typeName(expr.args[0].type)}`;
      const key = `${expr.name} ${name}`;
      const callee = functions.get(key) ?? define(expr, name);
      functions.set(key, callee);
      return { kind: 'call', type: expr.type, callee, args: expr.args };
    });

  return rewriteBodies(kernel, expandIn);
}

/** In JavaScript a vector would have to be passed in pieces, so the statements go in front of the call. */
function inPlace(body: Block): Block {
  return lowerExpressions(body, (expr, out) => {
    if (!isMissing(expr, 'js')) return expr;
    const args = expr.args.map((arg) => out.hold('argument', arg));
    const statements = inPlace(polyfill(expr, args, 'js', out.span));
    const last = statements.at(-1);
    if (last?.kind !== 'return' || !last.value) throw new Error(`The polyfill of ${expr.name} gives no value`);
    out.emit(...statements.slice(0, -1));
    return last.value;
  });
}

export function expandBuiltins(dialect: Dialect): Pass {
  return (kernel) => (dialect === 'js' ? rewriteBodies(kernel, inPlace) : asFunctions(kernel, dialect));
}
