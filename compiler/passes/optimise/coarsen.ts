// Thread coarsening: one invocation runs a tile of the launch's threads in step. It then has more loads in flight, and
// does once what its threads have in common. Threads are ordered only by barriers, so a kernel cannot tell.
import type { Triple } from '../../../runtime/core/format.js';
import { accessesOf } from '../../analysis/access.js';
import { int } from '../../ir/arithmetic.js';
import { AXES, placeOf, zero } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapPlaces, rewriteExpr, rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { countedLoop, safeIndex, untilReturn, when, withoutContinue } from '../../ir/statements.js';
import { arrayType } from '../../ir/types.js';
import {
  blocksOf,
  calledFunctions,
  declaredBy,
  isBarrier,
  someStatement,
  walkPlaces,
  walkStatements,
} from '../../ir/walk.js';
import { holdsSmall } from '../../memory/packed.js';
import { flattenJumps } from '../lower/jumps.js';
import type { Pass } from '../run.js';
import { removeDeadCode } from './dead-code.js';
import { Interleaver } from './interleave.js';
import { hasLongLoop } from './loops.js';
import { withoutOpeningGuards } from './opening-guards.js';
import { SEGMENT } from './segments.js';
import type { Require } from './specialise.js';
import { ThreadDependence, type Causes } from './thread-dependence.js';
import { TileIds, type Coarsening } from './tile-ids.js';

export const axesOfTile = (tile: Triple): Causes => AXES.reduce((axes, k) => axes | (tile[k] > 1 ? 1 << k : 0), 0);

/** Reads such values where they are used, in place of the variables that hold them. */
function withoutCopies(body: Block, isCopy: (value: Expr) => boolean): Block {
  const copies = new Map<Variable, Expr>();
  const resolve = (expr: Expr): Expr =>
    expr.kind === 'load' && expr.place.path.length === 0 ? (copies.get(expr.place.root) ?? expr) : expr;
  walkStatements(body, (statement) => {
    if (statement.kind !== 'let') return;
    const value = rewriteExpr(statement.value, resolve);
    if (isCopy(value)) copies.set(statement.variable, value);
  });
  return rewriteExpressions(body, resolve);
}

/** WebGPU leaves out its own check of an index that it sees is made of `localId`, and cannot see that through an array. */
const isInput = (value: Expr): boolean =>
  value.kind === 'input' || (value.kind === 'swizzle' && value.of.kind === 'input' && value.of.name === 'localId');

/** The body with branches in place of `return`, `continue` and labelled blocks, and with no copies of ids. */
export function structuredBody(kernel: Kernel): Block {
  const direct = withoutCopies(kernel.body, isInput);
  const body = rewriteStatements(direct, (loop) =>
    loop.kind === 'loop' ? { ...loop, body: withoutContinue(loop) } : loop,
  );
  return removeDeadCode(flattenJumps({ ...kernel, body: untilReturn(body, kernel.span) })).body;
}

/** Whether the threads of a tile can run a structured body in step. */
export function canInterleave(body: Block, dependence: ThreadDependence): boolean {
  const isAwkward = (statement: Statement): boolean => {
    if (statement.kind === 'uniformLoad')
      return statement.place.path.some((step) => step.kind === 'index' && dependence.differs(step.index));
    if (statement.kind !== 'if' && statement.kind !== 'loop') return statement.kind === 'subgroup';
    return (
      dependence.modeOf(statement) !== 'together' &&
      blocksOf(statement).some((inner) => someStatement(inner, isBarrier))
    );
  };
  // A thread that is masked off calls functions with any arguments, for which their loops might never end.
  return !someStatement(body, isAwkward) && ![...calledFunctions(body)].some((func) => hasLongLoop(func.body));
}

/** Whether a thread that runs again, even in step with itself, leaves memory as it was. */
const mayRunTwice = (body: Block): boolean =>
  !someStatement(body, ({ kind }) => kind === 'atomic') &&
  [...accessesOf(body)].every(
    ([{ space, type }, access]) => space === 'local' || access === 'read' || (access === 'write' && !holdsSmall(type)),
  );

