// Each helper gives one struct of results. The cases call the same helpers as plain JavaScript for the right values.
import * as tk from 'typekernel';
import { f32, globalId, i32, kernel, struct, u32, vec2f, vec3f, vec4i, vec4u } from 'typekernel';
import type { mat4x4f, vec2i, vec2u, vec3i, vec3u, vec4f } from 'typekernel';

// ---- WGSL's functions of floats

export function exactFloats(v: vec3f) {
  const { x, y, z } = v;
  return {
    floor: tk.floor(v),
    ceil: tk.ceil(v),
    trunc: tk.trunc(v),
    round: tk.round(v),
    abs: tk.abs(v),
    sign: tk.sign(v),
    saturate: tk.saturate(v),
    min: tk.min(v, 1),
    max: tk.max(v, v.zxy),
    clamp: tk.clamp(v, -1, 2),
    step: tk.step(0.5, v),
    clampEitherWay: tk.clamp(x, y, z),
    clampReversed: tk.clamp(x, 2, 1),
    mathRound: Math.round(x),
    ldexp: tk.ldexp(v, tk.vec3i(3, -4, 0)),
    half: tk.quantizeToF16(v),
    picked: tk.select(v, v.neg(), v.lt(0)),
    anyNegative: tk.any(v.lt(0)),
    allNegative: tk.all(v.lt(0)),
    anyOfOne: tk.any(x < 0),
    allOfOne: tk.all(x < 0),
  };
}
export const ExactFloats = struct<ReturnType<typeof exactFloats>>();
export const exactFloatFunctions = kernel((input: readonly vec3f[], out: ReturnType<typeof exactFloats>[]) => {
  out[globalId.x] = exactFloats(input[globalId.x]);
});

export function floatParts(v: vec2f) {
  const [split, scaled] = [tk.modf(v), tk.frexp(v)];
  return {
    fract: split.fract,
    whole: split.whole,
    fraction: scaled.fract,
    exponent: scaled.exp,
    scalarFract: tk.modf(v.x).fract,
    scalarExponent: tk.frexp(v.y).exp,
    rebuilt: tk.ldexp(scaled.fract, scaled.exp),
  };
}
export const FloatParts = struct<ReturnType<typeof floatParts>>();
export const floatPartFunctions = kernel((input: readonly vec2f[], out: ReturnType<typeof floatParts>[]) => {
  out[globalId.x] = floatParts(input[globalId.x]);
});

/** Both components lie between −1 and 1, and neither is 0. */
export function roughFloats(v: vec2f) {
  return {
    sin: tk.sin(v.mul(3)),
    cos: tk.cos(v.mul(3)),
    tan: tk.tan(v.mul(0.7)),
    asin: tk.asin(v),
    acos: tk.acos(v),
    atan: tk.atan(v.mul(5)),
    atan2: tk.atan2(v, v.yx),
  };
}
export const RoughFloats = struct<ReturnType<typeof roughFloats>>();
export const trigonometricFunctions = kernel((input: readonly vec2f[], out: ReturnType<typeof roughFloats>[]) => {
  out[globalId.x] = roughFloats(input[globalId.x]);
});

export function closeFloats(v: vec2f) {
  const positive = v.add(1).mul(4);
  return {
    sinh: tk.sinh(v),
    cosh: tk.cosh(v),
    tanh: tk.tanh(v.mul(vec2f(2, 500))),
    asinh: tk.asinh(v),
    acosh: tk.acosh(positive.add(1.5)),
    atanh: tk.atanh(v),
    exp: tk.exp(positive),
    exp2: tk.exp2(positive),
    log: tk.log(positive),
    log2: tk.log2(positive),
    sqrt: tk.sqrt(positive),
    inverseSqrt: tk.inverseSqrt(positive),
    pow: tk.pow(positive, v),
    fract: tk.fract(v),
    degrees: tk.degrees(v),
    radians: tk.radians(v),
    mix: tk.mix(v, positive, v.x),
    fma: tk.fma(v, positive, v.yx),
    rising: tk.smoothstep(-0.5, 0.75, v),
    falling: tk.smoothstep(0.75, -0.5, v.x),
  };
}
export const CloseFloats = struct<ReturnType<typeof closeFloats>>();
export const closeFloatFunctions = kernel((input: readonly vec2f[], out: ReturnType<typeof closeFloats>[]) => {
  out[globalId.x] = closeFloats(input[globalId.x]);
});

