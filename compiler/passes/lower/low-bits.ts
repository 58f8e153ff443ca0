// A rounded float stays a float, so `y * width + Math.floor(f)` is an f32, which has 24 bits where JavaScript has 53. On
// its way to a use that needs an integer, such a whole float gets a twin: the low 32 bits of JavaScript's number. The
// twin gives the digits, and the float tells whether the number is out of range or no number at all.
import { mayComeFrom, sourceOf, type Source } from '../../analysis/flows.js';
import { allValuesOf } from '../../analysis/intervals.js';
import {
  allOf,
  binary,
  builtin,
  construct,
  convert,
  follow,
  isComparison,
  literal,
  load,
  member,
  placeOf,
  read,
  select,
  unary,
  zero,
} from '../../ir/build.js';
import { int } from '../../ir/arithmetic.js';
import { Emitter } from '../../ir/emitter.js';
import { integerKindOf } from '../../ir/marks.js';
import type { Block, Expr, ExprOf, Kernel, StatementOf } from '../../ir/nodes.js';
import { mapOperands } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import { containsType, F32, I32, isSingleType, type Type } from '../../ir/types.js';
import { findInKernel, isComponent, operandsOf, operationOf } from '../../ir/walk.js';
import { assemble } from './retype.js';
import { hasRoomInShader, OWN, sourcesWithTwins, Twins, type Pair } from './twins.js';
import { divided, divisionIn, DIVISIONS, ifSmall, NEAR, PAST_I32, wrapped } from './whole-division.js';

/** From here on JavaScript's own low bits are rounded away, and those of an f32 are zero. */
export const PAST_DOUBLES = 2 ** 55;

const ORDERINGS = ['min', 'max', 'clamp', 'abs'];

const holdsFloats = (type: Type): boolean => containsType(type, isSingleType);
const isArithmetic = (expr: Expr): expr is ExprOf<'binary'> =>
  expr.kind === 'binary' && ['+', '-', '*'].includes(expr.operator) && isSingleType(expr.type);
const isFromInteger = (expr: Expr): boolean =>
  expr.kind === 'builtin' ? expr.name === 'unwrap' : expr.kind === 'convert' && !!integerKindOf(expr.operand);

const isI32 = (expr: Expr): boolean =>
  expr.kind === 'literal'
    ? Number.isInteger(expr.value) && Math.abs(Number(expr.value)) < 2 ** 24
    : expr.kind === 'convert' && integerKindOf(expr.operand) === 'i32';

/** Of a float that is made of an i32 which may have wrapped. */
const carryOf = (expr: Expr): Expr | undefined =>
  expr.kind === 'builtin' && expr.name === 'unwrap' && integerKindOf(expr.args[0]) === 'i32' ? expr.args[1] : undefined;

function exactDivisionIn(expr: Expr): Expr | undefined {
  const division = divisionIn(expr);
  return division?.ofLarge || (division?.ofWholes && DIVISIONS[operationOf(expr)]) ? division : undefined;
}

/** The whole floats whose digits this shows. */
function wholesUsedBy(expr: Expr): readonly Expr[] {
  const user = exactDivisionIn(expr) ?? (expr.ofWholes && !isSingleType(expr.type) ? expr : undefined);
  const floats = user ? operandsOf(user).filter(({ type }) => isSingleType(type)) : [];
  return user?.ofWholes ? floats : floats.slice(0, 1);
}

const passesOn = (expr: Expr): boolean =>
  expr.kind === 'builtin'
    ? ORDERINGS.includes(expr.name)
    : ['unary', 'select', 'construct', 'member'].includes(expr.kind);

/** Where a value may have lost digits. */
function originsOf(expr: Expr): Source[] {
  if (!holdsFloats(expr.type) || (expr.kind === 'load' && isComponent(expr.place))) return [];
  if (expr.kind === 'load' || expr.kind === 'call') return [sourceOf(expr)!];
  if (expr.kind === 'literal') return Number.isInteger(expr.digits) ? [OWN] : [];
  if (isFromInteger(expr)) return [OWN];
  if (isArithmetic(expr)) return [OWN, ...operandsOf(expr).flatMap(originsOf)];
  return (passesOn(expr) ? operandsOf(expr) : wholesUsedBy(expr)).flatMap(originsOf);
}

