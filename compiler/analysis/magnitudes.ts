// How large a number can get, in terms of what the host knows of a run. Unlike an interval's ends, such a bound is
// moved by rounding only by a small part of itself, so it serves for floats.
import { LAUNCH_OFFSETS, type ImageParameter, type Layout } from '../../runtime/core/format.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import type { Expr, ExprOf, InputName, Place } from '../ir/nodes.js';
import { isInteger, scalarOf, type Type } from '../ir/types.js';
import { narrowAt } from '../memory/narrow.js';
import type { HostTerms, Requirement, Term } from './host-terms.js';

type Requirements = readonly Requirement[];

/** Of a scalar, or of each component of a vector. It holds if the requirements do, and then rules out the infinities. */
export interface Magnitude {
  readonly most: Term;
  readonly least?: Term;
  readonly requires: Requirements;
  /** What it takes besides for it not to be negative, if that can be told. */
  readonly naturalIf?: Requirements;
  readonly mayBeNaN?: boolean;
}

type Maybe = Magnitude | undefined;

/** What is known of a float from one side. Unless it is NaN, it is at least a number of the magnitude `low`, and at most one of `high`. */
export interface Limits {
  readonly low?: Magnitude;
  readonly high?: Magnitude;
  /** It is not NaN. */
  readonly isNumber?: boolean;
}

/** Half of what an i32 holds, which leaves room for all the rounding on the way. */
export const FITS_INTEGER = 2 ** 30;
/** The product or quotient of two such floats is finite. */
const LARGEST_FACTOR = 2 ** 60;
/** A power raises its base's rounding error too. */
const LARGEST_EXPONENT = 2 ** 12;
const MOST_THREADS = 1024;
const FOLLOWED: readonly string[] = ['f32', 'i32', 'u32'];

const joined = (...lists: Requirements[]): Requirements => [...new Set(lists.flat())];
const ifAllNatural = (parts: readonly Magnitude[]): Requirements | undefined =>
  parts.every(({ naturalIf }) => naturalIf) ? joined(...parts.map(({ naturalIf }) => naturalIf!)) : undefined;
const areKnown = (parts: readonly Maybe[]): parts is readonly Magnitude[] => parts.every(Boolean);

/** As a camera's ray `vec3f(u, v, 1)` is. */
const isAwayFromZero = (vector: Expr): boolean =>
  vector.kind === 'construct' &&
  vector.parts.some((part) => part.kind === 'literal' && Math.abs(Number(part.value)) > 1 / LARGEST_FACTOR);

/** The arithmetic of magnitudes. An operand that is `undefined` may be anything, and so may such a result. */
export class Magnitudes {
  /** `typicalThreads`: along each axis, if that is to be more than a typical size. */
  constructor(
    readonly terms: HostTerms,
    private readonly typicalThreads?: number,
  ) {}

  /** What its type alone says. */
  ofType(type: Type): Maybe {
    if (type.kind !== 'scalar' && type.kind !== 'vector') return undefined;
    if (type.scalar === 'i32') return { most: this.terms.constant(2 ** 31), requires: [] };
    return type.scalar === 'u32' ? this.upTo(2 ** 32) : type.scalar === 'bool' ? this.upTo(1) : undefined;
  }

  /** Likewise, where memory may keep it in 8 or 16 bits. */
  ofPlace(place: Place): Maybe {
    const kind = narrowAt(place);
    if (!kind) return this.ofType(place.type);
    const [least, most] = SCALARS[kind].range!;
    return least < 0 ? this.signed(this.upTo(-least)) : this.upTo(most);
  }

  ofUniform(layout: Layout, offset: number): Maybe {
    if (layout.kind === 'vector') {
      const scalar: Layout = { ...layout, kind: 'scalar' };
      return this.anyOf(Array.from({ length: layout.length }, (_, k) => this.ofUniform(scalar, offset + 4 * k)));
    }
    if (layout.kind !== 'scalar' || !FOLLOWED.includes(layout.scalar)) return undefined;
    const { terms } = this;
    const value = layout.scalar === 'f32' ? terms.float(offset) : terms.word(offset, layout.scalar === 'u32');
    const size = terms.apply('max', value, terms.apply('minus', terms.constant(0), value));
    return this.limited({ most: size, least: size, requires: [], naturalIf: [[terms.constant(0), value]] });
  }

  anyOf(parts: readonly Maybe[]): Maybe {
    if (!areKnown(parts)) return undefined;
    if (parts.every((part) => part === parts[0])) return parts[0];
    const leasts = parts.flatMap(({ least }) => least ?? []);
    return {
      ...this.folded('max', parts)!,
      least: leasts.length === parts.length ? leasts.reduce((a, b) => this.terms.apply('min', a, b)) : undefined,
    };
  }

