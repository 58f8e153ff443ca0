import {
  createRandom,
  curlNoise,
  globalId,
  hashU32,
  kernel,
  perlinNoise2D,
  perlinNoise3D,
  randomFloat,
  randomInt,
  randomU32,
  struct,
  type f32,
  type i32,
  type Random,
  type Texture2D,
  type Texture3D,
  type u32,
  type vec2f,
  type vec3f,
  type vec4f,
} from 'typekernel';

export interface Draws {
  hash: u32;
  bits: u32;
  unit: f32;
  die: i32;
}
export const Draws = struct<Draws>();
export const RandomState = struct<Random>();

export function draws(seed: u32, stream: u32): Draws {
  const random = createRandom(seed, stream);
  return { hash: hashU32(seed), bits: randomU32(random), unit: randomFloat(random), die: randomInt(random, 6) };
}

export const randomNumbers = kernel((seeds: readonly u32[], out: Draws[]) => {
  out[globalId.x] = draws(seeds[globalId.x], globalId.x);
});

export const randomInBuffer = kernel((streams: Random[], out: u32[]) => {
  out[globalId.x] = randomU32(streams[globalId.x]);
});

export interface Noises {
  curl: vec3f;
  flat: f32;
  solid: f32;
}
export const Noises = struct<Noises>();

export function noises(point: vec3f): Noises {
  return { curl: curlNoise(point), flat: perlinNoise2D(point.xy), solid: perlinNoise3D(point) };
}

export const noise = kernel((points: readonly vec3f[], out: Noises[]) => {
  out[globalId.x] = noises(points[globalId.x]);
});

export interface Samples {
  plain: vec4f;
  nearest: vec4f;
  repeated: vec4f;
  mirrored: vec4f;
}
export const Samples = struct<Samples>();

export const sampleFlat = kernel((texture: Texture2D, at: readonly vec2f[], out: Samples[]) => {
  const uv = at[globalId.x];
  out[globalId.x] = {
    plain: texture.sample(uv),
    nearest: texture.sample(uv, { filter: 'nearest' }),
    repeated: texture.sample(uv, { address: 'repeat' }),
    mirrored: texture.sample(uv, { filter: 'linear', address: 'mirror' }),
  };
});

/** Some samples lie between the same texels as the one before, and some do not. */
export const sampleAlong = kernel((texture: Texture3D, step: vec3f, out: vec4f[]) => {
  for (let k = 0; k < 12; k++) {
    const at = step.mul(k + globalId.x / 64);
    out[globalId.x] = out[globalId.x].add(texture.sample(at)).sub(texture.sample(at, { address: 'repeat' }).mul(0.5));
  }
});

export const sampleSolid = kernel((texture: Texture3D, at: readonly vec3f[], out: Samples[]) => {
  const uvw = at[globalId.x];
  out[globalId.x] = {
    plain: texture.sample(uvw),
    nearest: texture.sample(uvw, { filter: 'nearest' }),
    repeated: texture.sample(uvw, { address: 'repeat' }),
    mirrored: texture.sample(uvw, { filter: 'linear', address: 'mirror' }),
  };
});
