// Layouts as people read them.
import type { CaseLayout, Layout, Parameter, StoredKind } from '../../runtime/core/format.js';

export type StructLayout = Extract<Layout, { kind: 'struct' }>;

export function layoutIn(parameter: Parameter): Layout | undefined {
  if (parameter.kind === 'image') return undefined;
  return parameter.kind === 'buffer' ? parameter.element : parameter.layout;
}

export function structsIn(layout: Layout | undefined): StructLayout[] {
  if (layout?.kind === 'array') return structsIn(layout.element);
  return layout?.kind === 'struct' ? [layout, ...layout.fields.flatMap((field) => structsIn(field.layout))] : [];
}

export const holdsUnion = (layout: Layout | undefined): boolean =>
  structsIn(layout).some(({ cases, variants }) => cases ?? variants);

/** The kinds of scalar that memory of that layout holds, some of them more than once. */
export function scalarsIn(layout: Layout | undefined): StoredKind[] {
  if (layout?.kind === 'struct') return layout.fields.flatMap((field) => scalarsIn(field.layout));
  return layout?.kind === 'array' ? scalarsIn(layout.element) : layout ? [layout.scalar] : [];
}

/** The offset, size and description of each field and each stretch of padding. */
export function structRows({ size, fields }: StructLayout): string[][] {
  return fields.flatMap(({ name, offset, layout }, index) => {
    const end = offset + layout.size;
    const padding = (fields[index + 1]?.offset ?? size) - end;
    const stride = 'stride' in layout ? `, stride ${layout.stride}` : '';
    const row = [String(offset), String(layout.size), `${name}: ${typeName(layout)}${stride}`];
    return padding > 0 ? [row, [String(end), String(padding), '(padding)']] : [row];
  });
}

const SUFFIXES = { f32: 'f', f16: 'h', i32: 'i', u32: 'u', bool: 'b' };

const caseName = (each: CaseLayout, { fields }: StructLayout): string =>
  each.kind === 'string' ? JSON.stringify(each.text) : each.kind === 'value' ? typeName(fields[1].layout) : each.kind;

export function typeName(layout: Layout): string {
  switch (layout.kind) {
    case 'scalar':
      return layout.scalar === 'bool' ? 'boolean' : layout.scalar;
    case 'vector':
      return `vec${layout.length}${SUFFIXES[layout.scalar]}`;
    case 'matrix':
      return `mat${layout.columns}x${layout.rows}${SUFFIXES[layout.scalar]}`;
    case 'array':
      return `FixedArray<${typeName(layout.element)}, ${layout.length}>`;
    case 'struct':
      return layout.cases?.map((each) => caseName(each, layout)).join(' | ') ?? layout.name;
  }
}
