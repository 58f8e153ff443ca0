import type { Formula } from '../../../runtime/constants/format.js';
import type { Parameter } from '../../../runtime/core/format.js';
import type { BuiltKernel } from '../../build.js';
import { formatLocation } from '../../diagnostics/report.js';
import { compile } from '../../index.js';
import { arrangementOf } from '../../ir/types.js';
import { layoutIn, structRows, structsIn, typeName, type StructLayout } from '../../output/layout-text.js';
import { formulaText } from '../../targets/formula-text.js';
import { buildOptions, EXIT, type Flags } from './flags.js';
import { count, methodOf, printReports, refusalLines } from './messages.js';

export async function inspect(inputs: string[], flags: Flags): Promise<number> {
  const result = await compile({ inputs, ...buildOptions(flags) });
  const { errors, warnings, kernels } = result;
  printReports(result);
  if (errors.length > 0) return EXIT.errors;
  const reflections = kernels.map(({ reflection }) => reflection);
  console.log(flags.json ? JSON.stringify(reflections, undefined, 2) : kernels.map(describe).join('\n\n'));
  if (warnings.length > 0) console.error(`${count(warnings.length, 'warning')}.`);
  return EXIT.success;
}

const sizeText = (size: Formula): string => formulaText(size, ['i32', 'u32'], (name) => name);

function describe(kernel: BuiltKernel): string {
  const { name, source, parameters, workgroupSize, sharedSize, features, targets } = kernel.reflection;
  const structs = parameters.flatMap((parameter) => structsIn(layoutIn(parameter)));
  const lines = [
    `workgroup: ${workgroupSize?.map(sizeText).join(' x ') ?? 'chosen for each target'}`,
    `shared memory: ${sizeText(sharedSize)} bytes`,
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
    return [name, `Image${arrangementOf(parameter)}<${parameter.format}>`, parameter.access, binding];
  }
  const { element, stride } = parameter;
  const padding = stride > element.size ? ` (${stride - element.size} of padding)` : '';
  return [name, `${typeName(element)}[], stride ${stride}${padding}`, parameter.access, binding];
}

function structTable(struct: StructLayout): string[] {
  const title = `struct ${struct.name}: ${struct.size} bytes, aligned to ${struct.align}`;
  return [title, ...table([['offset', 'size', 'field'], ...structRows(struct)])];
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
