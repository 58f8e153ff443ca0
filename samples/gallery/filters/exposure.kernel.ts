import { clamp, dot, globalId, kernel, mix, vec2i, vec3f, vec4f, type f32, type Image2D, type u32 } from 'typekernel';

type Picture = Image2D<'rgba8unorm'>;

/** Past the histogram's last bin, so that it is not counted. */
const UNSEEN = 1000;

/** Each pixel's brightness, from 0 to 255, unless it is mostly transparent. */
export const measure = kernel((picture: Picture, levels: u32[]) => {
  const { x: width } = picture.size;
  const color = picture.load(vec2i(globalId.x % width, Math.floor(globalId.x / width)));
  levels[globalId.x] = color.a < 0.5 ? UNSEEN : Math.round(255 * dot(color.rgb, vec3f(0.299, 0.587, 0.114)));
});

/** Eases `stops[0]` toward the exposure that brings the median pixel to middle gray. It takes one thread. */
export const meter = kernel((bins: readonly u32[], stops: f32[], easing: f32) => {
  let pixels: u32 = 0;
  for (const count of bins) pixels += count;
  if (pixels === 0) return;
  let bin = 0;
  for (let darker = bins[0]; 2 * darker < pixels; darker += bins[bin]) bin++;
  const median = (bin + 0.5) / bins.length;
  stops[globalId.x] = mix(stops[globalId.x], clamp(Math.log2((1 - median) / median), -4, 4), easing);
});

/** A gain that levels off, so that black stays black and white stays white. */
export const expose = kernel((input: Picture, output: Picture, stops: readonly f32[]) => {
  const { rgb, a } = input.load(globalId.xy);
  const gain = 2 ** stops[0];
  output.store(globalId.xy, vec4f(rgb.mul(gain).div(rgb.mul(gain - 1).add(1)), a));
});
