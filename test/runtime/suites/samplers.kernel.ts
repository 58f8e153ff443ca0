import {
  globalId,
  kernel,
  vec2f,
  vec3f,
  vec4f,
  type f32,
  type Image2D,
  type Texture2D,
  type Texture3D,
} from 'typekernel';

export const sampleMiddle = kernel({ fastMath: true }, (texture: Texture2D, out: f32[]) => {
  out[0] = texture.sample(vec2f(0.5, 0.5)).x;
});

export const sampleCentre = kernel({ fastMath: true }, (texture: Texture3D, out: f32[]) => {
  out[0] = texture.sample(vec3f(0.5)).x;
});

export const logMiddle = kernel({ fastMath: true }, (texture: Texture2D, out: f32[]) => {
  out[0] = texture.sample(vec2f(0.5, 0.5)).x;
  console.log('middle', out[0]);
});

export const paint = kernel((image: Image2D<'rgba16float'>, base: f32) => {
  image.store(globalId.xy, vec4f(base + globalId.x));
});
