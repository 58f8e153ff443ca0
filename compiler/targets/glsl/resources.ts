// Declarations of a compute shader's buffers and images.
import type { Access } from '../../../runtime/core/format.js';
import { accessesOf } from '../../analysis/access.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { texelType, type ImageType } from '../../ir/types.js';
import { someStatement } from '../../ir/walk.js';
import type { GlslPrinter } from './printer.js';
import { IMAGE_FORMATS, type GlslReflection } from './reflection.js';

const ACCESS_QUALIFIERS: Record<Access, string> = {
  none: '',
  read: 'readonly ',
  write: 'writeonly ',
  'read-write': '',
};

export function bindingLines(printer: GlslPrinter, kernel: Kernel, { bindings }: GlslReflection): string[] {
  const accesses = accessesOf(kernel.body);
  return bindings.map(({ parameter, binding, kind }) => {
    const variable = kernel.parameters[parameter];
    const { type, space } = variable;
    const name = printer.name(variable);
    const access = accesses.get(variable) ?? 'none';
    // Without `coherent`, a barrier would not show one thread's writes to another.
    const ordered = access !== 'read' && someStatement(kernel.body, (s) => s.kind === 'barrier' && s.memory === space);
    const sharing =
      variable.aliasOf || hasAlias(kernel, variable) ? 'coherent ' : `${ordered ? 'coherent ' : ''}restrict `;
    const qualifiers = sharing + ACCESS_QUALIFIERS[access];
    if (type.kind !== 'image') {
      return `layout(std430, binding = ${binding}) ${qualifiers}buffer Buffer${binding} { ${printer.declare(type, name)}; };`;
    }
    if (kind === 'texture') return `layout(binding = ${binding}) uniform highp sampler${suffixOf(type)} ${name};`;
    const { qualifier } = IMAGE_FORMATS[type.format];
    return `layout(${qualifier}, binding = ${binding}) ${qualifiers}uniform highp ${imageTypeName(type)} ${name};`;
  });
}

export const hasAlias = ({ parameters }: Kernel, image: Variable): boolean =>
  parameters.some(({ aliasOf }) => aliasOf === image);

/** A cube is read as its layers. */
const suffixOf = ({ dimensions, layers }: ImageType): string => (layers ? '2DArray' : `${dimensions}D`);

function imageTypeName(type: ImageType): string {
  const { scalar } = texelType(type);
  return `${scalar === 'f32' ? '' : scalar[0]}image${suffixOf(type)}`;
}
