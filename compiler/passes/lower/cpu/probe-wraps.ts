// Tells the checker of each integer that has wrapped, where a use would show it.
import { WRAP_USES } from '../../../../runtime/cpu/program.js';
import { findWraps } from '../../../analysis/wraps/index.js';
import { Term } from '../../../builtins/term.js';
import { convert, read } from '../../../ir/build.js';
import { lowerLazily } from '../../../ir/emitter.js';
import { bitsBehind, USE_WORDS, withReading } from '../../../ir/marks.js';
import type { Expr, ExprOf, Kernel } from '../../../ir/nodes.js';
import { rewriteBodies } from '../../../ir/rewrite.js';
import { scalarOf } from '../../../ir/types.js';
import { someExpr, walkExpressions } from '../../../ir/walk.js';
import type { Sink } from '../carries/demand.js';
import { trackCarries } from '../carries/track.js';
import { callHost } from './host.js';

export function probeWraps(source: Kernel): Kernel {
  const kernel = branchAroundMarks(source);
  const { overflows, ambiguous } = findWraps(kernel);
  const probed = trackCarries(kernel, {
    follows: () => true,
    mayOverflow: (mark) => overflows.has(mark),
    changesWithType: (expr) => ambiguous.has(expr),
    hasRoom: () => true,
    sinkAt,
  });
  return probed === kernel ? source : probed;
}

/** A float has the carries of signed arithmetic already, but not those that were there before it. */
function restOfUnwrapped(call: ExprOf<'builtin'>): Sink | undefined {
  const of = bitsBehind(call.args[0]);
  const replace: Sink['replace'] = (value, given, out) => {
    const [used, carry, known] = [value, given, call.args[1]].map((part) => out.temporary('used', part));
    const [whole, kept] = [new Term(carry), new Term(known)];
    const isLost = whole.sub(kept).call('abs').gt(kept.call('abs').mul(1e-4));
    out.emit(
      callHost(
        'wrapped',
        [WRAP_USES.indexOf('made a float'), used, out.temporary('carry', whole.like(0).unless(isLost, whole).expr)],
        out.span,
      ),
    );
    return { ...call, args: [used, known] };
  };
  return of.readings && { of, reading: of.readings.at(-1)!, replace };
}

function sinkAt(of: Expr): Sink | undefined {
  if (of.kind === 'builtin' && of.name === 'unwrap') return restOfUnwrapped(of);
  const reading = of.readings?.findLast(({ use }) => use);
  if (!reading?.use) return undefined;
  const { kind, span } = reading.use;
  const replace: Sink['replace'] = (value, carry, out) => {
    const used = out.temporary('used', value);
    const shown = kind === 'matched' ? new Term(carry).unless(new Term(used).to('i32').lt(0), 0).expr : carry;
    out.emit(callHost('wrapped', [WRAP_USES.indexOf(USE_WORDS[kind]), used, out.temporary('carry', shown)], span));
    return withReading(convert(used, scalarOf(of.type)), undefined, of.readings!.at(-1)!.as);
  };
  return { of, reading, replace };
}

/** Probes are statements, which must run only for the side of a `select` that is chosen. */
function branchAroundMarks(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body) => {
    const sides = new Set<Expr>();
    walkExpressions(body, (expr) => {
      for (const side of expr.kind === 'select' ? [expr.ifTrue, expr.ifFalse] : []) {
        if (someExpr(side, ({ overflow, readings }) => (overflow ?? readings) !== undefined)) sides.add(side);
      }
    });
    if (sides.size === 0) return body;
    return lowerLazily(body, (expr, out, original) => {
      const marked = expr.readings === original.readings ? expr : { ...expr, readings: original.readings };
      return sides.has(original) ? read(out.bind('side', marked)) : marked;
    });
  });
}
