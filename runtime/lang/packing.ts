// WGSL's packing functions. The first component takes the lowest bits.
import type { ScalarKind } from '../core/format.js';
import { fromHalfBits, toHalfBits } from './half.js';
import { typed } from './lift.js';
import type { i32, u32 } from './scalars.js';
import { sumOf, vectorOf, type Vector } from './vector.js';
import type { vec2f, vec4f, vec4i, vec4u } from './vectors.js';

type Pack<V> = (v: V) => u32;
type Unpack<V> = (packed: number) => V;

const within = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

function packing<V>(bits: number, encode: (x: number) => number): Pack<V> {
  const place = (x: unknown, index: number): number => (encode(Number(x)) & ((1 << bits) - 1)) << (index * bits);
  return typed((v: Vector) => Array.from(v, place).reduce((packed, field) => packed | field) >>> 0);
}

function fieldsOf(packed: number, bits: number, signed: boolean): number[] {
  return Array.from({ length: 32 / bits }, (_, index) => {
    const raised = packed << (32 - (index + 1) * bits);
    return signed ? raised >> (32 - bits) : raised >>> (32 - bits);
  });
}

function unpacking<V>(scalar: ScalarKind, bits: number, signed: boolean, decode = (x: number): number => x): Unpack<V> {
  return (packed) => vectorOf(scalar, fieldsOf(packed, bits, signed).map(decode)) as V;
}

function dotOfBytes(a: number, b: number, signed: boolean): number {
  return sumOf(vectorOf('i32', fieldsOf(a, 8, signed)).mul(vectorOf('i32', fieldsOf(b, 8, signed))));
}

/** Four floats, clamped from 0 to 1, in 8 bits each. */
export const pack4x8unorm: Pack<vec4f> = /* @__PURE__ */ packing(8, (x) => Math.round(within(x, 0, 1) * 255));
/** Undoes `pack4x8unorm`. */
export const unpack4x8unorm: Unpack<vec4f> = /* @__PURE__ */ unpacking('f32', 8, false, (x) => x / 255);
/** Four floats, clamped from −1 to 1, in 8 bits each. */
export const pack4x8snorm: Pack<vec4f> = /* @__PURE__ */ packing(8, (x) => Math.round(within(x, -1, 1) * 127));
/** Undoes `pack4x8snorm`. */
export const unpack4x8snorm: Unpack<vec4f> = /* @__PURE__ */ unpacking('f32', 8, true, (x) => Math.max(x / 127, -1));
/** Two floats, clamped from 0 to 1, in 16 bits each. */
export const pack2x16unorm: Pack<vec2f> = /* @__PURE__ */ packing(16, (x) => Math.round(within(x, 0, 1) * 65535));
/** Undoes `pack2x16unorm`. */
export const unpack2x16unorm: Unpack<vec2f> = /* @__PURE__ */ unpacking('f32', 16, false, (x) => x / 65535);
/** Two floats, clamped from −1 to 1, in 16 bits each. */
export const pack2x16snorm: Pack<vec2f> = /* @__PURE__ */ packing(16, (x) => Math.round(within(x, -1, 1) * 32767));
/** Undoes `pack2x16snorm`. */
export const unpack2x16snorm: Unpack<vec2f> = /* @__PURE__ */ unpacking('f32', 16, true, (x) =>
  Math.max(x / 32767, -1),
);
/** Two floats as halves. */
export const pack2x16float: Pack<vec2f> = /* @__PURE__ */ packing(16, toHalfBits);
/** Undoes `pack2x16float`. */
export const unpack2x16float: Unpack<vec2f> = /* @__PURE__ */ unpacking('f32', 16, false, fromHalfBits);
/** The lowest byte of each component. */
export const pack4xI8: Pack<vec4i> = /* @__PURE__ */ packing(8, (x) => x);
/** Each component, clamped from −128 to 127, as a byte. */
export const pack4xI8Clamp: Pack<vec4i> = /* @__PURE__ */ packing(8, (x) => within(x, -128, 127));
/** Four signed bytes. */
export const unpack4xI8: Unpack<vec4i> = /* @__PURE__ */ unpacking('i32', 8, true);
/** The dot product of two words of four signed bytes. */
export const dot4I8Packed = (a: number, b: number): i32 => dotOfBytes(a, b, true);
/** The lowest byte of each component. */
export const pack4xU8: Pack<vec4u> = /* @__PURE__ */ packing(8, (x) => x);
/** Each component, clamped from 0 to 255, as a byte. */
export const pack4xU8Clamp: Pack<vec4u> = /* @__PURE__ */ packing(8, (x) => within(x, 0, 255));
/** Four unsigned bytes. */
export const unpack4xU8: Unpack<vec4u> = /* @__PURE__ */ unpacking('u32', 8, false);
/** The dot product of two words of four unsigned bytes. */
export const dot4U8Packed = (a: number, b: number): u32 => dotOfBytes(a, b, false);
