// Math's trigonometry on doubles.
import type { i32, u32 } from '../scalars.js';
import { vec2u, vec4u } from '../vectors.js';
import { isFiniteF64, isNaNF64 } from './double-order.js';
import { fieldOf, NOT_A_NUMBER, ONE, significandOf, signOf, sizeOf, WHOLE } from './double-parts.js';
import {
  constant,
  extend,
  isSmaller,
  minus,
  MINUS,
  normalised,
  over,
  plus,
  root,
  scaled,
  signed,
  times,
  toDouble,
  UNIT,
  type Extended,
} from './extended.js';
import { add128, multiply128, shift128, withSign128 } from './integers-128.js';
import { isZero64, leadingZeros64, multiplyHighU64 } from './integers.js';
import { arctangentSeries, sineSeries } from './series.js';

const HALF_PI: Extended = constant(0xc90fdaa2, 0x2168c235, 0);
const TAN_EIGHTH_PI: Extended = constant(0xd413cccf, 0, -2);
/** The high word of a double just below π/4. */
const BELOW_QUARTER_PI = 0x3fe921fb;

/** 2/π, with two words before the point and enough after it for the largest double. */
const TWO_OVER_PI: readonly u32[] = [
  0, 0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a,
  0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
  0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf,
  0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08,
  0x56033046, 0xfc7b6bab,
];

/** 64 bits of that table, from a bit on. */
function twoOverPiFrom(bit: i32): vec2u {
  const word = bit >> 5;
  return shift128(vec4u(0, TWO_OVER_PI[word + 2], TWO_OVER_PI[word + 1], TWO_OVER_PI[word]), bit & 31).zw;
}

/** The angle `quadrant · π/2 + rest`, less whole circles. */
interface Reduced {
  readonly quadrant: i32;
  readonly rest: Extended;
}

/** Of the size of a finite number. As Payne and Hanek do, it leaves out the bits of 2/π that give only whole circles. */
function reduce(a: vec2u): Reduced {
  if (sizeOf(a) < BELOW_QUARTER_PI) return { quadrant: 0, rest: signed(extend(a), 0) };
  const bit = fieldOf(a) - WHOLE + 62;
  const significand = significandOf(a);
  // Two bits before the point, and 126 after it. No double is so near a multiple of π/2 that more than 62 are zero.
  const quadrants = add128(
    multiply128(vec4u(significand, 0, 0), vec4u(twoOverPiFrom(bit + 64), twoOverPiFrom(bit))),
    vec4u(multiplyHighU64(significand, twoOverPiFrom(bit + 128)), 0, 0),
  );
  const fraction = shift128(quadrants, 2);
  const size = withSign128(fraction, fraction.w);
  const zeros = leadingZeros64(size.zw) | 0;
  const rest = normalised(signOf(fraction.zw), -1 - zeros, shift128(size, zeros).zw);
  return { quadrant: ((quadrants.w >>> 30) + (fraction.w >>> 31)) | 0, rest: times(rest, HALF_PI) };
}

function sine(quadrant: i32, rest: Extended): Extended {
  const odd = ~quadrant & 1;
  const value = times(odd === 1 ? rest : UNIT, sineSeries(signed(times(rest, rest), MINUS), odd));
  return signed(value, value.sign ^ ((quadrant & 2) << 30));
}

/** For a function that is odd, and was worked out for the size of `a`. */
function mirrored(value: Extended, a: vec2u): vec2u {
  return toDouble(signed(value, value.sign ^ signOf(a)));
}

export function sinF64(a: vec2u): vec2u {
  if (!isFiniteF64(a)) return vec2u(0, NOT_A_NUMBER);
  const { quadrant, rest } = reduce(a);
  return mirrored(sine(quadrant, rest), a);
}

export function cosF64(a: vec2u): vec2u {
  if (!isFiniteF64(a)) return vec2u(0, NOT_A_NUMBER);
  const { quadrant, rest } = reduce(a);
  return toDouble(sine(quadrant + 1, rest));
}

export function tanF64(a: vec2u): vec2u {
  if (!isFiniteF64(a)) return vec2u(0, NOT_A_NUMBER);
  const { quadrant, rest } = reduce(a);
  return mirrored(over(sine(quadrant, rest), sine(quadrant + 1, rest)), a);
}

/** Of the point (x, y), from −π to π. */
function angle(y: Extended, x: Extended): vec2u {
  const isSteep = isSmaller(x, y);
  const short = signed(isSteep ? x : y, 0);
  // At the origin the slope counts as zero.
  const long = signed(isSteep ? y : isZero64(x.bits) ? UNIT : x, 0);
  const isDiagonal = isSmaller(times(long, TAN_EIGHTH_PI), short);
  const slope = over(isDiagonal ? minus(short, long) : short, isDiagonal ? plus(short, long) : long);
  let size = times(slope, arctangentSeries(signed(times(slope, slope), MINUS)));
  if (isDiagonal) size = plus(scaled(HALF_PI, -1), size);
  if (isSteep) size = minus(HALF_PI, size);
  if (x.sign !== 0) size = minus(scaled(HALF_PI, 1), size);
  return toDouble(signed(size, y.sign));
}

/** An infinity must dwarf the largest double. */
function coordinate(a: vec2u): Extended {
  return scaled(extend(a), isFiniteF64(a) ? 0 : 2000);
}

export function atan2F64(y: vec2u, x: vec2u): vec2u {
  return isNaNF64(y) || isNaNF64(x) ? vec2u(0, NOT_A_NUMBER) : angle(coordinate(y), coordinate(x));
}

export function atanF64(a: vec2u): vec2u {
  return isNaNF64(a) ? a : angle(extend(a), UNIT);
}

/** The other side of a right triangle whose longest side is 1. */
function otherSide(side: Extended): Extended {
  return root(times(minus(UNIT, side), plus(UNIT, side)));
}

export function asinF64(a: vec2u): vec2u {
  return sizeOf(a) > ONE ? vec2u(0, NOT_A_NUMBER) : angle(extend(a), otherSide(extend(a)));
}

export function acosF64(a: vec2u): vec2u {
  return sizeOf(a) > ONE ? vec2u(0, NOT_A_NUMBER) : angle(otherSide(extend(a)), extend(a));
}
