import { numericUnpacker } from './composites.js';
import type { ElementType } from './element-type.js';

export function unpackComposites(type: ElementType, bytes: ArrayBuffer): unknown[] {
  const { layout, stride } = type;
  // The type of a vector or matrix is also its constructor.
  const unpack = type.unpack ?? numericUnpacker(layout, (type as unknown as () => unknown)());
  const view = new DataView(bytes);
  const elements = new Array<unknown>(bytes.byteLength / stride);
  for (let index = 0; index < elements.length; index++) elements[index] = unpack(view, index * stride);
  return elements;
}