export function geometry(m: mat4x4f) {
  const [a, b, c] = [m[0].xyz, m[1].xyz, m[2].xyz];
  return {
    dot: tk.dot(m[0], m[1]),
    cross: tk.cross(a, b),
    length: tk.length(a),
    scalarLength: tk.length(a.x),
    distance: tk.distance(a.xy, b.xy),
    scalarDistance: tk.distance(a.x, b.x),
    normalize: tk.normalize(m[3]),
    reflect: tk.reflect(a, tk.normalize(b)),
    refract: tk.refract(tk.normalize(a), tk.normalize(b), 0.7),
    totalReflection: tk.refract(tk.normalize(a), tk.normalize(b), 40),
    faceForward: tk.faceForward(a, b, c),
    determinant2: tk.determinant(tk.mat2x2f(a.xy, b.xy)),
    determinant3: tk.determinant(tk.mat3x3f(a, b, c)),
    determinant4: tk.determinant(m),
    transposed: tk.transpose(tk.mat2x3f(a, b)),
  };
}
export const Geometry = struct<ReturnType<typeof geometry>>();
export const geometricFunctions = kernel((input: readonly mat4x4f[], out: ReturnType<typeof geometry>[]) => {
  out[globalId.x] = geometry(input[globalId.x]);
});

// ---- Math

export function angles(x: f32) {
  return {
    sin: Math.sin(x),
    cos: Math.cos(x),
    atan: Math.atan(x),
    tanh: Math.tanh(x),
    asinh: Math.asinh(x),
    cbrt: Math.cbrt(x),
  };
}
export const Angles = struct<ReturnType<typeof angles>>();
export const mathOfAnySize = kernel((input: readonly f32[], out: ReturnType<typeof angles>[]) => {
  out[globalId.x] = angles(input[globalId.x]);
});

/** Dividing by x shows the digits that a result keeps near zero. */
export function nearZero(x: f32) {
  return {
    sin: Math.sin(x) / x,
    tan: Math.tan(x) / x,
    asin: Math.asin(x) / x,
    atan: Math.atan(x) / x,
    sinh: Math.sinh(x) / x,
    tanh: Math.tanh(x) / x,
    asinh: Math.asinh(x) / x,
    atanh: Math.atanh(x) / x,
    log1p: Math.log1p(x) / x,
    expm1: Math.expm1(x) / x,
    hypot: Math.hypot(x, 2 * x) / x,
    acos: Math.acos(x),
    acosh: Math.acosh(f32(1 / Math.abs(x))),
    log10: Math.log10(Math.abs(x)),
  };
}
export const NearZero = struct<ReturnType<typeof nearZero>>();
export const mathNearZero = kernel((input: readonly f32[], out: ReturnType<typeof nearZero>[]) => {
  out[globalId.x] = nearZero(input[globalId.x]);
});

export const mathOfTwo = kernel((input: readonly vec2f[], angle: f32[], hypot: f32[]) => {
  const { x, y } = input[globalId.x];
  angle[globalId.x] = Math.atan2(y, x);
  hypot[globalId.x] = Math.hypot(x, y);
});

export const powers = kernel((input: readonly vec2f[], out: f32[]) => {
  out[globalId.x] = input[globalId.x].x ** input[globalId.x].y;
});

export const wholeLogarithms = kernel((input: readonly vec2f[], out: vec2f[]) => {
  out[globalId.x] = vec2f(Math.log10(input[globalId.x].x), Math.log2(input[globalId.x].y));
});

// ---- Operators and conversions

export const remainders = kernel((input: readonly vec2f[], out: vec3f[]) => {
  const v = input[globalId.x];
  out[globalId.x] = vec3f(v.x % v.y, v.mod(v.yx));
});

export function conversions(x: f32) {
  return {
    signed: i32(x),
    unsigned: u32(x),
    wrapped: i32(x | 0),
    vector: tk.vec2i(vec2f(x, -x)),
    bits: tk.bitcastToI32(x),
  };
}
export const Conversions = struct<ReturnType<typeof conversions>>();
export const convertFloats = kernel((input: readonly f32[], out: ReturnType<typeof conversions>[]) => {
  out[globalId.x] = conversions(input[globalId.x]);
});

export const divideSigned = kernel((input: readonly vec2i[], scalars: vec4i[], vectors: vec4i[]) => {
  const v = input[globalId.x];
  scalars[globalId.x] = vec4i((v.x / v.y) | 0, Math.floor(v.x / v.y), Math.ceil(v.x / v.y), v.x % v.y);
  vectors[globalId.x] = vec4i(v.div(v.yx), v.mod(v.yx));
});

