// Where groups.ts cannot run a word's threads one after another, these passes give their stores to one invocation.
import { int, plus, times } from '../../../ir/arithmetic.js';
import { allOf, along, AXES, binary, convert, extend, load, placeOf } from '../../../ir/build.js';
import { areFixed } from '../../../ir/formulas.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import { countedLoop, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, F32, I32, scalarOf } from '../../../ir/types.js';
import { expressionsOf, indicesOf, isLoop, someExpr, someStatement, walkStatements } from '../../../ir/walk.js';
import { shifted } from '../../../memory/bit-fields.js';
import { coarsenThreads, structuredBody } from '../../optimise/coarsen.js';
import { divided } from '../../optimise/cost/shapes.js';
import type { Require } from '../../optimise/specialise.js';
import type { Coarsening } from '../../optimise/tile-ids.js';
import type { Pass } from '../../run.js';
import { hasRoomFor } from './shared.js';

const MOST_RELAYED = 4;

const storesTo =
  (buffers: readonly Variable[]) =>
  (statement: Statement): statement is StatementOf<'store'> =>
    statement.kind === 'store' && buffers.includes(statement.place.root);

export const storesInLoop = (body: Block, buffers: readonly Variable[]): boolean =>
  someStatement(body, (each) => isLoop(each) && someStatement([each], storesTo(buffers)));

/** Whether those buffers' stores are few, and can wait for the kernel's end. */
export function canRelay(kernel: Kernel, buffers: readonly Variable[]): boolean {
  const { body, workgroupSize } = kernel;
  const stored = new Set<Variable>();
  let [count, canWait] = [0, !storesInLoop(body, buffers)];
  const seesStore = (expr: Expr): boolean => expr.kind === 'load' && stored.has(expr.place.root);
  walkStatements(body, (each) => {
    if (expressionsOf(each).some((root) => someExpr(root, seesStore))) canWait = false;
    if (each.kind === 'barrier' && each.memory === 'buffer' && count > 0) canWait = false;
    if (!storesTo(buffers)(each)) return;
    canWait &&= each.place.path.length === 1 && each.place.type.kind === 'scalar';
    stored.add(each.place.root);
    count++;
  });
  if (!canWait || count > MOST_RELAYED || !workgroupSize || !areFixed(workgroupSize)) return false;
  return hasRoomFor(kernel, 8 * count * workgroupSize.reduce((a, b) => a * b));
}

/** Threads leave their stores in shared memory. After a barrier, one makes those of so many neighbours. */
export function relayStores(buffers: readonly Variable[], neighbours: number): Pass {
  return function relayStores(kernel: Kernel): Kernel {
    const { span, workgroupSize, wholeWorkgroups } = kernel;
    const threads = (workgroupSize as readonly number[]).reduce((a, b) => a * b);
    const own: Expr = { kind: 'input', type: I32, name: 'localIndex' };
    const [shared, relays]: [Variable[], ((slot: Expr) => Statement)[]] = [[], []];

    const body = rewriteStatements(structuredBody(kernel), (store) => {
      if (!storesTo(buffers)(store)) return store;
      const { root, type } = store.place;
      const [indices, values] = [I32, scalarOf(type) === 'f16' ? F32 : type].map((element, k): Variable => {
        const name = `${root.name}_${k === 0 ? 'indices' : 'values'}`;
        return { name, type: arrayType(element, threads), space: 'shared', span };
      });
      shared.push(indices, values);
      // Shared memory starts as zeros, which so stand for no store.
      relays.push((slot) => {
        const index = plus(load(elementAt(indices, slot)), -1);
        const place = extend(placeOf(root, span), { kind: 'index', index, inRange: false });
        return storeTo(place, convert(load(elementAt(values, slot)), scalarOf(type)), span);
      });
      const { value } = store;
      const unrounded = scalarOf(type) === 'f16' && value.kind === 'convert' ? value.operand : value;
      return [
        storeTo(elementAt(indices, own), plus(convert(indicesOf(store.place)[0], 'i32'), 1), span),
        storeTo(elementAt(values, own), scalarOf(type) === 'f16' ? convert(unrounded, 'f32') : value, span),
      ];
    });
    const relayed = countedLoop(neighbours, span, (k) => relays.map((relay) => relay(plus(times(own, neighbours), k))));
    const inLaunch = allOf(AXES.map((k) => binary('<', along('globalId', k), along('threadCount', k))));
    return {
      ...kernel,
      wholeWorkgroups: true,
      shared: [...kernel.shared, ...shared],
      body: [
        ...(wholeWorkgroups ? body : [when(inLaunch, body, span)]),
        { kind: 'barrier', memory: 'shared', span },
        when(binary('<', own, int(threads / neighbours)), relayed, span),
      ],
    };
  };
}

/** A workgroup that the kernel can observe gets fewer invocations, and any other more threads. */
export function denseTile(kernel: Pick<Kernel, 'workgroupSize' | 'wholeWorkgroups'>, threads: number): Coarsening {
  const [x, y, z] = kernel.workgroupSize!;
  const workgroupSize = [kernel.wholeWorkgroups ? divided(x, threads) : x, y, z] as const;
  return { tile: [threads, 1, 1], workgroupSize, isSpread: false, isDense: true };
}

/** One invocation runs so many neighbours in step. */
export function runNeighboursInStep(neighbours: number, require?: Require): Pass {
  return function runNeighboursInStep(kernel: Kernel): Kernel {
    const { wholeWorkgroups, span } = kernel;
    // With `require`, a tile at the launch's end would move off its word.
    const coarsened = coarsenThreads(denseTile(kernel, neighbours), wholeWorkgroups ? require : undefined)(kernel);
    if (wholeWorkgroups) return coarsened;
    // A host may start an invocation for each thread, and the ids of those that are left over could wrap.
    const isSpare = binary('>', along('globalId', 0), shifted(along('threadCount', 0), '>>', Math.log2(neighbours)));
    return { ...coarsened, body: [when(isSpare, [{ kind: 'return', span }], span), ...coarsened.body] };
  };
}
