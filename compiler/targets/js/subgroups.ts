// Subgroup operations run between two phases, on the saved values of the threads that are not waiting.
import { layoutOf } from '../../analysis/layout.js';
import type { Expr, StatementOf } from '../../ir/nodes.js';
import { isFloat, scalarOf, type ScalarKind } from '../../ir/types.js';
import { combine, type Combination } from './atomics.js';
import { bare } from './code.js';
import { evaluate } from './expressions.js';
import { readMemory, writeMemory } from './memory.js';
import { rounded } from './rounding.js';
import { constant, named, scalarCount, type Scalar } from './scalars.js';
import type { Workgroup } from './workgroup.js';

/** The lane that each lane reads, given the operation's second argument. */
const SOURCES: Readonly<Record<string, (lane: string, argument: string) => string>> = {
  subgroupBroadcast: (_, id) => id,
  subgroupShuffle: (_, id) => id,
  subgroupShuffleXor: (lane, mask) => `(${lane} ^ ${mask})`,
  subgroupShuffleUp: (lane, distance) => `(${lane} - ${distance})`,
  subgroupShuffleDown: (lane, distance) => `(${lane} + ${distance})`,
  quadBroadcast: (lane, id) => `((${lane} & ~3) + ${id})`,
  quadSwapX: (lane) => `(${lane} ^ 1)`,
  quadSwapY: (lane) => `(${lane} ^ 2)`,
  quadSwapDiagonal: (lane) => `(${lane} ^ 3)`,
};

function identity(how: Combination, kind: ScalarKind): Scalar {
  if (how === 'min') return constant(kind, isFloat(kind) ? Infinity : 2 ** (kind === 'u32' ? 32 : 31) - 1);
  if (how === 'max') return constant(kind, isFloat(kind) ? -Infinity : kind === 'u32' ? 0 : -(2 ** 31));
  if (how === 'and') return constant(kind, kind === 'u32' ? 2 ** 32 - 1 : -1);
  return constant(kind, how === 'mul' ? 1 : 0);
}

export function printSubgroup(group: Workgroup, { name, args, result }: StatementOf<'subgroup'>): void {
  const { unit, waiting } = group;
  const [size] = unit.input('subgroupSize').map(({ code }) => code);
  const [start, end] = ['start', 'end'].map((wanted) => unit.names.fresh(wanted));
  const kind = scalarOf(result.type);
  const isActive = (thread: string): string[] => (waiting ? [`${waiting}[${thread}] === 0`] : []);
  const valueOf = (arg: Expr, thread: string): readonly Scalar[] =>
    arg.kind === 'load'
      ? readMemory(unit, group.savedFor(arg.place.root, thread), layoutOf(arg.type))
      : evaluate(unit, arg);
  const give = (thread: string, value: readonly Scalar[]): void =>
    writeMemory(unit, group.savedFor(result, thread), layoutOf(result.type), value);
  const eachThread = (print: (thread: string) => void): void => {
    const thread = unit.names.fresh('thread');
    unit.code.block(`for (let ${thread} = ${start}; ${thread} < ${end}; ${thread}++)`, () => {
      unit.guarded(isActive(thread), () => {
        if (unit.probes) unit.code.line(`checker.thread = ${thread};`);
        print(thread);
      });
    });
  };
  const accumulators = (first: Scalar): Scalar[] =>
    Array.from({ length: scalarCount(result.type) }, () => named(unit.declare('let', 'total', first.code)));

  const shuffle = (): void =>
    eachThread((thread) => {
      const lane = SOURCES[name](`(${thread} - ${start})`, args[1] && valueOf(args[1], thread)[0].code);
      const source = unit.declare('const', 'source', `${start} + ${lane}`);
      const exists = [`${source} >= ${start}`, `${source} < ${end}`, ...isActive(source)].join(' && ');
      const zero = constant(kind, 0).code;
      give(
        thread,
        valueOf(args[0], source).map(({ code }) => ({ code: `(${exists} ? ${code} : ${zero})` })),
      );
    });
  const fromFirst = (): void => {
    const first = unit.declare('let', 'first', '-1');
    eachThread((thread) => {
      unit.code.line(`if (${first} < 0) ${first} = ${thread};`);
      give(thread, args.length > 0 ? valueOf(args[0], first) : [{ code: `(${first} === ${thread})` }]);
    });
  };
  const ballot = (): void => {
    const words = accumulators(constant('u32', 0));
    eachThread((thread) => {
      const lane = unit.declare('const', 'lane', `${thread} - ${start}`);
      unit.guarded([valueOf(args[0], thread)[0].code], () => {
        words.forEach(({ code }, k) => unit.code.line(`if (${lane} >> 5 === ${k}) ${code} |= 1 << ${lane};`));
      });
    });
    eachThread((thread) => give(thread, words));
  };
  const fold = (): void => {
    const [, scan, operation] = /^subgroup(Inclusive|Exclusive|)(\w+)$/.exec(name)!;
    const how = (operation === 'All' ? 'and' : operation === 'Any' ? 'or' : operation.toLowerCase()) as Combination;
    const totals = accumulators(identity(how, kind));
    eachThread((thread) => {
      if (scan === 'Exclusive') give(thread, totals);
      valueOf(args[0], thread).forEach((value, k) => {
        const total = rounded(combine(unit, kind, how, totals[k], value));
        unit.code.line(`${totals[k].code} = ${bare(total.code)};`);
      });
      if (scan === 'Inclusive') give(thread, totals);
    });
    if (!scan) eachThread((thread) => give(thread, totals));
  };

  unit.code.block(`for (let ${start} = 0; ${start} < ${group.size}; ${start} += ${size})`, () => {
    unit.code.line(`const ${end} = Math.min(${start} + ${size}, ${group.size});`);
    if (name in SOURCES) shuffle();
    else if (name === 'subgroupElect' || name === 'subgroupBroadcastFirst') fromFirst();
    else if (name === 'subgroupBallot') ballot();
    else fold();
  });
}
