// All that a kernel can import. The compiler reads this source, so it must not reach the rest of the runtime.
export type { ImageFormat } from '../core/format.js';
export * from './bits.js';
export type { DataType, StructType } from './data-type.js';
export { frexp, modf } from './float-parts.js';
export * from './geometry.js';
export * from './ids.js';
export type {
  Image2D,
  Image2DArray,
  Image3D,
  SampleOptions,
  Texture2D,
  Texture2DArray,
  Texture3D,
  TextureCube,
} from './images.js';
export * from './kernel.js';
export * from './inverse.js';
export * from './matrices.js';
export * from './memory.js';
export * from './narrow.js';
export * from './noise.js';
export * from './numeric.js';
export * from './packing.js';
export * from './random.js';
export { bool, f16, f32, i32, u32 } from './scalars.js';
export * from './subgroups.js';
export type { Vec2, Vec3, Vec4 } from './vector-types.js';
export * from './vectors.js';
export { f64, i64, u64 } from './wide-scalars.js';
// TypeScript names a type only by way of a file that is in the program.
export type {} from './inferred.js';
// Brings the source of `sample` and of the array methods into every program that imports this file.
export type {} from './arrays.js';
export type {} from './standard.js';
export type {} from './layers.js';
export type {} from './sampling.js';
