// The operations that IEEE 754 rounds correctly, to nearest and ties to even, as JavaScript does.
import type { i32, u32 } from '../scalars.js';
import { vec2u, vec4u } from '../vectors.js';
import { reciprocalOf } from './division.js';
import {
  BIAS,
  fieldOf,
  INFINITE,
  isNegative,
  normalParts,
  NOT_A_NUMBER,
  roundBits,
  roundParts,
  roundScaled,
  shiftRightSticky,
  significandOf,
  signOf,
  sizeOf,
  storedParts,
  WHOLE,
} from './double-parts.js';
import {
  add64,
  isZero64,
  leadingZeros64,
  lessU64,
  multiply64,
  multiplyHigh,
  shiftLeftModulo64,
  shiftRightModulo64,
  subtract64,
  u64FromU32,
  xor64,
} from './integers.js';

export function negateF64(a: vec2u): vec2u {
  return vec2u(a.x, a.y ^ (1 << 31));
}

export function absF64(a: vec2u): vec2u {
  return vec2u(a.x, a.y & 0x7fffffff);
}

/** One path serves sums and differences, normal or not, so that neighbouring threads do not diverge. */
export function addF64(a: vec2u, b: vec2u): vec2u {
  const swaps = isNegative(subtract64(absF64(a), absF64(b)));
  const larger = swaps ? b : a;
  const smaller = swaps ? a : b;
  const opposed = isNegative(xor64(a, b));
  // If either is a NaN, the larger is.
  if (fieldOf(larger) === 0x7ff) return opposed && fieldOf(smaller) === 0x7ff ? vec2u(0, NOT_A_NUMBER) : larger;

  const large = storedParts(larger);
  const small = storedParts(smaller);
  const base = shiftLeftModulo64(large.significand, 9);
  const aligned = shiftRightSticky(shiftLeftModulo64(small.significand, 9), large.exponent - small.exponent);
  // x - y is ~(~x + y).
  const flip = vec2u(opposed ? 0xffffffff : 0);
  const sum = xor64(add64(xor64(base, flip), aligned), flip);
  const shift = Math.min((leadingZeros64(sum) - 1) | 0, large.exponent);
  const rounded = roundBits(signOf(larger), large.exponent - shift, shiftLeftModulo64(sum, shift >>> 0));
  return isZero64(sum) ? vec2u(0, signOf(a) & signOf(b)) : rounded;
}

export function subtractF64(a: vec2u, b: vec2u): vec2u {
  return addF64(a, negateF64(b));
}

const LIMB = 0x3fff;

/** Pieces of 14 bits, whose products add up in a word without a carry. */
function limbsOf(a: vec2u): vec4u {
  return vec4u(a.x & LIMB, (a.x >>> 14) & LIMB, ((a.x >>> 28) | (a.y << 4)) & LIMB, a.y >>> 10);
}

/** The top 64 of the 106 bits of a product of significands. The lowest is sticky. */
function multiplySignificands(first: vec2u, second: vec2u): vec2u {
  const a = limbsOf(first);
  const b = limbsOf(second);
  const c0 = (a.x * b.x) >>> 0;
  const c1 = (a.x * b.y + a.y * b.x + (c0 >>> 14)) >>> 0;
  const c2 = (a.x * b.z + a.y * b.y + a.z * b.x + (c1 >>> 14)) >>> 0;
  const c3 = (a.x * b.w + a.y * b.z + a.z * b.y + a.w * b.x + (c2 >>> 14)) >>> 0;
  const c4 = (a.y * b.w + a.z * b.z + a.w * b.y + (c3 >>> 14)) >>> 0;
  const c5 = (a.z * b.w + a.w * b.z + (c4 >>> 14)) >>> 0;
  const sticky = Math.min(((c0 | c1 | c2) & LIMB) >>> 0, 1);
  return vec2u((c5 << 28) | ((c4 & LIMB) << 14) | (c3 & LIMB) | sticky, (a.w * b.w * 1024 + (c5 >>> 4)) >>> 0);
}

/** For a zero, a subnormal number, an infinity or a NaN. */
function isUnusual(a: vec2u): boolean {
  return ((fieldOf(a) + 1) & 0x7fe) === 0;
}

export function multiplyF64(a: vec2u, b: vec2u): vec2u {
  const sign = signOf(xor64(a, b));
  let first = significandOf(a);
  let second = significandOf(b);
  let exponent = fieldOf(a) + fieldOf(b);
  if (isUnusual(a) || isUnusual(b)) {
    const most = Math.max(sizeOf(a), sizeOf(b));
    const least = Math.min(sizeOf(a), sizeOf(b));
    if (most >= INFINITE) return vec2u(0, most > INFINITE || least === 0 ? NOT_A_NUMBER : sign | INFINITE);
    if (least === 0) return vec2u(0, sign);
    // Only one needs shifting: a product of two subnormal numbers rounds to zero however it is worked out.
    const tiny = normalParts(fieldOf(a) === 0 ? a : b);
    second = fieldOf(a) === 0 ? second : first;
    first = tiny.significand;
    exponent += tiny.exponent;
  }
  const product = multiplySignificands(first, second);
  const carry = product.y >>> 31;
  const bits = vec2u((product.x >>> carry) | (product.x & 1) | ((product.y & carry) << 31), product.y >>> carry);
  return roundParts(sign, (exponent - BIAS + carry) | 0, bits);
}

