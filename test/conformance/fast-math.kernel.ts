import {
  globalId,
  kernel,
  struct,
  type f32,
  type Texture2D,
  type Texture3D,
  type vec2f,
  type vec3f,
  type vec4f,
} from 'typekernel';

export const functions = (x: f32) => ({
  sin: Math.sin(3 * x),
  cos: Math.cos(3 * x),
  tan: Math.tan(x),
  asin: Math.asin(x),
  acos: Math.acos(x),
  atan: Math.atan(5 * x),
  atan2: Math.atan2(x, x * x - 2),
  sinh: Math.sinh(5 * x),
  tanh: Math.tanh(200 * x),
  asinh: Math.asinh(5 * x),
  acosh: Math.acosh(3 + x),
  atanh: Math.atanh(x * 0.9),
});
export interface Angles {
  sin: f32;
  cos: f32;
  tan: f32;
  asin: f32;
  acos: f32;
  atan: f32;
  atan2: f32;
  sinh: f32;
  tanh: f32;
  asinh: f32;
  acosh: f32;
  atanh: f32;
}
export const Angles = struct<Angles>();
export const angles = kernel({ fastMath: true }, (input: readonly f32[], out: Angles[]) => {
  out[globalId.x] = functions(input[globalId.x]);
});

export const powersOf = (x: f32, n: f32) => ({
  log: Math.log(11 + x),
  log2: Math.log2(11 + x),
  log10: Math.log10(11 + x),
  log1p: Math.log1p(Math.abs(x)),
  expm1: Math.expm1(x),
  cbrt: Math.cbrt(x),
  hypot: Math.hypot(x, n),
  whole: x ** n,
  cube: x ** 3,
  gamma: Math.abs(x) ** 2.2,
  round: Math.round(n + 0.5),
});
export interface Powers {
  log: f32;
  log2: f32;
  log10: f32;
  log1p: f32;
  expm1: f32;
  cbrt: f32;
  hypot: f32;
  whole: f32;
  cube: f32;
  gamma: f32;
  round: f32;
}
export const Powers = struct<Powers>();
export const powers = kernel({ fastMath: true }, (input: readonly vec2f[], out: Powers[]) => {
  out[globalId.x] = powersOf(input[globalId.x].x, input[globalId.x].y);
});

export const sampleFlat = kernel({ fastMath: true }, (texture: Texture2D, at: readonly vec2f[], out: vec4f[]) => {
  const uv = at[globalId.x];
  out[4 * globalId.x] = texture.sample(uv);
  out[4 * globalId.x + 1] = texture.sample(uv, { filter: 'nearest', address: 'repeat' });
  out[4 * globalId.x + 2] = texture.sample(uv, { address: 'repeat' });
  out[4 * globalId.x + 3] = texture.sample(uv, { address: 'mirror' });
});

export const sampleSolid = kernel({ fastMath: true }, (texture: Texture3D, at: readonly vec3f[], out: vec4f[]) => {
  out[globalId.x] = texture.sample(at[globalId.x], { address: 'mirror' });
});

/** Two textures, in a loop and a branch that threads take differently, beside a load and the size. */
export const blend = kernel({ fastMath: true }, (a: Texture2D, b: Texture2D, at: readonly vec2f[], out: vec4f[]) => {
  const i = globalId.x;
  let sum = a.load(a.size.sub(1));
  for (let k = 0; k < i % 3; k++)
    sum = sum.add(k === 0 ? a.sample(at[i + k]) : b.sample(at[i + k]).sub(a.sample(at[i])));
  out[i] = sum;
});
