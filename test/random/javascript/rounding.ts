// Arithmetic that knows how far an f32 may be from JavaScript's double, on any target. Integers get no allowance.

/** Ends a thread whose result has no one right value: rounding could turn a decision, or it made a NaN or an infinity. */
export class Undecided extends Error {}
const UNDECIDED = new Undecided();

const ULP = 2 ** -23;
const EXACT_IN_F32 = 2 ** 24;

/** The largest power of two that divides it. */
function grainOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return Infinity;
  let grain = 2 ** Math.ceil(Math.log2(Math.abs(value)));
  while (value % grain !== 0) grain /= 2;
  return grain;
}

/** A float, or an integer that has left 32 bits on its way. The error of such an integer counts only once it is a float. */
export class Bounded {
  /** Set on a quotient. One of whole numbers must be made whole exactly. */
  quotient?: { readonly ofIntegers: boolean; readonly fitsFloats: boolean };
  /** Set on a `number` parameter. Its author asked for no rounding, so a comparison with an integer must be right. */
  undeclared?: boolean;

  /** A sum's terms add up to at most `size` and are multiples of `grain`, however a target regroups them. */
  constructor(
    readonly value: number,
    readonly isFloat: boolean,
    readonly error = 0,
    readonly size = Math.abs(value),
    readonly grain = grainOf(value),
  ) {}

  [Symbol.toPrimitive](): number {
    return exact(this);
  }
}
export type Traced = number | Bounded;

const isFloat = (x: Traced): boolean => (x instanceof Bounded ? x.isFloat : !Number.isInteger(x));
export const valueOf = (x: Traced): number => (x instanceof Bounded ? x.value : x);

function demand(holds: boolean): void {
  if (!holds) throw UNDECIDED;
}

/** Past 2 ** 53 it is JavaScript that rounds an integer. */
export function exact(x: Traced): number {
  if (x instanceof Bounded) demand(x.isFloat ? x.error === 0 && Number.isFinite(x.value) : x.size <= 2 ** 53);
  return valueOf(x);
}

export function float(x: Traced): Bounded {
  demand(x !== undefined);
  if (!(x instanceof Bounded)) {
    const fits = Number.isInteger(x) ? Math.abs(x) <= EXACT_IN_F32 : Object.is(Math.fround(x), x);
    return new Bounded(x, true, fits ? 0 : 2 * ULP * Math.abs(x));
  }
  if (x.isFloat && !x.quotient?.ofIntegers) return x;
  // Once it is kept in a float, a quotient of large integers has lost digits.
  const quotient = x.quotient && { ...x.quotient, ofIntegers: false };
  return Object.assign(new Bounded(x.value, true, x.error, x.size, x.grain), { quotient });
}

function inRange(x: Bounded): Bounded {
  demand(x.size + x.error < 1e37 && (x.value === 0 || Math.abs(x.value) > 1e-30));
  return x;
}

function arithmetic(a: Traced, b: Traced, value: number, multiplies: boolean): Traced {
  if (typeof a === 'number' && typeof b === 'number' && !isFloat(a) && !isFloat(b) && Math.abs(value) < 2 ** 31) {
    return value;
  }
  const [x, y] = [float(a), float(b)];
  const size = multiplies ? x.size * y.size : x.size + y.size;
  const grain = multiplies ? x.grain * y.grain : Math.min(x.grain, y.grain);
  const inherited = multiplies ? x.error * y.size + y.error * x.size + x.error * y.error : x.error + y.error;
  const error = inherited === 0 && size <= grain * EXACT_IN_F32 ? 0 : inherited + (size + inherited) * ULP;
  return inRange(new Bounded(value, isFloat(a) || isFloat(b), error, size, grain));
}

/** A GPU's division may be off by 2.5 units in the last place, unless the divisor is a power of two. */
function division(a: Traced, b: Traced): Bounded {
  const [x, y] = [float(a), float(b)];
  const least = Math.abs(y.value) - y.error;
  demand(least > 0 && Number.isFinite(least));
  const [value, size] = [x.value / y.value, x.size / least];
  const inherited = (x.error + size * y.error) / least;
  const scales = inherited === 0 && grainOf(y.value) === least;
  const error = scales ? 0 : inherited + 3 * ULP * (size + inherited);
  const result = inRange(new Bounded(value, true, error, size, scales ? x.grain / least : grainOf(value)));
  const isWhole = (z: Bounded) => z.error === 0 && Number.isInteger(z.value) && z.size <= EXACT_IN_F32;
  const ofIntegers = !isFloat(a) && !isFloat(b) && Math.max(x.size, y.size) <= 2 ** 53;
  return Object.assign(result, { quotient: { ofIntegers, fitsFloats: isWhole(x) && isWhole(y) } });
}

