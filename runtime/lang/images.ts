import type { ImageFormat } from '../core/format.js';
import type { f32, i32 } from './scalars.js';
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

/** The layers of an array, or the faces of a cube, as a storage image. */
export interface Image2DArray<F extends ImageFormat> {
  readonly format: F;
  readonly size: vec2i;
  readonly layers: i32;
  load(at: vec2i, layer: i32): Texel<F>;
  store(at: vec2i, layer: i32, texel: Texel<F>): void;
}

/** How to sample a texture. Each option is a build-time constant. */
export interface SampleOptions {
  /** Default: linear. */
  readonly filter?: 'linear' | 'nearest';
  /** What lies past the edges. Default: clamp. */
  readonly address?: 'clamp' | 'repeat' | 'mirror';
}

/** A read-only image of any float, normalised or depth format. */
export interface Texture2D {
  /** Of the first mip level. Each later one halves it, rounding down, as far as 1. */
  readonly size: vec2i;
  readonly levels: i32;
  load(at: vec2i, level?: i32): vec4f;
  /** `uv` runs from 0 to 1 between the outer edges. */
  sample(uv: vec2f, options?: SampleOptions): vec4f;
  /** A fractional level mixes two. */
  sampleLevel(uv: vec2f, level: f32, options?: SampleOptions): vec4f;
}

/** A read-only image with a depth, of any float or normalised format. */
export interface Texture3D {
  readonly size: vec3i;
  readonly levels: i32;
  load(at: vec3i, level?: i32): vec4f;
  sample(uvw: vec3f, options?: SampleOptions): vec4f;
  sampleLevel(uvw: vec3f, level: f32, options?: SampleOptions): vec4f;
}

/** Read-only layers. A sample takes the nearest layer that there is. */
export interface Texture2DArray {
  readonly size: vec2i;
  readonly layers: i32;
  readonly levels: i32;
  load(at: vec2i, layer: i32, level?: i32): vec4f;
  sample(uv: vec2f, layer: i32, options?: SampleOptions): vec4f;
  sampleLevel(uv: vec2f, layer: i32, level: f32, options?: SampleOptions): vec4f;
}

/** A read-only cube map. A linear sample runs across the edges of its faces. */
export interface TextureCube {
  /** Of one face. */
  readonly size: vec2i;
  readonly levels: i32;
  load(at: vec2i, face: i32, level?: i32): vec4f;
  /** The direction may have any length. */
  sample(direction: vec3f, options?: Pick<SampleOptions, 'filter'>): vec4f;
  sampleLevel(direction: vec3f, level: f32, options?: Pick<SampleOptions, 'filter'>): vec4f;
}
