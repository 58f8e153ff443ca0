import type { Layout, StoredKind } from './format.js';
import { SCALAR_SIZES } from './scalar-table.js';
import type { Unaligned } from './narrow.js';

/** How WebGPU moves bytes that are no whole words. Each type that can have such elements fills it in: see narrow.ts. */
export const UNALIGNED: Partial<Unaligned> = {};

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** One direct member of a composite: its key in the host's value, its byte offset, and its layout. */
export type Member = readonly [key: string | number, offset: number, layout: Layout];

export function membersOf(layout: Exclude<Layout, { kind: 'scalar' }>): Member[] {
  const repeat = (length: number, stride: number, member: object): Member[] =>
    Array.from({ length }, (_, index) => [index, index * stride, member as Layout]);
  if (layout.kind === 'struct') return layout.fields.map((field) => [field.name, field.offset, field.layout]);
  if (layout.kind === 'array') return repeat(layout.length, layout.stride, layout.element);
  const { scalar } = layout;
  return layout.kind === 'vector'
    ? repeat(layout.length, SCALAR_SIZES[scalar], { kind: 'scalar', scalar })
    : repeat(layout.columns, layout.stride, { kind: 'vector', scalar, length: layout.rows });
}

export type Slot = readonly [offset: number, scalar: StoredKind];

/** Every scalar of a type, in order. */
export function slotsOf(layout: Layout, start = 0): Slot[] {
  if (layout.kind === 'scalar') return [[start, layout.scalar]];
  return membersOf(layout).flatMap(([, offset, member]) => slotsOf(member, start + offset));
}

export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(key)));
    return value;
  };
}
