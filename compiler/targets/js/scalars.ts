// Every value is a flat list of scalars: a struct's fields in order, a matrix's columns in order.
import type { Layout } from '../../../runtime/core/format.js';
import { fromHalfBits, toHalfBits } from '../../../runtime/lang/half.js';
import { isFloat, memberCount, memberType, type ScalarKind, type Type } from '../../ir/types.js';

export interface Bound {
  readonly size: number;
  readonly grain: number;
}

/** An i32 is a signed number and a u32 an unsigned one; a boolean is a boolean. */
export interface Scalar {
  /** Needs no parentheses around it. */
  readonly code: string;
  /** A name or a literal, which costs nothing to repeat. */
  readonly simple?: boolean;
  /** An f32 that is not rounded yet, and the kind of operation that made it. See rounding.ts. */
  readonly slack?: 'product' | 'sum';
  /** If known: it is a multiple of `grain`, a power of two, and at most `size` from zero. An integer is not negative. */
  readonly bound?: Bound;
}

export const named = (code: string): Scalar => ({ code, simple: true });

export function constant(kind: ScalarKind, value: number | boolean): Scalar {
  if (kind === 'bool') return named(String(Boolean(value)));
  const number = kind === 'f16' ? fromHalfBits(toHalfBits(Number(value))) : Number(value);
  const negative = number < 0 || Object.is(number, -0);
  const code = negative ? `(-${-number})` : String(number);
  if (isFloat(kind) ? !Number.isFinite(number) : negative) return named(code);
  let grain = 1;
  while (!Number.isInteger(number / grain)) grain /= 2;
  return { ...named(code), bound: { size: Math.abs(number), grain } };
}

export const isLiteral = ({ code }: Scalar): boolean => /^(true|false|\d[\d.e+-]*|\(-\d[\d.e+-]*\))$/.test(code);

const counts = new WeakMap<Type, number>();

export function scalarCount(type: Type): number {
  let count = counts.get(type);
  if (count === undefined) {
    const members = memberCount(type);
    count = members === undefined ? 1 : firstScalarOf(type, members);
    counts.set(type, count);
  }
  return count;
}

/** Where a member starts in the flat list. */
export function firstScalarOf(type: Type, member: number): number {
  if (type.kind !== 'struct') return member * scalarCount(memberType(type));
  return type.fields.slice(0, member).reduce((sum, field) => sum + scalarCount(field.type), 0);
}

/** Such a value stays in memory and is copied by a loop. */
export const isLarge = (type: Type): boolean => scalarCount(type) > 64;

export interface Slot {
  readonly kind: ScalarKind;
  /** In bytes. */
  readonly offset: number;
  /** What to add to a variable's name. */
  readonly suffix: string;
}

export function slotsOf(layout: Layout, offset = 0, suffix = ''): Slot[] {
  const repeat = (length: number, slots: (index: number) => Slot[]): Slot[] =>
    Array.from({ length }, (_, index) => slots(index)).flat();
  const column = (kind: ScalarKind, length: number, start: number, stem: string): Slot[] =>
    repeat(length, (k) => [{ kind, offset: start + k * sizeOf(kind), suffix: `${stem}_${'xyzw'[k]}` }]);
  switch (layout.kind) {
    case 'scalar':
      return [{ kind: layout.scalar, offset, suffix }];
    case 'vector':
      return column(layout.scalar, layout.length, offset, suffix);
    case 'matrix':
      return repeat(layout.columns, (k) => column(layout.scalar, layout.rows, offset + k * layout.stride, suffix + k));
    case 'array':
      return repeat(layout.length, (k) => slotsOf(layout.element, offset + k * layout.stride, suffix + k));
    case 'struct':
      return layout.fields.flatMap((field) => slotsOf(field.layout, offset + field.offset, `${suffix}_${field.name}`));
  }
}

export const sizeOf = (kind: ScalarKind): number => (kind === 'f16' ? 2 : 4);