function remainder(a: Traced, b: Traced): Traced {
  const floats = isFloat(a) || isFloat(b);
  const value = floats ? exact(float(a)) % exact(float(b)) : exact(a) % exact(b);
  demand(Number.isFinite(value));
  return floats ? new Bounded(value, true) : value;
}

/** A function that never falls as an argument grows. `slack` is the error that it may add. */
export function rising(apply: (...args: number[]) => number, args: Traced[], slack?: (y: number) => number): Traced {
  if (!slack && args.every((x) => typeof x === 'number' && !isFloat(x))) return apply(...(args as number[]));
  const floats = args.map(float);
  const [low, value, high] = [-1, 0, 1].map((side) => apply(...floats.map((x) => x.value + side * x.error)));
  demand(!Number.isNaN(low + value + high));
  const error = low === high ? 0 : Math.max(value - low, high - value);
  demand(Number.isFinite(error));
  const added = slack && Number.isFinite(value) ? slack(Math.abs(value) + error) : 0;
  if (!slack && !args.some(isFloat)) args.forEach(exact);
  return new Bounded(value, slack !== undefined || args.some(isFloat), error + added);
}

export function madeWhole(round: (x: number) => number, x: Traced): Traced {
  if (!isFloat(x)) return x;
  const { value, error, quotient } = x instanceof Bounded ? x : float(x);
  demand(Number.isFinite(value));
  if (quotient?.ofIntegers) return round(value);
  if (quotient?.fitsFloats) demand(round(Math.fround(value)) === round(value));
  else demand(round(value - error) === round(value + error));
  return new Bounded(round(value), true);
}

export function withValue(x: Traced, change: (value: number) => number): Traced {
  if (!(x instanceof Bounded)) return change(x);
  demand(!Number.isNaN(x.value));
  return new Bounded(change(x.value), x.isFloat, x.error, x.size, x.grain);
}

export function fround(x: Traced): Bounded {
  const { value, error, size } = float(x);
  return error === 0 ? float(x) : new Bounded(Math.fround(value), true, error + size * ULP, size);
}

export function isInteger(x: Traced): boolean {
  if (!isFloat(x)) return true;
  const { value, error } = float(x);
  demand(error === 0 || Math.abs(value - Math.round(value)) > error);
  return Number.isInteger(value);
}

/** A NaN may only be compared with itself. */
function comparison(holds: (a: number, b: number) => boolean, isEquality = false) {
  return (a: Traced, b: Traced): boolean => {
    if (!isFloat(a) && !isFloat(b)) return holds(exact(a), exact(b));
    const [x, y] = [float(a), float(b)];
    const mustBeRight = (isEquality && a === b) || (x.undeclared && !isFloat(b)) || (y.undeclared && !isFloat(a));
    const error = x.error + y.error;
    demand(mustBeRight || (error === 0 && x.value === y.value) || Math.abs(x.value - y.value) > error);
    return holds(x.value, y.value);
  };
}

export const truncated = (x: Traced): number => exact(madeWhole(Math.trunc, x));

const bitwise = (apply: (a: number, b: number) => number) => (a: Traced, b: Traced) =>
  apply(truncated(a), truncated(b));

const isNumber = (x: unknown): boolean => typeof x === 'number' || x instanceof Bounded;
const sameNumber = comparison((a, b) => a === b, true);
const equals = (a: Traced, b: Traced) => (isNumber(a) && isNumber(b) ? sameNumber(a, b) : a === b);

export const OPERATORS: Record<string, (a: Traced, b: Traced) => Traced | boolean> = {
  '+': (a, b) => arithmetic(a, b, valueOf(a) + valueOf(b), false),
  '-': (a, b) => arithmetic(a, b, valueOf(a) - valueOf(b), false),
  '*': (a, b) => arithmetic(a, b, valueOf(a) * valueOf(b), true),
  '/': division,
  '%': remainder,
  '<': comparison((a, b) => a < b),
  '<=': comparison((a, b) => a <= b),
  '>': comparison((a, b) => a > b),
  '>=': comparison((a, b) => a >= b),
  '===': equals,
  '!==': (a, b) => !equals(a, b),
  '&': bitwise((a, b) => a & b),
  '|': bitwise((a, b) => a | b),
  '^': bitwise((a, b) => a ^ b),
  '<<': bitwise((a, b) => a << b),
  '>>': bitwise((a, b) => a >> b),
  '>>>': bitwise((a, b) => a >>> b),
};

/** WGSL's bounds on these two. */
export const sqrt = (x: Traced): Traced => rising(Math.sqrt, [x], (y) => 5 * ULP * y);
export const log = (x: Traced): Traced => rising(Math.log, [x], (y) => Math.max(2 ** -21, 3 * ULP * y));
