// A flat map that divides its id has rows: a picture's, or the repeats of a key. An invocation's groups then lie whole rows
// apart. So all of them have the same columns, and what follows from a column is worked out once.
import { AffineAnalysis, type Affine } from '../../../analysis/affine.js';
import { Polynomials } from '../../../analysis/polynomials.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { allOf, along, binary, construct, convert, load, select, unary } from '../../../ir/build.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter } from '../../../ir/emitter.js';
import { sameExpr } from '../../../ir/equal.js';
import type { Block, Expr, Kernel, Variable } from '../../../ir/nodes.js';
import { rewriteExpressions } from '../../../ir/rewrite.js';
import { elementAt, when } from '../../../ir/statements.js';
import { arrayType, I32 } from '../../../ir/types.js';
import { expressionsOf, someExpr, walkExpressions, walkStatements } from '../../../ir/walk.js';
import { uint } from '../../../memory/bit-fields.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { foldConstants } from '../../optimise/fold.js';
import { isBeyondHost } from '../../optimise/opening-guards.js';
import { quotientOf, ROWS_APART } from './bands.js';
import { ownBlocks } from './own-blocks.js';
import { divisionOfId } from './quotients.js';
import { WholeGroups, type GroupShape, type Id, type Walk } from './whole-groups.js';

/** In a shorter row, most groups reach into the next. */
const SHORTEST_ROW = 16;

/** The axes of `globalId` that stand for a thread's row and column. */
const [ROW, COLUMN] = [1, 2];

export const isShort = (length: Expr): boolean => length.kind === 'literal' && Number(length.value) < SHORTEST_ROW;

/** A thread's row and column are the quotient and the remainder of its id plus the offset, by the length. */
export interface RowShape {
  readonly length: Expr;
  readonly offset: Expr;
}

/** From the best of the kernel's divisions of its id. */
export function findRows(kernel: Kernel): RowShape | undefined {
  const affine = new AffineAnalysis(kernel);
  const shapes: RowShape[] = [];
  walkExpressions(kernel.body, (expr) => {
    const division = divisionOfId(expr, affine);
    if (!division || someExpr(division.divisor, isBeyondHost)) return;
    const { divisor: length, offset } = division;
    // Groups that lie a workgroup apart have the same remainders by a small power of two.
    if (length.kind !== 'literal' || 256 % Number(length.value) !== 0) shapes.push({ length, offset });
  });
  return shapes.find(({ length }) => !isShort(length)) ?? shapes.at(0);
}

function withRowAndColumn(kernel: Kernel, { length, offset }: RowShape): Kernel {
  const affine = new AffineAnalysis(kernel);
  const body = rewriteExpressions(kernel.body, (expr) => {
    const division = divisionOfId(expr, affine);
    if (!division || !sameExpr(division.divisor, length) || !sameExpr(division.offset, offset)) return expr;
    return uint(along('globalId', division.part === 'quotient' ? ROW : COLUMN));
  });
  return foldConstants({ ...kernel, body });
}

function simplified(value: Expr): Expr {
  const algebra = new Polynomials([]);
  return algebra.spell(algebra.of(value));
}

/** An index's form without the column, which is the id less the rows before it. */
const withinRow = ([id, row, column, rest]: Affine, { length, offset }: RowShape): Affine => [
  simplified(plus(id, column)),
  simplified(plus(row, times(times(column, length), -1))),
  int(0),
  plus(rest, times(column, offset)),
];

/** Whether a thread reads several rows of a buffer, or its neighbours do, as in a stencil or a rotation. */
export function readsAcrossRows(source: Kernel): boolean {
  const rows = findRows(source);
  const kernel = rows ? withRowAndColumn(source, rows) : source;
  const affine = new AffineAnalysis(kernel);
  const of = (index: Expr): Affine | undefined => {
    const form = affine.of(index, 'globalId');
    return form && (rows ? withinRow(form, rows) : form);
  };
  const inOneRow = ownBlocks(kernel.body, { of }).map(({ buffer }) => buffer);
  // An index reaches other rows if it multiplies what follows from the ids by more than a few.
  const [derived, scaled] = [new Set<Variable>(), new Set<Variable>()];
  const reads = (variables: Set<Variable>) => (expr: Expr) => expr.kind === 'load' && variables.has(expr.place.root);
  const isDerived = (expr: Expr): boolean =>
    someExpr(expr, (each) => (each.kind === 'input' && each.name === 'globalId') || reads(derived)(each));
  const scales = (expr: Expr): boolean =>
    reads(scaled)(expr) ||
    (expr.kind === 'binary' && expr.operator === '*' && !isShort(expr.left) && !isShort(expr.right) && isDerived(expr));
  let found = false;
  walkStatements(kernel.body, (statement) => {
    const into = 'variable' in statement ? statement.variable : statement.kind === 'store' && statement.place.root;
    for (const root of expressionsOf(statement)) {
      if (into && into.space !== 'buffer' && isDerived(root)) derived.add(into);
      if (into && into.space !== 'buffer' && someExpr(root, scales)) scaled.add(into);
      found ||= someExpr(root, (expr) =>
        expr.kind === 'load'
          ? expr.place.root.space === 'buffer' && !inOneRow.includes(expr.place.root) && someExpr(expr, scales)
          : expr.kind === 'imageLoad' && isDerived(expr),
      );
    }
  });
  return found;
}

/** Runs whole groups of a flat map that has rows. */
export class Rows {
  /** For groups that may reach into the next row. */
  private readonly anywhere: WholeGroups;
  /** For those that do not, if they gain by that: their loads join up, and they share what follows from the row. */
  private readonly inOneRow?: WholeGroups;
  /** Whether threads know of rows only by the ends of their columns. */
  private readonly isOnlyPadded: boolean = false;

