// The one answer to "is this the thread's own element, which no other thread reaches by the same index?"
import { int, isLiteral, plus, times } from '../ir/arithmetic.js';
import { allOf, along, AXES, binary, convert, literal } from '../ir/build.js';
import { sameExpr } from '../ir/equal.js';
import type { Expr, Kernel, Place, Sides } from '../ir/nodes.js';
import { expressionsOf, operandsOf, someStatement } from '../ir/walk.js';
import { AffineAnalysis, type Affine } from './affine.js';
import { Facts } from './facts.js';
import { Values } from './values.js';
import { dimensionsOf } from './workgroup.js';
import { areFixed } from '../ir/formulas.js';

/** The index `x + row·y + slice·z` of `globalId`. Where rows and slices do not overlap, each thread has its own. */
export interface Numbering {
  readonly row: Expr;
  readonly slice: Expr;
}

type Threads = Pick<Kernel, 'body' | 'workgroupSize' | 'wholeWorkgroups'>;

const idAlong = (axis: number): Expr => along('globalId', axis);

export const sameNumbering = (a: Numbering | undefined, b: Numbering): boolean =>
  a !== undefined && sameExpr(a.row, b.row) && sameExpr(a.slice, b.slice);

/** Up to which axis the numbering looks: 1 for x alone, 2 for y, 3 for z. */
export const axesOf = ({ row, slice }: Numbering): number => (!isLiteral(slice, 0) ? 3 : !isLiteral(row, 0) ? 2 : 1);

export const indexBy = ({ row, slice }: Numbering, [x, y, z] = AXES.map(idAlong)): Expr =>
  plus(plus(x, times(y, row)), times(z, slice));

/** How many threads run along each axis. */
const extentsOf = ({ wholeWorkgroups, workgroupSize }: Threads): Expr[] =>
  AXES.map((k) => (wholeWorkgroups ? times(along('numWorkgroups', k), workgroupSize![k]) : along('threadCount', k)));

/** A test for the host: whether the numbering counts this launch's threads, along x, then y, then z. */
export function matchesLaunch(kernel: Threads, { row, slice }: Numbering): Expr {
  const [x, y, z] = extentsOf(kernel);
  const fits = (extent: Expr, coefficient: Expr, wanted: Expr): Expr => {
    const isFlat = binary('==', extent, int(1));
    return isLiteral(coefficient, 0) ? isFlat : binary('||', isFlat, binary('==', coefficient, wanted));
  };
  return allOf([fits(y, row, x), fits(z, slice, times(x, y))]);
}

/** A test for the host: whether every thread of this launch has an index from 0 to below `length`. */
export function staysBelow(kernel: Threads, numbering: Numbering, length: Expr): Expr {
  const extents = extentsOf(kernel);
  if (axesOf(numbering) === 1) return binary('<=', extents[0], length);
  const lastIds = extents.map((extent) => plus(extent, -1));
  // Floats show that the last index does not wrap.
  const size = [int(1), numbering.row, numbering.slice]
    .map((step, k) => binary('*', convert(convert(step, 'u32'), 'f32'), convert(lastIds[k], 'f32')))
    .reduce((sum, term) => binary('+', sum, term));
  return allOf([binary('<', size, literal('f32', 2 ** 30)), binary('<', indexBy(numbering, lastIds), length)]);
}

export class Ownership {
  private readonly affine: AffineAnalysis;
  private readonly group: Sides;

  constructor(private readonly kernel: Threads) {
    this.affine = new AffineAnalysis(kernel);
    this.group = kernel.workgroupSize ?? [1, 1, 1];
  }

  numberingOf(index: Expr): Numbering | undefined {
    const form = this.affine.of(index, 'globalId');
    return form && isLiteral(form[0], 1) && isLiteral(form[3], 0) ? { row: form[1], slice: form[2] } : undefined;
  }

  /** Whether the index is that component of `globalId`. */
  isId(index: Expr, axis: number): boolean {
    return this.affine.of(index, 'globalId')?.every((term, k) => isLiteral(term, Number(k === axis))) ?? false;
  }

  isLocalIndex(index: Expr): boolean {
    const [width, height] = this.group;
    const wanted = [1, width, times(width, height), 0].map(int);
    const form = this.affine.of(index, 'localId');
    return form?.every((term, k) => this.group[k] === 1 || sameExpr(term, wanted[k])) ?? false;
  }

  /**
   * Whether the threads that pass the guards each have an index of their own, in any launch where it does not wrap.
   * A launch may have more axes than the numbering. Threads that differ only there count as one if they all do the same.
   */
  isUniqueInLaunch(numbering: Numbering, guards: readonly Expr[]): boolean {
    return !this.overlaps(numbering, guards) && this.seesOnly(axesOf(numbering));
  }

