// Vectors, matrices, arrays and structs to and from bytes. A layout is walked once, into closures, and never for a value.
import type { Pack, Unpack } from './element-type.js';
import { fail } from './errors.js';
import type { Layout } from './format.js';
import { membersOf, memoize, slotsOf, type Slot } from './layout.js';
import { SCALARS } from './scalar-table.js';
import { mismatch, PACK_SCALAR, UNPACK_SCALAR, within } from './scalars.js';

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
      return `{ ${layout.fields.map((field) => `${field.name}: ${spell(field.layout)}`).join(', ')} }`;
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
    const tooLong = layout.kind !== 'struct' && value?.[members.length] !== undefined;
    if (typeof value !== 'object' || !value || tooLong) mismatch(compositeName(layout), value);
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
  const general = memberPacker(layout);
  if (layout.kind !== 'vector') return general;
  const { scalar, length } = layout;
  const pack = PACK_SCALAR[scalar];
  const step = SCALARS[scalar].size;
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

/** Where the numbers of a typed array go in each element. */
export function flatSlots(layout: Layout, length: number): Slot[] {
  const slots = slotsOf(layout);
  if (slots.some(([, scalar]) => scalar !== slots[0][1]) || length % slots.length) {
    fail('argument', `A typed array of ${length} numbers does not make elements of ${compositeName(layout)}`);
  }
  return slots;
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
