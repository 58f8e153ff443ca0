// What the images' code asks of a backend. It has checked every argument and limit before it calls.
import type { ByteRange } from '../core/backend.js';
import type { AnyImageFormat, Triple } from '../core/format.js';
import type { TextureDescription } from './api.js';
import type { FRONT } from './front.js';

export interface ImageShape {
  readonly format: AnyImageFormat;
  /** Layers count as a third. */
  readonly dimensions: 2 | 3;
  readonly layers?: 'array' | 'cube';
  /** The depth of a 2D image is 1. */
  readonly size: Triple;
  readonly levels: number;
}

/** One mip level of a backend's image. The first also stands for the image. */
export interface Level {
  /** Its own size, and the image's number of levels. */
  readonly shape: ImageShape;
  readonly index: number;
  /** All of the image's. */
  readonly levels: readonly this[];
  /** What its failures and throws are noted against. */
  readonly memory: unknown;
}

export interface Box<L extends Level = Level> {
  readonly level: L;
  readonly origin: Triple;
  readonly size: Triple;
  /** It covers its level. */
  readonly isWhole: boolean;
}

/** A run's argument for an image parameter. */
export interface ImageArgument<L extends Level = Level> {
  readonly level: L;
  readonly memory: unknown;
  /** How many levels the kernel may read, from this one on. */
  readonly count: number;
}

/** Texels travel in their format's own bytes, in rows from the top, without padding. */
export interface ImageBackend<L extends Level = Level, Memory = unknown> {
  readonly maxLayers: number;
  /** Zeroed. */
  create(shape: ImageShape): L;
  /** Ends one `create` or `wrap`. The caller's texture is never destroyed. */
  destroy(image: L): void;
  /** Throws unless this is a texture of the backend's. Gives what it can tell of its shape. */
  describe(handle: unknown, given: TextureDescription<AnyImageFormat>): Partial<ImageShape>;
  /** The same levels for the same handle. */
  wrap(handle: unknown, shape: ImageShape): L;
  /** The texture. From now on, work on it is not held back past the call that asks. */
  expose(level: L): unknown;
  write(to: Box<L>, bytes: Uint8Array): void;
  /** For a picture of the box's size, and four channels of 8 bits. */
  upload(to: Box<L>, picture: TexImageSource): void;
  read(from: Box<L>): Promise<ArrayBuffer>;
  /** At least one is a box. Two boxes have one format and size, and lie in different levels. */
  copy(from: Box<L> | ByteRange<Memory>, to: Box<L> | ByteRange<Memory>): void;
  clear(box: Box<L>): void;
  /** Makes each texel of `to` the mean of the area that it covers in `from`. */
  shrink(from: L, to: L): void;
  /** For a 2D level of a float or normalised format, and a canvas of its size. */
  present(level: L, canvas: HTMLCanvasElement | OffscreenCanvas): void;
}

export type Images = ImageBackend & typeof FRONT;

/** What one of those functions takes after the heap. */
export type Rest<Name extends keyof Images> = Images[Name] extends (heap: never, ...rest: infer R) => unknown
  ? R
  : never;
