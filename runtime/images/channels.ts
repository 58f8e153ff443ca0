// Between the host's numbers and a format's bytes.
import { fail } from '../core/errors.js';
import type { AnyImageFormat } from '../core/format.js';
import { bytesOf } from '../core/pack.js';
import { wrongArgument } from '../core/scalars.js';
import { isDepth, texelFormat } from '../core/texels.js';
import { fromHalfBits, toHalfBits } from '../lang/half.js';
import type { ImageShape } from './backend.js';
import { texelCount } from './shape.js';

export const holdsHalves = (format: string): boolean => format.endsWith('16float');
export const holdsIntegers = (format: string): boolean => format.endsWith('int');

export function assertWritable(what: string, format: AnyImageFormat): void {
  if (isDepth(format)) fail('unsupported', `${what} is ${format}, and a depth image can only be read`);
}

export function packTexels(
  { format, size }: Pick<ImageShape, 'format' | 'size'>,
  texels: ArrayLike<number>,
): Uint8Array {
  const { channels, kind, Channels } = texelFormat(format);
  const length = texelCount(size) * channels;
  if (texels?.length !== length) fail('argument', `texels must be ${length} numbers, not ${texels?.length}`);
  const isBytes = Channels === Uint8Array && texels instanceof Uint8ClampedArray;
  if (isBytes || (!holdsHalves(format) && texels instanceof Channels)) return bytesOf(texels as Uint8Array);
  for (let index = 0; index < length; index++) {
    if (typeof texels[index] !== 'number') wrongArgument(`texels[${index}]`, 'a number', texels[index]);
  }
  if (holdsHalves(format)) return bytesOf(Uint16Array.from(texels, toHalfBits));
  const stored = new Channels(texels);
  for (let index = 0; index < length && kind !== 'float'; index++) {
    if (stored[index] !== texels[index])
      fail('argument', `texels[${index}] is ${texels[index]}, which a ${Channels.name} cannot hold`);
  }
  return bytesOf(stored);
}

export function unpackTexels(format: AnyImageFormat, bytes: ArrayBuffer): ArrayLike<number> {
  const stored = new (texelFormat(format).Channels)(bytes);
  return holdsHalves(format) ? Float32Array.from(stored, fromHalfBits) : stored;
}

/** In place. */
export function swapRedAndBlue(pixels: Uint8Array): Uint8Array {
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  for (let k = 0; k < words.length; k++) {
    const word = words[k];
    words[k] = (word & 0xff00ff00) | ((word >> 16) & 0xff) | ((word & 0xff) << 16);
  }
  return pixels;
}
