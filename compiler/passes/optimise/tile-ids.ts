// The ids of the threads that one invocation runs, from those of the invocation.
import type { Triple } from '../../../runtime/core/format.js';
import { int, isPowerOfTwo, plus, times } from '../../ir/arithmetic.js';
import { allOf, along, AXES, binary, builtin, construct, literal, read, select } from '../../ir/build.js';
import type { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, InputName, Variable, Side, Sides } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { I32, VEC3I } from '../../ir/types.js';
import { replaceInputs } from '../lower/launch.js';
import { foldExpr } from './fold-expr.js';
import type { Limits } from './opening-guards.js';
import type { Require } from './specialise.js';
import { sidesVector } from '../../ir/formulas.js';

export interface Coarsening {
  /** The threads of one invocation along each axis. Powers of two. */
  readonly tile: Triple;
  /** In invocations. If the kernel can observe its workgroup, this times the tile is the size that it declares. */
  readonly workgroupSize: Sides;
  /** The tile's threads lie a workgroup apart along y and z too. It must be so if the kernel can observe its workgroup. */
  readonly isSpread: boolean;
  /** They are neighbours along x, as the threads that store to one word are. */
  readonly isDense?: boolean;
  /** Threads past the launch's end do better to repeat one of their own tile than to be masked off, where they may. */
  readonly prefersRepeats?: boolean;
}

export function coveredThreads({ tile, workgroupSize }: Coarsening): Sides {
  const [x, y, z] = workgroupSize.map((side, k): Side => {
    if (typeof side === 'number') return side * tile[k];
    return side.kind === 'binary' && side.operator === '/' ? side.left : times(side, tile[k]);
  });
  return [x, y, z];
}

export const extreme = (name: 'min' | 'max', values: readonly Expr[]): Expr =>
  values.reduce((a, b) => builtin(name, I32, a, b));

export class TileIds {
  /** Stands for a thread's number in the tile, until `seenBy` replaces it. */
  private readonly number: Variable;
  /** How far each thread is from the first. */
  private readonly offsets: readonly Expr[];
  private readonly firsts: Expr[];
  private readonly ids: Expr[];
  private readonly ends = AXES.map((axis) => along('threadCount', axis));
  private readonly ownTests: Expr[][];
  /** The axes along which an id is more than a sum. */
  private readonly clamped = new Set<number>();
  /** Those along which every invocation has threads to run or to repeat. */
  private readonly alwaysInside = new Set<number>();

  constructor(
    private readonly coarsening: Coarsening,
    private readonly out: Emitter,
  ) {
    const { tile } = coarsening;
    this.number = { name: 'thread', type: I32, space: 'value', span: out.span };
    this.offsets = AXES.map((axis) => {
      const before = tile.slice(0, axis).reduce((a, b) => a * b, 1);
      const shifted = foldExpr(binary('>>', read(this.number), literal('u32', Math.log2(before))));
      const isLast = tile.slice(axis + 1).every((count) => count === 1);
      return tile[axis] === 1
        ? int(0)
        : times(isLast ? shifted : binary('&', shifted, int(tile[axis] - 1)), this.gap(axis));
    });
    this.firsts = AXES.map((axis) => {
      if (tile[axis] === 1) return along('globalId', axis);
      const spread = plus(times(along('workgroupId', axis), coveredThreads(coarsening)[axis]), along('localId', axis));
      return read(
        out.bind(`first_${'xyz'[axis]}`, this.gap(axis) === 1 ? times(along('globalId', axis), tile[axis]) : spread),
      );
    });
    this.ids = AXES.map((axis) => plus(this.firsts[axis], this.offsets[axis]));
    this.ownTests = AXES.map((axis) => (tile[axis] === 1 ? [] : [binary('<', this.ids[axis], this.ends[axis])]));
  }

  /** Whether the tile's first thread is in the launch. */
  get hasThreads(): Expr {
    const rounded = AXES.filter((axis) => coveredThreads(this.coarsening)[axis] !== 1 && !this.alwaysInside.has(axis));
    return allOf(rounded.map((axis) => binary('<', this.firsts[axis], this.ends[axis])));
  }

  /** Whether a thread is this invocation's to run. */
  get isOwn(): Expr {
    return allOf(this.ownTests.flat());
  }

  /** Whether the expression is an id that is cheaper to work out again than to keep for each thread. */
  isCheap(expr: Expr): boolean {
    if (expr.kind !== 'swizzle' || expr.of.kind !== 'input' || expr.of.name !== 'globalId') return false;
    return expr.components.every((axis) => this.coarsening.tile[axis] > 1 && !this.clamped.has(axis));
  }

