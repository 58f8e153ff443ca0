// Makes up arguments for a kernel from its reflection data, so that it runs with no host code.
import type { Reflection } from 'typekernel/compiler';

export type Parameter = Reflection['parameters'][number];
export type Layout = Extract<Parameter, { kind: 'buffer' }>['element'];

const MOST_THREADS = 2 ** 20;

export function parseThreads(text: string): [x: number, y: number, z: number] {
  const sides = text
    .trim()
    .split(/[\s,x×]+/)
    .map(Number);
  const [x, y = 1, z = 1] = sides;
  if (sides.length > 3 || !sides.every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`Threads must be one to three whole numbers above 0, such as "64" or "8, 8", not "${text}".`);
  }
  if (x * y * z > MOST_THREADS) throw new RangeError(`The playground runs at most ${MOST_THREADS} threads.`);
  return [x, y, z];
}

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
      return Object.fromEntries(layout.fields.map((field) => [field.name, filled(field.layout, number)]));
  }
}

/** What a parameter gets if nothing is typed for it. */
export function describeDefault(parameter: Parameter): string {
  if (parameter.kind === 'uniform') return JSON.stringify(filled(parameter.layout, 1));
  const contents = parameter.access.startsWith('read') ? '0, 1, 2, …' : 'zeros';
  return `${contents} (${parameter.kind === 'image' ? 'a texel' : 'an element'} for each thread)`;
}

export function parseArgument({ name }: Parameter, text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new SyntaxError(`${name} must be JSON. ${(error as Error).message}`, { cause: error });
  }
}