  sum(...parts: Maybe[]): Maybe {
    return this.folded('plus', parts);
  }

  product(...parts: Maybe[]): Maybe {
    return this.limited(this.folded('times', parts));
  }

  /** At least 1, and at least any power of `base` up to that one. */
  growth(base: Maybe, exponent: Maybe): Maybe {
    if (!base || !exponent) return undefined;
    const { terms } = this;
    const most = terms.apply('power', terms.apply('max', base.most, 1), terms.typically(exponent.most, 4));
    const requires = joined(base.requires, exponent.requires, [[exponent.most, terms.constant(LARGEST_EXPONENT)]]);
    return this.limited({ ...base, most, least: undefined, requires });
  }

  /** Of a float that is clamped or tested. */
  between({ low, high, isNumber }: Limits): Maybe {
    const either = this.anyOf([low, high]);
    return either && { ...either, least: undefined, mayBeNaN: !isNumber };
  }

  ofImage(parameter: ImageParameter, position: number, axes: readonly number[]): Maybe {
    const sides = axes.map((axis) => this.terms.imageSize(parameter, position, axis));
    return this.anyOf(sides.map((side) => ({ most: side, least: side, requires: [], naturalIf: [] })));
  }

  upTo(most: number): Magnitude {
    return { most: this.terms.constant(most), requires: [], naturalIf: [] };
  }

  /** For any expression but a load or a call, from its operands' magnitudes. */
  of(expr: Expr, operands: readonly Maybe[]): Maybe {
    const { type } = expr;
    if ((type.kind !== 'scalar' && type.kind !== 'vector') || !FOLLOWED.includes(type.scalar)) return this.ofType(type);
    const found = this.ofOperation(expr, operands);
    if (!found) return this.ofType(type);
    // The total conversions make zero of a NaN.
    const mayBeNaN = !isInteger(type.scalar) && operands.some((operand) => operand?.mayBeNaN);
    if (isInteger(type.scalar)) return this.wrapped({ ...found, mayBeNaN }, type.scalar) ?? this.ofType(type);
    return mayBeNaN ? { ...found, mayBeNaN } : found;
  }

  /** Wrapping makes no number larger, unless it is negative and becomes a u32. */
  wrapped(exact: Magnitude, scalar: string): Maybe {
    const { most, least, requires, naturalIf } = exact;
    if (scalar === 'u32') return naturalIf && { ...exact, requires: joined(requires, naturalIf), naturalIf: [] };
    if (most.typical > FITS_INTEGER) return { most, requires };
    const fits: Requirement = [most, this.terms.constant(FITS_INTEGER)];
    // A u32 past that would be a smaller i32.
    if (least) return { ...exact, requires: joined(requires, [fits]) };
    return { ...exact, naturalIf: naturalIf && joined(naturalIf, [fits]) };
  }

  private ofOperation(expr: Expr, operands: readonly Maybe[]): Maybe {
    const [a, b, c] = operands;
    switch (expr.kind) {
      case 'zero':
        return this.upTo(0);
      case 'literal': {
        const value = Number(expr.value);
        const size = Math.abs(value);
        if (!(size <= LARGEST_FACTOR)) return undefined;
        return { ...this.upTo(size), least: this.terms.constant(size), naturalIf: value < 0 ? undefined : [] };
      }
      case 'input':
        return this.ofLaunch(expr.name, [0, 1, 2]);
      case 'swizzle':
        return expr.of.kind === 'input' ? this.ofLaunch(expr.of.name, expr.components) : a;
      case 'construct':
        return this.anyOf(operands);
      case 'select':
        return this.anyOf([b, c]);
      case 'convert':
        return a && (scalarOf(expr.operand.type) === 'f32' ? { ...a, least: undefined } : a);
      case 'unary':
        return expr.operator === '-' ? this.signed(a) : undefined;
      case 'binary':
        return this.ofBinary(expr, a, b);
      case 'builtin':
        if (expr.name !== 'normalize') return this.ofBuiltin(expr.name, operands);
        return isAwayFromZero(expr.args[0])
          ? a && { most: this.terms.constant(2), requires: this.limited(a)!.requires }
          : undefined;
      default:
        return undefined;
    }
  }

  private ofBinary({ operator, right, type }: ExprOf<'binary'>, a: Maybe, b: Maybe): Maybe {
    if (!a || !b) return undefined;
    switch (operator) {
      case '+': {
        const sum = this.sum(a, b)!;
        const cannotCancel = sum.naturalIf?.length === 0 && sum.most.isConstant && sum.most.typical <= FITS_INTEGER;
        return cannotCancel ? { ...sum, least: b.least ?? a.least } : sum;
      }
      case '-':
        return this.signed(this.sum(a, b));
      case '*':
        return this.product(a, b);
      case '/':
        return isInteger(scalarOf(type)) ? this.wholeQuotient(a, b) : this.quotient(a, b);
      case '%':
        return { ...b, least: undefined };
      case '&':
        return right.kind === 'literal' && Number(right.value) >= 0 ? this.upTo(Number(right.value)) : undefined;
      case '>>':
        return right.kind === 'literal'
          ? this.sum(this.product(a, this.upTo(2 ** -Number(right.value))), this.upTo(1))
          : undefined;
      default:
        return undefined;
    }
  }

