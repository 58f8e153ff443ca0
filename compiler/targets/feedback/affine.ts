// Writes an index as `constant + a·x + b·y + c·z` of a thread's id, where the host can work out the coefficients.
import type { Triple } from '../../../runtime/core/format.js';
import { convert, member } from '../../ir/build.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { mapOperands } from '../../ir/rewrite.js';
import { isInteger, memberCount, scalarOf } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { int, isLiteral, plus, times } from './arithmetic.js';

/** The coefficients of x, y and z, then the constant. All are i32, and wrap as the index does. */
export type Affine = readonly Expr[];

/** A chain of definitions can stand for an exponentially large expression. No real index comes near this. */
const MAX_STEPS = 400;

/** Whether the host knows this input, length or load. */
export function isKnownToHost(leaf: Expr): boolean {
  if (leaf.kind === 'input') return ['threadCount', 'numWorkgroups', 'workgroupSize'].includes(leaf.name);
  return leaf.kind === 'length' || (leaf.kind === 'load' && ['uniform', 'constant'].includes(leaf.place.root.space));
}

export class AffineAnalysis {
  /** Of the variables that are never assigned again. */
  private readonly definitions = new Map<Variable, Expr>();
  private readonly group: Triple;
  private steps = 0;

  constructor(kernel: Kernel) {
    this.group = kernel.workgroupSize ?? [1, 1, 1];
    walkStatements(kernel.body, (statement) => {
      if (statement.kind === 'let' || statement.kind === 'var')
        this.definitions.set(statement.variable, statement.value);
      else if (statement.kind === 'store') this.definitions.delete(statement.place.root);
    });
  }

  of(index: Expr, id: 'globalId' | 'localId'): Affine | undefined {
    this.steps = 0;
    return this.component(index, 0, id);
  }

  private component(expr: Expr, k: number, id: 'globalId' | 'localId'): Affine | undefined {
    if (++this.steps > MAX_STEPS || !('scalar' in expr.type) || !isInteger(expr.type.scalar)) return undefined;
    const of = (inner: Expr, component = k): Affine | undefined => this.component(inner, component, id);
    const definition = this.definitionOf(expr);
    if (definition) return of(definition);
    if (expr.kind === 'input' && expr.name === id) return [0, 1, 2, 3].map((axis) => int(Number(axis === k)));
    if (expr.kind === 'input' && expr.name === 'localIndex' && id === 'localId') {
      return [1, this.group[0], this.group[0] * this.group[1], 0].map(int);
    }
    if (expr.kind === 'input' && expr.name === 'workgroupSize') return [0, 0, 0, this.group[k]].map(int);
    if (expr.kind === 'swizzle') return of(expr.of, expr.components[k]);
    if (expr.kind === 'convert' && isInteger(scalarOf(expr.operand.type))) return of(expr.operand);
    if (expr.kind === 'construct') {
      const sources = expr.parts.flatMap((part) =>
        Array.from({ length: memberCount(part.type) ?? 1 }, (_, n) => [part, n] as const),
      );
      return of(...sources[sources.length === 1 ? 0 : k]);
    }
    if (expr.kind === 'binary' && (expr.operator === '+' || expr.operator === '*')) {
      const [left, right] = [of(expr.left), of(expr.right)];
      if (!left || !right) return undefined;
      if (expr.operator === '+') return left.map((term, axis) => plus(term, right[axis]));
      const [factor, other] = isConstant(left) ? [left, right] : [right, left];
      return isConstant(factor) ? other.map((term) => times(term, factor[3])) : undefined;
    }
    const known = this.forHost(expr);
    return known && [int(0), int(0), int(0), convert(known.type.kind === 'vector' ? member(known, k) : known, 'i32')];
  }

  private definitionOf(expr: Expr): Expr | undefined {
    return expr.kind === 'load' && expr.place.path.length === 0 ? this.definitions.get(expr.place.root) : undefined;
  }

  /** The expression without local variables, if the host can evaluate it. */
  private forHost(root: Expr): Expr | undefined {
    let possible = true;
    const substitute = (expr: Expr): Expr => {
      const definition = this.definitionOf(expr);
      const isLeaf = expr.kind === 'input' || expr.kind === 'load' || expr.kind === 'call';
      if (++this.steps > MAX_STEPS || (isLeaf && !definition && !isKnownToHost(expr))) possible = false;
      if (!possible) return expr;
      return definition ? substitute(definition) : mapOperands(expr, substitute);
    };
    const result = substitute(root);
    return possible ? result : undefined;
  }
}

const isConstant = (affine: Affine): boolean => affine.slice(0, 3).every((term) => isLiteral(term, 0));
