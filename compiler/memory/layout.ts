// Where a type's members lie. Every target shares one layout: WGSL's for storage, which equals std430.
import type { CaseLayout, FieldLayout, Layout, StoredKind, VariantLayout } from '../../runtime/core/format.js';
import { memoize, roundUp } from '../../runtime/core/layout.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import { matrixLayout, vectorLayout } from '../../runtime/lang/data-type.js';
import { memberType, propertyName, storedIn, type Case, type StructType, type Type } from '../ir/types.js';

export { roundUp };

/** Bytes from one array element to the next. */
export const strideOf = (layout: Layout): number => roundUp(layout.size, layout.align);

/** Bytes from the start of a value to its field, element, column or component. */
export function offsetOf(type: Type, member: number): number {
  const layout = type.kind === 'struct' ? layoutOf(type) : undefined;
  return layout?.kind === 'struct' ? layout.fields[member].offset : member * strideOf(memberLayout(type));
}

/** Of a field, element, column or component. Only its container knows if an integer is narrow. */
export function memberLayout(type: Type, member = 0): Layout {
  const stored = storedIn(type, member);
  return stored ? scalarLayout(stored) : layoutOf(memberType(type, member));
}

function scalarLayout(scalar: StoredKind): Layout {
  const { size } = SCALARS[scalar];
  return { kind: 'scalar', scalar, size, align: size };
}

/** Stands for a length that a `Const` gives, in estimates. Whatever sets memory aside uses the length's formula. */
const TYPICAL_LENGTH = 64;

export const layoutOf: (type: Type) => Layout = memoize((type: Type): Layout => {
  if (type.kind === 'scalar' || type.kind === 'atomic') return scalarLayout(type.scalar);
  if (type.kind === 'vector') return vectorLayout(type.scalar, type.size);
  if (type.kind === 'matrix') return matrixLayout(type.scalar, type.columns, type.rows);
  if (type.kind === 'array' && type.sizedBy) return layoutOf({ ...type, sizedBy: undefined, length: TYPICAL_LENGTH });
  if (type.kind === 'array' && type.length !== undefined) {
    const element = memberLayout(type);
    const stride = strideOf(element);
    return { kind: 'array', element, length: type.length, stride, size: stride * type.length, align: element.align };
  }
  if (type.kind !== 'struct') throw new Error(`An unsized ${type.kind} has no layout`);
  let end = 0;
  let align = 1;
  const fields = type.fields.map(({ name }, k): FieldLayout => {
    const layout = memberLayout(type, k);
    const offset = roundUp(end, layout.align);
    end = offset + layout.size;
    align = Math.max(align, layout.align);
    return { name, offset, layout };
  });
  return { kind: 'struct', name: type.name, fields, size: roundUp(end, align), align, ...meaningOf(type) };
});

/** What the tag of a union stands for. */
function meaningOf({ fields, cases, variants }: StructType): Pick<Layout & { kind: 'struct' }, 'cases' | 'variants'> {
  const constant = (each: Case): CaseLayout =>
    typeof each === 'string' ? { kind: 'string', text: each } : { kind: each === null ? 'null' : 'undefined' };
  if (cases) return { cases: [...cases.map(constant), ...(fields[1] ? [{ kind: 'value' } as const] : [])] };
  const named = (field: number): VariantLayout['fields'][number] => ({ name: propertyName(fields[field]), field });
  return variants ? { variants: variants.map(({ tag, fields: own }) => ({ tag, fields: own.map(named) })) } : {};
}
