// WGSL's bit functions. A plain number carries no type, so outside a kernel it counts as an i32 only when negative.
import { lift, typed, type Unary } from './lift.js';
import type { f32, i32, u32 } from './scalars.js';
import type { IntegerVector, NumberVector, VecOf } from './vector-types.js';
import type { Operand } from './vector.js';

type OfBits = Unary<IntegerVector>;

type Bitcast<S> = {
  (x: number): S;
  <V extends NumberVector>(x: V): VecOf<V['__shape'][0], S>;
};

/** Like `lift`, for a function that is told whether its first argument is signed, and whose result is wrapped likewise. */
function liftBits<Lifted>(apply: (signed: boolean, ...components: number[]) => number): Lifted {
  return typed((x: Operand, ...rest: Operand[]): Operand => {
    const signed = typeof x === 'object' ? x.scalar === 'i32' : Number(x) < 0;
    const wrap = (bits: number): number => (signed ? bits | 0 : bits >>> 0);
    return lift<(...args: Operand[]) => Operand>((...components) => wrap(apply(signed, ...components)))(x, ...rest);
  });
}

const digitsOf = (x: number): string[] => [...(x >>> 0).toString(2).padStart(32, '0')];
const lowestSetBit = (x: number): number => 31 - Math.clz32(x & -x);
const fieldWidth = (offset: number, count: number): number => Math.min(count >>> 0, 32 - Math.min(offset >>> 0, 32));

/** How many bits are set. */
export const countOneBits: OfBits = /* @__PURE__ */ lift((x) => digitsOf(x).filter((digit) => digit === '1').length);
/** The zeros above the highest set bit: 32 for 0. */
export const countLeadingZeros: OfBits = /* @__PURE__ */ lift((x) => Math.clz32(x));
/** The zeros below the lowest set bit: 32 for 0. */
export const countTrailingZeros: OfBits = /* @__PURE__ */ lift((x) => (x === 0 ? 32 : lowestSetBit(x)));
/** The position of the highest set bit, or of the highest clear bit of a negative number. All ones if there is none. */
export const firstLeadingBit: OfBits = /* @__PURE__ */ liftBits((_, x) => 31 - Math.clz32(x < 0 ? ~x : x));
/** The position of the lowest set bit. All ones if there is none. */
export const firstTrailingBit: OfBits = /* @__PURE__ */ liftBits((_, x) => lowestSetBit(x));
/** The 32 bits in the opposite order. */
export const reverseBits: OfBits = /* @__PURE__ */ liftBits((_, x) => parseInt(digitsOf(x).reverse().join(''), 2));
/** `count` bits from `offset` up. An i32 extends the sign of the field. */
export const extractBits: {
  (x: number, offset: number, count: number): number;
  <V extends IntegerVector>(x: V, offset: number, count: number): V;
} = /* @__PURE__ */ liftBits((signed, x, offset, count) => {
  const width = fieldWidth(offset, count);
  if (width === 0) return 0;
  const raised = x << (32 - offset - width);
  return signed ? raised >> (32 - width) : raised >>> (32 - width);
});
/** Replaces `count` bits, from `offset` up, with the lowest of `bits`. */
export const insertBits: {
  (x: number, bits: number, offset: number, count: number): number;
  <V extends IntegerVector>(x: V, bits: V | number, offset: number, count: number): V;
} = /* @__PURE__ */ liftBits((_, x, bits, offset, count) => {
  const mask = (2 ** fieldWidth(offset, count) - 1) << offset;
  return (x & ~mask) | ((bits << offset) & mask);
});

const bitsOfFloat = (x: number): number => new Uint32Array(Float32Array.of(x).buffer)[0];

/** The f32 that has the bits of an integer. */
export const bitcastToF32: Bitcast<f32> = /* @__PURE__ */ lift(
  (x) => new Float32Array(Uint32Array.of(x).buffer)[0],
  'f32',
);
/** The bits of an f32, as an i32. */
export const bitcastToI32: Bitcast<i32> = /* @__PURE__ */ lift((x) => bitsOfFloat(x) | 0, 'i32');
/** The bits of an f32, as a u32. */
export const bitcastToU32: Bitcast<u32> = /* @__PURE__ */ lift(bitsOfFloat, 'u32');
