import { dataType, type StructType } from '../lang/data-type.js';
import { Matrix } from '../lang/matrix.js';
import { vectorOf, type Vector } from '../lang/vector.js';
import type { Layout } from './format.js';
import { membersOf } from './layout.js';
import { numericUnpacker, type Unpack } from './unpack.js';

function unpackerOf(layout: Layout): Unpack {
  if (layout.kind === 'scalar' || layout.kind === 'vector') {
    return numericUnpacker(layout, (...components) => vectorOf(layout.scalar, components as number[]));
  }
  const members = membersOf(layout).map(([key, offset, member]) => ({ key, offset, unpack: unpackerOf(member) }));
  const values = (view: DataView, start: number): unknown[] =>
    members.map(({ offset, unpack }) => unpack(view, start + offset));
  if (layout.kind === 'array') return values;
  if (layout.kind === 'matrix') return (view, start) => new Matrix(values(view, start) as Vector[]);
  // Copying a blank gives every element one shape, and makes a field named __proto__ an ordinary one.
  const blank = Object.fromEntries(members.map(({ key }) => [key, null]));
  return (view, start) => {
    const value: Record<string, unknown> = { ...blank };
    for (const { key, offset, unpack } of members) value[key] = unpack(view, start + offset);
    return value;
  };
}

export function structType<T>(layout: Extract<Layout, { kind: 'struct' }>): StructType<T> {
  const offsets = Object.fromEntries(layout.fields.map(({ name, offset }) => [name, offset]));
  const type = { ...dataType<T>(layout), offsets: offsets as StructType<T>['offsets'], unpack: unpackerOf(layout) };
  return type;
}
