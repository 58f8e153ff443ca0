// The host's API for images.
import type { AnyImageFormat } from '../core/format.js';
import type { Picture, Texels } from '../core/host-types.js';

/** How an image's texels are arranged: in two or three dimensions, as layers of two, or as the six faces of a cube. */
export type Arrangement = 2 | 3 | 'array' | 'cube';

/** A box of an image's texels. */
export interface ImageRegion<F extends AnyImageFormat> {
  readonly format: F;
  readonly width: number;
  readonly height: number;
  /** The slices of a 3D image, the layers of an array, or the faces of a cube. Otherwise 1. */
  readonly depth: number;
  /** Replaces all texels, given as `read` gives them or, for four channels of 8 bits, as a picture of the same size. */
  write(texels: ArrayLike<number> | Picture): void;
  /** Rows from the top, without padding. */
  read(): Promise<Texels<F>>;
  /** The same texels, from `origin` on. A missing third number is 0 in the origin, and 1 in the size. */
  region(origin: readonly [number, number, number?], size: readonly [number, number, number?]): ImageRegion<F>;
}

/** Texels in a device's memory. */
export interface Image<F extends AnyImageFormat, Dimensions extends Arrangement = 2>
  extends ImageRegion<F>, Disposable {
  readonly __dimensions: Dimensions;
  /** The number of mip levels. */
  readonly levels: number;
  /** The texture itself, to draw with or to. Once it is asked for, work on it is submitted before each call returns. */
  readonly raw: GPUTexture | WebGLTexture | ArrayBuffer;
  /** One mip level, as an image over the same texels. */
  level(index: number): Image<F, Dimensions>;
  /** Frees the memory, once the work already asked for is done. On a level, it ends only that view. */
  dispose(): void;
}

/** What an image has besides its format and size. */
export interface ImageOptions {
  /** The number of mip levels; `all` goes down to one texel. Default: 1. */
  readonly levels?: number | 'all';
  /** Makes an array of that many 2D images. */
  readonly layers?: number;
  /** Makes a cube map: six square layers, which face +x, −x, +y, −y, +z and −z. */
  readonly cube?: boolean;
}

/** What `wrapImage` is told about a texture that cannot describe itself. */
export interface TextureDescription<F extends AnyImageFormat> extends ImageOptions {
  readonly format?: F;
  readonly size?: readonly [number, number, number?];
}

/** The arrangement that a size and options give. */
export type ArrangementOf<Options> = Options extends { cube: true }
  ? 'cube'
  : Options extends { layers: number }
    ? 'array'
    : Options extends { size: readonly [number, number, number] }
      ? 3
      : 2;

/** The DOM's canvases, by their members, so that a project without the DOM's types still compiles. */
export interface Canvas {
  width: number;
  height: number;
  getContext(kind: '2d'): unknown;
}
