// In checked code, a polyfill stays a function of its own: an infinity that it makes and discards is no fault, and its
// arguments are not moved out of a branch that guards them.
import { hasSpelling } from '../../builtins/index.js';
import { read } from '../../ir/build.js';
import type { Func, Kernel, Variable } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions } from '../../ir/rewrite.js';

/** No user's function has a name with a space in it. */
const PREFIX = 'builtin ';

export const isPolyfill = (func: Func): boolean => func.name.startsWith(PREFIX);

export function isolatePolyfills(kernel: Kernel): Kernel {
  const { span } = kernel;
  return rewriteBodies(kernel, (body, owner) => {
    if (owner && isPolyfill(owner)) return body;
    return rewriteExpressions(body, (expr) => {
      if (expr.kind !== 'builtin' || hasSpelling('js', expr)) return expr;
      const parameters = expr.args.map(({ type }): Variable => ({ name: 'argument', type, space: 'value', span }));
      const value = { ...expr, args: parameters.map(read) };
      const callee: Func = {
        name: PREFIX + expr.name,
        span,
        parameters,
        returns: expr.type,
        body: [{ kind: 'return', value, span }],
      };
      return { kind: 'call', type: expr.type, callee, args: expr.args };
    });
  });
}
