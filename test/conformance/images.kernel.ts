import { globalId, kernel, localId, textureBarrier, vec2i, vec3i, vec4f, vec4i } from 'typekernel';
import type { FixedArray, f32, Image2D, Image3D, ImageFormat } from 'typekernel';

/** The launch is wider than both images, and the first column comes from outside the source. */
const shiftRight = <F extends ImageFormat>() =>
  kernel((from: Image2D<F>, to: Image2D<F>) => {
    const { x, y } = globalId;
    to.store(vec2i(x - 1, from.size.y - 1 - y), from.load(vec2i(x - 2, y)));
  });

export const shifts = {
  rgba8unorm: shiftRight<'rgba8unorm'>(),
  rgba8snorm: shiftRight<'rgba8snorm'>(),
  rgba8uint: shiftRight<'rgba8uint'>(),
  rgba8sint: shiftRight<'rgba8sint'>(),
  rgba16uint: shiftRight<'rgba16uint'>(),
  rgba16sint: shiftRight<'rgba16sint'>(),
  rgba16float: shiftRight<'rgba16float'>(),
  rgba32uint: shiftRight<'rgba32uint'>(),
  rgba32sint: shiftRight<'rgba32sint'>(),
  rgba32float: shiftRight<'rgba32float'>(),
  r32uint: shiftRight<'r32uint'>(),
  r32sint: shiftRight<'r32sint'>(),
  r32float: shiftRight<'r32float'>(),
};

export const texelValues = kernel((bytes: Image2D<'rgba8snorm'>, single: Image2D<'r32float'>, out: vec4f[]) => {
  out[2 * globalId.x] = bytes.load(globalId.xy);
  out[2 * globalId.x + 1] = single.load(globalId.xy);
});

export const clampedStores = kernel((values: readonly vec4f[], to: Image2D<'rgba8unorm'>) => {
  to.store(globalId.xy, values[globalId.x]);
});

export const turnVolume = kernel((from: Image3D<'rgba32sint'>, to: Image3D<'rgba32sint'>) => {
  to.store(globalId.zxy, from.load(globalId).add(vec4i(from.size, to.size.x)));
  to.store(vec3i(0, 0, -1), vec4i(9));
});

export const reverseInPlace = kernel({ workgroupSize: 4 }, (image: Image2D<'r32float'>) => {
  image.store(localId.xy, image.load(localId.xy).mul(2));
  textureBarrier();
  const opposite = image.load(vec2i(3 - localId.x, 0)).x;
  textureBarrier();
  image.store(localId.xy, vec4f(opposite + 1));
});

const filterRow = <Taps extends number>() =>
  kernel((image: Image2D<'r32float'>, weights: FixedArray<f32, Taps>, out: f32[]) => {
    for (let k = 0; k < weights.length; k++) out[globalId.x] += weights[k] * image.load(vec2i(globalId.x + k, 0)).x;
  });
export const twoTaps = filterRow<2>();
