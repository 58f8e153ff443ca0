// 64-bit integers as two words: x is the low one and y the high. Results wrap. A name without U or I serves both signs.
import type { i32, u32 } from '../scalars.js';
import { vec2u } from '../vectors.js';

/** From the top bits and not from a comparison, which NVIDIA's drivers confuse with a signed one. */
export function carryOf(a: u32, b: u32, sum: u32): u32 {
  return ((a & b) | ((a | b) & ~sum)) >>> 31;
}

export function add64(a: vec2u, b: vec2u): vec2u {
  const low = (a.x + b.x) >>> 0;
  return vec2u(low, (a.y + b.y + carryOf(a.x, b.x, low)) >>> 0);
}

export function subtract64(a: vec2u, b: vec2u): vec2u {
  const low = (a.x - b.x) >>> 0;
  return vec2u(low, (a.y - b.y - carryOf(low, b.x, a.x)) >>> 0);
}

export function negate64(a: vec2u): vec2u {
  return subtract64(vec2u(0, 0), a);
}

/** The upper word of a product of two words. */
export function multiplyHigh(a: u32, b: u32): u32 {
  const middle = (Math.imul(a >>> 16, b & 0xffff) + (Math.imul(a & 0xffff, b & 0xffff) >>> 16)) >>> 0;
  const across = (Math.imul(a & 0xffff, b >>> 16) + (middle & 0xffff)) >>> 0;
  return (Math.imul(a >>> 16, b >>> 16) + (middle >>> 16) + (across >>> 16)) >>> 0;
}

export function multiplyWords(a: u32, b: u32): vec2u {
  return vec2u(Math.imul(a, b), multiplyHigh(a, b));
}

export function multiply64(a: vec2u, b: vec2u): vec2u {
  return vec2u(Math.imul(a.x, b.x), (multiplyHigh(a.x, b.x) + Math.imul(a.x, b.y) + Math.imul(a.y, b.x)) >>> 0);
}

/** The upper half of the 128-bit product. */
export function multiplyHighU64(a: vec2u, b: vec2u): vec2u {
  const middle = add64(multiplyWords(a.y, b.x), u64FromU32(multiplyHigh(a.x, b.x)));
  const across = add64(multiplyWords(a.x, b.y), u64FromU32(middle.x));
  return add64(add64(multiplyWords(a.y, b.y), u64FromU32(middle.y)), u64FromU32(across.y));
}

export function multiplyHighI64(a: vec2u, b: vec2u): vec2u {
  const excess = add64(and64(a, signMask64(b)), and64(b, signMask64(a)));
  return subtract64(multiplyHighU64(a, b), excess);
}

/** The exponent is unsigned. */
export function power64(base: vec2u, exponent: vec2u): vec2u {
  let result = vec2u(1, 0);
  let square = base;
  for (let rest = exponent; !isZero64(rest); rest = shiftRightU64(rest, 1)) {
    if ((rest.x & 1) !== 0) result = multiply64(result, square);
    square = multiply64(square, square);
  }
  return result;
}

export function and64(a: vec2u, b: vec2u): vec2u {
  return vec2u(a.x & b.x, a.y & b.y);
}

export function or64(a: vec2u, b: vec2u): vec2u {
  return vec2u(a.x | b.x, a.y | b.y);
}

export function xor64(a: vec2u, b: vec2u): vec2u {
  return vec2u(a.x ^ b.x, a.y ^ b.y);
}

export function not64(a: vec2u): vec2u {
  return vec2u(~a.x, ~a.y);
}

/** All ones if the top bit is set, or else zero. */
export function signMask64(a: vec2u): vec2u {
  return vec2u((a.y | 0) >> 31);
}

/** Negates `a` if the top bit of `sign` is set. With `a` as its own sign, that is the absolute value. */
export function withSign64(a: vec2u, sign: vec2u): vec2u {
  const mask = signMask64(sign).x;
  // Of the complement plus one, only a low word of zero carries.
  return vec2u(((a.x ^ mask) - mask) >>> 0, ((a.y ^ mask) - (a.x === 0 ? mask : 0)) >>> 0);
}

