import type { Layout, Parameter } from '../../../runtime/core/format.js';
import type { BuiltKernel } from '../../build.js';
import { formatLocation } from '../../diagnostics/report.js';
import { compile } from '../../index.js';
import { buildOptions, EXIT, type Flags } from './flags.js';
import { methodOf, printErrors, refusalLines } from './messages.js';

type StructLayout = Extract<Layout, { kind: 'struct' }>;

export async function inspect(inputs: string[], flags: Flags): Promise<number> {
  const { errors, kernels } = await compile({ inputs, ...buildOptions(flags) });
  if (errors.length > 0) {
    printErrors(errors);
    return EXIT.errors;
  }
  const reflections = kernels.map(({ reflection }) => reflection);
  console.log(flags.json ? JSON.stringify(reflections, undefined, 2) : kernels.map(describe).join('\n\n'));
  return EXIT.success;
}

function describe(kernel: BuiltKernel): string {
  const { name, source, parameters, workgroupSize, sharedSize, features, targets } = kernel.reflection;
  const structs = parameters.flatMap((parameter) => structsIn(layoutIn(parameter)));
  const lines = [
    `workgroup: ${workgroupSize?.join(' x ') ?? 'chosen for each target'}`,
    `shared memory: ${sharedSize} bytes`,
    `features: ${features.join(', ') || 'none'}`,
    '',
    ...table([['parameter', 'type', 'access', 'WGSL binding'], ...parameters.map(parameterRow)]),
    ...[...new Set(structs.map((struct) => structTable(struct).join('\n')))].flatMap((text) => [
      '',
      ...text.split('\n'),
    ]),
    '',
    ...Object.entries(targets).map(
      ([target, description]) =>
        `${target}: ${methodOf(description) ?? (target === 'cpu' ? 'JavaScript' : 'compute shader')}`,
    ),
    ...refusalLines(kernel),
  ];
  return [`${name} (${formatLocation(source)})`, ...lines.map((line) => line && `  ${line}`)].join('\n');
}

function parameterRow(parameter: Parameter, index: number): string[] {
  const { name } = parameter;
  if (parameter.kind === 'uniform')
    return [name, typeName(parameter.layout), 'uniform', `0, at byte ${parameter.offset}`];
  const binding = parameter.access === 'none' ? 'none' : String(index + 1);
  if (parameter.kind === 'image') {
    return [name, `Image${parameter.dimensions}D<${parameter.format}>`, parameter.access, binding];
  }
  const { element, stride } = parameter;
  const padding = stride > element.size ? ` (${stride - element.size} of padding)` : '';
  return [name, `${typeName(element)}[], stride ${stride}${padding}`, parameter.access, binding];
}

function layoutIn(parameter: Parameter): Layout | undefined {
  if (parameter.kind === 'image') return undefined;
  return parameter.kind === 'buffer' ? parameter.element : parameter.layout;
}

function structsIn(layout: Layout | undefined): StructLayout[] {
  if (layout?.kind === 'array') return structsIn(layout.element);
  return layout?.kind === 'struct' ? [layout, ...layout.fields.flatMap((field) => structsIn(field.layout))] : [];
}

function structTable({ name, size, align, fields }: StructLayout): string[] {
  const rows = fields.flatMap(({ name, offset, layout }, index) => {
    const end = offset + layout.size;
    const padding = (fields[index + 1]?.offset ?? size) - end;
    const stride = 'stride' in layout ? `, stride ${layout.stride}` : '';
    const row = [String(offset), String(layout.size), `${name}: ${typeName(layout)}${stride}`];
    return padding > 0 ? [row, [String(end), String(padding), '(padding)']] : [row];
  });
  return [`struct ${name}: ${size} bytes, aligned to ${align}`, ...table([['offset', 'size', 'field'], ...rows])];
}

const SUFFIXES = { f32: 'f', f16: 'h', i32: 'i', u32: 'u', bool: 'b' };

function typeName(layout: Layout): string {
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
      return layout.name;
  }
}

function table(rows: readonly string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}
