import { fail } from './errors.js';
import type { AnyImageFormat, ImageFormat } from './format.js';

export interface TexelFormat {
  readonly channels: number;
  /** Bytes in one texel. */
  readonly size: number;
  readonly kind: 'unorm' | 'snorm' | 'uint' | 'sint' | 'float';
  /** Holds the channels as they are stored: for 16-bit floats, their bits. */
  readonly Channels: new (source: ArrayBuffer | ArrayLike<number>) => ArrayLike<number> & ArrayBufferView;
}

/**
 * Not every GPU can store to these, so a kernel's code is compiled for the **carrier** of each: a format that holds all
 * of its values, and that every target has. The runtime converts where it must.
 */
const CARRIERS = {
  r8unorm: 'rgba8unorm',
  rg8unorm: 'rgba8unorm',
  r16float: 'rgba16float',
  rg16float: 'rgba16float',
  rg32float: 'rgba32float',
  bgra8unorm: 'rgba8unorm',
  'rgba8unorm-srgb': 'rgba32float',
  'bgra8unorm-srgb': 'rgba32float',
  depth16unorm: 'r32float',
  depth24plus: 'r32float',
  'depth24plus-stencil8': 'r32float',
  depth32float: 'r32float',
} as const;

/** The storage formats that WebGPU (compatibility mode too), GLSL 4.30 and GLSL ES 3.10 all have. */
export type CarrierFormat = Exclude<ImageFormat, keyof typeof CARRIERS>;

export const carrierOf = (format: AnyImageFormat): CarrierFormat =>
  CARRIERS[format as keyof typeof CARRIERS] ?? (format as CarrierFormat);

export const isDepth = (format: string): boolean => format.startsWith('depth');
export const isSrgb = (format: string): boolean => format.endsWith('-srgb');
export const isBgra = (format: string): boolean => format.startsWith('bgra');

/** A depth is read as one 32-bit float. */
export function texelFormat(format: AnyImageFormat): TexelFormat {
  const isKnown = /^(rgba8[us]norm|rgba8[us]int|(rgba16|rgba32|r32)([us]int|float))$/.test(format);
  if (typeof format !== 'string' || !(isKnown || Object.hasOwn(CARRIERS, format)))
    fail('argument', `${String(format)} is not an image format`);
  const [name, bits, kind] = (isDepth(format) ? 'r32float' : format).split(/(\d+)|-/);
  const bytes = +bits / 8;
  const integers = kind[0] === 's' ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  const Channels = kind === 'float' && bytes === 4 ? Float32Array : integers[bytes >> 1];
  return { channels: name.length, size: name.length * bytes, kind, Channels } as TexelFormat;
}
