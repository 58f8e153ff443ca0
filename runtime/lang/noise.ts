// Gradient (Perlin) noise. The lattice is hashed with integers, so it is the same on every target and needs no table.
import { cross, dot } from './geometry.js';
import { floor, mix } from './numeric.js';
import { hashU32 } from './random.js';
import type { f32, i32, u32 } from './scalars.js';
import { vec3f, vec3i, type vec2f } from './vectors.js';

function latticeBits(point: vec3i): u32 {
  return hashU32(
    (Math.imul(point.x, 0x1e3779b1) + Math.imul(point.y, 0x45d9f3b5) + Math.imul(point.z, 0x27d4eb2f)) >>> 0,
  );
}

/** Three bits for each component, which lies between −1 and 1 and is never 0. */
function gradientFrom(bits: u32): vec3f {
  return vec3f(bits & 7, (bits >>> 3) & 7, (bits >>> 6) & 7)
    .mul(0.25)
    .sub(0.875);
}

const cornerOffset = (corner: i32): vec3i => vec3i(corner & 1, (corner >> 1) & 1, corner >> 2);

/** 6t⁵ − 15t⁴ + 10t³, whose first two derivatives vanish at 0 and 1. */
function fade(t: vec3f): vec3f {
  return t
    .mul(t)
    .mul(t)
    .mul(t.mul(t.mul(6).sub(15)).add(10));
}

function fadeSlope(t: vec3f): vec3f {
  const bump = t.mul(t.sub(1));
  return bump.mul(bump).mul(30);
}

function rampAt(cell: vec3i, inCell: vec3f, corner: i32): f32 {
  const offset = cornerOffset(corner);
  return dot(gradientFrom(latticeBits(cell.add(offset))), inCell.sub(vec3f(offset)));
}

/** Blends the four corners of a cell's face, from corner `first` on. */
function blendFace(cell: vec3i, inCell: vec3f, weight: vec2f, first: i32): f32 {
  const low = mix(rampAt(cell, inCell, first), rampAt(cell, inCell, first + 1), weight.x);
  const high = mix(rampAt(cell, inCell, first + 2), rampAt(cell, inCell, first + 3), weight.x);
  return mix(low, high, weight.y);
}

/** Smooth noise between −1 and 1, with features about one unit apart. It is 0 at whole coordinates. */
export function perlinNoise2D(point: vec2f): f32 {
  const corner = floor(point);
  const inCell = vec3f(point.sub(corner), 0);
  return blendFace(vec3i(corner, 0), inCell, fade(inCell).xy, 0);
}

/** Smooth noise between −1 and 1, with features about one unit apart. It is 0 at whole coordinates. */
export function perlinNoise3D(point: vec3f): f32 {
  const corner = floor(point);
  const cell = vec3i(corner);
  const inCell = point.sub(corner);
  const weight = fade(inCell);
  // The largest possible blend is 3 × 0.5 × 0.875.
  return 0.75 * mix(blendFace(cell, inCell, weight.xy, 0), blendFace(cell, inCell, weight.xy, 4), weight.z);
}

/** A smooth, swirling velocity field with no sources or sinks: the exact curl of three fields of gradient noise. */
export function curlNoise(point: vec3f): vec3f {
  const origin = floor(point);
  const cell = vec3i(origin);
  const inCell = point.sub(origin);
  const faded = fade(inCell);
  const slope = fadeSlope(inCell);
  let curl = vec3f(0);
  for (let corner = 0; corner < 8; corner++) {
    const offset = cornerOffset(corner);
    const side = vec3f(offset).mul(2).sub(1);
    const weight = side.mul(faded.sub(0.5)).add(0.5);
    const weightGradient = side.mul(slope).mul(weight.yzx).mul(weight.zxy);
    const bits = latticeBits(cell.add(offset));
    const a = gradientFrom(bits);
    const b = gradientFrom(bits >>> 9);
    const c = gradientFrom(bits >>> 18);
    const toPoint = inCell.sub(vec3f(offset));
    const ramps = vec3f(dot(a, toPoint), dot(b, toPoint), dot(c, toPoint));
    const curlOfRamps = vec3f(c.y - b.z, a.z - c.x, b.x - a.y);
    curl = curl.add(cross(weightGradient, ramps)).add(curlOfRamps.mul(weight.x * weight.y * weight.z));
  }
  return curl;
}
