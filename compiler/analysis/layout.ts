import type { FieldLayout, Layout } from '../../runtime/core/format.js';
import { memberType, type Type } from '../ir/types.js';

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** Bytes from one array element to the next. */
export const strideOf = (layout: Layout): number => roundUp(layout.size, layout.align);

const layouts = new WeakMap<Type, Layout>();

/** The one layout that every target shares: WGSL's for storage, which equals std430. */
export function layoutOf(type: Type): Layout {
  const layout = layouts.get(type) ?? computeLayout(type);
  layouts.set(type, layout);
  return layout;
}

function computeLayout(type: Type): Layout {
  switch (type.kind) {
    case 'scalar':
    case 'atomic': {
      const size = type.scalar === 'f16' ? 2 : 4;
      return { kind: 'scalar', scalar: type.scalar, size, align: size };
    }
    case 'vector': {
      const { size } = layoutOf(memberType(type));
      const align = size * (type.size === 2 ? 2 : 4);
      return { kind: 'vector', scalar: type.scalar, length: type.size, size: size * type.size, align };
    }
    case 'matrix': {
      const { align } = layoutOf(memberType(type));
      const { scalar, columns, rows } = type;
      return { kind: 'matrix', scalar, columns, rows, stride: align, size: align * columns, align };
    }
    case 'array': {
      if (type.length === undefined) break;
      const element = layoutOf(type.element);
      const stride = strideOf(element);
      return { kind: 'array', element, length: type.length, stride, size: stride * type.length, align: element.align };
    }
    case 'struct': {
      let end = 0;
      let align = 1;
      const fields = type.fields.map(({ name, type: fieldType }): FieldLayout => {
        const layout = layoutOf(fieldType);
        const offset = roundUp(end, layout.align);
        end = offset + layout.size;
        align = Math.max(align, layout.align);
        return { name, offset, layout };
      });
      return { kind: 'struct', name: type.name, fields, size: roundUp(end, align), align };
    }
  }
  throw new Error(`An unsized ${type.kind} has no layout`);
}
