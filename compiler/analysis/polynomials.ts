// Integer arithmetic multiplied out. It is exact modulo 2³², so two values with one polynomial have the same bits.
import { int, plus, times } from '../ir/arithmetic.js';
import { convert } from '../ir/build.js';
import { cached } from '../ir/collections.js';
import { sameExpr } from '../ir/equal.js';
import type { Block, Expr, ExprOf, Variable } from '../ir/nodes.js';
import { scalarOf } from '../ir/types.js';
import { walkStatements } from '../ir/walk.js';
import { AffineAnalysis, isUniform } from './affine.js';
import { isIntegerScalar } from './facts.js';

/** From a term's atoms, by number and in order, to its factor. The constant term has the key ''. */
export type Polynomial = ReadonlyMap<string, number>;

const MOST_TERMS = 16;
const HIGHEST_DEGREE = 6;

const atomsOf = (key: string): string[] => (key ? key.split(' ') : []);
const keyOf = (atoms: readonly string[]): string => atoms.toSorted().join(' ');

function collected(terms: readonly (readonly [string, number])[]): Polynomial {
  const sums = new Map<string, number>();
  for (const [key, factor] of terms) sums.set(key, ((sums.get(key) ?? 0) + factor) | 0);
  return new Map([...sums].filter(([, factor]) => factor !== 0).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const constant = (value: number): Polynomial => collected([['', value]]);
const product = (a: Polynomial, b: Polynomial): Polynomial =>
  collected(
    [...a].flatMap(([x, m]) =>
      [...b].map(([y, n]) => [keyOf([...atomsOf(x), ...atomsOf(y)]), Math.imul(m, n)] as const),
    ),
  );

export const difference = (a: Polynomial, b: Polynomial): Polynomial => collected([...a, ...product(b, constant(-1))]);

export const degreeOf = (a: Polynomial): number => Math.max(0, ...[...a.keys()].map((key) => atomsOf(key).length));

/** Only by a single term, and only if nothing remains. */
export function quotient(a: Polynomial, by: Polynomial): Polynomial | undefined {
  if (by.size !== 1) return undefined;
  const [[divisor, size]] = by;
  const terms = [...a].map(([key, factor]) => {
    const atoms = atomsOf(key);
    const divides = atomsOf(divisor).every((atom) => atoms.includes(atom) && atoms.splice(atoms.indexOf(atom), 1));
    return divides && factor % size === 0 ? ([keyOf(atoms), factor / size] as const) : undefined;
  });
  return terms.every((term) => term !== undefined) ? collected(terms) : undefined;
}

/**
 * What is not multiplied out. One that is `known` is the same for all threads, and reads no local variable. One that is
 * `fixed` is the same all through a thread's code, or an iteration. Any other has a value only where it stands.
 */
interface Atom {
  readonly kind: 'known' | 'fixed' | 'changing';
  readonly expr: Expr;
}

export class Polynomials {
  private readonly definitions = new Map<Variable, Expr>();
  private readonly affine: AffineAnalysis;
  private readonly atoms: Atom[] = [];
  private readonly quotients = new Map<string, Polynomial>();
  private readonly found = new Map<Expr, Polynomial>();

  constructor(body: Block) {
    this.affine = new AffineAnalysis({ body });
    walkStatements(body, (each) => {
      if ('variable' in each) this.definitions.set(each.variable, each.value);
      else if (each.kind === 'store') this.definitions.delete(each.place.root);
    });
  }

  /** Of an integer scalar. */
  of(expr: Expr): Polynomial {
    return cached(this.found, expr, () => {
      const result = this.multipliedOut(expr);
      return result && result.size <= MOST_TERMS && degreeOf(result) <= HIGHEST_DEGREE ? result : this.atom(expr);
    });
  }

  areEqual(a: Expr, b: Expr): boolean {
    return difference(this.of(a), this.of(b)).size === 0;
  }

  /** As an i32, for a polynomial that `splitBy` has given. */
  spell(polynomial: Polynomial): Expr {
    const termOf = (key: string, factor: number): Expr =>
      times(
        atomsOf(key).reduce((all, atom) => times(all, convert(this.atoms[Number(atom)].expr, 'i32')), int(1)),
        factor,
      );
    // The constant term goes last.
    return [...polynomial].reduceRight((sum, [key, factor]) => plus(sum, termOf(key, factor)), int(0));
  }

  /** The factor of each unknown, and then the rest, if those are all the same for every thread. */
  splitBy(polynomial: Polynomial, unknowns: readonly Expr[]): Polynomial[] | undefined {
    const names = unknowns.map((unknown) => [...this.of(unknown).keys()][0]);
    const parts = [...unknowns, undefined].map((): [string, number][] => []);
    for (const [key, factor] of polynomial) {
      const [varying, other] = atomsOf(key).filter((atom) => this.atoms[Number(atom)].kind !== 'known');
      if (other || (varying && !names.includes(varying))) return undefined;
      parts.at(names.indexOf(varying))!.push([keyOf(atomsOf(key).filter((atom) => atom !== varying)), factor]);
    }
    return parts.map(collected);
  }

  /** If the value is a quotient of the dividend, by what. */
  divisorOf(value: Expr, dividend: Expr): Polynomial | undefined {
    const [[key, factor] = [''], other] = this.of(value);
    const expr = !other && factor === 1 && atomsOf(key).length === 1 ? this.atoms[Number(key)].expr : undefined;
    const isQuotient = expr?.kind === 'binary' && expr.operator === '/';
    return isQuotient && this.areEqual(expr.left, dividend) ? this.of(expr.right) : undefined;
  }

  /** The definition of a variable that is never assigned again. */
  definitionOf(expr: Expr): Expr | undefined {
    return expr.kind === 'load' && expr.place.path.length === 0 ? this.definitions.get(expr.place.root) : undefined;
  }

  private multipliedOut(expr: Expr): Polynomial | undefined {
    const definition = this.definitionOf(expr);
    if (definition) return this.mayChange(this.of(definition)) ? undefined : this.of(definition);
    if (expr.kind === 'literal') return constant(Number(expr.value));
    if (expr.kind === 'convert' && isIntegerScalar(expr.operand.type)) return this.of(expr.operand);
    if (expr.kind !== 'binary') return undefined;
    const [a, b] = [this.of(expr.left), this.of(expr.right)];
    switch (expr.operator) {
      case '+':
        return collected([...a, ...b]);
      case '-':
        return difference(a, b);
      case '*':
        return product(a, b);
      case '<<':
        return expr.right.kind === 'literal' ? product(a, constant(1 << Number(expr.right.value))) : undefined;
      case '/':
        return this.quotientOf(expr);
      case '%':
        return this.remainderOf(expr);
      default:
        return undefined;
    }
  }

  private remainderOf(expr: ExprOf<'binary'>): Polynomial | undefined {
    const whole = this.quotientOf(expr);
    return whole && difference(this.of(expr.left), product(whole, this.of(expr.right)));
  }

  /** One atom for all the spellings of a thread's quotient, so that it cancels in `(i / w) * w + i % w`. */
  private quotientOf(expr: ExprOf<'binary'>): Polynomial | undefined {
    const [a, b] = [this.of(expr.left), this.of(expr.right)];
    if (this.splitBy(a, []) || this.mayChange(a) || this.mayChange(b)) return undefined;
    return cached(this.quotients, JSON.stringify([scalarOf(expr.type), [...a], [...b]]), () =>
      this.polynomialOf(this.atoms.push({ kind: 'fixed', expr: { ...expr, operator: '/' } }) - 1),
    );
  }

  private mayChange(polynomial: Polynomial): boolean {
    return [...polynomial.keys()].flatMap(atomsOf).some((atom) => this.atoms[Number(atom)].kind === 'changing');
  }

  private atom(given: Expr): Polynomial {
    const form = this.affine.of(given, 'globalId');
    const known = form && isUniform(form) ? form[3] : undefined;
    const isFixed = given.kind === 'load' && given.place.root.space === 'value' && given.place.path.length === 0;
    const atom: Atom = { kind: known ? 'known' : isFixed ? 'fixed' : 'changing', expr: known ?? given };
    const position = this.atoms.findIndex(({ expr }) => sameExpr(expr, atom.expr));
    return this.polynomialOf(position >= 0 ? position : this.atoms.push(atom) - 1);
  }

  private polynomialOf(atom: number): Polynomial {
    return new Map([[String(atom), 1]]);
  }
}
