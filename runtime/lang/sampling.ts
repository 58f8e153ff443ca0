// What `sample` compiles to. Hardware filters round their weights, each in its own way, so these use plain loads.
import type { SampleOptions } from './images.js';
import { clamp, floor, fma, fract, mix } from './numeric.js';
import { i32, type f32 } from './scalars.js';
import { vec2i, vec3i, type vec2f, type vec3f, type vec4f } from './vectors.js';

type Address = SampleOptions['address'];

interface Texels<Position> {
  readonly size: Position;
  /** A load with no check. Only this file and layers.ts have it. */
  loadInside(at: Position): vec4f;
}

/** The two texels on either side of a coordinate, and the share of the second. */
interface Neighbours {
  low: i32;
  high: i32;
  weight: f32;
}

function wrapTexel(at: i32, size: i32): i32 {
  const rest = at % size;
  return rest < 0 ? rest + size : rest;
}

function nearestTexel(u: f32, size: i32, address: Address): i32 {
  const at = i32(floor(u * size));
  if (address === 'repeat') return wrapTexel(at, size);
  if (address === 'mirror') {
    const folded = wrapTexel(at, 2 * size);
    return Math.min(folded, 2 * size - 1 - folded);
  }
  return clamp(at, 0, size - 1);
}

/** No result jumps here, so a division that gave `u` need not be made exact. The `fma` hides it from exactQuotients. */
const repeated = (u: f32): f32 => fract(fma(u, 1, 0));

/** The coordinate from 0 to 1 that shows the same. No step rounds. */
function mirrored(u: f32): f32 {
  const within = 2 * repeated(Math.abs(u) * 0.5);
  return Math.min(within, 2 - within);
}

/** A linear filter has no jumps, so the coordinate can wrap in place of the texels, which would take a division each. */
function neighboursOf(u: f32, size: i32, address: Address): Neighbours {
  const position = (address === 'repeat' ? repeated(u) : address === 'mirror' ? mirrored(u) : u) * size - 0.5;
  const corner = floor(position);
  const last = size - 1;
  const at = clamp(i32(corner), -1, last);
  const weight = position - corner;
  if (address === 'repeat') return { low: at < 0 ? last : at, high: at < last ? at + 1 : 0, weight };
  return { low: Math.max(at, 0), high: Math.min(at + 1, last), weight };
}

export function sampleTexture2D(texture: Texels<vec2i>, uv: vec2f, options: SampleOptions = {}): vec4f {
  const { filter = 'linear', address = 'clamp' } = options;
  const size = texture.size;
  if (filter === 'nearest')
    return texture.loadInside(vec2i(nearestTexel(uv.x, size.x, address), nearestTexel(uv.y, size.y, address)));
  const across = neighboursOf(uv.x, size.x, address);
  const down = neighboursOf(uv.y, size.y, address);
  const row = (y: i32): vec4f =>
    mix(texture.loadInside(vec2i(across.low, y)), texture.loadInside(vec2i(across.high, y)), across.weight);
  return mix(row(down.low), row(down.high), down.weight);
}

export function sampleTexture3D(texture: Texels<vec3i>, uvw: vec3f, options: SampleOptions = {}): vec4f {
  const { filter = 'linear', address = 'clamp' } = options;
  const size = texture.size;
  if (filter === 'nearest') {
    const nearest = (u: f32, side: i32): i32 => nearestTexel(u, side, address);
    return texture.loadInside(vec3i(nearest(uvw.x, size.x), nearest(uvw.y, size.y), nearest(uvw.z, size.z)));
  }
  const { low: left, high: right, weight: across } = neighboursOf(uvw.x, size.x, address);
  const { low: top, high: bottom, weight: down } = neighboursOf(uvw.y, size.y, address);
  const { low: front, high: back, weight: deep } = neighboursOf(uvw.z, size.z, address);
  // All eight loads stand in one expression, where reuseTexels looks for them.
  return mix(
    mix(
      mix(texture.loadInside(vec3i(left, top, front)), texture.loadInside(vec3i(right, top, front)), across),
      mix(texture.loadInside(vec3i(left, bottom, front)), texture.loadInside(vec3i(right, bottom, front)), across),
      down,
    ),
    mix(
      mix(texture.loadInside(vec3i(left, top, back)), texture.loadInside(vec3i(right, top, back)), across),
      mix(texture.loadInside(vec3i(left, bottom, back)), texture.loadInside(vec3i(right, bottom, back)), across),
      down,
    ),
    deep,
  );
}