  /** The body is structured, and has no limits left on the id. */
  constructor(
    private readonly source: Kernel,
    private readonly rows: RowShape,
    private readonly shape: GroupShape,
    private readonly spread: Expr,
    packed: readonly Variable[],
  ) {
    const kernel = withRowAndColumn(source, rows);
    const byIdAlone = (form: Affine): Affine | undefined =>
      isLiteral(form[ROW], 0) && isLiteral(form[COLUMN], 0) ? form : undefined;
    this.anywhere = new WholeGroups(kernel, shape, packed, [], byIdAlone);
    const inOneRow = new WholeGroups(kernel, shape, packed, [ROW, COLUMN], (form) => withinRow(form, rows));
    const inner = removeDeadCode({ ...kernel, body: inOneRow.body }).body;
    const [down, across] = [ROW, COLUMN].map((axis) => {
      const { starts, ends } = inOneRow.limits.get(axis)!;
      return { isUsed: usesAxis(inner, axis) || starts.length > 0, hasEnds: ends.length > 0 };
    });
    if (isShort(rows.length) || !(down.isUsed || down.hasEnds || across.hasEnds)) return;
    this.inOneRow = inOneRow;
    this.isOnlyPadded = !down.isUsed && !down.hasEnds && !across.isUsed;
  }

  /** It gives only the id itself. */
  walkFrom(first: Expr, groups: number): Walk {
    const [{ length }, { spread }] = [this.rows, this];
    const gap = times(times(length, spread), ROWS_APART);
    return {
      groups,
      gap,
      idOf: (r, k) => [plus(plus(first, times(r, gap)), k), int(0), int(0)],
      advanceOf: ({ step, row }) =>
        isLiteral(row, 0) && Math.abs(step) === 1
          ? { factor: ROWS_APART * step, unit: times(length, spread), isBounded: true }
          : { factor: ROWS_APART, unit: times(simplified(plus(times(length, step), row)), spread), isBounded: false },
    };
  }

  /** Whether the offset keeps the ids of those threads from 0 to below 2³¹. */
  testsOf(walk: Walk): Expr[] {
    const { offset } = this.rows;
    const ids = [walk.idOf(int(0), int(0))[0], walk.idOf(int(walk.groups - 1), int(this.shape.threads - 1))[0]];
    return isLiteral(offset, 0) ? [] : ids.map((id) => binary('>=', plus(id, offset), int(0)));
  }

  /** For groups that pass those tests, are in the launch, and have the blocks that follow from their ids alone. */
  run(walk: Walk): Block {
    const { spread, anywhere, inOneRow } = this;
    const { length, offset } = this.rows;
    const { threads } = this.shape;
    const { span } = this.source;
    const out = new Emitter(span);
    const first = out.temporary('first', plus(walk.idOf(int(0), int(0))[0], offset));
    const row = out.temporary('row', quotientOf(first, length));
    const column = out.temporary('column', binary('-', first, times(row, length)));
    const at = (place: (k: Expr) => [Expr, Expr]): Walk => ({
      ...walk,
      sharesColumns: true,
      idOf(r, k): Id {
        const [y, x] = place(k);
        return [walk.idOf(r, k)[0], plus(y, times(times(r, spread), ROWS_APART)), x];
      },
    });

    const general = new Emitter(span);
    const [rows, columns] = this.placesFrom(row, column, general);
    general.emit(...anywhere.run(at((k) => [load(elementAt(rows, k)), load(elementAt(columns, k))])));
    if (!inOneRow) return [...out.statements, ...general.statements];

    const straight = at((k) => [row, plus(column, k)]);
    const { ends } = inOneRow.limits.get(COLUMN)!;
    const further = inOneRow.blocks.filter(({ buffer }) => !anywhere.blocks.some((each) => each.buffer === buffer));
    const isInOneRow = out.temporary('isInOneRow', binary('<', plus(column, threads - 1), length));
    let fits = allOf([isInOneRow, ...inOneRow.testsOf(straight, threads, further)]);
    if (this.isOnlyPadded) fits = binary('||', fits, allOf(ends.map((end) => binary('>=', end, length))));
    // A guard may have compared as u32.
    const areLeftOut = ends.map((end) => allOf([isInOneRow, binary('>', uint(column), uint(plus(end, -1)))]));
    const otherwise = areLeftOut.reduce<Block>(
      (code, test) => [when(unary('!', test), code, span)],
      general.statements,
    );
    return [...out.statements, when(fits, inOneRow.run(straight), span, otherwise)];
  }

  /** The row and the column of each of a group's threads. */
  private placesFrom(row: Expr, column: Expr, out: Emitter): Variable[] {
    const [rows, columns] = [[row], [column]];
    for (const k of upTo(this.shape.threads - 1)) {
      const wraps = out.temporary('wraps', binary('==', columns[k], plus(this.rows.length, -1)));
      rows.push(out.temporary('row', plus(rows[k], convert(wraps, 'i32'))));
      columns.push(out.temporary('column', select(wraps, int(0), plus(columns[k], 1))));
    }
    const type = arrayType(I32, this.shape.threads);
    return [out.local('rows', construct(type, rows)), out.local('columns', construct(type, columns))];
  }
}

function usesAxis(body: Block, axis: number): boolean {
  let found = false;
  walkExpressions(body, (expr) => (found ||= sameExpr(expr, along('globalId', axis))));
  return found;
}
