// An atomic update whose result is used becomes a request. The kernel is cut behind it, the backend applies all the
// threads' requests in an order, and each thread finds its answer in scratch memory.
import { bitcast, load, read, zero } from '../../ir/build.js';
import type { Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { declare, elementAt } from '../../ir/statements.js';
import { scalarOf } from '../../ir/types.js';
import { isNeverInRange } from '../../passes/lower/bounds.js';

/** Only an order tells what a comparison leaves, so it is a request even if its result goes unused. */
export const needsAnswer = (statement: Statement): statement is StatementOf<'atomic'> =>
  statement.kind === 'atomic' &&
  (statement.operation === 'compareExchange' || (statement.operation !== 'load' && !!statement.result));

/** `answers` has a word for each thread. It is read before the next request is applied, so one serves them all. */
export function cutAtRequests(kernel: Kernel, answers: Variable, marker: Variable): Kernel {
  const body = rewriteStatements(kernel.body, (statement) => {
    if (!needsAnswer(statement)) return statement;
    const { result, span } = statement;
    if (isNeverInRange(statement.place)) return result ? declare(result, zero(result.type), span) : [];
    const answer = load(elementAt(answers, read(marker)));
    return [
      { ...statement, result: undefined, answers },
      { kind: 'barrier', memory: 'buffer', span },
      ...(result ? [declare(result, bitcast(answer, scalarOf(result.type)), span)] : []),
    ];
  });
  return { ...kernel, body };
}
