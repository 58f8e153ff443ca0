// What tsc accepts as an output. Nothing here runs.
import type { Buffer, f16, f32, f64, i32, i64, i8, Recorder, u32, u64, u8 } from 'typekernel';
import { compact, reduce, scan } from 'typekernel/primitives';
import { argmax, dot, type Best } from './maps.kernel.js';

export function outputs<T>(on: Recorder, of: <E>() => Buffer<E>): void {
  reduce(on, of<T>(), of<T>());
  reduce(on, of<u8>(), of<u32>());
  reduce(on, of<u64>(), of<u64>(), { op: 'max' });
  scan(on, of<i8>(), of<i32>());
  scan(on, of<f16>(), of<f32>());
  compact(on, of<f64>(), of<u8>(), of<f64>(), of<u32>());
  reduce(on, { a: of<f32>(), b: of<f32>() }, of<f32>(), { op: dot });
  scan(on, of<f32>(), of<Best>(), { op: argmax, inclusive: true });
  // @ts-expect-error -- the map takes floats
  reduce(on, { a: of<f32>(), b: of<u32>() }, of<f32>(), { op: dot });
  // @ts-expect-error -- it gives a float
  reduce(on, { a: of<f32>(), b: of<f32>() }, of<u32>(), { op: dot });
  // @ts-expect-error -- it would lose the sign
  reduce(on, of<i8>(), of<u32>());
  // @ts-expect-error -- the types differ
  reduce(on, of<u64>(), of<i64>());
  // @ts-expect-error -- it would lose digits
  scan(on, of<f64>(), of<f32>());
}
