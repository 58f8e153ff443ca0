import { fail } from './errors.js';
import type { ImageFormat } from './format.js';

export interface TexelFormat {
  readonly channels: number;
  /** Bytes in one texel. */
  readonly size: number;
  readonly kind: 'unorm' | 'snorm' | 'uint' | 'sint' | 'float';
  /** Holds the channels as they are stored: for 16-bit floats, their bits. */
  readonly Channels: new (source: ArrayBuffer | ArrayLike<number>) => ArrayLike<number> & ArrayBufferView;
}

export function texelFormat(format: ImageFormat): TexelFormat {
  if (!/^(rgba8[us]norm|rgba8[us]int|(rgba16|rgba32|r32)([us]int|float))$/.test(format)) {
    fail('argument', `${format} is not an image format`);
  }
  const [name, bits, kind] = format.split(/(\d+)/);
  const bytes = +bits / 8;
  const integers = kind[0] === 's' ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  const Channels = format.endsWith('32float') ? Float32Array : integers[bytes >> 1];
  return { channels: name.length, size: name.length * bytes, kind, Channels } as TexelFormat;
}
