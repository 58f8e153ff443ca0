// A buffer of columns is one plain buffer for each field, so no backend knows of it.
import { asBuffer, DeviceBuffer, wholeNumber } from '../core/buffer.js';
import type { ElementType } from '../core/element-type.js';
import { fail } from '../core/errors.js';
import type { FieldLayout, Layout } from '../core/format.js';
import { unwrapCalls } from '../core/handle.js';
import { memoize } from '../core/layout.js';
import { bytesOf, packElements } from '../core/pack.js';
import type { Issuer } from '../core/recorder.js';
import { describeValue } from '../core/scalars.js';
import { fieldType } from '../core/struct-type.js';
import { typeName } from '../core/type-name.js';

const fieldsOf = (layout: Layout): readonly FieldLayout[] => (layout.kind === 'struct' ? layout.fields : []);

export const columnsType = memoize((struct: ElementType): ElementType & { struct: ElementType } => {
  const types = fieldsOf(struct.layout).map(({ layout }) => fieldType(layout));
  const type: ReturnType<typeof columnsType> = {
    ...struct,
    struct,
    createBuffer(on, contents) {
      const bytes = typeof contents === 'number' ? undefined : packElements(struct, contents);
      const length = bytes ? bytes.length / struct.stride : (contents as number);
      const made: DeviceBuffer[] = [];
      try {
        for (const each of types) made.push(on.buffer(each, length));
      } catch (error) {
        for (const column of made) column.dispose();
        throw error;
      }
      const buffer = new DeviceColumns(type, made);
      if (bytes) buffer.writeBytes(bytes);
      return buffer;
    },
  };
  return type;
});

/** Where a field lies in an array of elements, in bytes. */
type Strided = readonly [bytes: Uint8Array, offset: number, stride: number];

/** Moves a field of each element. It goes by pairs of bytes, if every size and offset is made of those. */
function moveField(count: number, size: number, ...sides: [from: Strided, to: Strided]): void {
  const isEven = sides.every(([bytes, offset, stride]) => (size | bytes.byteOffset | offset | stride) % 2 === 0);
  const [View, unit] = isEven ? [Uint16Array, 2] : [Uint8Array, 1];
  const [[source, start, step], [target, first, stride]] = sides.map(
    ([{ buffer, byteOffset, length }, offset, stride]) =>
      [new View(buffer as ArrayBuffer, byteOffset, length / unit), offset / unit, stride / unit] as const,
  );
  for (let index = 0; index < count; index++) {
    for (let k = 0; k < size / unit; k++) target[first + index * stride + k] = source[start + index * step + k];
  }
}

/** The public `ColumnsBuffer`. Its bytes, as `write` and `read` pass them, are those of an array of structs. */
export class DeviceColumns extends DeviceBuffer {
  constructor(
    type: ElementType,
    override readonly columns: readonly DeviceBuffer[],
  ) {
    super(columns[0].allocation, type, columns[0].length);
  }

  /** All that takes a plain buffer comes through here. */
  override memoryFor(what: string): never {
    fail(
      'argument',
      `${what} must be a plain buffer, not one of columns. Use one field's, from column(name); only a Columns parameter takes them all`,
    );
  }

  column(name: string): DeviceBuffer {
    const names = fieldsOf(this.type.layout).map((field) => field.name);
    const column = this.columns[names.indexOf(name)];
    if (!column) fail('argument', `There is no column ${describeValue(name)}. The columns are ${names.join(', ')}`);
    return column.subarray(0);
  }

  override mapColumns(map: (column: DeviceBuffer, index: number) => DeviceBuffer): DeviceColumns {
    return new DeviceColumns(this.type, this.columns.map(map));
  }

  override columnsOf(what: string, other: unknown): readonly DeviceBuffer[] {
    const { length, columns } = asColumns(what, other, this.type.layout);
    if (length !== this.length) fail('argument', `${what} must hold ${this.length} elements, not ${length}`);
    return columns;
  }

  override copy(on: Pick<Issuer, 'copy'>, to: DeviceBuffer): void {
    this.columnsOf('copy: to', to).forEach((target, k) => on.copy(this.columns[k], target));
  }

  override clear(on: Pick<Issuer, 'clear'>): void {
    for (const column of this.columns) on.clear(column);
  }

  override subarray(start: number, end?: number): DeviceColumns {
    return this.mapColumns((column) => column.subarray(start, end));
  }

  override writeBytes(data: ArrayBufferLike | ArrayBufferView, byteOffset = 0): void {
    const { layout, stride } = this.type;
    const bytes = bytesOf(data);
    const end = byteOffset + bytes.length;
    if (end > this.byteLength) fail('argument', `The data ends at byte ${end}, and the buffer at ${this.byteLength}`);
    const count = wholeNumber('The number of elements', bytes.length / stride);
    const start = wholeNumber('The first element', byteOffset / stride);
    fieldsOf(layout).forEach((field, k) => {
      const column = this.columns[k];
      const part = new Uint8Array(count * column.type.stride);
      moveField(count, field.layout.size, [bytes, field.offset, stride], [part, 0, column.type.stride]);
      column.writeBytes(part, start * column.type.stride);
    });
  }

  override async readBytes(): Promise<ArrayBuffer> {
    const { layout, stride } = this.type;
    const parts = await Promise.all(this.columns.map((column) => column.readBytes()));
    const bytes = new Uint8Array(this.byteLength);
    fieldsOf(layout).forEach((field, k) => {
      const part: Strided = [bytesOf(parts[k]), 0, this.columns[k].type.stride];
      moveField(this.length, field.layout.size, part, [bytes, field.offset, stride]);
    });
    return bytes.buffer;
  }

  override dispose(): void {
    for (const column of this.columns) column.dispose();
  }
}
unwrapCalls(DeviceColumns.prototype);

export function asColumns(what: string, value: unknown, struct: Layout): DeviceColumns {
  const buffer = asBuffer(what, value);
  const [wanted, given] = [typeName(struct), typeName(buffer.type.layout)];
  if (!buffer.columns) {
    const made = `columns(${'name' in struct ? struct.name : ''})`;
    fail(
      'argument',
      `${what} must be a buffer of columns, not a plain buffer of ${given}. Make it with buffer(${made}, …)`,
    );
  }
  if (given !== wanted) fail('argument', `${what} must hold columns of ${wanted}, not of ${given}`);
  return buffer as DeviceColumns;
}