/**
 * For a kernel that `canInterleave`. Runs after `useRanges`, whose facts do not survive it. With `require`, the result
 * is right only for the runs that meet what it was asked.
 */
export function coarsenThreads(coarsening: Coarsening, require?: Require): Pass {
  return function coarsenThreads(kernel: Kernel): Kernel {
    const { span, wholeWorkgroups } = kernel;
    const { tile, workgroupSize } = coarsening;
    const out = new Emitter(span);
    const ids = new TileIds(coarsening, out);
    let body = structuredBody(kernel);
    if (require && !wholeWorkgroups) {
      const limits = new Map(AXES.filter((axis) => tile[axis] > 1).map((axis) => [axis, { starts: [], ends: [] }]));
      body = withoutOpeningGuards({ ...kernel, body }, limits);
      const repeats = coarsening.prefersRepeats && mayRunTwice(body);
      for (const [axis, each] of limits)
        if (!(repeats && ids.repeatLast(axis, each, require))) ids.keepWithin(axis, each, require);
    }
    body = removeDeadCode({ ...kernel, body: withoutCopies(body, (value) => ids.isCheap(value)) }).body;

    const written = new Set(
      [...accessesOf(body)]
        .filter(([{ space }, access]) => space !== 'local' && access !== 'read')
        .map(([memory]) => memory),
    );
    const interleaver = new Interleaver({
      dependence: new ThreadDependence(body, axesOfTile(tile)),
      written,
      require,
      span,
    });
    const mask =
      wholeWorkgroups || ids.isOwn.kind === 'literal'
        ? undefined
        : { isActive: ids.isOwn, hasAny: true, keepsFacts: require !== undefined };
    const code = expandSegments(interleaver.add(body, mask).finish(), tile[0] * tile[1] * tile[2], ids);
    out.emit(...(wholeWorkgroups ? code : [when(ids.hasThreads, code, span)]));
    return { ...kernel, workgroupSize, wholeWorkgroups: true, body: out.statements };
  };
}

const isSegment = (statement: Statement): statement is StatementOf<'block'> =>
  statement.kind === 'block' && statement.label === SEGMENT;

/** Makes each segment a loop over the tile, and each variable that outlives its segment an array. Drivers unroll these. */
function expandSegments(code: Block, count: number, ids: TileIds): Block {
  const owners = new Map<Variable, Statement>();
  const arrays = new Map<Variable, Variable>();
  walkStatements(code, (segment) => {
    if (!isSegment(segment)) return;
    for (const variable of segment.body.map(declaredBy)) if (variable) owners.set(variable, segment);
    walkPlaces(segment.body, ({ root }) => {
      if ((owners.get(root) ?? segment) !== segment && !arrays.has(root))
        arrays.set(root, { ...root, type: arrayType(root.type, count), space: 'local' });
    });
  });

  const loopOver = ({ body, span }: StatementOf<'block'>): Block => {
    const declarations = body.flatMap((statement): Block => {
      const variable = 'variable' in statement ? arrays.get(statement.variable) : undefined;
      return variable ? [{ kind: 'var', variable, value: zero(variable.type), span }] : [];
    });
    const assigning = body.flatMap((statement): Statement | Block => {
      if (!('variable' in statement && arrays.has(statement.variable))) return statement;
      if (sameExpr(statement.value, zero(statement.variable.type))) return [];
      return { kind: 'store', place: placeOf(statement.variable), value: statement.value, span: statement.span };
    });
    const forThread = (thread: Expr): Block =>
      mapPlaces(ids.seenBy(thread, assigning), (place) => {
        const root = arrays.get(place.root);
        return root ? { ...place, root, path: [safeIndex(thread), ...place.path] } : place;
      });
    return [...declarations, ...(assigning.length > 0 ? countedLoop(count, span, forThread, { name: 't' }) : [])];
  };
  const expand = (block: Block): Block =>
    block.flatMap((statement) => {
      if (isSegment(statement)) return loopOver(statement);
      const [head] = ids.seenBy(int(0), [mapBlocks(statement, () => [])]);
      const inner = blocksOf(statement).map(expand);
      return mapBlocks(head, () => inner.shift()!);
    });
  return expand(code);
}
