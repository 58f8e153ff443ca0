// What `u64`, `i64` and `f64` are compiled to on a GPU: functions over pairs of words, made of 32-bit integers alone.
// The package does not export them.
export * from './conversions.js';
export * from './division.js';
export * from './double-arithmetic.js';
export * from './double-order.js';
export * from './double-rounding.js';
export * from './exponentials.js';
export * from './integers.js';
export * from './integers-128.js';
export * from './trigonometry.js';
