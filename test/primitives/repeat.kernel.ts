import { globalId, kernel, localIndex, shared, vec4f, workgroupBarrier, type Image2D, type u32 } from 'typekernel';

export const increment = kernel((counters: u32[]) => {
  counters[globalId.x]++;
});

export const reaches = kernel((counter: readonly u32[], flag: u32[], goal: u32) => {
  flag[globalId.x] = counter[0] >= goal ? 256 : 0;
});

/** Each of two threads takes the other's number, and adds to its texel. */
export const trade = kernel({ workgroupSize: 2 }, (from: readonly u32[], to: u32[], image: Image2D<'rgba32float'>) => {
  const offers = shared<u32>(2);
  offers[localIndex] = from[localIndex];
  workgroupBarrier();
  to[localIndex] += offers[1 - localIndex];
  image.store(globalId.xy, image.load(globalId.xy).add(vec4f(1)));
});

export const paint = kernel((colours: Image2D<'rgba8unorm-srgb'>, grey: Image2D<'r8unorm'>) => {
  colours.store(globalId.xy, vec4f(1));
  grey.store(globalId.xy, vec4f(1));
});

export const brighten = kernel((from: Image2D<'rgba8uint'>, to: Image2D<'rgba8uint'>) => {
  to.store(globalId.xy, from.load(globalId.xy).add(1));
});

export const stumbles = kernel((flag: u32[], typekernel_gate: u32) => {
  flag[0] = typekernel_gate;
  if (globalId.x === 0) throw new Error('stumbled');
});
