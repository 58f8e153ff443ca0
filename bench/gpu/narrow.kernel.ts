import { globalId, kernel, localIndex, shared, threadCount, workgroupBarrier, workgroupId } from 'typekernel';
import type { Const, f16, f32, i32, u8 } from 'typekernel';

export const brighten = kernel((from: readonly u8[], to: u8[]) => {
  to[globalId.x] = from[globalId.x] * 3 + 1;
});

export const threshold = kernel((from: Uint8Array, to: Uint8Array, count: i32) => {
  const i = globalId.x;
  if (i >= count) return;
  to[i] = from[i] > 127 ? 255 : 0;
});

export const invertRgba = kernel((from: Uint8ClampedArray, to: Uint8ClampedArray) => {
  const at = 4 * globalId.x;
  for (let channel = 0; channel < 3; channel++) to[at + channel] = 255 - from[at + channel];
  to[at + 3] = from[at + 3];
});

export const invertRows = kernel((from: readonly u8[], to: u8[], width: i32) => {
  const { x, y } = globalId;
  if (x < width) to[y * width + x] = 255 - from[y * width + x];
});

export const reverse = kernel((from: readonly u8[], to: u8[]) => {
  to[to.length - 1 - globalId.x] = from[globalId.x];
});

export const transpose = kernel((from: readonly u8[], to: u8[], width: i32, height: i32) => {
  const { x, y } = globalId;
  to[x * height + y] = from[y * width + x];
});

export const shuffle = kernel((from: readonly u8[], to: u8[]) => {
  to[globalId.x ^ 5] = from[globalId.x];
});

export const scaleHalves = kernel((from: readonly f16[], to: f16[], factor: f32) => {
  to[globalId.x] = from[globalId.x] * factor;
});

export const invertChannels = kernel((from: Uint8Array, to: Uint8Array, channels: i32) => {
  const at = globalId.x * channels;
  for (let c = 0; c < channels; c++) to[at + c] = 255 - from[at + c];
});

export const invertConstChannels = kernel((from: Uint8Array, to: Uint8Array, channels: Const<i32>) => {
  const at = globalId.x * channels;
  for (let c = 0; c < channels; c++) to[at + c] = 255 - from[at + c];
});

export const invertStrided = kernel((from: Uint8Array, to: Uint8Array) => {
  for (let i = globalId.x; i < from.length; i += threadCount.x) to[i] = 255 - from[i];
});

export const invertRowByWorkgroup = kernel({ workgroupSize: 256 }, (from: Uint8Array, to: Uint8Array, width: i32) => {
  const row = workgroupId.x * width;
  for (let x = localIndex; x < width; x += 256) to[row + x] = 255 - from[row + x];
});

export const mirrorTiles = kernel({ workgroupSize: 256 }, (from: Uint8Array, to: Uint8Array) => {
  const tile = shared<i32>(256);
  tile[localIndex] = from[globalId.x];
  workgroupBarrier();
  to[globalId.x] = tile[255 - localIndex];
});

export const invertVolume = kernel((from: Uint8Array, to: Uint8Array, width: i32, height: i32) => {
  const i = (globalId.z * height + globalId.y) * width + globalId.x;
  to[i] = 255 - from[i];
});

export const invertByRowAndColumn = kernel((from: Uint8Array, to: Uint8Array, width: i32) => {
  const [row, column] = [Math.floor(globalId.x / width), globalId.x % width];
  to[row * width + column] = 255 - from[row * width + column];
});

export const lookUp = kernel((from: Uint8Array, to: Uint8Array, table: Uint8Array) => {
  to[globalId.x] = table[from[globalId.x]];
});

export const GAMMA = Uint8Array.from({ length: 256 }, (_, level) => 255 * (level / 255) ** 0.45);

export const applyGamma = kernel((from: Uint8Array, to: Uint8Array) => {
  to[globalId.x] = GAMMA[from[globalId.x]];
});

export const raiseContrast = kernel((from: Uint8ClampedArray, to: Uint8ClampedArray, factor: number) => {
  to[globalId.x] = (from[globalId.x] - 128) * factor + 128;
});

