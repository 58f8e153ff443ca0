// WGSL's numeric functions. Each works by component, and repeats a scalar among vectors.
import { fromHalfBits, roundToEven, toHalfBits } from './half.js';
import { lift, type Binary, type Ternary, type Unary } from './lift.js';
import type { FloatVector, IntegerVector, NumberVector } from './vector-types.js';

type OfFloats = Unary<FloatVector>;

const clampNumber = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

/** The sine. Accurate from −π to π; `Math.sin` is so further out. */
export const sin: OfFloats = /* @__PURE__ */ lift((x) => Math.sin(x));
/** The cosine. Accurate from −π to π; `Math.cos` is so further out. */
export const cos: OfFloats = /* @__PURE__ */ lift((x) => Math.cos(x));
/** The tangent. */
export const tan: OfFloats = /* @__PURE__ */ lift((x) => Math.tan(x));
/** The inverse sine. */
export const asin: OfFloats = /* @__PURE__ */ lift((x) => Math.asin(x));
/** The inverse cosine. */
export const acos: OfFloats = /* @__PURE__ */ lift((x) => Math.acos(x));
/** The inverse tangent. */
export const atan: OfFloats = /* @__PURE__ */ lift((x) => Math.atan(x));
/** The hyperbolic sine. */
export const sinh: OfFloats = /* @__PURE__ */ lift((x) => Math.sinh(x));
/** The hyperbolic cosine. */
export const cosh: OfFloats = /* @__PURE__ */ lift((x) => Math.cosh(x));
/** The hyperbolic tangent. */
export const tanh: OfFloats = /* @__PURE__ */ lift((x) => Math.tanh(x));
/** The inverse hyperbolic sine. */
export const asinh: OfFloats = /* @__PURE__ */ lift((x) => Math.asinh(x));
/** The inverse hyperbolic cosine. */
export const acosh: OfFloats = /* @__PURE__ */ lift((x) => Math.acosh(x));
/** The inverse hyperbolic tangent. */
export const atanh: OfFloats = /* @__PURE__ */ lift((x) => Math.atanh(x));
/** e to the power x. */
export const exp: OfFloats = /* @__PURE__ */ lift((x) => Math.exp(x));
/** The natural logarithm. */
export const log: OfFloats = /* @__PURE__ */ lift((x) => Math.log(x));
/** The logarithm to base 2. */
export const log2: OfFloats = /* @__PURE__ */ lift((x) => Math.log2(x));
/** The square root. */
export const sqrt: OfFloats = /* @__PURE__ */ lift((x) => Math.sqrt(x));
/** Rounds down. */
export const floor: OfFloats = /* @__PURE__ */ lift((x) => Math.floor(x));
/** Rounds up. */
export const ceil: OfFloats = /* @__PURE__ */ lift((x) => Math.ceil(x));
/** Rounds toward zero. */
export const trunc: OfFloats = /* @__PURE__ */ lift((x) => Math.trunc(x));
/** Rounds to the nearest whole number, and halves to the even one. */
export const round: OfFloats = /* @__PURE__ */ lift(roundToEven);
/** `x - floor(x)`. */
export const fract: OfFloats = /* @__PURE__ */ lift((x) => x - Math.floor(x));
/** 2 to the power x. */
export const exp2: OfFloats = /* @__PURE__ */ lift((x) => 2 ** x);
/** `1 / sqrt(x)`. */
export const inverseSqrt: OfFloats = /* @__PURE__ */ lift((x) => 1 / Math.sqrt(x));
/** Radians as degrees. */
export const degrees: OfFloats = /* @__PURE__ */ lift((x) => (x * 180) / Math.PI);
/** Degrees as radians. */
export const radians: OfFloats = /* @__PURE__ */ lift((x) => (x * Math.PI) / 180);
/** Clamps from 0 to 1. */
export const saturate: OfFloats = /* @__PURE__ */ lift((x) => clampNumber(x, 0, 1));
/** Rounds to the precision of an f16, on any device. */
export const quantizeToF16: OfFloats = /* @__PURE__ */ lift((x) => fromHalfBits(toHalfBits(x)));

/** The magnitude. */
export const abs: Unary<NumberVector> = /* @__PURE__ */ lift((x) => Math.abs(x));
/** −1, 0 or 1. */
export const sign: Unary<NumberVector> = /* @__PURE__ */ lift((x) => Math.sign(x));
/** The smaller. */
export const min: Binary<NumberVector> = /* @__PURE__ */ lift((a, b) => Math.min(a, b));
/** The larger. */
export const max: Binary<NumberVector> = /* @__PURE__ */ lift((a, b) => Math.max(a, b));
/** `clamp(x, low, high)` is `min(max(x, low), high)`. */
export const clamp: Ternary<NumberVector> = /* @__PURE__ */ lift(clampNumber);

/** `atan2(y, x)` is the angle of a point off the axes. `Math.atan2` takes those on them too. */
export const atan2: Binary<FloatVector> = /* @__PURE__ */ lift((y, x) => Math.atan2(y, x));
/** A positive base to a power. `**` takes any base. */
export const pow: Binary<FloatVector> = /* @__PURE__ */ lift((x, y) => x ** y);
/** `step(edge, x)` is 1 from the edge up, and 0 below it. */
export const step: Binary<FloatVector> = /* @__PURE__ */ lift((edge, x) => (edge <= x ? 1 : 0));
/** `mix(a, b, t)` goes from a to b as t goes from 0 to 1. */
export const mix: Ternary<FloatVector> = /* @__PURE__ */ lift((a, b, t) => a * (1 - t) + b * t);
/** `a * b + c`, rounded once or twice. */
export const fma: Ternary<FloatVector> = /* @__PURE__ */ lift((a, b, c) => a * b + c);
/** `smoothstep(from, to, x)` eases from 0 to 1 between two different edges, in either order. */
export const smoothstep: Ternary<FloatVector> = /* @__PURE__ */ lift((from, to, x) => {
  const t = clampNumber((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
});
/** `x * 2 ** exponent`, for an integer exponent. */
export const ldexp: {
  (x: number, exponent: number): number;
  <V extends FloatVector>(x: V, exponent: IntegerVector | number): V;
} = /* @__PURE__ */ lift((x, exponent) => x * 2 ** exponent);
