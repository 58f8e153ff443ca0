// Vectors, matrices, arrays and structs to and from bytes. A layout is walked once, into closures, and never for a value.
import type { Codec, Pack, Unpack } from './codec.js';
import { fail } from './errors.js';
import type { Layout } from './format.js';
import { membersOf, memoize, slotsOf } from './layout.js';
import { SCALAR_SIZES } from './scalar-table.js';
import { mismatch, PACK_SCALAR, report, SCALAR_ARRAYS, UNPACK_SCALAR, within } from './scalars.js';

function spell(layout: Layout): string {
  switch (layout.kind) {
    case 'scalar':
      return layout.scalar;
    case 'vector':
      return `vec${layout.length}<${layout.scalar}>`;
    case 'matrix':
      return `mat${layout.columns}x${layout.rows}<${layout.scalar}>`;
    case 'array':
      return `${spell(layout.element)}[${layout.length}]`;
    case 'struct':
      return (
        layout.codec?.name ?? `{ ${layout.fields.map((field) => `${field.name}: ${spell(field.layout)}`).join(', ')} }`
      );
  }
}

export const compositeName = memoize(spell);

/** Goes member by member, and so can say which one is wrong. */
function memberPacker(layout: Exclude<Layout, { kind: 'scalar' }>): Pack {
  const members = membersOf(layout).map(([key, offset, member]) => ({ key, offset, pack: packerOf(member) }));
  const slots = layout.kind === 'matrix' && slotsOf(layout);
  return (view, start, value) => {
    if (slots && value?.length === slots.length) {
      return slots.forEach(([offset, scalar], index) => PACK_SCALAR[scalar](view, start + offset, value[index]));
    }
    // A three.js vector's length is a method.
    const named = layout.kind === 'vector' && value?.x !== undefined && typeof value.length !== 'number';
    const keyOf = (key: string | number): string | number => (named ? 'xyzw'[key as number] : key);
    const tooLong = layout.kind !== 'struct' && value?.[keyOf(members.length)] !== undefined;
    if (typeof value !== 'object' || !value || tooLong) mismatch(compositeName(layout), value);
    let index = 0;
    try {
      for (; index < members.length; index++) {
        const { key, offset, pack } = members[index];
        pack(view, start + offset, value[keyOf(key)]);
      }
    } catch (error) {
      throw within(keyOf(members[index].key), error);
    }
  };
}

export const packerOf = memoize((layout: Layout): Pack => {
  if (layout.kind === 'scalar') return PACK_SCALAR[layout.scalar];
  const general = (layout as { codec?: Codec }).codec?.pack ?? memberPacker(layout);
  if (layout.kind !== 'vector') return general;
  const { scalar, length } = layout;
  const pack = PACK_SCALAR[scalar];
  const step = SCALAR_SIZES[scalar];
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

/** Elements from one typed array of their numbers. Where there is no padding to add, that is the array itself. */
export function packNumbers(
  layout: Layout,
  stride: number,
  data: ArrayBufferView & ArrayLike<unknown>,
): ArrayBufferView {
  const { length } = data;
  const slots = slotsOf(layout);
  const [[, scalar]] = slots;
  if (slots.some(([, other]) => other !== scalar) || length % slots.length) {
    fail('argument', `A typed array of ${length} numbers does not make elements of ${compositeName(layout)}`);
  }
  if (data.constructor === SCALAR_ARRAYS[scalar] && data.byteLength * slots.length === length * stride) return data;
  const view = new DataView(new ArrayBuffer((length / slots.length) * stride));
  const pack = PACK_SCALAR[scalar];
  let index = 0;
  try {
    for (let start = 0; index < length; start += stride) {
      for (let slot = 0; slot < slots.length; slot++, index++) pack(view, start + slots[slot][0], data[index]);
    }
  } catch (error) {
    report('data', within(index, error));
  }
  return view;
}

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