export const swapRedAndBlue = kernel((from: Uint8Array, to: Uint8Array) => {
  const at = globalId.x * 3;
  to[at] = from[at + 2];
  to[at + 1] = from[at + 1];
  to[at + 2] = from[at];
});

export const toGrey = kernel((from: Uint8ClampedArray, to: Uint8ClampedArray) => {
  const at = globalId.x * 4;
  const grey = 0.25 * from[at] + 0.625 * from[at + 1] + 0.125 * from[at + 2];
  to[at] = to[at + 1] = to[at + 2] = grey;
  to[at + 3] = from[at + 3];
});

export const addPattern = kernel((from: Uint8Array, to: Uint8Array, width: i32, height: i32) => {
  const { x, y } = globalId;
  if (x >= width || y >= height) return;
  to[y * width + x] = from[y * width + x] + (x ^ y);
});

export const invertRowByThread = kernel((from: Uint8Array, to: Uint8Array, width: i32) => {
  const y = globalId.x;
  for (let x = 0; x < width; x++) to[y * width + x] = 255 - from[y * width + x];
});

export const encrypt = kernel((from: Uint8Array, to: Uint8Array, key: Uint8Array) => {
  const i = globalId.x;
  to[i] = from[i] ^ key[i % key.length];
});

export const rot13 = kernel((from: Uint8Array, to: Uint8Array) => {
  const i = globalId.x;
  const code = from[i];
  if (code >= 65 && code <= 90) to[i] = ((code - 65 + 13) % 26) + 65;
  else if (code >= 97 && code <= 122) to[i] = ((code - 97 + 13) % 26) + 97;
  else to[i] = code;
});

export const mirror = kernel((from: Uint8Array, to: Uint8Array, width: i32, height: i32) => {
  const { x, y } = globalId;
  if (x >= width || y >= height) return;
  to[y * width + x] = from[y * width + (width - 1 - x)];
});

export const invertPadded = kernel((from: Uint8Array, to: Uint8Array, width: i32, pitch: i32) => {
  const { x, y } = globalId;
  if (x < width) to[y * pitch + x] = 255 - from[y * pitch + x];
});

export const invertByThreeCoordinates = kernel((from: Uint8Array, to: Uint8Array, side: i32) => {
  const i = globalId.x;
  const [x, y, z] = [i % side, Math.floor(i / side) % side, Math.floor(i / (side * side))];
  to[(z * side + y) * side + x] = 255 - from[i];
});

export const splitChannels = kernel((from: Uint8Array, left: Uint8Array, right: Uint8Array) => {
  const i = globalId.x;
  left[i] = from[2 * i];
  right[i] = from[2 * i + 1];
});

export const toSepia = kernel((from: Uint8Array, to: Uint8Array, gain: f32) => {
  const at = globalId.x * 4;
  const [r, g, b] = [from[at] * gain, from[at + 1] * gain, from[at + 2] * gain];
  to[at] = Math.min(255, Math.round(0.375 * r + 0.75 * g + 0.1875 * b));
  to[at + 1] = Math.min(255, Math.round(0.34375 * r + 0.6875 * g + 0.15625 * b));
  to[at + 2] = Math.min(255, Math.round(0.25 * r + 0.53125 * g + 0.125 * b));
  to[at + 3] = from[at + 3];
});

export const premultiply = kernel((from: Uint8Array, to: Uint8Array) => {
  const at = globalId.x * 4;
  for (let c = 0; c < 3; c++) to[at + c] = Math.round((from[at + c] * from[at + 3]) / 255);
  to[at + 3] = from[at + 3];
});

export const blendWithNext = kernel((from: Uint8Array, to: Uint8Array, t: f32) => {
  const i = globalId.x;
  to[i] = Math.round(from[i] * (1 - t) + from[i + 1] * t);
});

export const roll = kernel((from: Uint8Array, to: Uint8Array, by: i32) => {
  to[globalId.x] = from[(globalId.x + by) % from.length];
});