const DIGIT_BITS = 27;

/** The next `bits` bits of `rest / divisor`, or one less. The divisor has 53 bits, and `rest` is below twice that. */
function nextDigit(rest: vec2u, reciprocal: u32, bits: u32): vec2u {
  return u64FromU32(multiplyHigh(shiftRightModulo64(rest, 22).x, reciprocal) >>> (30 - bits));
}

function restAfter(rest: vec2u, divisor: vec2u, digit: vec2u, bits: u32): vec2u {
  return subtract64(shiftLeftModulo64(rest, bits), multiply64(digit, divisor));
}

/** 54 or 55 bits and what is left over, as the 63 bits that are rounded. */
function withRest(quotient: vec2u, shift: u32, rest: vec2u): vec2u {
  const bits = shiftLeftModulo64(quotient, shift);
  return vec2u(bits.x | (isZero64(rest) ? 0 : 1), bits.y);
}

export function divideF64(a: vec2u, b: vec2u): vec2u {
  const sign = signOf(xor64(a, b));
  const above = sizeOf(a);
  const below = sizeOf(b);
  if (Math.max(above, below) >= INFINITE || Math.min(above, below) === 0) {
    if (Math.max(above, below) > INFINITE || above === below) return vec2u(0, NOT_A_NUMBER);
    return vec2u(0, above > below ? sign | INFINITE : sign);
  }
  const top = normalParts(a);
  const { significand: divisor, exponent } = normalParts(b);
  const doubling: i32 = lessU64(top.significand, divisor) ? 1 : 0;
  const reciprocal = reciprocalOf(shiftRightModulo64(divisor, 21).x);

  let rest = shiftLeftModulo64(top.significand, doubling >>> 0);
  let quotient = vec2u(0, 0);
  for (let k = 0; k < 2; k++) {
    const digit = nextDigit(rest, reciprocal, DIGIT_BITS);
    quotient = add64(shiftLeftModulo64(quotient, DIGIT_BITS), digit);
    rest = restAfter(rest, divisor, digit, DIGIT_BITS);
  }
  if (!lessU64(rest, divisor)) {
    quotient = add64(quotient, vec2u(1, 0));
    rest = subtract64(rest, divisor);
  }
  return roundParts(sign, top.exponent - doubling - exponent + BIAS, withRest(quotient, 8, rest));
}

/** Exact, with the sign of `a`. */
export function remainderF64(a: vec2u, b: vec2u): vec2u {
  if (sizeOf(a) >= INFINITE || sizeOf(b) > INFINITE || sizeOf(b) === 0) return vec2u(0, NOT_A_NUMBER);
  if (lessU64(absF64(a), absF64(b))) return a;
  const top = normalParts(a);
  const { significand: divisor, exponent } = normalParts(b);
  const reciprocal = reciprocalOf(shiftRightModulo64(divisor, 21).x);

  let rest = top.significand;
  for (let gap = top.exponent - exponent; gap > 0; gap -= DIGIT_BITS) {
    const bits = Math.min(gap, DIGIT_BITS) >>> 0;
    rest = restAfter(rest, divisor, nextDigit(rest, reciprocal, bits), bits);
  }
  return roundScaled(signOf(a), lessU64(rest, divisor) ? rest : subtract64(rest, divisor), exponent - WHOLE);
}

/** The root of a word of 31 or 32 bits, rounded down: two steps of Heron's method from a tangent. */
function rootOfWord(word: u32): u32 {
  let root: u32 = ((((word >>> 16) * 181) >>> 8) + 23170) >>> 0;
  for (let k = 0; k < 2; k++) root = (root + Math.floor(word / root)) >>> 1;
  root = Math.min(root, 0xffff);
  return (root * root) >>> 0 > word ? (root - 1) >>> 0 : root;
}

export function sqrtF64(a: vec2u): vec2u {
  if (sizeOf(a) === 0) return a;
  if (isNegative(a)) return vec2u(0, NOT_A_NUMBER);
  if (sizeOf(a) >= INFINITE) return a;
  const { significand, exponent } = normalParts(a);
  const square = shiftLeftModulo64(significand, (~exponent & 1) >>> 0);

  // 16 bits, then 27, then 54. Each stage divides what is left by twice the root so far, which may give one too many.
  const word = shiftRightModulo64(square, 22).x;
  const root16 = rootOfWord(word);
  const rest16 = (((word - root16 * root16) << 10) | ((square.x >>> 12) & 0x3ff)) >>> 0;
  const guess27 = ((root16 << 11) + Math.floor(rest16 / root16)) >>> 0;
  const root27 = (guess27 - ((square.x - Math.imul(guess27, guess27)) >>> 31)) >>> 0;
  const digit = multiplyHigh((square.x - Math.imul(root27, root27)) >>> 0, reciprocalOf((root27 << 5) >>> 0));

  let root = add64(shiftLeftModulo64(u64FromU32(root27), 27), subtract64(u64FromU32(digit), vec2u(1, 0)));
  let rest = subtract64(shiftLeftModulo64(square, 54), multiply64(root, root));
  for (let k = 0; k < 2; k++) {
    const next = add64(root, vec2u(1, 0));
    const left = subtract64(rest, add64(root, next));
    root = isNegative(left) ? root : next;
    rest = isNegative(left) ? rest : left;
  }
  return roundBits(0, ((exponent + BIAS) >> 1) - 1, withRest(root, 9, rest));
}
