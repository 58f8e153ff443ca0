// Maths on numbers that follow from the launch and the arguments. Where those are small, WGSL has a shorter form of it.
import { clamp, globalId, kernel, type f32, type i32 } from 'typekernel';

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
