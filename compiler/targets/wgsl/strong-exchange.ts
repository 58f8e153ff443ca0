import { binary, member, read, zero } from '../../ir/build.js';
import type { Block, Kernel, Variable } from '../../ir/nodes.js';
import { assign, when } from '../../ir/statements.js';
import { weakExchangeResult } from '../../ir/validate.js';
import { lowerStatements } from '../../ir/emitter.js';

/** WGSL's compare-and-exchange may fail though the value was the expected one, so it is tried again then. */
export function retryWeakExchanges(kernel: Kernel): Kernel {
  const body = lowerStatements(kernel.body, (statement, out) => {
    if (statement.kind !== 'atomic' || statement.operation !== 'compareExchange') return statement;
    const { span, result } = statement;
    const place = out.temporaryIndices(statement.place);
    const [expected, wanted] = [
      out.temporary('expected', statement.args[0]),
      out.temporary('wanted', statement.args[1]),
    ];
    const found = out.local('found', zero(expected.type));
    const attempt: Variable = { name: 'attempt', type: weakExchangeResult(expected.type), space: 'value', span };
    const label = { name: 'retry' };
    const isSettled = binary('||', member(read(attempt), 1), binary('!=', read(found), expected));
    const iteration: Block = [
      { ...statement, place, args: [expected, wanted], result: attempt },
      assign(found, member(read(attempt), 0), span),
      when(isSettled, [{ kind: 'break', label, span }], span),
    ];
    out.emit({ kind: 'loop', label, body: iteration, continuing: [], span });
    return result ? { kind: 'let', variable: result, value: read(found), span } : [];
  });
  return { ...kernel, body };
}
