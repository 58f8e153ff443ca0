// Numbers of 8 and 16 bits. An array or a field says how memory keeps its i32, and only memory does keep them so:
// a thread's own copy has all 32 bits, as a JavaScript object's number would have.
import type { NarrowKind } from '../../runtime/core/format.js';
import type { Place } from '../ir/nodes.js';
import { containsType, storedIn, type Type } from '../ir/types.js';
import { stepsOf } from '../ir/walk.js';

export const NARROW_KINDS: readonly NarrowKind[] = ['u8', 'i8', 'u16', 'i16'];

export const isNarrowKind = (scalar: string): scalar is NarrowKind => NARROW_KINDS.includes(scalar as NarrowKind);

export const holdsNarrow = (type: Type): boolean =>
  containsType(type, (part) =>
    part.kind === 'struct' ? part.fields.some(({ stored }) => stored) : part.kind === 'array' && !!part.stored,
  );

export const holdsHalves = (type: Type): boolean =>
  containsType(type, (part) => 'scalar' in part && part.scalar === 'f16');

/** The type as a thread's own memory holds it. */
export function unpacked(type: Type): Type {
  if (!holdsNarrow(type)) return type;
  if (type.kind === 'array') return { ...type, element: unpacked(type.element), stored: undefined };
  if (type.kind !== 'struct') return type;
  return { ...type, fields: type.fields.map((field) => ({ ...field, type: unpacked(field.type), stored: undefined })) };
}

/** With an f32 for each f16. */
export function widenedType(type: Type): Type {
  if (!holdsHalves(type)) return type;
  if (type.kind === 'array') return { ...type, element: widenedType(type.element) };
  if (type.kind !== 'struct') return { ...type, scalar: 'f32' } as Type;
  return { ...type, fields: type.fields.map((field) => ({ ...field, type: widenedType(field.type) })) };
}

/** Whether the variable is laid out as its type says. A long table is a buffer, but its type is `unpacked`. */
export const isPackedSpace = ({ space }: Place['root']): boolean =>
  space === 'buffer' || space === 'uniform' || space === 'shared';

/** How the i32 at that place is kept, if in fewer bits. */
export function narrowAt(place: Place): NarrowKind | undefined {
  if (place.type.kind !== 'scalar' || place.path.length === 0 || !isPackedSpace(place.root)) return undefined;
  const [step, outer] = stepsOf(place).at(-1)!;
  return storedIn(outer, step.kind === 'field' ? step.field : 0);
}
