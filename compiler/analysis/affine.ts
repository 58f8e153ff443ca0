// Writes an index as `a·x + b·y + c·z + d`, where x, y and z are a thread's id and the rest is the same for all threads.
import { int, isLiteral, plus, times } from '../ir/arithmetic.js';
import { AXES, convert, member, vectorInput } from '../ir/build.js';
import { sameExpr } from '../ir/equal.js';
import type { Expr, Kernel, Variable, Sides } from '../ir/nodes.js';
import { mapOperands } from '../ir/rewrite.js';
import { isInteger, memberCount, scalarOf } from '../ir/types.js';
import { walkStatements } from '../ir/walk.js';

/** `[a, b, c, d]`. They are i32 that read no local variable, and wrap as the index does. */
export type Affine = readonly Expr[];

/** With `globalId`, "all threads" are those of the launch; with `localId`, those of one workgroup. */
export type Id = 'globalId' | 'localId';

/** A chain of definitions can stand for an exponentially large expression. No real index comes near this. */
const MAX_STEPS = 400;

/** Whether this input, length or load is the same all through the launch, so that the host knows it too. */
export function isKnownToHost(leaf: Expr): boolean {
  if (leaf.kind === 'input') return ['threadCount', 'numWorkgroups', 'workgroupSize'].includes(leaf.name);
  return leaf.kind === 'length' || (leaf.kind === 'load' && ['uniform', 'constant'].includes(leaf.place.root.space));
}

/** The numbers that an index is written in: an id's three components, or any ids' and variables' values. */
type Unknowns = Id | readonly Expr[];

export const isUniform = (affine: Affine): boolean => affine.slice(0, -1).every((term) => isLiteral(term, 0));
const alongAxis = (k: number, offset = int(0)): Affine => [...[0, 1, 2].map((axis) => int(Number(axis === k))), offset];

export class AffineAnalysis {
  /** Of the variables that are never assigned again. */
  private readonly definitions = new Map<Variable, Expr>();
  private readonly group: Sides;
  private steps = 0;

  /** `isSameForAll` says which inputs and loads may stand in a term. */
  constructor(
    { body, workgroupSize }: Pick<Kernel, 'body' | 'workgroupSize'>,
    private readonly isSameForAll = isKnownToHost,
  ) {
    this.group = workgroupSize ?? [1, 1, 1];
    walkStatements(body, (statement) => {
      if ('variable' in statement) this.definitions.set(statement.variable, statement.value);
      else if (statement.kind === 'store') this.definitions.delete(statement.place.root);
    });
  }

  of(index: Expr, id: Id): Affine | undefined {
    this.steps = 0;
    return this.component(index, 0, id);
  }

  /** Likewise, with a factor for each of the unknowns, and then the rest. */
  over(index: Expr, unknowns: readonly Expr[]): Affine | undefined {
    this.steps = 0;
    return this.component(index, 0, unknowns);
  }

  /** The value, and each that it is the least of. */
  upperBoundsOf(value: Expr): Expr[] {
    const definition = this.definitionOf(value);
    if (definition) return this.upperBoundsOf(definition);
    return value.kind === 'builtin' && value.name === 'min' ? [value, ...value.args] : [value];
  }

  private component(expr: Expr, k: number, id: Unknowns): Affine | undefined {
    if (++this.steps > MAX_STEPS || !('scalar' in expr.type) || !isInteger(expr.type.scalar)) return undefined;
    const of = (inner: Expr, component = k): Affine | undefined => this.component(inner, component, id);
    const definition = this.definitionOf(expr);
    if (definition) return of(definition);
    const uniform = (rest: Expr): Affine => [...(typeof id === 'string' ? AXES : id).map(() => int(0)), rest];
    if (expr.kind === 'input' && expr.name === 'workgroupSize') return uniform(int(this.group[k]));
    if (typeof id !== 'string') {
      const scalar = expr.type.kind === 'vector' ? member(expr, k) : expr;
      const position = id.findIndex((unknown) => sameExpr(unknown, scalar));
      if (position >= 0) return uniform(int(0)).with(position, int(1));
    } else if (expr.kind === 'input') {
      const { group } = this;
      if (expr.name === id) return alongAxis(k);
      if (expr.name === 'globalId') return alongAxis(k, times(member(vectorInput('workgroupId'), k), group[k]));
      if (expr.name === 'localIndex' && id === 'localId') return [1, group[0], times(group[0], group[1]), 0].map(int);
    }
    if (expr.kind === 'swizzle') return of(expr.of, expr.components[k]);
    if (expr.kind === 'convert' && isInteger(scalarOf(expr.operand.type))) return of(expr.operand);
    if (expr.kind === 'construct') {
      const sources = expr.parts.flatMap((part) =>
        Array.from({ length: memberCount(part.type) ?? 1 }, (_, n) => [part, n] as const),
      );
      return of(...sources[sources.length === 1 ? 0 : k]);
    }
    if (expr.kind === 'binary' && expr.operator === '<<' && expr.right.kind === 'literal') {
      const factor = 1 << Number(expr.right.value);
      return of(expr.left)?.map((term) => times(term, factor));
    }
    if (expr.kind === 'binary' && ['+', '-', '*'].includes(expr.operator)) {
      const [left, right] = [of(expr.left), of(expr.right)];
      if (!left || !right) return undefined;
      const sign = expr.operator === '-' ? -1 : 1;
      if (expr.operator !== '*') return left.map((term, axis) => plus(term, times(right[axis], sign)));
      const [other, factor] = isUniform(right) ? [left, right] : [right, left];
      return isUniform(factor) ? other.map((term) => times(term, factor.at(-1)!)) : undefined;
    }
    const known = this.asUniform(expr, id);
    return known && uniform(convert(known.type.kind === 'vector' ? member(known, k) : known, 'i32'));
  }

  private definitionOf(expr: Expr): Expr | undefined {
    return expr.kind === 'load' && expr.place.path.length === 0 ? this.definitions.get(expr.place.root) : undefined;
  }

  /** The expression without local variables, if it is the same for all threads. */
  private asUniform(root: Expr, id: Unknowns): Expr | undefined {
    let possible = true;
    const substitute = (expr: Expr): Expr => {
      const definition = this.definitionOf(expr);
      const isLeaf = ['input', 'load', 'call', 'imageLoad'].includes(expr.kind);
      const isGroup = id === 'localId' && expr.kind === 'input' && expr.name === 'workgroupId';
      if (++this.steps > MAX_STEPS || (isLeaf && !definition && !isGroup && !this.isSameForAll(expr))) possible = false;
      if (!possible) return expr;
      return definition ? substitute(definition) : mapOperands(expr, substitute);
    };
    const result = substitute(root);
    return possible ? result : undefined;
  }
}