/** Runs after `unwrapFloats`, and before `exactQuotients`. */
export function keepLowBits(kernel: Kernel): Kernel {
  // A coordinate and its neighbours compare as floats, which keeps a loop over them as simple as it was written.
  const isStep = ({ operator, left, right }: ExprOf<'binary'>): boolean =>
    operator !== '*' && [left, right].some((each) => each.kind === 'literal' && Math.abs(Number(each.value)) < 2 ** 16);
  const mayBeLarge = mayComeFrom(
    kernel,
    (expr) => isArithmetic(expr) && !isStep(expr),
    (expr) =>
      holdsFloats(expr.type) && (isArithmetic(expr) || passesOn(expr) || !!(sourceOf(expr) ?? exactDivisionIn(expr))),
  );
  const isUse = (expr: Expr): boolean =>
    wholesUsedBy(expr).some((whole) => expr.kind !== 'binary' || expr.ofLarge || mayBeLarge(whole));
  const uses = findInKernel(kernel, (expr) => isUse(expr) && expr);
  const wanted = uses.flatMap(wholesUsedBy).flatMap(originsOf);
  if (wanted.length === 0) return kernel;
  const needed = sourcesWithTwins(kernel, originsOf, wanted, hasRoomInShader);
  if (needed.size === 0 && !wanted.includes(OWN)) return kernel;
  return new LowBits(needed, new Set(uses)).rewrite(kernel);
}

class LowBits extends Twins {
  constructor(
    protected readonly needed: Set<Source>,
    private readonly uses: ReadonlySet<Expr>,
  ) {
    super('Bits', I32);
  }

  protected changesTwin({ place }: StatementOf<'store'>): boolean {
    return holdsFloats(place.type) && !isComponent(place);
  }

  protected lower(expr: Expr, out: Emitter, original: Expr): Expr {
    const wholes = this.uses.has(original) ? wholesUsedBy(expr) : [];
    if (!wholes.some((whole) => this.hasTwin(whole))) return expr;
    const shownBelow = expr.kind !== 'builtin' ? 0 : expr.name === 'wrapToI32' ? Infinity : PAST_I32;
    const [a, b] = wholes.map((whole) => this.held(this.paired(whole, out, shownBelow), out));
    if (expr.kind === 'binary' && isComparison(expr.operator)) {
      const byBits = binary(expr.operator, binary('-', a.twin, b.twin), int(0));
      return ifSmall(binary('-', a.value, b.value), NEAR, byBits, binary(expr.operator, a.value, b.value));
    }
    const call = expr as ExprOf<'builtin'>;
    const division = divisionIn(call);
    if (division) {
      const divisor = b ?? this.held(this.exact(operandsOf(division)[1], out, 0), out);
      return this.bindPair('divided', divided(call, a, divisor, out), out);
    }
    const { overflow, readings } = call;
    return { ...asInteger(call, a), overflow, readings };
  }

  protected paired(expr: Expr, out: Emitter, shownBelow?: number): Pair {
    if (!this.hasTwin(expr) || expr.kind === 'literal') return this.exact(expr, out, shownBelow);
    if (expr.kind === 'load') {
      const place = out.temporaryIndices(expr.place);
      return { value: { ...expr, place }, twin: load(this.twinPlace(place)) };
    }
    if (isFromInteger(expr)) {
      const value = mapOperands(expr, (operand) => out.temporary('integer', operand));
      return { value, twin: convert(operandsOf(value)[0], 'i32') };
    }
    if (expr.kind === 'select') {
      const condition = out.temporary('condition', expr.condition);
      const [a, b] = [expr.ifTrue, expr.ifFalse].map((side) => this.paired(side, out, shownBelow));
      return { value: select(condition, a.value, b.value), twin: select(condition, a.twin, b.twin) };
    }
    return this.clamped(expr, out) ?? this.combined(expr, out, shownBelow);
  }

  private combined(expr: Expr, out: Emitter, shownBelow?: number): Pair {
    const parts = operandsOf(expr).map((operand) =>
      this.paired(operand, out, expr.kind === 'builtin' ? 0 : shownBelow),
    );
    if (expr.kind === 'builtin') return this.ordered(expr.name, parts, out);
    const [values, twins] = [parts.map(({ value }) => value), parts.map(({ twin }) => twin)];
    const value = mapOperands(expr, () => values.shift()!);
    if (expr.kind === 'binary') return { value, twin: binary(expr.operator, twins[0], twins[1]) };
    if (expr.kind === 'member') return { value, twin: member(twins[0], expr.index) };
    return { value, twin: expr.kind === 'unary' ? unary('-', twins[0]) : construct(this.twinType(expr.type), twins) };
  }

  private hasTwin(expr: Expr): boolean {
    return originsOf(expr).some((origin) => origin === OWN || this.needed.has(origin));
  }

  private held({ value, twin }: Pair, out: Emitter): Pair {
    return { value: out.temporary('whole', value), twin: out.temporary('bits', twin) };
  }

