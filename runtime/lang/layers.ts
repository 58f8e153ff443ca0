// What the methods for mip levels, arrays and cubes compile to. Each shows one level of one layer to sampling.ts.
import type { SampleOptions } from './images.js';
import { clamp, floor, mix } from './numeric.js';
import { sampleTexture2D, sampleTexture3D } from './sampling.js';
import { f32, i32 } from './scalars.js';
import { vec2f, vec2i, vec3f, vec3i, vec4f } from './vectors.js';

/** A texture as only this file sees it. A layer is the third coordinate. */
interface Source<Size, Position> {
  readonly size: Size;
  readonly levels: i32;
  readonly layers: i32;
  /** A load with no check. */
  loadInside(at: Position, level?: i32): vec4f;
}

type Flat = Source<vec2i, vec2i>;
type Solid = Source<vec3i, vec3i>;
type Layered = Source<vec2i, vec3i>;

const sideAt = (side: i32, level: i32): i32 => Math.max(side >> level, 1);
const flatSizeAt = (size: vec2i, level: i32): vec2i => vec2i(sideAt(size.x, level), sideAt(size.y, level));
const solidSizeAt = (size: vec3i, level: i32): vec3i => vec3i(flatSizeAt(size.xy, level), sideAt(size.z, level));
const isBelow = (index: i32, count: i32): boolean => index >= 0 && index < count;
const isWithin = (at: vec2i, size: vec2i): boolean => isBelow(at.x, size.x) && isBelow(at.y, size.y);

export function loadLevel2D(texture: Flat, at: vec2i, level: i32): vec4f {
  if (!isBelow(level, texture.levels) || !isWithin(at, flatSizeAt(texture.size, level))) return vec4f(0);
  return texture.loadInside(at, level);
}

export function loadLevel3D(texture: Solid, at: vec3i, level: i32): vec4f {
  const size = solidSizeAt(texture.size, level);
  if (!isBelow(level, texture.levels) || !isWithin(at.xy, size.xy) || !isBelow(at.z, size.z)) return vec4f(0);
  return texture.loadInside(at, level);
}

export function loadLevel2DArray(texture: Layered, at: vec2i, layer: i32, level: i32): vec4f {
  const exists = isBelow(level, texture.levels) && isBelow(layer, texture.layers);
  if (!exists || !isWithin(at, flatSizeAt(texture.size, level))) return vec4f(0);
  return texture.loadInside(vec3i(at, layer), level);
}

/** Mixes the levels on either side of `level`, or takes the nearest. */
function betweenLevels(count: i32, level: f32, options: SampleOptions, sample: (level: i32) => vec4f): vec4f {
  const { filter = 'linear' } = options;
  const within = clamp(level, 0, f32(count - 1));
  if (filter === 'nearest') return sample(clamp(i32(Math.ceil(within - 0.5)), 0, count - 1));
  const finer = clamp(i32(floor(within)), 0, count - 1);
  const weight = within - floor(within);
  const first = sample(finer);
  return weight > 0 ? mix(first, sample(Math.min(finer + 1, count - 1)), weight) : first;
}

export function sampleLevel2D(texture: Flat, uv: vec2f, level: f32, options: SampleOptions = {}): vec4f {
  return betweenLevels(texture.levels, level, options, (k) =>
    sampleTexture2D({ size: flatSizeAt(texture.size, k), loadInside: (at) => texture.loadInside(at, k) }, uv, options),
  );
}

export function sampleLevel3D(texture: Solid, uvw: vec3f, level: f32, options: SampleOptions = {}): vec4f {
  return betweenLevels(texture.levels, level, options, (k) =>
    sampleTexture3D(
      { size: solidSizeAt(texture.size, k), loadInside: (at) => texture.loadInside(at, k) },
      uvw,
      options,
    ),
  );
}

export function sample2DArray(texture: Layered, uv: vec2f, layer: i32, options: SampleOptions = {}): vec4f {
  const z = clamp(layer, 0, texture.layers - 1);
  return sampleTexture2D({ size: texture.size, loadInside: (at) => texture.loadInside(vec3i(at, z)) }, uv, options);
}

