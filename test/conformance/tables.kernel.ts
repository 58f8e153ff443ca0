import { globalId, kernel, vec3f, type f32, type i32, type u32 } from 'typekernel';

const SINES = Float32Array.from({ length: 65_535 }, (_, k) => Math.sin((2 * Math.PI * k) / 65_535));

const HASHES = new Uint32Array(4096).map((_, k) => Math.imul(k, 0x9e3779b1));

const POINTS = Array.from({ length: 2048 }, (_, k) => ({ at: vec3f(k, -k, 0.5), id: -k, odd: k % 2 === 1 }));

export const sine = (k: i32) => SINES[k] ?? -2;

export const sines = kernel((x: readonly i32[], out: f32[]) => {
  out[globalId.x] = sine(x[globalId.x]);
});

export const hash = (k: i32) => (HASHES[k & 4095] ^ HASHES[7]) >>> 0;

export const hashes = kernel((x: readonly i32[], out: u32[]) => {
  out[globalId.x] = hash(x[globalId.x]);
});

export function mixed(k: i32) {
  if (k > 1e6) throw new RangeError('too large');
  const point = POINTS[k & 2047];
  return point.at.y + point.at.z + (point.odd ? point.id : 0) + (HASHES[k & 4095] % 7);
}

export const mixes = kernel((x: readonly i32[], out: f32[]) => {
  out[globalId.x] = mixed(x[globalId.x]);
});
