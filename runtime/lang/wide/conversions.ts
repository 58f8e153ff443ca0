// Between doubles, f32 and integers. To a float is to the nearest; to an integer is towards zero.
import { bitcastToF32, bitcastToU32 } from '../bits.js';
import type { f32, i32, u32 } from '../scalars.js';
import { vec2u } from '../vectors.js';
import { isNaNF64 } from './double-order.js';
import {
  BIAS,
  fieldOf,
  INFINITE,
  isNegative,
  roundScaled,
  shiftRightSticky,
  significandOf,
  signOf,
  WHOLE,
} from './double-parts.js';
import { i32FromI64, not64, shiftU64, signMask64, u32FromU64, withSign64, xor64 } from './integers.js';

const F32_BIAS = 127;
const F32_INFINITE = 0x7f800000;

/** `word · 2 ** scale`, which must be a normal number or zero. It is exact. */
function fromWord(sign: i32, word: u32, scale: i32): vec2u {
  const zeros = Math.clz32(word);
  const bits = word << zeros;
  const high = word === 0 ? 0 : (((BIAS + 30 + scale - zeros) << 20) + (bits >>> 11)) | 0;
  return vec2u(bits << 21, high | sign);
}

export function f64FromU32(a: u32): vec2u {
  return fromWord(0, a, 0);
}

export function f64FromI32(a: i32): vec2u {
  return fromWord(a & (1 << 31), ((a ^ (a >> 31)) - (a >> 31)) >>> 0, 0);
}

export function f64FromU64(a: vec2u): vec2u {
  return roundScaled(0, a, 0);
}

export function f64FromI64(a: vec2u): vec2u {
  return roundScaled(signOf(a), withSign64(a, a), 0);
}

function fromF32Bits(bits: u32): vec2u {
  const sign = bits & (1 << 31);
  const field = (bits >>> 23) & 0xff;
  if (field === 0xff) return vec2u(bits << 29, sign | INFINITE | ((bits >>> 3) & 0xfffff));
  const significand = (bits & 0x7fffff) | (field === 0 ? 0 : 0x800000);
  return fromWord(sign, significand >>> 0, Math.max(field, 1) - F32_BIAS - 23);
}

function toF32Bits(a: vec2u): u32 {
  if (isNaNF64(a)) return 0x7fc00000;
  // One less than the exponent field, to which the leading bit adds. Seven bits are kept for rounding.
  const below = fieldOf(a) - BIAS + F32_BIAS - 1;
  const bits = shiftRightSticky(significandOf(a), 22 - Math.min(below, 0)).x;
  const rounded = (bits + 0x3f + ((bits >>> 7) & 1)) >>> 7;
  const size = Math.min(((Math.min(Math.max(below, 0), 254) << 23) + rounded) >>> 0, F32_INFINITE);
  return (signOf(a) | size) >>> 0;
}

export function f64FromF32(a: f32): vec2u {
  return fromF32Bits(bitcastToU32(a));
}

export function f32FromF64(a: vec2u): f32 {
  return bitcastToF32(toF32Bits(a));
}

/** Never holds an f32, which a GPU may flush to zero if it is subnormal. */
export function froundF64(a: vec2u): vec2u {
  return fromF32Bits(toF32Bits(a));
}

// These two round twice, as `Math.fround(Number(a))` does.
export function f32FromU64(a: vec2u): f32 {
  return f32FromF64(f64FromU64(a));
}

export function f32FromI64(a: vec2u): f32 {
  return f32FromF64(f64FromI64(a));
}

/** The whole part modulo 2⁶⁴. An infinity or a NaN gives 0. */
export function wrap64FromF64(a: vec2u): vec2u {
  return withSign64(shiftU64(significandOf(a), fieldOf(a) - WHOLE), a);
}

/** `a | 0`. */
export function toInt32F64(a: vec2u): i32 {
  return wrap64FromF64(a).x | 0;
}

// These four saturate. A NaN gives 0.
export function u64FromF64(a: vec2u): vec2u {
  if (isNegative(a) || isNaNF64(a)) return vec2u(0, 0);
  return fieldOf(a) < BIAS + 64 ? wrap64FromF64(a) : not64(vec2u(0, 0));
}

export function i64FromF64(a: vec2u): vec2u {
  if (isNaNF64(a)) return vec2u(0, 0);
  return fieldOf(a) < BIAS + 63 ? wrap64FromF64(a) : xor64(vec2u(0xffffffff, 0x7fffffff), signMask64(a));
}

export function u32FromF64(a: vec2u): u32 {
  return u32FromU64(u64FromF64(a));
}

export function i32FromF64(a: vec2u): i32 {
  return i32FromI64(i64FromF64(a));
}

export function indexFromF64(a: vec2u): i32 {
  return isNaNF64(a) ? -1 : i32FromF64(a);
}
