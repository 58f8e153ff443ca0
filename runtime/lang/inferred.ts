// `typekernel/inferred`: the types that TypeScript may infer for a program's exports, and must then name in its .d.ts
// files. Every other type of the language is exported from `typekernel`, or is an alias that TypeScript writes out.
export type { Size } from './data-type.js';
export type { Texel } from './images.js';
export type { Binary, Ternary, Unary } from './lift.js';
export type { i16, i8, u16, u8 } from './narrow.js';
export type { f16, ScalarName, ScalarType } from './scalars.js';
export type * from './vector-types.js';
export type { f64, i64, u64, WideType } from './wide-scalars.js';
