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
} from 'typekernel';

export const roundToHalf = kernel((input: readonly f32[], out: f32[]) => {
  out[globalId.x] = f16(input[globalId.x]);
});

export const halfArithmetic = kernel((input: readonly f16[], out: f16[], scale: f16) => {
  const x = input[globalId.x];
  out[globalId.x] = Math.max(x * scale - 1, -4) + Math.abs(x) / 2;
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
