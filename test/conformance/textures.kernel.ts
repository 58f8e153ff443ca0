import { globalId, kernel, localId, textureBarrier, vec2f, vec2i, vec3i, vec4f, vec4i } from 'typekernel';
import type { f32, Image2D, Image2DArray, Image3D, ImageFormat, vec3f } from 'typekernel';
import type { Texture2D, Texture2DArray, Texture3D, TextureCube } from 'typekernel';

export const accumulate = kernel((sum: Image2D<'rgba32float'>, halves: Image2D<'rgba16float'>, light: vec4f) => {
  const at = globalId.xy;
  sum.store(at, sum.load(at).add(light));
  // A thread sees its own store.
  halves.store(at, halves.load(at).add(sum.load(at)));
  halves.store(at, halves.load(at).mul(2));
});

export const countUp = kernel((volume: Image3D<'rgba16sint'>, bytes: Image2DArray<'rgba8unorm'>) => {
  volume.store(globalId, volume.load(globalId).add(vec4i(volume.size, bytes.layers)));
  bytes.store(globalId.xy, globalId.z, bytes.load(globalId.xy, globalId.z).wzyx);
});

/** The loop's end comes from the image's size, and it holds barriers. */
export const rotateInPlace = kernel({ workgroupSize: 4 }, (image: Image2D<'rgba8uint'>) => {
  for (let turn = 1; turn < image.size.x; turn++) {
    const next = image.load(vec2i((localId.x + 1) % 4, 0));
    textureBarrier();
    image.store(localId.xy, next);
    textureBarrier();
  }
});

/** Only the first column is stored, and then loaded again. */
const stamp = <F extends ImageFormat>() =>
  kernel((image: Image2D<F>, out: vec4f[]) => {
    const at = vec2i(0, globalId.x);
    image.store(at, vec4f(1, 0.2, 0, 0.6) as never);
    out[globalId.x] = image.load(vec2i(globalId.x, globalId.x)) as vec4f;
  });

export const stamps = {
  r8unorm: stamp<'r8unorm'>(),
  rg16float: stamp<'rg16float'>(),
  bgra8unorm: stamp<'bgra8unorm'>(),
};

export const storeOnly = kernel(
  (a: Image2D<'rg8unorm'>, b: Image2D<'r16float'>, c: Image3D<'rg32float'>, value: vec4f) => {
    a.store(vec2i(1, 0), value);
    b.store(vec2i(1, 0), value);
    c.store(vec3i(0, 0, 1), value);
  },
);

export const encode = kernel((from: Image2D<'rgba8unorm-srgb'>, to: Image2D<'rgba8unorm-srgb'>) => {
  to.store(globalId.xy, from.load(globalId.xy));
  to.store(vec2i(globalId.x, 1), vec4f(0.287, -1, 2, 0.2));
});

export const loadAny = kernel((named: Image2D<'rg8unorm'>, any: Texture2D, out: vec4f[]) => {
  out[0] = named.load(vec2i(1, 0));
  out[1] = any.load(vec2i(1, 0));
  out[2] = any.sample(vec2f(0.5));
});

/** Each of `probes` is a coordinate, a layer and a level. */
export const throughLevels = kernel(
  (flat: Texture2D, solid: Texture3D, layers: Texture2DArray, probes: readonly vec4f[], out: vec4f[]) => {
    const { xy, w } = probes[globalId.x];
    const z = Math.floor(probes[globalId.x].z);
    const [at, level] = [vec2i(xy.mul(4)), Math.floor(w)];
    out[3 * globalId.x] = vec4f(
      flat.sampleLevel(xy, w).x,
      flat.sampleLevel(xy, w, { filter: 'nearest' }).x,
      flat.load(at, level).x,
      flat.levels,
    );
    out[3 * globalId.x + 1] = vec4f(
      solid.sampleLevel(probes[globalId.x].xyy, w, { address: 'repeat' }).x,
      0,
      solid.load(vec3i(at, z), level).x,
      solid.levels,
    );
    out[3 * globalId.x + 2] = vec4f(
      layers.sampleLevel(xy, z, w).x,
      layers.sample(xy, z).x,
      layers.load(at, z, level).x,
      layers.load(at, z).x,
    );
  },
);

export const aroundCube = kernel((sky: TextureCube, directions: readonly vec3f[], out: f32[]) => {
  const direction = directions[globalId.x];
  out[3 * globalId.x] = sky.sample(direction, { filter: 'nearest' }).x;
  out[3 * globalId.x + 1] = sky.sample(direction).x;
  out[3 * globalId.x + 2] = sky.sampleLevel(direction, 0.5).x;
});
