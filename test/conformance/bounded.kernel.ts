// Maths on numbers that follow from the launch and the arguments. Where those are small, WGSL has a shorter form of it.
import { clamp, globalId, kernel, normalize, vec2f, type f32, type i32 } from 'typekernel';

export const turns = kernel((out: f32[], start: f32, step: f32) => {
  const { x, y } = globalId;
  const angle = start + x * step;
  out[y * 100 + x] = y === 0 ? Math.sin(angle) : Math.cos(angle);
});

export const wraps = kernel((out: f32[], start: f32, step: f32, period: f32) => {
  const { x, y } = globalId;
  out[y * 100 + x] = (y === 0 ? start + x * step : -start - x * step) % period;
});

export const divides = kernel((out: i32[], start: f32, by: f32) => {
  const { x, y } = globalId;
  out[y * 100 + x] = y === 0 ? Math.floor((start + x) / by) : Math.round((start + x) / by);
});

export const rounds = kernel((values: readonly f32[], out: i32[], last: i32) => {
  const i = globalId.x;
  out[3 * i] = Math.min(127, Math.max(-128, Math.round(values[i])));
  out[3 * i + 1] = clamp(Math.floor(values[i]), -2, last) * 3 + 1;
  out[3 * i + 2] = Math.min(Math.max(Math.ceil(values[i]), -last), last);
});

export const hashes = kernel((values: readonly f32[], out: i32[], cell: f32) => {
  const value = values[globalId.x];
  out[3 * globalId.x] = value | 0;
  out[3 * globalId.x + 1] = Math.floor(value) | 0;
  out[3 * globalId.x + 2] = Math.abs(value) <= 2 ** 24 ? Math.floor(Math.floor(value) / cell) | 0 : 0;
});

export const cells = kernel((out: i32[], start: f32, step: f32) => {
  const { x, y } = globalId;
  out[y * 100 + x] = y === 0 ? Math.floor(start + x * step) : Math.round(start - x * step);
});

/** Each of these has a shorter form wherever it stands. */
export const shortForms = kernel((values: readonly f32[], out: f32[]) => {
  const [x, at] = [values[globalId.x], 5 * globalId.x];
  out[at] = x % 1;
  out[at + 1] = x % 64;
  out[at + 2] = Math.sin(x) * 2 + Math.cos(x);
  out[at + 3] = Math.abs(x) <= 20 ? 3 ** x : 0;
  out[at + 4] = inPieces(x);
});

function inPieces(x: f32): f32 {
  if (x < -2) return -2;
  if (x <= 0.25) return 4 * x;
  return 1 / x;
}

export const wholePowers = kernel((exponents: readonly f32[], out: f32[]) => {
  out[globalId.x] = 10 ** exponents[globalId.x];
});

/** Only the launch moves these, or they cannot leave a small range. */
export const fewTurns = kernel((out: f32[], span: i32) => {
  const { x, y } = globalId;
  const angle = (x & 127) * 0.84375;
  const decayed = (x & 63) * 4 ** (-(x % span) / span);
  out[y * 100 + x] =
    y === 0 ? Math.sin(angle) + 2 * Math.cos(-angle) : Math.sin(decayed) + Math.log(((x & 255) + 1) / 256);
});

/** Its own tests bound some of these floats, and nothing bounds the others. */
export const looksUp = kernel((places: readonly vec2f[], grid: readonly i32[], out: i32[], n: i32) => {
  const place = places[globalId.x];
  const [x, y, at] = [Math.floor(place.x), Math.floor(place.y), 5 * globalId.x];
  out[at] = grid[y * 4 + x];
  out[at + 1] = clamp(x, 0, n - 1) + 1;
  if (x >= 0 && x < n && y >= 0 && y < n) out[at + 2] = grid[y * 4 + x];
  for (let k = Math.max(x - 1, 0); k <= Math.min(x + 1, 3); k++) out[at + 3] += grid[k * 4 + k];
  if (x < -4 || x > n || y > n) return;
  out[at + 4] = grid[y * 4 + x + 4];
});

export const marchesRay = kernel((out: i32[], stride: f32) => {
  const step = normalize(vec2f(0, 1)).mul(stride * globalId.x);
  let p = vec2f(0.5, 0.5);
  let cells = 0;
  for (let k = 0; k < 8 && cells !== 9; k++) {
    cells ^= Math.floor(p.y + 0.125) | 0;
    p = p.add(step);
  }
  out[globalId.x] = cells;
});

/** Bytes and shorts bound these floats. */
export const amplifies = kernel(
  (bytes: Uint8Array, shorts: Int16Array, out: Int32Array, shown: Uint8ClampedArray, gain: f32) => {
    const i = globalId.x;
    out[4 * i] = Math.round(bytes[i] * gain);
    out[4 * i + 1] = Math.floor((bytes[i] - 128) * gain);
    out[4 * i + 2] = shorts[i] * gain;
    out[4 * i + 3] = Math.round((bytes[i] * shorts[i]) / 250);
    shown[2 * i] = bytes[i] * gain;
    shown[2 * i + 1] = (bytes[i] + shorts[i]) / 6;
  },
);

export const tones = kernel((bytes: Uint8Array, out: Int16Array, gain: f32, bias: f32) => {
  const i = globalId.x;
  out[4 * i] = Math.min(200, Math.round(bytes[i] * gain));
  out[4 * i + 1] = Math.max(0, Math.min(255, Math.round((bytes[i] - 128) * gain)));
  out[4 * i + 2] = Math.max(-9, Math.round((bytes[i] - 128) * gain));
  out[4 * i + 3] = Math.round(bytes[i] + bias);
});
