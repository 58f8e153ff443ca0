// From the host's values to bytes.
import type { Pack } from './codec.js';
import type { ElementType } from './element-type.js';
import type { Layout, ScalarKind } from './format.js';
import { packerOf, packNumbers } from './composites.js';
import { PACK_SCALAR, report, SCALAR_ARRAYS, within, wrongArgument } from './scalars.js';

const packerFor = (layout: Layout): Pack => (layout.kind === 'scalar' ? PACK_SCALAR[layout.scalar] : packerOf(layout));

/** A function that packs one value of the layout, and calls it `what` in its errors. */
export function valuePacker(layout: Layout, what: string): Pack {
  const pack = packerFor(layout);
  return (view, offset, value) => {
    try {
      pack(view, offset, value);
    } catch (error) {
      report(what, error);
    }
  };
}

/** Memory that is shared or can be resized is copied: browsers refuse to upload it, and Dawn in Node crashes. */
export function bytesOf(data: ArrayBufferLike | ArrayBufferView): Uint8Array {
  const { buffer = data, byteOffset, byteLength } = Object(data);
  if (!(buffer?.slice && byteLength >= 0)) wrongArgument('data', 'an ArrayBuffer or a view of one', data);
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return buffer instanceof ArrayBuffer && !(buffer as { resizable?: boolean }).resizable ? bytes : bytes.slice();
}

/** The bytes of elements, or of one typed array of their numbers. They may be the caller's own memory. */
export function packElements(
  { layout, stride, pack = packerFor(layout) }: ElementType,
  data: ArrayLike<unknown>,
): Uint8Array {
  if (typeof data !== 'object' || !Number.isInteger(data?.length)) {
    wrongArgument('data', 'an array or a typed array', data);
  }
  if (ArrayBuffer.isView(data) && layout.kind !== 'scalar') return bytesOf(packNumbers(layout, stride, data));
  if (data.constructor === SCALAR_ARRAYS[(layout as { scalar: ScalarKind }).scalar])
    return bytesOf(data as Float32Array);
  const view = new DataView(new ArrayBuffer(data.length * stride));
  let index = 0;
  try {
    for (; index < data.length; index++) pack(view, index * stride, data[index]);
  } catch (error) {
    report('data', within(index, error));
  }
  return bytesOf(view);
}
