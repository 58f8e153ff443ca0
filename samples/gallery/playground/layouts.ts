import { element, table } from '../shell/dom.js';
import type { KernelFiles } from '../shell/variants.js';
import { typeName, typeOf, type Layout } from './arguments.js';

/** A kernel's parameters, and where each field of their structs lies. */
export function layoutViews({ reflection: { parameters } }: KernelFiles): HTMLElement[] {
  const rows = parameters.map((parameter) => [
    parameter.name,
    typeOf(parameter),
    parameter.kind === 'uniform' ? 'uniform' : parameter.access,
    parameter.kind === 'buffer' ? `${parameter.stride}` : '',
  ]);
  const structs = new Map<string, HTMLElement[]>();
  const add = (layout: Layout): void => {
    if (layout.kind === 'array') add(layout.element);
    if (layout.kind !== 'struct') return;
    const title = element('h2', {}, `${layout.name}: ${layout.size} bytes, aligned to ${layout.align}`);
    structs.set(JSON.stringify(layout), [title, fieldTable(layout)]);
    for (const field of layout.fields) add(field.layout);
  };
  for (const parameter of parameters) {
    if (parameter.kind !== 'image') add(parameter.kind === 'buffer' ? parameter.element : parameter.layout);
  }
  return [table(['parameter', 'type', 'access', 'stride'], rows), ...[...structs.values()].flat()];
}

function fieldTable({ fields, size }: Extract<Layout, { kind: 'struct' }>): HTMLElement {
  const rows: string[][] = [];
  let end = 0;
  const padTo = (offset: number): unknown => offset > end && rows.push([`${end}`, `${offset - end}`, '(padding)']);
  for (const { name, offset, layout } of fields) {
    padTo(offset);
    rows.push([
      `${offset}`,
      `${layout.size}`,
      `${name}: ${typeName(layout)}${'stride' in layout ? `, stride ${layout.stride}` : ''}`,
    ]);
    end = offset + layout.size;
  }
  padTo(size);
  return table(['offset', 'size', 'field'], rows);
}
