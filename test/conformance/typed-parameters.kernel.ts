import { globalId, kernel } from 'typekernel';

export function convertAll(from: Readonly<Float32Array>, signed: Int32Array, unsigned: Uint32Array, i: number): void {
  signed[i] = from[i] * 1.5;
  unsigned[i] = from.subarray(1)[0] - from[i];
}

export function storeNarrow(
  x: number,
  i: number,
  a: Uint8Array,
  b: Int8Array,
  c: Uint16Array,
  d: Int16Array,
  e: Uint8ClampedArray,
): void {
  a[i] = x;
  b[i] = x;
  b[i]++;
  c[i] = x * 2;
  d[i] = a[i] - x + c.byteLength * a.BYTES_PER_ELEMENT * Int16Array.BYTES_PER_ELEMENT;
  e[i] = x;
}

export const narrowArrays = kernel(
  (from: Float32Array, a: Uint8Array, b: Int8Array, c: Uint16Array, d: Int16Array, e: Uint8ClampedArray) => {
    storeNarrow(from[globalId.x], globalId.x, a, b, c, d, e);
  },
);

export function brighten(pixels: Uint8ClampedArray, i: number, gain: number): void {
  for (let channel = 0; channel < 3; channel++) pixels[4 * i + channel] *= gain;
  pixels[4 * i + 3] += 100;
}

export const brightens = kernel((pixels: Uint8ClampedArray, gain: number) => brighten(pixels, globalId.x, gain));

export const words = kernel((from: Readonly<Float32Array>, to: { signed: Int32Array; unsigned: Uint32Array }) => {
  convertAll(from, to.signed, to.unsigned, globalId.x);
});
