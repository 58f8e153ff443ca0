import type { ScalarKind } from '../core/format.js';
import { dataType, vectorLayout, type DataType, type Size } from './data-type.js';
import { saturateToI32, saturateToU32, type f16, type f32, type i32, type u32 } from './scalars.js';
import type { AnyVector, Bool2, Bool3, Bool4, Vec2, Vec3, Vec4 } from './vector-types.js';
import { isIntegerKind, vectorOf, type Component, type Operand } from './vector.js';

type One = number | boolean;
type Two = AnyVector<2>;
type Three = AnyVector<3>;

type Fill<V> = DataType<V> & {
  /** Zero, or one scalar in every component. */
  (all?: One): V;
};
type Make2<V> = {
  (x: One, y: One): V;
  (xy: Two): V;
} & Fill<V>;
type Make3<V> = {
  (x: One, y: One, z: One): V;
  (xy: Two, z: One): V;
  (x: One, yz: Two): V;
  (xyz: Three): V;
} & Fill<V>;
type Make4<V> = {
  (x: One, y: One, z: One, w: One): V;
  (xyz: Three, w: One): V;
  (x: One, yzw: Three): V;
  (xy: Two, zw: Two): V;
  (xy: Two, z: One, w: One): V;
  (x: One, yz: Two, w: One): V;
  (x: One, y: One, zw: Two): V;
  (xyzw: AnyVector<4>): V;
} & Fill<V>;

function componentsOf(part: Operand, scalar: ScalarKind): Component[] {
  if (typeof part !== 'object') return [part];
  if (!isIntegerKind(scalar) || isIntegerKind(part.scalar)) return [...part];
  return Array.from(part, Number).map(scalar === 'i32' ? saturateToI32 : saturateToU32);
}

function vectorType<Make>(scalar: ScalarKind, size: Size): Make {
  const make = (...parts: Operand[]): unknown => {
    // Reading a buffer takes this path for every element.
    if (parts.length === size && parts.every((part) => typeof part !== 'object')) return vectorOf(scalar, parts);
    const components = parts.flatMap((part) => componentsOf(part, scalar));
    if (components.length <= 1) return vectorOf(scalar, new Array<Component>(size).fill(components[0] ?? 0));
    if (components.length === size) return vectorOf(scalar, components);
    throw new TypeError(`A vector of ${size} components cannot be made from ${components.length}`);
  };
  return Object.assign(make, dataType(vectorLayout(scalar, size))) as Make;
}

export type vec2f = Vec2<f32>;
/** Two f32. */
export const vec2f: Make2<vec2f> = /* @__PURE__ */ vectorType('f32', 2);
export type vec3f = Vec3<f32>;
/** Three f32. */
export const vec3f: Make3<vec3f> = /* @__PURE__ */ vectorType('f32', 3);
export type vec4f = Vec4<f32>;
/** Four f32. */
export const vec4f: Make4<vec4f> = /* @__PURE__ */ vectorType('f32', 4);

export type vec2h = Vec2<f16>;
/** Two f16. */
export const vec2h: Make2<vec2h> = /* @__PURE__ */ vectorType('f16', 2);
export type vec3h = Vec3<f16>;
/** Three f16. */
export const vec3h: Make3<vec3h> = /* @__PURE__ */ vectorType('f16', 3);
export type vec4h = Vec4<f16>;
/** Four f16. */
export const vec4h: Make4<vec4h> = /* @__PURE__ */ vectorType('f16', 4);

export type vec2i = Vec2<i32>;
/** Two i32. */
export const vec2i: Make2<vec2i> = /* @__PURE__ */ vectorType('i32', 2);
export type vec3i = Vec3<i32>;
/** Three i32. */
export const vec3i: Make3<vec3i> = /* @__PURE__ */ vectorType('i32', 3);
export type vec4i = Vec4<i32>;
/** Four i32. */
export const vec4i: Make4<vec4i> = /* @__PURE__ */ vectorType('i32', 4);

export type vec2u = Vec2<u32>;
/** Two u32. */
export const vec2u: Make2<vec2u> = /* @__PURE__ */ vectorType('u32', 2);
export type vec3u = Vec3<u32>;
/** Three u32. */
export const vec3u: Make3<vec3u> = /* @__PURE__ */ vectorType('u32', 3);
export type vec4u = Vec4<u32>;
/** Four u32. */
export const vec4u: Make4<vec4u> = /* @__PURE__ */ vectorType('u32', 4);

export type vec2b = Bool2;
/** Two booleans. */
export const vec2b: Make2<vec2b> = /* @__PURE__ */ vectorType('bool', 2);
export type vec3b = Bool3;
/** Three booleans. */
export const vec3b: Make3<vec3b> = /* @__PURE__ */ vectorType('bool', 3);
export type vec4b = Bool4;
/** Four booleans. */
export const vec4b: Make4<vec4b> = /* @__PURE__ */ vectorType('bool', 4);
