// Makes up arguments for a kernel from its reflection data, so that it runs with no host code.
import type { Reflection } from 'typekernel/compiler';

export type Parameter = Reflection['parameters'][number];
export type Layout = Extract<Parameter, { kind: 'buffer' }>['element'];

export type Described = Omit<Reflection, 'version' | 'targets' | 'refusals'>;
/** A parameter that the caller gives. */
export type Input = Parameter & { readonly inColumns?: boolean };

/** Columns count as one. Left out are those that the runtime adds: tables, the flag for throws and merged columns. */
export function inputsOf({ parameters, columns = [], merges, throws }: Described): Input[] {
  const own = parameters.slice(0, throws?.parameter).slice(0, merges?.[0]?.parameter);
  const inputs: Input[] = own.filter((parameter) => !('contents' in parameter));
  for (const { name, element, first } of columns.toReversed()) {
    const whole = { name, element, stride: element.size, access: 'read-write', inColumns: true };
    inputs.splice(first, element.fields.length, { ...inputs[first], ...whole } as Input);
  }
  return inputs;
}

export function typeOf(input: Input): string {
  if (input.kind === 'image') return `Image${input.dimensions}D<${input.format}>`;
  if (input.kind === 'uniform') return typeName(input.layout);
  return input.inColumns ? `Columns<${typeName(input.element)}>` : `${typeName(input.element)}[]`;
}

export const labelOf = (input: Input): string => `${input.name}: ${typeOf(input)}`;

/** A type as a kernel writes it. */
export function typeName(layout: Layout): string {
  if (layout.kind === 'struct') return layout.name;
  if (layout.kind === 'array') return `FixedArray<${typeName(layout.element)}, ${layout.length}>`;
  if (layout.kind === 'scalar') return layout.scalar.replace('bool', 'boolean');
  const shape = layout.kind === 'vector' ? `vec${layout.length}` : `mat${layout.columns}x${layout.rows}`;
  return shape + (layout.scalar === 'f16' ? 'h' : layout.scalar[0]);
}

/** A value of that layout, all of whose numbers are `number`. */
export function filled(layout: Layout, number: number): unknown {
  switch (layout.kind) {
    case 'scalar':
      if (/^[iu](8|16)$/.test(layout.scalar)) return number % 2 ** (8 * layout.size);
      return layout.scalar === 'bool' ? number % 2 === 1 : number;
    case 'vector':
      return new Array(layout.length).fill(layout.scalar === 'bool' ? number % 2 === 1 : number);
    case 'matrix':
      return new Array(layout.columns * layout.rows).fill(number);
    case 'array':
      return Array.from({ length: layout.length }, () => filled(layout.element, number));
    case 'struct':
      return filledStruct(layout, number);
  }
}

/** A union gets its first variant or string, and an optional value is there. */
function filledStruct({ fields, cases, variants }: Extract<Layout, { kind: 'struct' }>, number: number): unknown {
  const valueAt = (field: number): unknown => filled(fields[field].layout, number);
  if (cases) return cases.find((each) => each.kind === 'string')?.text ?? valueAt(1);
  if (!variants) return Object.fromEntries(fields.map(({ name }, field) => [name, valueAt(field)]));
  const [{ tag, fields: own }] = variants;
  return Object.fromEntries([[fields[0].name, tag], ...own.map(({ name, field }) => [name, valueAt(field)])]);
}

/** What a parameter gets if nothing is typed for it. */
export function describeDefault(parameter: Parameter): string {
  if (parameter.kind === 'uniform') return JSON.stringify(filled(parameter.layout, 1));
  const contents = parameter.access.startsWith('read') ? '0, 1, 2, …' : 'zeros';
  return `${contents} (${parameter.kind === 'image' ? 'a texel' : 'an element'} for each thread)`;
}