  /** For a value whose floats have lost nothing. */
  private exact(expr: Expr, out: Emitter, shownBelow?: number): Pair {
    const { type } = expr;
    if (!holdsFloats(type) || expr.kind === 'zero') return { value: expr, twin: zero(this.twinType(type)) };
    if (type.kind === 'scalar') {
      const value = out.temporary('rounded', expr);
      return { value, twin: wrapped(value, shownBelow) };
    }
    const whole = placeOf(out.bind('value', expr));
    const twin = assemble(this.twinType(type), out, (path) => {
      const part = load(follow(whole, path));
      return isSingleType(part.type) ? wrapped(part, 0) : int(0);
    });
    return { value: load(whole), twin };
  }

  /** For a float that has lost nothing, between two i32s. To saturate it changes no comparison with them. */
  private clamped(expr: Expr, out: Emitter): Pair | undefined {
    if (expr.kind !== 'builtin') return undefined;
    const opposite = expr.name === 'min' ? 'max' : expr.name === 'max' ? 'min' : undefined;
    const inner = expr.args.find((arg) => arg.kind === 'builtin' && arg.name === opposite);
    if (!inner && expr.name !== 'clamp') return undefined;
    const leaves = expr.args.flatMap((arg) => (arg === inner ? operandsOf(arg) : arg));
    const [free, other] = leaves.filter((leaf) => !isI32(leaf) && !carryOf(leaf));
    // A limit of the outer call would leave one side open.
    const isInnermost = inner ? operandsOf(inner).includes(free) : free === expr.args[0];
    if (other || !isInnermost || this.hasTwin(free)) return undefined;
    const pairOf = (part: Expr, out: Emitter): Pair => {
      if (part === free) {
        const value = out.temporary('rounded', part);
        return { value, twin: { ...builtin('saturateToI32', I32, value), shownBelow: 0 } };
      }
      if (part !== expr && part !== inner) return this.paired(part, out);
      const { name, args } = part as ExprOf<'builtin'>;
      const pairs = args.map((arg) => pairOf(arg, out));
      return {
        value: builtin(name, F32, ...pairs.map(({ value }) => value)),
        twin: builtin(name, I32, ...pairs.map(({ twin }) => twin)),
      };
    };
    const carries = leaves.flatMap((leaf) => carryOf(leaf) ?? []);
    if (carries.length === 0) return pairOf(expr, out);

    // A limit such as `n - 1` is an i32 unless it has wrapped.
    const { span } = out;
    const [value, twin] = [out.local('clamped', zero(F32)), out.local('clampedBits', int(0))];
    const side = (pairIn: (inner: Emitter) => Pair): Block => {
      const inner = new Emitter(span);
      const pair = pairIn(inner);
      return [...inner.statements, assign(value, pair.value, span), assign(twin, pair.twin, span)];
    };
    const fits = allOf(carries.map((carry) => binary('==', carry, literal('f32', 0))));
    const [usual, otherwise] = [side((inner) => pairOf(expr, inner)), side((inner) => this.combined(expr, inner))];
    out.emit(when(fits, usual, span, otherwise));
    return { value: read(value), twin: read(twin) };
  }

  private ordered(name: string, parts: readonly Pair[], out: Emitter): Pair {
    const [a, b, c] = parts.map((part) => this.held(part, out));
    if (name === 'clamp') {
      const { twin } = this.ordered('min', [this.ordered('max', [a, b], out), c], out);
      return { value: builtin(name, F32, a.value, b.value, c.value), twin };
    }
    if (name === 'abs') {
      const far = select(binary('<', a.value, zero(F32)), unary('-', a.twin), a.twin);
      return { value: builtin(name, F32, a.value), twin: ifSmall(a.value, NEAR, builtin(name, I32, a.twin), far) };
    }
    const value = out.temporary(name, builtin(name, F32, a.value, b.value));
    const near = binary('+', b.twin, builtin(name, I32, binary('-', a.twin, b.twin), int(0)));
    const far = select(binary('==', value, a.value), a.twin, b.twin);
    return { value, twin: ifSmall(binary('-', a.value, b.value), NEAR, near, far) };
  }
}

function asInteger(call: ExprOf<'builtin'>, { value, twin }: Pair): Expr {
  if (call.name === 'wrapToI32') return ifSmall(value, PAST_DOUBLES, twin, int(0));
  if (call.name === 'floatAsIndex') return ifSmall(value, PAST_I32, twin, int(-1));
  const scalar = integerKindOf(call)!;
  const bits = convert(twin, scalar);
  const [least, most] = allValuesOf(call.type).map((end) => literal(scalar, end));
  const beyond = select(
    binary('>', value, zero(F32)),
    most,
    select(binary('<', value, zero(F32)), least, zero(call.type)),
  );
  // The twin is the number itself just if it is near the float.
  const large = ifSmall(binary('-', value, convert(bits, 'f32')), NEAR, bits, beyond);
  return ifSmall(value, NEAR, scalar === 'u32' ? convert(builtin('max', I32, twin, int(0)), scalar) : bits, large);
}
