// From bytes to the host's values.
import { fromHalfBits } from '../lang/half.js';
import type { Layout, ScalarKind } from './format.js';
import { slotsOf } from './layout.js';
import { SCALAR_ARRAYS } from './pack.js';

export type Unpack = (view: DataView, offset: number) => unknown;
type Construct = (...scalars: unknown[]) => unknown;

const UNPACK_SCALAR: Record<ScalarKind, Unpack> = {
  f32: (view, offset) => view.getFloat32(offset, true),
  f16: (view, offset) => fromHalfBits(view.getUint16(offset, true)),
  i32: (view, offset) => view.getInt32(offset, true),
  u32: (view, offset) => view.getUint32(offset, true),
  bool: (view, offset) => view.getUint32(offset, true) !== 0,
};

/** Reads a scalar, or a vector or matrix that `construct` makes of its scalars. */
export function numericUnpacker(layout: Layout, construct: Construct): Unpack {
  if (layout.kind === 'scalar') return UNPACK_SCALAR[layout.scalar];
  const slots = slotsOf(layout);
  const unpack = UNPACK_SCALAR[slots[0][1]];
  return (view, start) => construct(...slots.map((slot) => unpack(view, start + slot[0])));
}

/** A struct's type brings its own reader, so that a program without structs carries no vector types. */
export interface ReadableType {
  readonly layout: Layout;
  readonly stride: number;
  readonly unpack?: Unpack;
}

export function unpackElements(type: ReadableType, bytes: ArrayBuffer): ArrayLike<unknown> {
  const { layout, stride, unpack = numericUnpacker(layout, type as unknown as Construct) } = type;
  const scalar = layout.kind === 'scalar' && layout.scalar;
  const ScalarArray = scalar && SCALAR_ARRAYS[scalar];
  if (ScalarArray) return new ScalarArray(bytes);
  const view = new DataView(bytes);
  const length = bytes.byteLength / stride;
  const elements: { [index: number]: unknown; length: number } = new (scalar === 'f16' ? Float32Array : Array)(length);
  for (let index = 0; index < length; index++) elements[index] = unpack(view, index * stride);
  return elements;
}
