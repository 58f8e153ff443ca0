import { cos, f32, globalId, kernel, vec3f, vec4f, type f64, type i32, type Image2D } from 'typekernel';

/** The steps that a point takes to escape, with a fraction that hides the bands between them. −1 if it stays. */
export function escapeTime<Real extends number>(re: Real, im: Real, limit: i32): f32 {
  let [x, y] = [re, im];
  for (let step = 0; step < limit; step++) {
    const [xx, yy] = [x * x, y * y];
    if (xx + yy > 256) return step + 4 - Math.log2(Math.log2(f32(xx + yy)));
    y = ((x + x) * y + im) as Real;
    x = (xx - yy + re) as Real;
  }
  return -1;
}

export function colourOf(time: f32): vec3f {
  if (time < 0) return vec3f(0);
  return cos(vec3f(3, 3.6, 4.2).add(0.09 * time))
    .mul(0.5)
    .add(0.5);
}

export interface View {
  re: f64;
  im: f64;
  /** The distance from one pixel to the next. */
  pitch: f64;
  limit: i32;
}

/** The columns before `split` are worked out in f32, by the same function. */
export const zoom = kernel((view: View, split: i32, picture: Image2D<'rgba8unorm'>) => {
  const re = view.re + (globalId.x - (picture.size.x >> 1)) * view.pitch;
  const im = view.im - (globalId.y - (picture.size.y >> 1)) * view.pitch;
  const time = globalId.x < split ? escapeTime<f32>(f32(re), f32(im), view.limit) : escapeTime<f64>(re, im, view.limit);
  picture.store(globalId.xy, vec4f(colourOf(time), 1));
});
