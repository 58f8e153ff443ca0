import {
  dot,
  f16,
  globalId,
  kernel,
  localIndex,
  mat2x2h,
  shared,
  struct,
  vec2h,
  vec3h,
  workgroupBarrier,
  type f32,
  type f64,
} from 'typekernel';

export const roundToHalf = kernel((input: readonly f32[], out: f32[]) => {
  out[globalId.x] = f16(input[globalId.x]);
});

export const roundsDoubles = kernel((input: readonly f64[], stored: f16[], out: f32[]) => {
  const i = globalId.x;
  stored[i] = input[i];
  out[2 * i] = f16(input[i]);
  out[2 * i + 1] = vec2h(0, input[i] * 2).y;
});

export const halfArithmetic = kernel((input: readonly f16[], out: f16[], scale: f16) => {
  const x = input[globalId.x];
  out[globalId.x] = Math.max(x * scale - 1, -4) + Math.abs(x) / 2;
});

const square = (x: f16) => x * x;

/** Every product is past the largest f16. */
export const feedsFloats = kernel((input: readonly f16[], pairs: readonly vec2h[], out: f32[]) => {
  let sum = 0;
  let least = 1e9;
  for (const v of input) {
    sum += v * v;
    least = Math.min(least, v * v);
  }
  const v = input[0];
  out[0] = sum;
  out[1] = least;
  out[2] = square(v);
  out[3] = v * 100000;
  out[4] = dot(pairs[0], pairs[0]);
  out[5] = pairs[0].mul(v).y;
  out[6] = pairs[0].mul(4097).x;
  out[7] = v * 70000 > 3e7 ? 1 : 0;
  out[8] = (v > 0 ? v : 100001) + (v < 0 ? v : 100001);
  out[10] = f16(v * 0.1 + 0.001) + vec2h(v * 0.1 + 0.001).x;
  out[9] = v ** 3 > 2.6e7 && v ** 3 < 2.8e7 ? 1 : 0;
});

export const movesHalves = kernel((from: readonly f16[], to: f16[], wide: f32[]) => {
  to[to.length - 1 - globalId.x] = from[globalId.x];
  wide[globalId.x] = from[globalId.x];
});

export interface Sprite {
  size: f16;
  at: vec3h;
  weight: f32;
}
export const Sprite = struct<Sprite>();

export const halfStructs = kernel({ workgroupSize: 2 }, (sprites: Sprite[]) => {
  const sizes = shared<f16>(2);
  const sprite = sprites[globalId.x];
  sizes[localIndex] = sprite.size;
  workgroupBarrier();
  const turned = mat2x2h(vec2h(0, 1), vec2h(-1, 0)).mul(sprite.at.xy);
  sprite.weight += dot(sprite.at, sprite.at);
  sprite.at = vec3h(turned, sprite.at.z).mul(sprite.size);
  sprite.size = sizes[1 - localIndex];
});
