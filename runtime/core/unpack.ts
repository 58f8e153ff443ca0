// From bytes to the host's values.
import { fromHalfBits } from '../lang/half.js';
import type { ElementType, Unpack } from './element-type.js';
import type { Layout, ScalarKind } from './format.js';
import { membersOf } from './layout.js';
import { SCALAR_ARRAYS } from './pack.js';

const UNPACK_SCALAR: Record<ScalarKind, Unpack> = {
  f32: (view, offset) => view.getFloat32(offset, true),
  f16: (view, offset) => fromHalfBits(view.getUint16(offset, true)),
  i32: (view, offset) => view.getInt32(offset, true),
  u32: (view, offset) => view.getUint32(offset, true),
  bool: (view, offset) => view.getUint32(offset, true) !== 0,
};

/** Reads a scalar, or a vector or matrix of the same class as `sample`. */
export function numericUnpacker(layout: Layout, sample: unknown): Unpack {
  if (layout.kind === 'scalar') return UNPACK_SCALAR[layout.scalar];
  const prototype = Object.getPrototypeOf(sample);
  const members = membersOf(layout);
  const { length } = members;
  const [, step, member] = members[1];
  const unpack = numericUnpacker(member, (sample as ArrayLike<unknown>)[0]);
  if (layout.kind === 'matrix') {
    return (view, start) =>
      Object.assign(
        Object.create(prototype),
        members.map(([, offset]) => unpack(view, start + offset)),
      );
  }
  return (view, start) => {
    const vector = Object.create(prototype);
    vector.x = unpack(view, start);
    vector.y = unpack(view, start + step);
    if (length > 2) vector.z = unpack(view, start + step * 2);
    if (length > 3) vector.w = unpack(view, start + step * 3);
    return vector;
  };
}

export function unpackElements(type: ElementType, bytes: ArrayBuffer): ArrayLike<unknown> {
  const { layout, stride } = type;
  const scalar = layout.kind === 'scalar' && layout.scalar;
  const ScalarArray = scalar && SCALAR_ARRAYS[scalar];
  if (ScalarArray) return new ScalarArray(bytes);
  // The type of a vector or matrix is also its constructor.
  const unpack = type.unpack ?? numericUnpacker(layout, scalar || (type as unknown as () => unknown)());
  const view = new DataView(bytes);
  const length = bytes.byteLength / stride;
  const elements: { [index: number]: unknown; length: number } = new (scalar === 'f16' ? Float32Array : Array)(length);
  for (let index = 0; index < length; index++) elements[index] = unpack(view, index * stride);
  return elements;
}
