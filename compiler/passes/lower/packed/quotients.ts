// A GPU has no instruction that divides integers. An invocation's threads follow each other, so one division of the
// first id serves them all: each further quotient is the last, or a little more.
import { accessesOf } from '../../../analysis/access.js';
import { isUniform, type AffineAnalysis } from '../../../analysis/affine.js';
import { isLiteral, plus } from '../../../ir/arithmetic.js';
import { binary, read, select } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import { sameExpr } from '../../../ir/equal.js';
import { isKnownToDriver } from '../../../ir/formulas.js';
import type { Block, Expr, Statement, Variable } from '../../../ir/nodes.js';
import { rewriteExpressions } from '../../../ir/rewrite.js';
import { assign, declare } from '../../../ir/statements.js';
import { sameType, U32 } from '../../../ir/types.js';
import { uint } from '../../../memory/bit-fields.js';

interface Parts {
  readonly quotient: Variable;
  readonly rest: Variable;
}

interface Division {
  readonly divisor: Expr;
  /** Of the present group's first thread, and of the present thread. */
  readonly ofGroup: Parts;
  readonly ofThread: Parts;
}

const restOf = (x: Expr, quotient: Expr, divisor: Expr): Expr => binary('-', uint(x), binary('*', quotient, divisor));

/** Of `globalId.x` plus an offset. That and the divisor are i32, and the same for all threads. */
export interface DivisionOfId {
  readonly offset: Expr;
  readonly divisor: Expr;
  readonly part: keyof Parts;
}

export function divisionOfId(expr: Expr, affine: AffineAnalysis): DivisionOfId | undefined {
  if (expr.kind !== 'binary' || !['/', '%'].includes(expr.operator) || !sameType(expr.type, U32)) return undefined;
  const [id, by] = [expr.left, expr.right].map((side) => affine.of(side, 'globalId'));
  if (!id?.slice(0, 3).every((term, k) => isLiteral(term, Number(k === 0))) || !by || !isUniform(by)) return undefined;
  return { offset: id[3], divisor: by[3], part: expr.operator === '/' ? 'quotient' : 'rest' };
}

/** For groups whose ids are not negative. */
export class Quotients {
  /** It reads the present thread's quotients and remainders, in place of dividing `globalId.x`. */
  readonly body: Block;
  private readonly all: Division[] = [];

  /** Declares those of the `first` thread in `out`. */
  constructor(
    body: Block,
    affine: AffineAnalysis,
    first: Expr,
    private readonly out: Emitter,
  ) {
    const find = (divisor: Expr): Division => {
      const known = this.all.find((each) => sameExpr(each.divisor, divisor));
      if (known) return known;
      const quotient = out.local('quotient', binary('/', uint(first), divisor));
      const rest = out.local('rest', restOf(first, read(quotient), divisor));
      this.all.push({
        divisor,
        ofGroup: { quotient, rest },
        ofThread: { quotient: { ...quotient }, rest: { ...rest } },
      });
      return this.all.at(-1)!;
    };
    this.body = rewriteExpressions(body, (expr) => {
      const division = divisionOfId(expr, affine);
      if (!division || !isLiteral(division.offset, 0) || isKnownToDriver(division.divisor)) return expr;
      return read(find(uint(division.divisor)).ofThread[division.part]);
    });
  }

  startGroup(): Block {
    return this.all.flatMap(({ ofGroup, ofThread }) =>
      (['quotient', 'rest'] as const).map((part) => declare(ofThread[part], read(ofGroup[part]))),
    );
  }

  /** After the thread with that id. */
  nextThread(x: Expr): Block {
    const used = accessesOf(this.body);
    return this.all.flatMap(({ divisor, ofThread: { quotient, rest } }) => {
      const wraps = binary('==', read(rest), binary('-', divisor, uint(1)));
      const next = used.has(quotient)
        ? restOf(plus(x, 1), read(quotient), divisor)
        : select(wraps, uint(0), binary('+', read(rest), uint(1)));
      return [this.raise(quotient, wraps), assign(rest, next, this.out.span)];
    });
  }

  /** It starts `gap` threads further on. */
  nextGroup(gap: Expr): Block {
    return this.all.flatMap(({ divisor, ofGroup: { quotient, rest } }) => {
      const [wraps, wholes] = [binary('>=', read(rest), divisor), binary('/', uint(gap), divisor)];
      return [
        this.raise(rest, restOf(gap, wholes, divisor)),
        this.raise(quotient, binary('+', wholes, uint(wraps))),
        assign(rest, select(wraps, binary('-', read(rest), divisor), read(rest)), this.out.span),
      ];
    });
  }

  private raise(variable: Variable, by: Expr): Statement {
    return assign(variable, binary('+', read(variable), uint(by)), this.out.span);
  }
}
