import { globalId, kernel, vec2f, type f32 } from 'typekernel';

export const sineAndCosine = kernel((input: readonly f32[], out: vec2f[]) => {
  out[globalId.x] = vec2f(Math.sin(input[globalId.x]), Math.cos(input[globalId.x]));
});

export const tangent = kernel((input: readonly f32[], out: f32[]) => {
  out[globalId.x] = Math.tan(input[globalId.x]);
});

/** Where a function peaks it is exactly 1 or −1. */
export const peaks = kernel((input: readonly f32[], out: vec2f[]) => {
  const [sine, cosine] = [Math.sin(input[globalId.x]), Math.cos(input[globalId.x])];
  out[globalId.x] = vec2f(Math.abs(sine) > 0.5 ? sine : 0, Math.abs(cosine) > 0.5 ? cosine : 0);
});
