import { read, zero } from './build.js';
import { Cloner } from './clone.js';
import type { Emitter } from './emitter.js';
import type { Expr, Func, Variable } from './nodes.js';
import { rewriteStatements } from './rewrite.js';
import { assign, untilReturn } from './statements.js';
import type { Type } from './types.js';
import { someStatement } from './walk.js';

/** Emits a copy of the function's body, and gives its result. A variable that `isLarge` is read where it lies. */
export function inline(
  { name, parameters, returns, body, span }: Func,
  args: readonly Expr[],
  out: Emitter,
  isLarge?: (type: Type) => boolean,
): Expr {
  const renamed = new Map<Variable, Variable>();
  parameters.forEach((parameter, k) => {
    const arg = args[k];
    const whole = arg.kind === 'load' && arg.place.path.length === 0 ? arg.place.root : undefined;
    const needsNoCopy = whole && (whole.space === 'value' || whole.space === 'local' || isLarge?.(whole.type));
    if (parameter.space === 'local') renamed.set(parameter, out.local(parameter.name, arg));
    else renamed.set(parameter, needsNoCopy ? whole : out.bind(parameter.name, arg));
  });
  const copy = new Cloner(undefined, renamed).block(body);
  const [leading, last] = [copy.slice(0, -1), copy.at(-1)!];
  if (last.kind === 'return' && !someStatement(leading, ({ kind }) => kind === 'return')) {
    const variable: Variable = { name, type: returns, space: 'value', span };
    out.emit(...leading, { kind: 'let', variable, value: last.value!, span: last.span });
    return read(variable);
  }
  const result = out.local(name, zero(returns));
  const storing = rewriteStatements(copy, (statement) =>
    statement.kind === 'return' ? [assign(result, statement.value!, statement.span), statement] : statement,
  );
  out.emit(...untilReturn(storing, out.span, name));
  return read(result);
}
