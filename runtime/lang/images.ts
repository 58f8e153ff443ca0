import type { ImageFormat } from '../core/format.js';
import type { vec2f, vec2i, vec3f, vec3i, vec4f, vec4i, vec4u } from './vectors.js';

/** Four components, whatever the format stores. Missing colours load as 0, and a missing alpha as 1. */
export type Texel<F extends ImageFormat> = F extends `${string}uint`
  ? vec4u
  : F extends `${string}sint`
    ? vec4i
    : vec4f;

/** A storage image. Whether a kernel loads, stores or does both is inferred. */
export interface Image2D<F extends ImageFormat> {
  readonly format: F;
  readonly size: vec2i;
  /** All zero outside the image. */
  load(at: vec2i): Texel<F>;
  /** Dropped outside the image. */
  store(at: vec2i, texel: Texel<F>): void;
}

/** A storage image with a depth. */
export interface Image3D<F extends ImageFormat> {
  readonly format: F;
  readonly size: vec3i;
  load(at: vec3i): Texel<F>;
  store(at: vec3i, texel: Texel<F>): void;
}

/** How to sample a texture. Each option is a build-time constant. */
export interface SampleOptions {
  /** Default: linear. */
  readonly filter?: 'linear' | 'nearest';
  /** What lies past the edges. Default: clamp. */
  readonly address?: 'clamp' | 'repeat' | 'mirror';
}

/** A read-only image of any float or normalised format. */
export interface Texture2D {
  readonly size: vec2i;
  load(at: vec2i): vec4f;
  /** `uv` runs from 0 to 1 between the outer edges. */
  sample(uv: vec2f, options?: SampleOptions): vec4f;
}

/** A read-only image with a depth, of any float or normalised format. */
export interface Texture3D {
  readonly size: vec3i;
  load(at: vec3i): vec4f;
  sample(uvw: vec3f, options?: SampleOptions): vec4f;
}
