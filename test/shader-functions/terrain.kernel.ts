// Functions that share helpers, tables and structs, so that pasting them together would clash.
import { Vector3 } from 'three';
import {
  f32,
  f64,
  fract,
  globalId,
  kernel,
  length,
  mix,
  shaderFunction,
  vec2f,
  vec3f,
  type i32,
  type u32,
} from 'typekernel';

const WEIGHTS = [0.5, 0.25, 0.125, 0.0625];

function hash(x: i32, y: i32): u32 {
  const mixed = Math.imul(x, 374761393) ^ Math.imul(y, 668265263);
  return Number(BigInt.asUintN(64, BigInt(mixed ^ (mixed >>> 13)) * 0x9e3779b97f4a7c15n) >> 56n) >>> 0;
}

function noise(p: vec2f) {
  const [x, y] = [Math.floor(p.x), Math.floor(p.y)];
  const along = (row: i32) => mix(hash(x, row) / 255, hash(x + 1, row) / 255, fract(p.x));
  return mix(along(y), along(y + 1), fract(p.y));
}

export const height = shaderFunction((p: vec2f, octaves: i32 = 4) => {
  let sum = 0;
  for (let k = 0; k < octaves; k++) sum += WEIGHTS[k] * noise(p.mul(2 ** k));
  return sum;
});

// Its parameters have names that WGSL and GLSL keep for themselves.
function ripple(target: vec2f, smooth: number) {
  smooth *= 0.5;
  return (
    Math.sin(length(target) * smooth) + (Math.floor(target.x) % 3) + noise(target) * WEIGHTS[Math.floor(target.y) & 3]
  );
}
export const waves = shaderFunction(ripple);

interface Hit {
  travelled: f32;
  steps: i32;
  found: boolean;
}

export const march = shaderFunction((p: vec2f): Hit => {
  const hit = { travelled: 0, steps: 0, found: false };
  const at = new Vector3(p.x, p.y, -6);
  for (; ; hit.steps++) {
    const gap = at.length() - 3;
    hit.found = gap < 0.25;
    if (hit.found || hit.steps > Math.abs(p.x)) break;
    at.add(new Vector3(0, 0, gap));
    hit.travelled += gap;
  }
  return hit;
});

/** In f32 it would be 0. */
const faint = (level: number) => f32((Math.exp(f64(level) * 1e-9) - 1) * 1e9);

export const { tint } = {
  tint: shaderFunction((level: number, warm: boolean) => (warm ? vec3f(level, 0.5, 0) : vec3f(0, 0.5, faint(level)))),
};

export const heights = kernel((points: readonly vec2f[], out: f32[]) => {
  out[globalId.x] = height(points[globalId.x]);
});
