// From bytes to the host's values.
import { numericUnpacker } from './composites.js';
import type { ElementType } from './element-type.js';
import { SCALAR_ARRAYS } from './pack.js';
import { UNPACK_SCALAR } from './scalars.js';

export function unpackElements(type: ElementType, bytes: ArrayBuffer): ArrayLike<unknown> {
  const { layout, stride } = type;
  const scalar = layout.kind === 'scalar' && layout.scalar;
  const ScalarArray = scalar && SCALAR_ARRAYS[scalar];
  if (ScalarArray) return new ScalarArray(bytes);
  // The type of a vector or matrix is also its constructor.
  const unpack = scalar
    ? UNPACK_SCALAR[scalar]
    : (type.unpack ?? numericUnpacker(layout, (type as unknown as () => unknown)()));
  const view = new DataView(bytes);
  const length = bytes.byteLength / stride;
  const elements: { [index: number]: unknown; length: number } = new (scalar === 'f16' ? Float32Array : Array)(length);
  for (let index = 0; index < length; index++) elements[index] = unpack(view, index * stride);
  return elements;
}
