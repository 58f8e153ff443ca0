// A declared u8, i8, u16 or i16 is an i32. It is narrow only as the element or the field of a declared type.
import type { NarrowKind } from '../../../runtime/core/format.js';
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { typeName } from '../../../runtime/core/type-name.js';
import { I32, sameType, type Type } from '../../ir/types.js';
import { layoutOf } from '../../memory/layout.js';
import { holdsNarrow, NARROW_KINDS } from '../../memory/narrow.js';
import type { Shape } from './shapes.js';

/** Each is an i32 that is known by identity, so that no operation's result can inherit its width. */
export const NARROW_TYPES: ReadonlyMap<string, Type> = new Map(NARROW_KINDS.map((kind) => [kind, { ...I32 }]));

export const narrowKindOf = (type: Type): NarrowKind | undefined =>
  NARROW_KINDS.find((kind) => NARROW_TYPES.get(kind) === type);

/** Moves the widths of a declared array's or struct's own members into it. */
export function packed(type: Type): Type {
  if (type.kind === 'array') {
    const stored = narrowKindOf(type.element);
    return stored ? { ...type, element: I32, stored } : type;
  }
  if (type.kind !== 'struct' || !type.fields.some((field) => narrowKindOf(field.type))) return type;
  const fields = type.fields.map((field) => {
    const stored = narrowKindOf(field.type);
    return stored ? { ...field, type: I32, stored } : field;
  });
  return { ...type, fields };
}

/** Whether two declared types are the same in memory too. */
export function sameStorage(a: Type, b: Type): boolean {
  if (!sameType(a, b) || narrowKindOf(a) !== narrowKindOf(b)) return false;
  return !(holdsNarrow(a) || holdsNarrow(b)) || typeName(layoutOf(a)) === typeName(layoutOf(b));
}

export function narrowShape(kind: NarrowKind): Shape & { readonly type: typeof I32 } {
  const range = SCALARS[kind].range!;
  return { type: I32, range, ...(range[0] === 0 && { trait: 'natural' }) };
}