  /** Makes the threads that lie outside the limits repeat, without effects, some that lie within them. */
  keepWithin(axis: number, limits: Limits, require: Require): void {
    const { out, firsts, offsets } = this;
    const { starts } = limits;
    const ends = [this.ends[axis], ...limits.ends];
    const [first, ...others] = coveredThreads(this.coarsening);
    // A large launch of one row is far longer than a workgroup, so that can move as a whole.
    const movesWorkgroup = axis === 0 && typeof first === 'number' && others.every((count) => count === 1);
    const side = movesWorkgroup ? first : this.gap(axis) === 1 ? this.coarsening.tile[axis] : 1;
    for (const start of starts) require(int(0), start, 0);
    for (const start of [int(0), ...starts]) for (const end of ends) require(start, end, side);
    const end = (this.ends[axis] = out.temporary(`end_${'xyz'[axis]}`, extreme('min', ends)));
    const inside = (id: Expr): Expr => extreme('max', [extreme('min', [id, plus(end, -side)]), ...starts]);
    if (side === 1) {
      const id = inside(this.ids[axis]);
      if (starts.length > 0) this.ownTests[axis] = [binary('==', id, this.ids[axis])];
      else this.ownTests[axis] = [binary('<', this.ids[axis], end)];
      this.ids[axis] = id;
      this.clamped.add(axis);
      return;
    }
    // The whole tile moves, so that its threads stay neighbours and can share loads.
    if (movesWorkgroup) firsts[axis] = read(out.bind('first_x', times(along('workgroupId', axis), side)));
    if (movesWorkgroup && limits.ends.length === 0) this.alwaysInside.add(axis);
    const moved = plus(inside(firsts[axis]), movesWorkgroup ? along('localId', axis) : 0);
    const id = (this.ids[axis] = plus(read(out.bind(`moved_${'xyz'[axis]}`, moved)), offsets[axis]));
    this.ownTests[axis] = [
      binary('>=', id, firsts[axis]),
      ...(starts.length > 0 ? [binary('<', id, plus(firsts[axis], side))] : []),
    ];
  }

  /**
   * Makes the threads past the ends repeat the tile's last one within them, effects and all. That needs no mask, and the
   * two cannot race. Says whether it could.
   */
  repeatLast(axis: number, limits: Limits, require: Require): boolean {
    const { out } = this;
    const gap = this.gap(axis);
    if (limits.starts.length > 0 || typeof gap !== 'number' || !isPowerOfTwo(gap)) return false;
    for (const end of limits.ends) require(int(0), end, 0);
    const end = (this.ends[axis] = out.temporary(
      `end_${'xyz'[axis]}`,
      extreme('min', [this.ends[axis], ...limits.ends]),
    ));
    let last = plus(end, -1);
    if (gap > 1) {
      const top = out.temporary('top', binary('|', binary('&', last, int(-gap)), along('localId', axis)));
      last = read(out.bind(`moved_${'xyz'[axis]}`, select(binary('<', top, end), top, plus(top, -gap))));
    }
    this.ids[axis] = extreme('min', [this.ids[axis], last]);
    this.ownTests[axis] = [];
    this.clamped.add(axis);
    return true;
  }

  /** The code as the thread with that number in the tile sees it. */
  seenBy(thread: Expr, code: Block): Block {
    const covered = coveredThreads(this.coarsening);
    const { tile, isDense } = this.coarsening;
    const local = this.offsets.map((offset, k) => plus(times(along('localId', k), isDense ? tile[k] : 1), offset));
    const meanings: Partial<Record<InputName, Expr>> = {
      globalId: construct(VEC3I, this.ids),
      localId: construct(VEC3I, local),
      localIndex: AXES.reduceRight(
        (outer, k) => (covered[k] === 1 ? outer : plus(local[k], times(outer, covered[k]))),
        int(0),
      ),
      workgroupSize: sidesVector(covered),
    };
    return rewriteExpressions(replaceInputs(code, meanings), (expr) =>
      expr.kind === 'load' && expr.place.root === this.number ? thread : expr,
    );
  }

  /** Between a tile's threads. Along x, neighbouring invocations should read neighbouring memory. */
  private gap(axis: number): Side {
    const { isDense, isSpread, workgroupSize } = this.coarsening;
    return !isDense && (axis === 0 || isSpread) ? workgroupSize[axis] : 1;
  }
}
