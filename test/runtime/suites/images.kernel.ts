import { globalId, kernel, vec2f, type f32, type Image2D, type Texture2D } from 'typekernel';

export const halve = kernel((from: Texture2D, to: Image2D<'r32float'>) => {
  to.store(globalId.xy, from.load(globalId.xy.mul(2)).add(100));
});

export const redAtLevel = kernel((image: Texture2D, level: f32, out: f32[]) => {
  out[0] = image.sampleLevel(vec2f(0), level).x;
});

export const fromLastLevel = kernel((from: Texture2D, to: Image2D<'r32float'>) => {
  to.store(globalId.xy, from.load(globalId.xy, from.levels - 1));
});

export const brighten = kernel((image: Image2D<'rgba8unorm'>) => {
  image.store(globalId.xy, image.load(globalId.xy).add(0.2));
});
