import { struct, type FixedArray, type i32, type u32 } from 'typekernel';
import { operator } from 'typekernel/primitives';

/** The map x → scale * x + shift. Composing them is associative and not commutative. */
export interface Affine {
  scale: i32;
  shift: i32;
}
export const Affine = struct<Affine>();

export function andThen(first: Affine, second: Affine): Affine {
  return {
    scale: Math.imul(first.scale, second.scale),
    shift: (Math.imul(first.shift, second.scale) + second.shift) | 0,
  };
}
export const composeMaps = operator<Affine>({ scale: 1, shift: 0 }, andThen);

/** Too large for a tile in shared memory. */
export interface Wide {
  key: u32;
  payload: FixedArray<u32, 15>;
}
export const Wide = struct<Wide>();

export const firstLargest = operator<Wide>(
  { key: 0, payload: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  (a, b) => (b.key > a.key ? b : a),
);
