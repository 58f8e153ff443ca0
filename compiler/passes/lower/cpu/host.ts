// What lowered code asks of the program that runs it. runtime/cpu/program.ts has the meaning of most of these.
import { logStatements } from '../../../analysis/interface.js';
import { int } from '../../../ir/arithmetic.js';
import { read, vectorInput } from '../../../ir/build.js';
import { lowerStatements, type Emitter } from '../../../ir/emitter.js';
import type { Expr, Kernel, StatementOf, Variable } from '../../../ir/nodes.js';
import { scalarsOf } from '../../../ir/scalars-of.js';
import type { Span } from '../../../ir/span.js';
import { I32, type Type } from '../../../ir/types.js';
import type { Pass } from '../../run.js';

export type HostCall =
  | 'log' // site, globalId, scalars
  | 'clear' // the array
  | 'firstZero' // of the array: gives its index, or -1
  | 'sampledFormat' // parameter: gives that image's index in `SAMPLED_FORMATS`
  | 'nextWorkgroup' // gives whether the checker has one
  | 'workgroupId' // axis: gives that component of its id
  | 'orderThreads' // has the checker choose an order
  | 'threadAt' // position in that order: gives the local index
  | 'enterThread' // local index
  | 'touch' // site, offset, size
  | 'outOfRange' // site, indices, lengths
  | `${'shared' | 'buffer' | 'image'}Barrier` // the array says which threads wait elsewhere
  | 'notFinite' // result, operands
  | 'zeroDivisor' // divisor
  | 'wrapped' // index in `WRAP_USES`, integer, carry
  | 'digitsUsed' // float, the magnitude from which its use saturates
  | 'ordered' // float
  | 'hugeBigint' // the nearest double, the least that would not fit
  | 'step'
  | 'runPhase' // for a schedule whose phases run elsewhere: its number, its common variables
  | 'poll' // iteration, whether the loop has an exit of its own: gives whether every thread has left it
  | 'answer'; // value

export function callHost(name: HostCall, args: (Expr | number)[], span: Span, array?: Variable): StatementOf<'host'> {
  return { kind: 'host', name, args: args.map(int), array, span };
}

/** Emits a call that gives a value, and names that. */
export function askHost(out: Emitter, name: string, call: StatementOf<'host'>, type: Type = I32): Expr {
  const result: Variable = { name, type, space: 'value', span: call.span };
  out.emit({ ...call, result });
  return read(result);
}

/** Hands each line's number, thread and scalars to the host. `source` is the kernel before any pass. */
export const logsAsHostCalls = (source: Kernel): Pass =>
  function logsAsHostCalls(kernel) {
    const sites = logStatements(source).map(({ span }) => span);
    if (sites.length === 0) return kernel;
    const body = lowerStatements(kernel.body, (statement, out) => {
      if (statement.kind !== 'log') return statement;
      const scalars = statement.parts.flatMap((part) => (typeof part === 'string' ? [] : scalarsOf(part, out)));
      return callHost('log', [sites.indexOf(statement.span), vectorInput('globalId'), ...scalars], statement.span);
    });
    return { ...kernel, body };
  };
