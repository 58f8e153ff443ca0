import { layoutIn, structRows, structsIn, typeName } from '../../../compiler/output/layout-text.js';
import { element, table } from '../shell/dom.js';
import type { KernelFiles } from '../shell/target-code.js';
import type { Parameter } from './arguments.js';

export function typeOf(parameter: Parameter): string {
  if (parameter.kind === 'image') return `Image${parameter.dimensions}D<${parameter.format}>`;
  return parameter.kind === 'buffer' ? `${typeName(parameter.element)}[]` : typeName(parameter.layout);
}

/** A kernel's parameters, and where each field of their structs lies. */
export function layoutViews({ reflection: { parameters } }: KernelFiles): HTMLElement[] {
  const rows = parameters.map((parameter) => [
    parameter.name,
    typeOf(parameter),
    parameter.kind === 'uniform' ? 'uniform' : parameter.access,
    parameter.kind === 'buffer' ? `${parameter.stride}` : '',
  ]);
  const structs = new Map(
    parameters.flatMap((parameter) => structsIn(layoutIn(parameter))).map((struct) => [JSON.stringify(struct), struct]),
  );
  return [
    table(['parameter', 'type', 'access', 'stride'], rows),
    ...[...structs.values()].flatMap((struct) => [
      element('h2', {}, `${struct.name}: ${struct.size} bytes, aligned to ${struct.align}`),
      table(['offset', 'size', 'field'], structRows(struct)),
    ]),
  ];
}