export const divideUnsigned = kernel((input: readonly vec2u[], scalars: vec4u[], vectors: vec4u[]) => {
  const v = input[globalId.x];
  scalars[globalId.x] = vec4u(Math.trunc(v.x / v.y), Math.floor(v.x / v.y), Math.ceil(v.x / v.y), v.x % v.y);
  vectors[globalId.x] = vec4u(v.div(v.yx), v.mod(v.yx));
});

// ---- Integers and bits

export function integers<V extends vec3i | vec3u>(v: V, other: V, field: vec2u) {
  return {
    ones: tk.countOneBits(v),
    leadingZeros: tk.countLeadingZeros(v),
    trailingZeros: tk.countTrailingZeros(v),
    leading: tk.firstLeadingBit(v),
    trailing: tk.firstTrailingBit(v),
    reversed: tk.reverseBits(v),
    extracted: tk.extractBits(v, field.x, field.y),
    pastTheEnd: tk.extractBits(v, 28, 10),
    inserted: tk.insertBits(v, other, field.x, field.y),
    abs: tk.abs(v),
    sign: tk.sign(v),
    min: tk.min(v, other),
    max: tk.max(v, other),
    clamp: tk.clamp(v, other, 1000),
  };
}
type Signed = ReturnType<typeof integers<vec3i>>;
type Unsigned = ReturnType<typeof integers<vec3u>>;
export const Signed = struct<Signed>();
export const Unsigned = struct<Unsigned>();

export const signedFunctions = kernel(
  (input: readonly vec3i[], fields: readonly vec2u[], out: Signed[], dots: i32[]) => {
    const v = input[globalId.x];
    out[globalId.x] = integers(v, v.yzx, fields[globalId.x]);
    dots[globalId.x] = tk.dot(v, v.yzx) + tk.firstLeadingBit(v.x) + tk.countOneBits(v.y);
  },
);

export const unsignedFunctions = kernel(
  (input: readonly vec3u[], fields: readonly vec2u[], out: Unsigned[], dots: u32[]) => {
    const v = input[globalId.x];
    out[globalId.x] = integers(v, v.yzx, fields[globalId.x]);
    dots[globalId.x] = tk.dot(v, v.yzx) + tk.firstLeadingBit(v.x) + tk.countOneBits(v.y);
  },
);

export function packed(v: vec4f) {
  const whole = vec4i(v.mul(256));
  return {
    unorm8: tk.pack4x8unorm(v),
    snorm8: tk.pack4x8snorm(v),
    unorm16: tk.pack2x16unorm(v.xy),
    snorm16: tk.pack2x16snorm(v.zw),
    halves: tk.pack2x16float(v.xy),
    signed: tk.pack4xI8(whole),
    signedClamped: tk.pack4xI8Clamp(whole),
    unsigned: tk.pack4xU8(vec4u(whole)),
    unsignedClamped: tk.pack4xU8Clamp(vec4u(whole)),
    bits: tk.bitcastToU32(v),
    again: tk.bitcastToF32(tk.bitcastToU32(v)),
    negated: tk.bitcastToF32(tk.bitcastToI32(v.x) ^ (1 << 31)),
  };
}
export const Packed = struct<ReturnType<typeof packed>>();
export const packing = kernel((input: readonly vec4f[], out: ReturnType<typeof packed>[]) => {
  out[globalId.x] = packed(input[globalId.x]);
});

export function unpacked(word: u32) {
  return {
    unorm8: tk.unpack4x8unorm(word),
    snorm8: tk.unpack4x8snorm(word),
    unorm16: tk.unpack2x16unorm(word),
    snorm16: tk.unpack2x16snorm(word),
    halves: tk.bitcastToU32(tk.unpack2x16float(word & 0xfbfffbff)),
    signed: tk.unpack4xI8(word),
    unsigned: tk.unpack4xU8(word),
    signedDot: tk.dot4I8Packed(word, 0x80ff017f),
    unsignedDot: tk.dot4U8Packed(word, 0x80ff017f),
  };
}
export const Unpacked = struct<ReturnType<typeof unpacked>>();
export const unpacking = kernel((input: readonly u32[], out: ReturnType<typeof unpacked>[]) => {
  out[globalId.x] = unpacked(input[globalId.x]);
});
