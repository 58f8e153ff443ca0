// From the host's values to bytes.
import type { ElementType, Pack } from './element-type.js';
import { fail } from './errors.js';
import type { Layout, ScalarKind } from './format.js';
import { flatSlots, packerOf } from './composites.js';
import { describeValue, Mismatch, PACK_SCALAR, within } from './scalars.js';

const packerFor = (layout: Layout): Pack => (layout.kind === 'scalar' ? PACK_SCALAR[layout.scalar] : packerOf(layout));

function report(what: string, error: unknown): never {
  if (error instanceof Mismatch) fail('argument', what + error.text);
  throw error;
}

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

export const SCALAR_ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array } as Partial<
  Record<ScalarKind, new (bytes: ArrayBuffer) => ArrayLike<number>>
>;

export const bytesOf = (data: ArrayBufferLike | ArrayBufferView): Uint8Array =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

/** The bytes of elements, or of one typed array of their numbers. They may be the caller's own memory. */
export function packElements(
  { layout, stride, pack = packerFor(layout) }: ElementType,
  data: ArrayLike<unknown>,
): Uint8Array {
  if (typeof data !== 'object' || !Number.isInteger(data?.length)) {
    fail('argument', `data must be an array or a typed array, not ${describeValue(data)}`);
  }
  // An element takes one item of the data, or one for each of its scalars.
  let items = [{ offset: 0, pack }];
  if (ArrayBuffer.isView(data)) {
    const slots = layout.kind === 'scalar' ? [[0, layout.scalar] as const] : flatSlots(layout, data.length);
    const [[, scalar]] = slots;
    if (data.constructor === SCALAR_ARRAYS[scalar] && slots.length * 4 === stride) return bytesOf(data);
    items = slots.map(([offset]) => ({ offset, pack: PACK_SCALAR[scalar] }));
  }
  const view = new DataView(new ArrayBuffer((data.length / items.length) * stride));
  let index = 0;
  try {
    for (let start = 0; index < data.length; start += stride) {
      for (let item = 0; item < items.length; item++, index++)
        items[item].pack(view, start + items[item].offset, data[index]);
    }
  } catch (error) {
    report('data', within(index, error));
  }
  return bytesOf(view);
}
