// A vertex knows only its number. This works out the thread's ids from it.
import { LAUNCH_OFFSETS } from '../../../runtime/core/format.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { binary, construct, member, read } from '../../ir/build.js';
import type { Expr, InputName, Kernel } from '../../ir/nodes.js';
import { I32, VEC3I } from '../../ir/types.js';
import { someStatement } from '../../ir/walk.js';
import type { Emitter } from '../../ir/emitter.js';
import { blockField } from '../../passes/lower/uniform-block.js';
import { sidesVector, threadsIn } from '../../ir/formulas.js';

/** The only input that is left in a shader: `gl_VertexID`, the thread's number in its batch. */
export const VERTEX: Expr = { kind: 'input', type: I32, name: 'localIndex' };

/**
 * Threads are numbered along the launch's x, then y, then z. Where they work together a workgroup's must be neighbours,
 * which that order gives only to workgroups of one row. Others are numbered workgroup by workgroup.
 */
export function countsByWorkgroup({ workgroupSize: [, height, depth] = [1, 1, 1], shared, body }: Kernel): boolean {
  return (height !== 1 || depth !== 1) && (shared.length > 0 || someStatement(body, ({ kind }) => kind === 'barrier'));
}

export type Order = 'line' | 'rows' | 'workgroups';

export interface Inputs extends Partial<Record<InputName, Expr>> {
  readonly thread: Expr;
  readonly localIndex: Expr;
  /** The workgroup's number in the batch. */
  readonly group: Expr;
}

/** Declares every input. The kernel has its uniform block. `line` promises a launch along x alone, and an expression is `globalId` itself. `inBatch` is the thread's number there. */
export function declareInputs(
  kernel: Kernel,
  firstThread: Expr,
  inBatch: Expr,
  order: Order | Expr,
  out: Emitter,
): Inputs {
  const bind = (name: string, value: Expr): Expr => read(out.bind(name, value));
  const unfold = (name: string, number: Expr, extents: Expr): Expr => {
    const row = bind('row', binary('/', number, member(extents, 0)));
    const x = binary('-', number, times(row, member(extents, 0)));
    return bind(
      name,
      construct(VEC3I, [x, binary('%', row, member(extents, 1)), binary('/', row, member(extents, 1))]),
    );
  };
  const sides = kernel.workgroupSize ?? [1, 1, 1];
  const [width, height, depth] = sides;
  const workgroupSize = sidesVector(sides);
  const invocations = threadsIn(sides);
  const threadCount = blockField(kernel, LAUNCH_OFFSETS.threads);
  const numWorkgroups = blockField(kernel, LAUNCH_OFFSETS.workgroups);
  const thread = bind('thread', plus(firstThread, inBatch));
  const common = {
    thread,
    threadCount,
    numWorkgroups,
    workgroupSize,
    group: bind('group', binary('/', inBatch, invocations)),
  };

  if (order === 'workgroups') {
    const localIndex = bind('localIndex', binary('%', thread, invocations));
    const localId = unfold('localId', localIndex, workgroupSize);
    const workgroupId = unfold('workgroupId', bind('workgroup', binary('/', thread, invocations)), numWorkgroups);
    const globalId = bind('globalId', binary('+', binary('*', workgroupId, workgroupSize), localId));
    return { ...common, localIndex, localId, workgroupId, globalId };
  }
  const extents = kernel.wholeWorkgroups ? bind('extents', binary('*', numWorkgroups, workgroupSize)) : threadCount;
  const globalId =
    typeof order !== 'string'
      ? order
      : order === 'line'
        ? bind('globalId', construct(VEC3I, [thread, int(0), int(0)]))
        : unfold('globalId', thread, extents);
  const localId = bind('localId', binary('%', globalId, workgroupSize));
  const [x, y, z] = [0, 1, 2].map((axis) => member(localId, axis));
  const localIndex = bind(
    'localIndex',
    height === 1 && depth === 1 ? x : plus(x, times(plus(y, times(z, height)), width)),
  );
  return {
    ...common,
    globalId,
    localId,
    localIndex,
    workgroupId: bind('workgroupId', binary('/', globalId, workgroupSize)),
  };
}
