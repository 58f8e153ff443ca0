import { dataType, type StructType } from '../lang/data-type.js';
import { matrixOf } from '../lang/matrix.js';
import { vectorOf } from '../lang/vector.js';
import { numericUnpacker, packerOf } from './composites.js';
import type { Pack, StructCode, Unpack } from './codec.js';
import type { ElementType } from './element-type.js';
import type { Layout } from './format.js';

const zeros = (length: number): number[] => new Array<number>(length).fill(0);

/** It checks all that the general packer does, but cannot say where in the value a mistake is. */
function quickPacker(layout: Layout, code: StructCode | undefined): Pack {
  if (code && layout.kind === 'struct') {
    return code.packer(...layout.fields.map((field, index) => quickPacker(field.layout, code.inner[index])));
  }
  const general = packerOf(layout);
  if (layout.kind !== 'array') return general;
  const { length, stride } = layout;
  const pack = quickPacker(layout.element, code);
  return (view, start, value) => {
    if (value.length !== length) return general(view, start, value);
    for (let index = 0; index < length; index++) pack(view, start + index * stride, value[index]);
  };
}

export function unpackerOf(layout: Layout, code?: StructCode): Unpack {
  switch (layout.kind) {
    case 'scalar':
      return numericUnpacker(layout, 0);
    case 'vector':
      return numericUnpacker(layout, vectorOf(layout.scalar, zeros(layout.length)));
    case 'matrix':
      return numericUnpacker(layout, matrixOf(layout.scalar, layout.rows, zeros(layout.columns * layout.rows)));
    case 'array': {
      const unpack = unpackerOf(layout.element, code);
      const blank = zeros(layout.length);
      return (view, start) => blank.map((_, index) => unpack(view, start + index * layout.stride));
    }
    case 'struct': {
      const { fields, codec } = layout;
      if (codec) return codec.unpack;
      const unpackers = fields.map((field, index) => unpackerOf(field.layout, code?.inner[index]));
      if (code) return code.unpacker(...unpackers);
      return (view, start) =>
        Object.fromEntries(fields.map(({ name, offset }, index) => [name, unpackers[index](view, start + offset)]));
    }
  }
}

export function structType<T>(layout: Extract<Layout, { kind: 'struct' }>, code?: StructCode): StructType<T> {
  const offsets = Object.fromEntries(
    layout.fields.map(({ name, offset }) => [name, offset]),
  ) as StructType<T>['offsets'];
  const quick = quickPacker(layout, code);
  const pack: Pack = (view, start, value) => {
    try {
      quick(view, start, value);
    } catch {
      packerOf(layout)(view, start, value);
    }
  };
  const type = { ...dataType<T>(layout), offsets, pack, unpack: unpackerOf(layout, code) };
  return type;
}

/** The type of a field's values on their own. */
export function fieldType(layout: Layout): ElementType {
  return layout.kind === 'struct' ? structType(layout) : { ...dataType(layout), unpack: unpackerOf(layout) };
}
