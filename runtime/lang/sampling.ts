// What `sample` compiles to. Hardware filters round their weights, each in its own way, so these use plain loads.
import type { SampleOptions, Texture2D, Texture3D } from './images.js';
import { clamp, floor, mix } from './numeric.js';
import { i32 } from './scalars.js';
import { vec2f, vec2i, vec3f, vec3i, type vec4f } from './vectors.js';

type Address = SampleOptions['address'];

function wrapTexel(at: i32, size: i32): i32 {
  const rest = at % size;
  return rest < 0 ? rest + size : rest;
}

function addressTexel(position: number, size: i32, address: Address): i32 {
  const at = i32(position);
  if (address === 'repeat') return wrapTexel(at, size);
  if (address === 'mirror') {
    const folded = wrapTexel(at, 2 * size);
    return Math.min(folded, 2 * size - 1 - folded);
  }
  return clamp(at, 0, size - 1);
}

function addressTexel2D(at: vec2f, size: vec2i, address: Address): vec2i {
  return vec2i(addressTexel(at.x, size.x, address), addressTexel(at.y, size.y, address));
}

function addressTexel3D(at: vec3f, size: vec3i, address: Address): vec3i {
  return vec3i(addressTexel2D(at.xy, size.xy, address), addressTexel(at.z, size.z, address));
}

export function sampleTexture2D(texture: Texture2D, uv: vec2f, options: SampleOptions = {}): vec4f {
  const { filter = 'linear', address = 'clamp' } = options;
  const size = texture.size;
  const position = uv.mul(vec2f(size));
  if (filter === 'nearest') return texture.load(addressTexel2D(floor(position), size, address));
  const corner = floor(position.sub(0.5));
  const weight = position.sub(0.5).sub(corner);
  const low = addressTexel2D(corner, size, address);
  const high = addressTexel2D(corner.add(1), size, address);
  const row = (y: i32): vec4f => mix(texture.load(vec2i(low.x, y)), texture.load(vec2i(high.x, y)), weight.x);
  return mix(row(low.y), row(high.y), weight.y);
}

export function sampleTexture3D(texture: Texture3D, uvw: vec3f, options: SampleOptions = {}): vec4f {
  const { filter = 'linear', address = 'clamp' } = options;
  const size = texture.size;
  const position = uvw.mul(vec3f(size));
  if (filter === 'nearest') return texture.load(addressTexel3D(floor(position), size, address));
  const corner = floor(position.sub(0.5));
  const weight = position.sub(0.5).sub(corner);
  const low = addressTexel3D(corner, size, address);
  const high = addressTexel3D(corner.add(1), size, address);
  const row = (y: i32, z: i32): vec4f =>
    mix(texture.load(vec3i(low.x, y, z)), texture.load(vec3i(high.x, y, z)), weight.x);
  const slice = (z: i32): vec4f => mix(row(low.y, z), row(high.y, z), weight.y);
  return mix(slice(low.z), slice(high.z), weight.z);
}
