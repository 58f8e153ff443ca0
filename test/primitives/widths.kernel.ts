import { struct, type f64, type u8 } from 'typekernel';
import { operator } from 'typekernel/primitives';

/** Three bytes. */
export interface Colour {
  r: u8;
  g: u8;
  b: u8;
}
export const Colour = struct<Colour>();

export const oddBits = operator<u8>(0, (a, b) => a ^ b);
export const largestSize = operator<f64>(0, (a, b) => Math.max(Math.abs(a), Math.abs(b)));
