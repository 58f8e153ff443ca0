// The IR of runtime/lang/wide/. A function is lowered when a kernel first needs it.
import { load, placeOf } from '../../ir/build.js';
import { cached } from '../../ir/collections.js';
import type { Expr, Func, WideLibrary } from '../../ir/nodes.js';
import { calledFunctions } from '../../ir/walk.js';
import { callValue } from '../calls/index.js';
import { variablesRead } from '../kernels/finish.js';
import { topLevelContext } from '../lowering/context.js';
import { newVariable } from '../lowering/emit.js';
import type { Session } from '../lowering/session.js';
import { namespaceMember } from '../names/look-up.js';
import { runtime } from '../values/values.js';

export const WIDE_LIBRARY = 'wide/index.ts';

/** The session is the library's own. */
export function wideLibrary(session: Session): WideLibrary {
  const functions = new Map<string, Func>();
  const lower = (name: string, args: readonly Expr[]): Func => {
    const cx = topLevelContext(session, session.files[0]);
    const callee = namespaceMember(cx, session.languageModule(WIDE_LIBRARY), name);
    const unknowns = args.map(({ type }) => runtime(load(placeOf(newVariable(cx, 'argument', type, 'value')))));
    session.steps = 0;
    const result = callValue(cx, callee, unknowns);
    if (result.kind === 'runtime' && result.expr.kind === 'call') return result.expr.callee;
    throw new Error(`${name} of ${WIDE_LIBRARY} is not a pure function`);
  };
  return {
    call(name, ...args) {
      const callee = cached(functions, name, () => lower(name, args));
      return { kind: 'call', type: callee.returns, callee, args };
    },
    tablesIn: (body) =>
      [...calledFunctions(body)]
        .flatMap((func) => [...variablesRead(func.body)])
        .flatMap((variable) => session.tables.get(variable) ?? []),
  };
}
