// Subgroup operations run between two phases, on the saved values of the threads that are not waiting.
import { gather, Term } from '../../../builtins/term.js';
import { int, plus } from '../../../ir/arithmetic.js';
import { allOf, binary, builtin, filled, load, read, select, zero } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Statement, StatementOf } from '../../../ir/nodes.js';
import { assign, countedLoop, elementAt, storeTo, when } from '../../../ir/statements.js';
import { I32, isFloat, scalarOf, type ScalarKind } from '../../../ir/types.js';
import { combine, type Combination } from './plain-atomics.js';
import type { Workgroup } from './workgroup.js';

/** The lane that each lane reads, given the operation's second argument. */
const SOURCES: Readonly<Record<string, (lane: Term, argument: Term) => Term>> = {
  subgroupBroadcast: (_, id) => id,
  subgroupShuffle: (_, id) => id,
  subgroupShuffleXor: (lane, mask) => lane.op('^', mask),
  subgroupShuffleUp: (lane, distance) => lane.sub(distance),
  subgroupShuffleDown: (lane, distance) => lane.add(distance),
  quadBroadcast: (lane, id) => lane.and(~3).add(id),
  quadSwapX: (lane) => lane.op('^', 1),
  quadSwapY: (lane) => lane.op('^', 2),
  quadSwapDiagonal: (lane) => lane.op('^', 3),
};

function identity(how: Combination, kind: ScalarKind): number {
  if (how === 'min') return isFloat(kind) ? Infinity : 2 ** (kind === 'u32' ? 32 : 31) - 1;
  if (how === 'max') return isFloat(kind) ? -Infinity : kind === 'u32' ? 0 : -(2 ** 31);
  return how === 'and' ? -1 : how === 'mul' ? 1 : 0;
}

/** Four words, in which only the lane's own bit may be set. */
const ballotOf = (vote: Term, lane: Term): Term =>
  gather([0, 1, 2, 3].map((word) => vote.and(lane.shr(5).eq(word)).to('u32').shl(lane.and(31).to('u32'))));

export function subgroupAsLoops({ name, args, result, span }: StatementOf<'subgroup'>, group: Workgroup): Block {
  const { waiting, size, lanes } = group;
  const isActive = (thread: Expr): Expr[] => (waiting ? [binary('==', load(elementAt(waiting, thread)), int(0))] : []);
  const valueOf = (arg: Expr, thread: Expr): Expr =>
    arg.kind === 'load' ? load(group.savedFor(arg.place.root, thread)) : arg;
  const give = (thread: Expr, value: Expr): Statement => storeTo(group.savedFor(result, thread), value, span);

  function oneSubgroup(start: Expr, out: Emitter): Block {
    const end = out.temporary('end', builtin('min', I32, plus(start, lanes), size));
    const eachThread = (work: (thread: Expr, lane: Term, inner: Emitter) => Block): Block => {
      const body = (thread: Expr, inner: Emitter): Block => {
        const code = [...group.enter(thread, span), ...work(thread, new Term(binary('-', thread, start)), inner)];
        return waiting ? [when(allOf(isActive(thread)), code, span)] : code;
      };
      return countedLoop(end, span, body, { name: 'thread', start });
    };
    if (name in SOURCES) {
      return eachThread((thread, lane, inner) => {
        const argument = args[1] && new Term(valueOf(args[1], thread)).to('i32');
        const source = inner.temporary('source', plus(start, SOURCES[name](lane, argument).expr));
        const exists = allOf([binary('>=', source, start), binary('<', source, end), ...isActive(source)]);
        return [give(thread, select(exists, valueOf(args[0], source), zero(result.type)))];
      });
    }
    if (name === 'subgroupElect' || name === 'subgroupBroadcastFirst') {
      const first = out.local('first', int(-1));
      return eachThread((thread) => [
        when(binary('<', read(first), int(0)), [assign(first, thread, span)], span),
        give(thread, args.length > 0 ? valueOf(args[0], read(first)) : binary('==', read(first), thread)),
      ]);
    }
    const [, scan, operation] = /^subgroup(Inclusive|Exclusive|)(\w+)$/.exec(name)!;
    const how = ({ All: 'and', Any: 'or', Ballot: 'or' }[operation] ?? operation.toLowerCase()) as Combination;
    const total = out.local('total', filled(result.type, identity(how, scalarOf(result.type))));
    const fold = eachThread((thread, lane) => {
      const own = valueOf(args[0], thread);
      const term = operation === 'Ballot' ? ballotOf(new Term(own), lane).expr : own;
      const [added, given] = [assign(total, combine(how, read(total), term), span), give(thread, read(total))];
      return !scan ? [added] : scan === 'Inclusive' ? [added, given] : [given, added];
    });
    return scan ? fold : [...fold, ...eachThread((thread) => [give(thread, read(total))])];
  }
  return countedLoop(size, span, oneSubgroup, { name: 'start', step: lanes });
}
