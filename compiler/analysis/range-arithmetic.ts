// Operations on ranges whose ends the host works out for each run.
import { holdsTypically, HostTerms, type Requirement, type Term } from './host-terms.js';
import type { Value } from './values.js';

/** Both ends are included. */
export interface Range {
  readonly low: Term;
  readonly high: Term;
  readonly requires: readonly Requirement[];
}

/** An end this far out in a typical launch comes from a type's limits, and says nothing. */
const FAR = 2 ** 29;

export const isNear = (term: Term): boolean => Math.abs(term.typical) < FAR;
export const requirementsOf = (...ranges: Range[]): Requirement[] => [
  ...new Set(ranges.flatMap(({ requires }) => requires)),
];

export class RangeArithmetic {
  readonly terms = new HostTerms();

  union(a: Range, b: Range): Range {
    return {
      low: this.terms.apply('min', a.low, b.low),
      high: this.terms.apply('max', a.high, b.high),
      requires: requirementsOf(a, b),
    };
  }

  protected atLeast({ low }: Range, least: number): Requirement {
    return [this.terms.constant(least), low];
  }

  /** The requirements are only those that the operation adds. */
  protected combine(operation: Value['operation'], [a, b, c]: readonly Range[]): Range | undefined {
    const { terms } = this;
    const zero = terms.constant(0);
    const range = (low: Term, high: Term, ...requires: Requirement[]): Range => ({ low, high, requires });
    const byEnds = (name: 'plus' | 'min' | 'max', x = a, y = b): Range =>
      range(terms.apply(name, x.low, y.low), terms.apply(name, x.high, y.high));
    const power = (): Term | undefined =>
      b.low === b.high && b.low.isConstant ? terms.constant(2 ** b.low.typical) : undefined;
    switch (operation) {
      case 'convert':
        return range(a.low, a.high);
      case '+':
        return byEnds('plus');
      case '-':
        return b
          ? range(terms.apply('minus', a.low, b.high), terms.apply('minus', a.high, b.low))
          : range(terms.apply('minus', zero, a.high), terms.apply('minus', zero, a.low));
      case '*':
        return this.product(a, b);
      case '<<':
        return power() && this.product(a, range(power()!, power()!));
      case '>>':
        return power() && isNear(a.high)
          ? range(terms.apply('over', a.low, power()!), terms.apply('over', a.high, power()!))
          : undefined;
      case '/':
      case 'intDivide':
      case 'floorDivide':
        return isNear(a.high)
          ? range(
              terms.apply('over', a.low, b.high),
              terms.apply('over', a.high, b.low),
              this.atLeast(a, 0),
              this.atLeast(b, 1),
            )
          : undefined;
      case 'ceilDivide': {
        const raised = this.combine('-', [byEnds('plus'), range(terms.constant(1), terms.constant(1))])!;
        const result = b.low === b.high ? this.combine('/', [raised, b]) : undefined;
        return result && range(result.low, result.high, this.atLeast(a, 0), ...result.requires);
      }
      case '%':
      case 'intRemainder':
        return range(
          zero,
          terms.apply('min', a.high, terms.apply('minus', b.high, 1)),
          this.atLeast(a, 0),
          this.atLeast(b, 1),
        );
      case '&':
        return range(zero, b.high, this.atLeast(b, 0), ...b.requires);
      case '|':
      case '^':
        return range(zero, terms.apply('bitsOf', a.high, b.high), this.atLeast(a, 0), this.atLeast(b, 0));
      case 'min':
      case 'max':
        return byEnds(operation);
      case 'abs':
        return range(a.low, a.high, this.atLeast(a, 0));
      case 'clamp':
        return byEnds('min', byEnds('max'), c);
      default:
        return undefined;
    }
  }

  private product(a: Range, b: Range): Range {
    const { terms } = this;
    const natural = [this.atLeast(a, 0), this.atLeast(b, 0)];
    if ((a.low === a.high && b.low === b.high) || !natural.every(holdsTypically)) {
      const corners = [a.low, a.high].flatMap((x) => [b.low, b.high].map((y) => terms.apply('times', x, y)));
      const [low, high] = (['min', 'max'] as const).map((name) => corners.reduce((x, y) => terms.apply(name, x, y)));
      return { low, high, requires: [] };
    }
    return { low: terms.apply('times', a.low, b.low), high: terms.apply('times', a.high, b.high), requires: natural };
  }
}
