// From the host's values to bytes. A layout is walked once, into closures; no value is packed by walking it again.
import { toHalfBits } from '../lang/half.js';
import { fail } from './errors.js';
import type { ElementType, Pack } from './element-type.js';
import type { Layout, ScalarKind } from './format.js';
import { membersOf, memoize, slotsOf, typeName } from './layout.js';

/** Thrown from deep inside a value. Each level that it passes through puts its key in front. */
class Mismatch {
  constructor(public text: string) {}
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (Object(value) !== value) return String(value);
  return isList(value) ? `${value.length} values` : 'another kind of object';
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

function mismatch(wanted: string, value: unknown): never {
  throw new Mismatch(value === undefined ? ' is missing' : ` must be ${wanted}, not ${describeValue(value)}`);
}

const float = (value: unknown): number => (typeof value === 'number' ? value : mismatch('a number', value));

const packInteger: Pack = (view, offset, value) => {
  const fits = typeof value === 'number' && ((value | 0) === value || value >>> 0 === value);
  view.setInt32(offset, fits ? value : mismatch('a 32-bit integer', value), true);
};

const PACK_SCALAR: Record<ScalarKind, Pack> = {
  f32: (view, offset, value) => view.setFloat32(offset, float(value), true),
  f16: (view, offset, value) => view.setUint16(offset, toHalfBits(float(value)), true),
  i32: packInteger,
  u32: packInteger,
  bool: (view, offset, value) =>
    packInteger(view, offset, typeof value === 'boolean' ? +value : mismatch('a boolean', value)),
};

function within(key: string | number, error: unknown): unknown {
  if (error instanceof Mismatch) error.text = (typeof key === 'number' ? `[${key}]` : `.${key}`) + error.text;
  return error;
}

/** Goes member by member, and so can say which one is wrong. */
function compositePacker(layout: Exclude<Layout, { kind: 'scalar' }>): Pack {
  const members = membersOf(layout).map(([key, offset, member]) => ({ key, offset, pack: packerOf(member) }));
  const slots = layout.kind === 'matrix' && slotsOf(layout);
  return (view, start, value) => {
    if (slots && value?.length === slots.length) {
      return slots.forEach(([offset, scalar], index) => PACK_SCALAR[scalar](view, start + offset, value[index]));
    }
    const tooLong = layout.kind !== 'struct' && value?.[members.length] !== undefined;
    if (typeof value !== 'object' || !value || tooLong) mismatch(typeName(layout), value);
    let index = 0;
    try {
      for (; index < members.length; index++) {
        const { key, offset, pack } = members[index];
        pack(view, start + offset, value[key]);
      }
    } catch (error) {
      throw within(members[index].key, error);
    }
  };
}

export const packerOf = memoize((layout: Layout): Pack => {
  if (layout.kind === 'scalar') return PACK_SCALAR[layout.scalar];
  const general = compositePacker(layout);
  if (layout.kind !== 'vector') return general;
  const { scalar, length } = layout;
  const pack = PACK_SCALAR[scalar];
  const step = scalar === 'f16' ? 2 : 4;
  return (view, start, value) => {
    if (value?.length !== length) return general(view, start, value);
    // Our own vectors are far quicker to read by name than by index.
    const named = value.x !== undefined;
    pack(view, start, named ? value.x : value[0]);
    pack(view, start + step, named ? value.y : value[1]);
    if (length > 2) pack(view, start + step * 2, named ? value.z : value[2]);
    if (length > 3) pack(view, start + step * 3, named ? value.w : value[3]);
  };
});

function report(what: string, error: unknown): never {
  if (error instanceof Mismatch) fail('argument', what + error.text);
  throw error;
}

/** A function that packs one value of the layout, and calls it `what` in its errors. */
export function valuePacker(layout: Layout, what: string): Pack {
  const pack = packerOf(layout);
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
  { layout, stride, pack = packerOf(layout) }: ElementType,
  data: ArrayLike<unknown>,
): Uint8Array {
  if (typeof data !== 'object' || !Number.isInteger(data?.length)) {
    fail('argument', `data must be an array or a typed array, not ${describeValue(data)}`);
  }
  // An element takes one item of the data, or one for each of its scalars.
  let items = [{ offset: 0, pack }];
  if (ArrayBuffer.isView(data)) {
    const slots = slotsOf(layout);
    const [[, scalar]] = slots;
    if (slots.some((slot) => slot[1] !== scalar) || data.length % slots.length) {
      fail('argument', `A typed array of ${data.length} numbers does not make elements of ${typeName(layout)}`);
    }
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
