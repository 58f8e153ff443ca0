// How a kernel's types look from the host. Nothing here exists at run time.
import type { ColumnsOf } from '../columns/api.js';
import type {
  Atomic,
  Image2D,
  Image2DArray,
  Image3D,
  Texture2D,
  Texture2DArray,
  Texture3D,
  TextureCube,
} from '../lang/index.js';
import type { f32, i32, ScalarName, u32 } from '../lang/scalars.js';
import type { i16, i8, u16, u8 } from '../lang/narrow.js';
import type { f64, i64, u64 } from '../lang/wide-scalars.js';
import type { Image } from '../images/api.js';
import type { AnyImageFormat, DepthFormat } from './format.js';

/** A type's exact memory shape, so that structural typing lets no wrong buffer through. */
export type Shape<T> = [T] extends [number | bigint | boolean]
  ? ScalarName<T>
  : T extends Atomic<infer S>
    ? ScalarName<S>
    : T extends { __shape: infer S }
      ? S
      : T extends readonly (infer E)[]
        ? [Shape<E>]
        : { -readonly [K in keyof T]-?: Shape<T[K]> };

/** A class's methods are in no buffer. */
type DataKey<T, K extends keyof T> = T[K] extends (...args: never[]) => unknown ? never : K;

type Components<T> = T extends { readonly x: infer S }
  ? { readonly [K in keyof T & ('x' | 'y' | 'z' | 'w')]: Input<S> } & { readonly __shape?: never }
  : never;

/** What the host may pass for a T: a vector or matrix also as its plain numbers, and a vector as `{ x, y, z }`. */
export type Input<T> = T extends number | Atomic<unknown>
  ? number
  : T extends bigint
    ? bigint
    : T extends boolean
      ? boolean
      : T extends { __shape: unknown }
        ? T | Components<T> | ArrayLike<T extends { readonly x: boolean } ? boolean : number>
        : T extends readonly (infer E)[]
          ? ArrayLike<Input<E>>
          : { readonly [K in keyof T as DataKey<T, K>]: Input<T[K]> };

type WideArray<T> = T extends object ? Float64Array | BigInt64Array | BigUint64Array : never;

type NarrowArray = Uint8Array | Uint8ClampedArray | Int8Array | Uint16Array | Int16Array;

/** Elements one by one, or one typed array of their numbers without padding (where all are of one scalar type). */
export type Data<T> = ArrayLike<Input<T>> | NarrowArray | Float32Array | Int32Array | Uint32Array | WideArray<T>;

type Stored<T> = T extends number | bigint | boolean | { __shape: unknown }
  ? T
  : T extends Atomic<infer S>
    ? S
    : T extends readonly (infer E)[]
      ? Stored<E>[]
      : { [K in keyof T as DataKey<T, K>]: Stored<T[K]> };

interface ScalarArrays {
  f32: Float32Array<ArrayBuffer>;
  f16: Float32Array<ArrayBuffer>;
  i32: Int32Array<ArrayBuffer>;
  u32: Uint32Array<ArrayBuffer>;
  u8: Uint8Array<ArrayBuffer>;
  i8: Int8Array<ArrayBuffer>;
  u16: Uint16Array<ArrayBuffer>;
  i16: Int16Array<ArrayBuffer>;
  f64: Float64Array<ArrayBuffer>;
  i64: BigInt64Array<ArrayBuffer>;
  u64: BigUint64Array<ArrayBuffer>;
  bool: boolean[];
}

export type Contents<T> = [T] extends [number | bigint | boolean] ? ScalarArrays[ScalarName<T>] : Stored<T>[];

/** Any buffer that a parameter with elements of type E takes. */
export type BufferOf<E> = { readonly __layout: (layout: Shape<E>) => Shape<E> };

export type SampledFormat = Exclude<AnyImageFormat, `${string}int`>;
export type PictureFormat = Extract<AnyImageFormat, `${'rgba' | 'bgra'}8unorm${string}`>;

type ImageArgument<P> =
  P extends Image2DArray<infer F>
    ? Image<F, 'array' | 'cube'>
    : P extends Image2D<infer F>
      ? Image<F>
      : P extends Image3D<infer F>
        ? Image<F, 3>
        : P extends Texture2DArray | TextureCube
          ? Image<SampledFormat, 'array' | 'cube'>
          : P extends Texture2D
            ? Image<SampledFormat>
            : P extends Texture3D
              ? Image<SampledFormat, 3>
              : never;

/** The element type of the buffer that a parameter of this typed array takes. */
interface TypedElement {
  Float32Array: f32;
  Float64Array: f64;
  BigInt64Array: i64;
  BigUint64Array: u64;
  Int32Array: i32;
  Uint32Array: u32;
  Uint8Array: u8;
  Uint8ClampedArray: u8;
  Int8Array: i8;
  Uint16Array: u16;
  Int16Array: i16;
}

type Argument<P> = P extends { readonly [Symbol.toStringTag]: infer Name extends keyof TypedElement }
  ? BufferOf<TypedElement[Name]>
  : PlainArgument<P>;

type PlainArgument<P> = P extends number | bigint | boolean | string | null | undefined | { __shape: unknown }
  ? Input<P>
  : '__length' extends keyof P
    ? Input<P>
    : '__inColumns' extends keyof P
      ? ColumnsOf<P[keyof P & number]>
      : [ImageArgument<P>] extends [never]
        ? P extends readonly (infer E)[]
          ? number extends P['length']
            ? BufferOf<E>
            : Input<P>
          : { readonly [K in keyof P]: Argument<P[K]> }
        : ImageArgument<P>;

/** What `run` takes for a kernel's parameters. */
export type Arguments<Params extends unknown[]> = { [K in keyof Params]: Argument<Params[K]> };

export type Texels<F extends AnyImageFormat> = F extends `${string}float` | DepthFormat
  ? Float32Array<ArrayBuffer>
  : F extends `${string}8u${string}`
    ? Uint8Array<ArrayBuffer>
    : F extends `rgba8s${string}`
      ? Int8Array<ArrayBuffer>
      : F extends 'rgba16uint'
        ? Uint16Array<ArrayBuffer>
        : F extends 'rgba16sint'
          ? Int16Array<ArrayBuffer>
          : F extends `${string}uint`
            ? Uint32Array<ArrayBuffer>
            : Int32Array<ArrayBuffer>;

/** The DOM's image sources, named so that a project without the DOM's types still compiles. */
export type Picture = typeof globalThis extends { createImageBitmap(image: infer S, ...rest: never[]): unknown }
  ? Exclude<S, { arrayBuffer: unknown }>
  : never;
