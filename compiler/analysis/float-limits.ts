// The limits that a kernel's own tests and clamps put on floats of which nothing else is known, such as those from memory.
import type { Expr, Variable } from '../ir/nodes.js';
import { scalarOf, F32, sameType } from '../ir/types.js';
import type { Limits, Magnitude, Magnitudes } from './magnitudes.js';

export const variableOf = (expr: Expr): Variable | undefined =>
  expr.kind === 'load' && expr.place.path.length === 0 ? expr.place.root : undefined;

export const isClamping = (expr: Expr): boolean =>
  expr.kind === 'builtin' && ['min', 'max', 'clamp', 'saturate'].includes(expr.name) && scalarOf(expr.type) === 'f32';

export class FloatLimits {
  private known = new Map<Variable, Limits>();

  /** `magnitudeOf`: of an expression at this point of the kernel. */
  constructor(
    private readonly magnitudes: Magnitudes,
    private readonly magnitudeOf: (expr: Expr) => Magnitude | undefined,
  ) {}

  get(variable: Variable): Limits {
    return this.known.get(variable) ?? {};
  }

  set(variable: Variable, limits: Limits = {}): void {
    if (limits.low || limits.high) this.known.set(variable, limits);
    else this.known.delete(variable);
  }

  /** Keeps nothing that the action learns. */
  apart(action: () => void): void {
    const before = new Map(this.known);
    action();
    this.known = before;
  }

  of(expr: Expr): Limits {
    if (expr.kind !== 'builtin' || !isClamping(expr)) {
      const [magnitude, variable] = [this.magnitudeOf(expr), variableOf(expr)];
      if (magnitude) return exactly(magnitude);
      return variable ? this.get(variable) : {};
    }
    const [x, a, b] = expr.args.map((arg) => this.of(arg));
    if (expr.name === 'min' || expr.name === 'max') return this.extreme(expr.name, x, a);
    const [low, high] = a ? [a, b] : [0, 1].map((end) => exactly(this.magnitudes.upTo(end)));
    return this.extreme('min', this.extreme('max', x, low), high);
  }

  assume(test: Expr, holds: boolean): void {
    if (test.kind === 'unary') return this.assume(test.operand, !holds);
    if (test.kind !== 'binary') return;
    const { operator, left, right } = test;
    if (operator === (holds ? '&&' : '||')) return [left, right].forEach((part) => this.assume(part, holds));
    if (!['<', '<=', '>', '>='].includes(operator) || !sameType(left.type, F32)) return;
    const [small, large] = operator.startsWith('<') === holds ? [left, right] : [right, left];
    this.limit(small, 'high', large, holds);
    this.limit(large, 'low', small, holds);
  }

  /** A comparison with a NaN fails. So one that holds rules that out, and one that fails says nothing of such a limit. */
  private limit(tested: Expr, side: 'low' | 'high', by: Expr, holds: boolean): void {
    const variable = variableOf(tested);
    if (!variable) return;
    const [before, limit] = [this.get(variable), this.of(by)];
    const found = holds || limit.isNumber ? limit[side] : undefined;
    this.set(variable, { ...before, [side]: before[side] ?? found, isNumber: before.isNumber || holds });
  }

  private extreme(name: 'min' | 'max', a: Limits, b: Limits): Limits {
    const [closed, open] = name === 'max' ? (['low', 'high'] as const) : (['high', 'low'] as const);
    const either = (side: 'low' | 'high'): Magnitude | undefined => this.magnitudes.anyOf([a[side], b[side]]);
    return {
      [closed]: [b, a].find((each) => each.isNumber && each[closed])?.[closed] ?? either(closed),
      [open]: either(open),
      isNumber: a.isNumber && b.isNumber,
    };
  }
}

const exactly = (magnitude: Magnitude): Limits => ({ low: magnitude, high: magnitude, isNumber: !magnitude.mayBeNaN });
