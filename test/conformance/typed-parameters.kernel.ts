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

function search(sorted: BigUint64Array, key: bigint): number {
  let [low, high] = [0, sorted.length - 1];
  while (low <= high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] === key) return middle;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
  return -(low + 1);
}

function powerOfThree(exponent: number, modulus: bigint): bigint {
  let [power, square] = [1n, 3n];
  for (let rest = exponent; rest > 0; rest >>= 1) {
    if (rest & 1) power = (power * square) % modulus;
    square = (square * square) % modulus;
  }
  return power;
}

export function lookUp(keys: BigUint64Array, bytes: Uint8Array, out: Float32Array, i: number): void {
  out[3 * i] = search(keys, BigInt(bytes[i]));
  out[3 * i + 1] = Number(powerOfThree(bytes[i], keys[keys.length - 1]) % 1000n);
  const large = bytes.filter((byte) => byte > bytes[i]);
  out[3 * i + 2] = large.map((byte) => 3 * byte).reduce((sum, byte) => sum + byte, 0);
}

export const looksUp = kernel((keys: BigUint64Array, bytes: Uint8Array, out: Float32Array) => {
  lookUp(keys, bytes, out, globalId.x);
});