  private ofBuiltin(name: string, operands: readonly Maybe[]): Maybe {
    if (name === 'unpack4x8unorm') return this.upTo(1);
    if (!areKnown(operands)) return undefined;
    const [a, b, c] = operands;
    const withinOne = { ...this.upTo(1), requires: a?.requires };
    switch (name) {
      case 'floor':
      case 'ceil':
      case 'round':
      case 'trunc':
      case 'Math.round':
      case 'floatAsIndex':
      case 'saturateToI32':
      case 'wrapToI32':
        return this.sum(a, this.upTo(1));
      case 'Math.fround':
        return a;
      case 'abs':
        return { ...a, naturalIf: [] };
      case 'min':
      case 'max':
      case 'clamp':
        return this.anyOf(operands);
      case 'length':
        return { ...this.product(a, this.upTo(2))!, naturalIf: [] };
      case 'floatRemainder':
        return (
          this.quotient(a, b) && { ...this.quotient(a, b)!, most: b.most, least: undefined, naturalIf: a.naturalIf }
        );
      case 'fract':
      case 'saturate':
        return withinOne;
      case 'Math.sin':
      case 'Math.cos':
        return this.signed(withinOne);
      case 'mix':
        return this.signed(this.product(this.sum(a, b), this.sum(c, this.upTo(1))));
      case 'intRemainder':
        return { most: b.most, requires: b.requires };
      case 'intDivide':
      case 'floorDivide':
        return this.wholeQuotient(a, b);
      case 'quotientToFloor':
      case 'quotientToRound':
      case 'quotientToFloorOfInteger':
      case 'quotientToRoundOfInteger':
        return this.quotient(a, b);
      case 'Math.pow': {
        const natural = ifAllNatural(operands);
        const power = natural && this.growth(a, b);
        return power && { ...power, requires: joined(power.requires, natural) };
      }
      default:
        return undefined;
    }
  }

  /** By zero, it is zero. */
  private wholeQuotient(a: Magnitude, b: Magnitude): Maybe {
    const least = this.terms.apply('max', b.least ?? this.terms.constant(1), 1);
    return this.sum(this.quotient(a, { ...b, least }), this.upTo(1));
  }

  quotient(a: Magnitude, b: Magnitude): Maybe {
    if (!b.least) return undefined;
    const { terms } = this;
    const requires = joined(b.requires, [[terms.constant(1 / LARGEST_FACTOR), b.least]]);
    const quotient = this.product(a, { most: terms.apply('power', b.least, -1), requires, naturalIf: b.naturalIf })!;
    const isFixed = a.least?.isConstant && b.most.isConstant && a.least.typical / b.most.typical > 1 / LARGEST_FACTOR;
    return isFixed ? { ...quotient, least: terms.constant(a.least!.typical / b.most.typical) } : quotient;
  }

  /** Of any id or count, even where the launch is rounded up to whole workgroups. */
  private ofLaunch(name: InputName, axes: readonly number[]): Maybe {
    const workgroup = this.upTo(MOST_THREADS);
    if (!['globalId', 'workgroupId', 'threadCount', 'numWorkgroups'].includes(name)) return workgroup;
    const { terms, typicalThreads } = this;
    const counts = axes.map((axis) => terms.word(LAUNCH_OFFSETS.threads + 4 * axis));
    const threads = counts.map((count) => ({
      ...workgroup,
      most: typicalThreads ? terms.typically(count, typicalThreads) : count,
    }));
    return this.sum(this.anyOf(threads), workgroup);
  }

  private signed(magnitude: Maybe): Maybe {
    return magnitude && { ...magnitude, naturalIf: undefined };
  }

  private folded(operation: 'plus' | 'times' | 'max', parts: readonly Maybe[]): Maybe {
    if (!areKnown(parts)) return undefined;
    return {
      most: parts.map(({ most }) => most).reduce((a, b) => this.terms.apply(operation, a, b)),
      requires: joined(...parts.map(({ requires }) => requires)),
      naturalIf: ifAllNatural(parts),
      mayBeNaN: parts.some(({ mayBeNaN }) => mayBeNaN),
    };
  }

  private limited(magnitude: Maybe): Maybe {
    const limit = this.terms.constant(LARGEST_FACTOR);
    return magnitude && { ...magnitude, requires: joined(magnitude.requires, [[magnitude.most, limit]]) };
  }
}