  /** Whether one thread's `a` can never overlap `b` of another thread in its workgroup. */
  keepsThreadsApart(a: Place, b: Place): boolean {
    const common: Affine[] = [];
    for (const [depth, step] of a.path.entries()) {
      const other = b.path.at(depth);
      if (step.kind !== 'index' || other?.kind !== 'index') continue;
      const [form, otherForm] = [step, other].map(({ index }) => this.affine.of(index, 'localId'));
      if (!form || !otherForm?.every((term, k) => sameExpr(term, form[k]))) continue;
      const numbering = this.numberingOf(step.index);
      if (numbering && this.isFlatBeyond(axesOf(numbering)) && !this.overlaps(numbering, [])) return true;
      if (AXES.every((k) => this.group[k] === 1 || form[k].kind === 'literal')) common.push(form);
    }
    if (!areFixed(this.group)) return this.tellApart(common, a, b);
    // A workgroup is small enough to try every thread.
    const [width, height, depth] = this.group;
    const indices = Array.from({ length: width * height * depth }, (_, thread) => {
      const id = [thread % width, Math.floor(thread / width) % height, Math.floor(thread / (width * height))];
      const part = (step: Expr, k: number): number =>
        step.kind === 'literal' ? Math.imul(Number(step.value), id[k]) : 0;
      return common.map((form) => AXES.reduce((sum, k) => (sum + part(form[k], k)) | 0, 0)).join();
    });
    return new Set(indices).size === indices.length;
  }

  /** For a workgroup of any size: one index is the local index, or each axis has an index to itself. */
  private tellApart(forms: readonly Affine[], a: Place, b: Place): boolean {
    const isLocal = ({ path: [step] }: Place): boolean => step?.kind === 'index' && this.isLocalIndex(step.index);
    const isOnlyAlong = (axis: number, form: Affine): boolean =>
      AXES.every((k) => this.group[k] === 1 || isLiteral(form[k], 0) === (k !== axis));
    // No small step wraps within a workgroup.
    const isSmall = (step: Expr): boolean => step.kind === 'literal' && Math.abs(Number(step.value)) < 2 ** 21;
    return (
      (isLocal(a) && isLocal(b)) ||
      AXES.every((k) => this.group[k] === 1 || forms.some((form) => isOnlyAlong(k, form) && isSmall(form[k])))
    );
  }

  private isFlatBeyond(axes: number): boolean {
    return this.group.slice(axes).every((extent) => extent === 1);
  }

  /** Whether a row or slice may run into the next, for all that the guards and the launch tell. */
  private overlaps(numbering: Numbering, guards: readonly Expr[]): boolean {
    const axes = axesOf(numbering);
    if (axes === 1) return false;
    const values = Values.of(this.kernel.body);
    const facts = new Facts(this.kernel.workgroupSize);
    const inLaunch = extentsOf(this.kernel).map((extent, k) => binary('<', idAlong(k), extent));
    for (const guard of [...inLaunch, ...guards]) facts.assume(values.of(guard), true);
    const isBelow = (axis: number, limit: Expr): boolean =>
      [limit, convert(limit, 'u32')].some((each) => facts.hasGap(values.of(idAlong(axis)), values.of(each), 1));

    const { row, slice } = numbering;
    const factors = slice.kind === 'binary' && slice.operator === '*' ? [slice.left, slice.right] : [];
    const height =
      slice.kind === 'literal' && row.kind === 'literal'
        ? int(Math.floor(Number(slice.value) / Number(row.value)))
        : factors.find((_, k) => sameExpr(factors[1 - k], row));
    return !isBelow(0, row) || (axes === 3 && !(height && isBelow(1, height)));
  }

  /** Whether nothing tells apart the threads that agree on so many axes. */
  seesOnly(axes: number): boolean {
    const { body, wholeWorkgroups } = this.kernel;
    if (axes === 3) return true;
    if (dimensionsOf(this.kernel) > axes || (wholeWorkgroups && !this.isFlatBeyond(axes))) return false;
    const seesMore = (expr: Expr): boolean => {
      if (expr.kind === 'swizzle' && expr.of.kind === 'input' && expr.components.every((k) => k < axes)) return false;
      return (expr.kind === 'input' && expr.name === 'workgroupId') || operandsOf(expr).some(seesMore);
    };
    return !someStatement(
      body,
      (each) => (each.kind === 'atomic' && each.result !== undefined) || expressionsOf(each).some(seesMore),
    );
  }
}
