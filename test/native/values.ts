// Values to bytes and back, by the layouts in the reflection JSON alone. The runtime's own encoder is not used.
import type { BufferParameter, Layout, StoredKind } from '../../runtime/core/format.js';
import { fromHalfBits, toHalfBits } from '../../runtime/lang/half.js';

interface Slot {
  readonly offset: number;
  readonly scalar: StoredKind;
}

const repeat = (count: number, make: (index: number) => Slot[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();

/** Where each number of a value lies, in order. */
export function slotsOf(layout: Layout, offset = 0): Slot[] {
  const run = (count: number, scalar: StoredKind, start: number) =>
    repeat(count, (k) => [{ offset: start + (scalar === 'f16' ? 2 : 4) * k, scalar }]);
  switch (layout.kind) {
    case 'scalar':
      return run(1, layout.scalar, offset);
    case 'vector':
      return run(layout.length, layout.scalar, offset);
    case 'matrix':
      return repeat(layout.columns, (column) => run(layout.rows, layout.scalar, offset + column * layout.stride));
    case 'array':
      return repeat(layout.length, (index) => slotsOf(layout.element, offset + index * layout.stride));
    case 'struct':
      return layout.fields.flatMap((field) => slotsOf(field.layout, offset + field.offset));
  }
}

/** A bigint goes among the numbers as it is. */
export const numberOf = (value: unknown): number => (typeof value === 'bigint' ? (value as any) : Number(value));

/** A value's numbers, in the order of its slots. */
export function numbersOf(layout: Layout, value: any): number[] {
  const each = (count: number, of: any) => Array.from({ length: count }, (_, index) => of[index]);
  switch (layout.kind) {
    case 'scalar':
      return [numberOf(value)];
    case 'vector':
      return each(layout.length, value).map(Number);
    case 'matrix':
      if (typeof value[0] === 'number') return Array.from(value);
      return each(layout.columns, value).flatMap((column) => each(layout.rows, column));
    case 'array':
      return elementNumbers(layout.element, value) as number[];
    case 'struct':
      return fieldValues(layout, value).flatMap((part, k) => {
        const field = layout.fields[k].layout;
        return part === UNUSED ? slotsOf(field).map(() => 0) : numbersOf(field, part);
      });
  }
}

export const UNUSED = Symbol('unused');

/** What each field of a struct holds, by the `cases` and `variants` of docs/native.md. */
export function fieldValues({ fields, cases, variants }: Layout & { kind: 'struct' }, value: any): unknown[] {
  if (cases) {
    const kind = value === undefined || value === null ? String(value) : typeof value === 'string' ? 'string' : 'value';
    const tag = cases.findIndex((each) => each.kind === kind && (each.kind !== 'string' || each.text === value));
    return [tag, kind === 'value' ? value : UNUSED].slice(0, fields.length);
  }
  const variant = variants?.find(({ tag }) => tag === value[fields[0].name]);
  return fields.map(({ name }, k) => {
    const own = !variant || k === 0 ? { name } : variant.fields.find(({ field }) => field === k);
    return own ? value[own.name] : UNUSED;
  });
}

/** Elements come one by one, or as all their numbers in a row. */
export function elementNumbers(element: Layout, elements: ArrayLike<unknown>): ArrayLike<number> {
  if (typeof elements[0] !== 'object' && !('cases' in element)) return Array.from(elements, numberOf);
  return Array.from(elements).flatMap((value) => numbersOf(element, value));
}

export function writeSlot(view: DataView, base: number, { offset, scalar }: Slot, value: number): void {
  if (scalar === 'f32') view.setFloat32(base + offset, value, true);
  else if (scalar === 'f16') view.setUint16(base + offset, toHalfBits(value), true);
  else if (scalar.endsWith('16')) view.setUint16(base + offset, value, true);
  else if (scalar.endsWith('8')) view.setUint8(base + offset, value);
  else if (scalar === 'f64') view.setFloat64(base + offset, value, true);
  else if (scalar === 'i64' || scalar === 'u64') view.setBigInt64(base + offset, BigInt(value), true);
  else view.setInt32(base + offset, value, true);
}

export function readSlot(view: DataView, base: number, { offset, scalar }: Slot): number {
  if (scalar === 'f32') return view.getFloat32(base + offset, true);
  if (scalar === 'f16') return fromHalfBits(view.getUint16(base + offset, true));
  if (scalar.endsWith('16')) return view[scalar === 'i16' ? 'getInt16' : 'getUint16'](base + offset, true);
  if (scalar.endsWith('8')) return view[scalar === 'i8' ? 'getInt8' : 'getUint8'](base + offset);
  if (scalar === 'f64') return view.getFloat64(base + offset, true);
  if (scalar === 'i64') return numberOf(view.getBigInt64(base + offset, true));
  if (scalar === 'u64') return numberOf(view.getBigUint64(base + offset, true));
  return scalar === 'i32' ? view.getInt32(base + offset, true) : view.getUint32(base + offset, true);
}

/** A long table's numbers in a row. */
export function tableNumbers({ contents, element, stride }: BufferParameter): number[] {
  const view = new DataView(Uint32Array.from(contents!).buffer);
  const slots = slotsOf(element);
  return Array.from({ length: view.byteLength / stride }, (_, k) =>
    slots.map((slot) => readSlot(view, k * stride, slot)),
  ).flat();
}