export function sampleLevel2DArray(
  texture: Layered,
  uv: vec2f,
  layer: i32,
  level: f32,
  options: SampleOptions = {},
): vec4f {
  const z = clamp(layer, 0, texture.layers - 1);
  return betweenLevels(texture.levels, level, options, (k) =>
    sampleTexture2D(
      { size: flatSizeAt(texture.size, k), loadInside: (at) => texture.loadInside(vec3i(at, z), k) },
      uv,
      options,
    ),
  );
}

/** Where a direction meets the cube: across and down its face, how far out that face is, and its number. */
function ontoFace({ x, y, z }: vec3f): vec4f {
  const [sizeX, sizeY, sizeZ] = [Math.abs(x), Math.abs(y), Math.abs(z)];
  if (sizeZ >= sizeX && sizeZ >= sizeY) return z < 0 ? vec4f(-x, -y, sizeZ, 5) : vec4f(x, -y, sizeZ, 4);
  if (sizeY >= sizeX) return y < 0 ? vec4f(x, -z, sizeY, 3) : vec4f(x, z, sizeY, 2);
  return x < 0 ? vec4f(z, -y, sizeX, 1) : vec4f(-z, -y, sizeX, 0);
}

/** The inverse of `ontoFace`. */
function offFace({ x, y }: vec2f, out: f32, face: i32): vec3f {
  const sign: f32 = (face & 1) === 0 ? 1 : -1;
  if (face < 2) return vec3f(sign * out, -y, -sign * x);
  return face < 4 ? vec3f(x, sign * out, sign * y) : vec3f(sign * x, -y, sign * out);
}

/** A texel of a face or, one step past an edge, the one that borders it there. It counts in half texels, which is exact. */
function foldTexel(at: vec2i, face: i32, side: i32): vec3i {
  if (isWithin(at, vec2i(side))) return vec3i(at, face);
  const reach = f32(side);
  const past = clamp(
    vec2f(at)
      .mul(2)
      .add(1 - reach),
    vec2f(-reach),
    vec2f(reach),
  );
  const met = ontoFace(offFace(past, reach - 1, face));
  return vec3i(vec2i(met.xy.add(reach - 1).mul(0.5)), i32(met.w));
}

function sampleFaces(side: i32, direction: vec3f, options: SampleOptions, load: (at: vec3i) => vec4f): vec4f {
  const { filter = 'linear' } = options;
  const met = ontoFace(direction);
  const face = i32(met.w);
  const across = met.z > 0 ? met.xy.div(met.z) : vec2f(0);
  const position = across.add(1).mul(0.5 * f32(side));
  if (filter === 'nearest') return load(vec3i(clamp(vec2i(floor(position)), vec2i(0), vec2i(side - 1)), face));

  const corner = floor(position.sub(0.5));
  const weights = position.sub(0.5).sub(corner);
  const first = clamp(vec2i(corner), vec2i(-1), vec2i(side - 1));
  let [sum, plain] = [vec4f(0), vec4f(0)];
  // Only three texels meet at a corner of the cube. The fourth is their mean.
  let missing: f32 = 0;
  for (let k = 0; k < 4; k++) {
    const at = first.add(vec2i(k & 1, k >> 1));
    const weight = ((k & 1) === 0 ? 1 - weights.x : weights.x) * (k < 2 ? 1 - weights.y : weights.y);
    if (!isBelow(at.x, side) && !isBelow(at.y, side)) missing = weight;
    else {
      const texel = load(foldTexel(at, face, side));
      sum = sum.add(texel.mul(weight));
      plain = plain.add(texel);
    }
  }
  return missing > 0 ? sum.add(plain.mul(missing / 3)) : sum;
}

export function sampleCube(texture: Layered, direction: vec3f, options: SampleOptions = {}): vec4f {
  return sampleFaces(texture.size.x, direction, options, (at) => texture.loadInside(at));
}

export function sampleLevelCube(texture: Layered, direction: vec3f, level: f32, options: SampleOptions = {}): vec4f {
  return betweenLevels(texture.levels, level, options, (k) =>
    sampleFaces(sideAt(texture.size.x, k), direction, options, (at) => texture.loadInside(at, k)),
  );
}