export function leadingZeros64(a: vec2u): u32 {
  return (Math.clz32(a.y === 0 ? a.x : a.y) + (a.y === 0 ? 32 : 0)) >>> 0;
}

export function isZero64(a: vec2u): boolean {
  return (a.x | a.y) === 0;
}

export function equal64(a: vec2u, b: vec2u): boolean {
  return isZero64(xor64(a, b));
}

export function lessU64(a: vec2u, b: vec2u): boolean {
  return a.y === b.y ? a.x < b.x : a.y < b.y;
}

export function lessI64(a: vec2u, b: vec2u): boolean {
  return a.y === b.y ? a.x < b.x : (a.y | 0) < (b.y | 0);
}

/** Takes the count modulo 64. Bits cross between the words in two shifts, since one of 32 would move nothing. */
export function shiftLeftModulo64(a: vec2u, count: u32): vec2u {
  const low = a.x << count;
  const high = (a.y << count) | ((a.x >>> 1) >>> ~count);
  return (count & 32) === 0 ? vec2u(low, high) : vec2u(0, low);
}

export function shiftRightModulo64(a: vec2u, count: u32): vec2u {
  const high = a.y >>> count;
  const low = (a.x >>> count) | ((a.y << 1) << ~count);
  return (count & 32) === 0 ? vec2u(low, high) : vec2u(high, 0);
}

export function shiftLeft64(a: vec2u, count: u32): vec2u {
  return count >>> 6 === 0 ? shiftLeftModulo64(a, count) : vec2u(0, 0);
}

export function shiftRightU64(a: vec2u, count: u32): vec2u {
  return count >>> 6 === 0 ? shiftRightModulo64(a, count) : vec2u(0, 0);
}

export function shiftRightI64(a: vec2u, count: u32): vec2u {
  const mask = signMask64(a);
  return xor64(shiftRightU64(xor64(a, mask), count), mask);
}

/** A bigint's `a << left`, which goes right for a negative count. */
export function shiftU64(a: vec2u, left: i32): vec2u {
  return left < 0 ? shiftRightU64(a, -left >>> 0) : shiftLeft64(a, left >>> 0);
}

export function shiftI64(a: vec2u, left: i32): vec2u {
  return left < 0 ? shiftRightI64(a, -left >>> 0) : shiftLeft64(a, left >>> 0);
}

/** A bigint as the count of a shift: at most 64 either way. */
export function countFromU64(count: vec2u): i32 {
  return (count.y | (count.x >>> 6)) === 0 ? count.x | 0 : 64;
}

export function countFromI64(count: vec2u): i32 {
  return Math.min(Math.max(i32FromI64(count), -64), 64);
}

/** The lowest `bits` bits set. */
export function lowMask64(bits: u32): vec2u {
  return not64(shiftLeft64(vec2u(0xffffffff), bits));
}

export function asUintN64(bits: u32, a: vec2u): vec2u {
  return and64(a, lowMask64(bits));
}

export function asIntN64(bits: u32, a: vec2u): vec2u {
  const spare = (64 - Math.min(bits, 64)) >>> 0;
  return shiftRightI64(shiftLeft64(a, spare), spare);
}

export function u64FromU32(a: u32): vec2u {
  return vec2u(a, 0);
}

export function i64FromI32(a: i32): vec2u {
  return vec2u(a, a >> 31);
}

// These four saturate.
export function u32FromU64(a: vec2u): u32 {
  return a.y === 0 ? a.x : 0xffffffff;
}

export function i32FromU64(a: vec2u): i32 {
  return (a.y | (a.x >>> 31)) === 0 ? a.x | 0 : 0x7fffffff;
}

export function u32FromI64(a: vec2u): u32 {
  return a.y === 0 ? a.x : ~signMask64(a).x >>> 0;
}

export function i32FromI64(a: vec2u): i32 {
  return (a.y | 0) === (a.x | 0) >> 31 ? a.x | 0 : signMask64(a).x ^ 0x7fffffff;
}
