// A thread that throws notes which `throw` it was, and ends by storing that number in one more buffer: the flag.
import type { Throws, ThrowSite } from '../../../../runtime/core/format.js';
import { int } from '../../../ir/arithmetic.js';
import { extend, literal, placeOf, read } from '../../../ir/build.js';
import type { Block, Kernel, Statement, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import { locate } from '../../../ir/span.js';
import { assign, untilReturn, when } from '../../../ir/statements.js';
import { arrayType, U32 } from '../../../ir/types.js';
import { walkStatements } from '../../../ir/walk.js';
import { hasThrown, pastBarriers } from './barriers.js';

function throwsIn(body: Block): { numbers: Map<Statement, number>; sites: ThrowSite[] } {
  const [numbers, sites] = [new Map<Statement, number>(), new Map<string, [number, ThrowSite]>()];
  walkStatements(body, (statement) => {
    if (statement.kind !== 'return' || statement.thrown === undefined) return;
    // A helper that is inlined many times is one site.
    const site = { ...locate(statement.span), message: statement.thrown };
    const key = JSON.stringify(site);
    if (!sites.has(key)) sites.set(key, [sites.size + 1, site]);
    numbers.set(statement, sites.get(key)![0]);
  });
  return { numbers, sites: [...sites.values()].map(([, site]) => site) };
}

/** What `lowerThrows` will do to a kernel, as its interface tells it. The flag follows `count` other parameters. */
export function describeThrows(kernel: Kernel, count: number): Throws | undefined {
  const { sites } = throwsIn(kernel.body);
  return sites.length > 0 ? { parameter: count, sites } : undefined;
}

/** Appends the flag to the parameters. */
export function lowerThrows(kernel: Kernel): Kernel {
  const { numbers } = throwsIn(kernel.body);
  if (numbers.size === 0) return kernel;
  const { span } = kernel;
  const thrown: Variable = { name: 'thrown', type: U32, space: 'local', span };
  const flag: Variable = {
    name: 'throw flag',
    type: arrayType({ kind: 'atomic', scalar: 'u32' }),
    space: 'buffer',
    span,
  };
  const place = extend(placeOf(flag), { kind: 'index', index: int(0), inRange: true });
  // One store at the end serves every throw. In a loop, it would make WebGL2 draw once for each iteration.
  const reporting = (body: Block): Kernel => ({
    ...kernel,
    parameters: [...kernel.parameters, flag],
    body: [
      { kind: 'var', variable: thrown, value: literal('u32', 0), span },
      ...untilReturn(body, span),
      when(hasThrown(thrown), [{ kind: 'atomic', operation: 'store', place, args: [read(thrown)], span }], span),
    ],
  });
  const note = (statement: Statement): Statement =>
    assign(thrown, literal('u32', numbers.get(statement)!), statement.span);
  const leaving = reporting(
    rewriteStatements(kernel.body, (statement) => (numbers.has(statement) ? [note(statement), statement] : statement)),
  );
  const notes = new Map([...numbers.keys()].map((each) => [each, note(each)]));
  return pastBarriers(kernel, leaving, { thrown, notes, reporting });
}
