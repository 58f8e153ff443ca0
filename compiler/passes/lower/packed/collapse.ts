// A map over rows that follow each other in memory is a map over one long row, whose words no edge cuts.
import { AffineAnalysis, isUniform } from '../../../analysis/affine.js';
import { dimensionsOf } from '../../../analysis/workgroup.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { along, AXES, binary, construct, read } from '../../../ir/build.js';
import { Emitter } from '../../../ir/emitter.js';
import { sameExpr } from '../../../ir/equal.js';
import type { Expr, Kernel, Variable } from '../../../ir/nodes.js';
import { mapPlaces, rewriteExpr } from '../../../ir/rewrite.js';
import { declare, when } from '../../../ir/statements.js';
import { I32, VEC3I } from '../../../ir/types.js';
import { findInKernel } from '../../../ir/walk.js';
import { shifted } from '../../../memory/bit-fields.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { groupsAnInvocation } from '../../optimise/cost.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { withoutOpeningGuards, type Limits } from '../../optimise/opening-guards.js';
import type { Ask, Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { replaceInputs } from '../launch.js';
import { equal } from './digits.js';
import { groupThreads, type Grouped, type Grouping } from './groups.js';
import { pitchOf } from './own-blocks.js';

/** The threads of whole workgroups stay below this, so that their numbers fit an i32. */
const MOST_THREADS = 2 ** 30;

interface Collapsed {
  /** Its launch is one row of `count` threads. */
  readonly kernel: Kernel;
  readonly count: Expr;
  readonly premises: readonly Inequality[];
}

/** Only where the ids serve for nothing but indices such as `y * width + x`, and the guards that go with those. */
function collapse(kernel: Kernel): Collapsed | undefined {
  const limits = new Map<number, Limits>(AXES.map((axis) => [axis, { starts: [], ends: [] }]));
  const guarded = withoutOpeningGuards({ ...kernel, body: structuredBody(kernel) }, limits);
  if ([...limits.values()].some(({ starts }) => starts.length > 0)) return undefined;
  const counts = AXES.map((axis) => extreme('min', [along('threadCount', axis), ...limits.get(axis)!.ends]));
  const premises = counts.map((count): Inequality => [int(1), count]);

  const affine = new AffineAnalysis({ ...kernel, body: guarded });
  const thread: Variable = { name: 'thread', type: I32, space: 'value', span: kernel.span };
  const widths = [...limits.get(0)!.ends];
  const body = mapPlaces(guarded, (place) => {
    const [head, ...rest] = place.path;
    if (place.root.space !== 'buffer' || head.kind !== 'index') return place;
    const form = affine.of(head.index, 'globalId');
    if (!form || isUniform(form) || form[0].kind !== 'literal' || isLiteral(form[0], 0)) return place;
    const [step, row, slice, base] = form;
    const pitch = pitchOf({ row, step: Number(form[0].value) });
    if (!pitch) return place;
    widths.push(pitch);
    [row, slice].forEach((apart, k) => {
      const several = extreme('min', [plus(counts[k + 1], -1), int(1)]);
      premises.push(...equal(times(several, apart), counts.slice(0, k + 1).reduce(times, times(several, step))));
    });
    return { ...place, path: [{ ...head, index: plus(times(read(thread), step), base) }, ...rest] };
  });
  const flat = removeDeadCode({ ...kernel, body });
  // Widths that are spelled differently are likely to differ, and the run would then get no specialised shader.
  const isDense = widths.every((width) => sameExpr(width, widths[0]));
  if (!isDense || findInKernel(flat, ({ kind }) => kind === 'input').length > 0) return undefined;
  const first = declare(thread, along('globalId', 0));
  return { kernel: { ...flat, body: [first, ...flat.body] }, count: counts.reduce(times), premises };
}

/** Like `groupThreads`, and for the same dispatch, if the host can confirm that the rows are one. */
export function groupAsOneRow(
  source: Kernel,
  { threads, axis, groups: given }: Grouping,
  packed: readonly Variable[],
  ask: Ask,
): Grouped | undefined {
  const [width, height, depth] = source.workgroupSize as readonly number[];
  const invocations = width * height * depth;
  const isPlain = axis === 0 && dimensionsOf(source) > 1 && Number.isInteger(Math.log2(invocations));
  const collapsed = isPlain ? collapse(source) : undefined;
  if (!collapsed) return undefined;
  const groups = given > 1 ? Math.max(given, groupsAnInvocation(collapsed.kernel, threads)) : 1;
  const covered = invocations * groups * threads;

  // Each row of workgroups takes as many threads as it was started for, so that the idle ones lie between the others.
  const share = plus(times(along('threadCount', 0), height * depth), threads - 1);
  const shares = times(along('numWorkgroups', 1), along('numWorkgroups', 2));
  if (!ask([...collapsed.premises, [times(share, shares), int(MOST_THREADS)]])) return undefined;
  const { span } = source;
  const out = new Emitter(span);
  const row = plus(times(along('workgroupId', 2), along('numWorkgroups', 1)), along('workgroupId', 1));
  const before = out.temporary('before', times(row, share));
  const workgroupsFor = (count: Expr): Expr => shifted(plus(count, covered - 1), '>>', Math.log2(covered));
  const workgroup = out.temporary('workgroup', plus(workgroupsFor(before), along('workgroupId', 0)));
  out.emit(when(binary('>=', workgroup, workgroupsFor(plus(before, share))), [{ kind: 'return', span }], span));

  const inRow = (x: Expr, others = 0): Expr => construct(VEC3I, [x, int(others), int(others)]);
  const withCount = (side: Expr): Expr =>
    rewriteExpr(side, (each) =>
      AXES.reduce(
        (found, k) => (sameExpr(each, along('threadCount', k)) ? (k ? int(1) : collapsed.count) : found),
        each,
      ),
    );
  const grouped = groupThreads(
    { ...collapsed.kernel, workgroupSize: [invocations, 1, 1] },
    { threads, axis, groups },
    packed,
    (all) => ask(all.map(([small, large]) => [withCount(small), withCount(large)])),
  );
  const local: Expr = { kind: 'input', type: I32, name: 'localIndex' };
  const body = replaceInputs(grouped.kernel.body, {
    workgroupId: inRow(workgroup),
    localId: inRow(local),
    globalId: inRow(plus(times(workgroup, invocations), local)),
    threadCount: inRow(out.temporary('threads', collapsed.count), 1),
  });
  const kernel = { ...grouped.kernel, workgroupSize: source.workgroupSize, body: [...out.statements, ...body] };
  return { ...grouped, kernel, neighbours: 1 };
}
