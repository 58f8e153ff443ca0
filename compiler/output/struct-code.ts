import type { Layout } from '../../runtime/core/format.js';
import { literal, propertyKey } from './literal.js';

/** JavaScript for the runtime's `StructCode` of a struct, or of the struct that an array holds. */
export function structCode(layout: Layout): string {
  if (layout.kind === 'array') return structCode(layout.element);
  if (layout.kind !== 'struct' || layout.cases || layout.variants) return literal(undefined);
  const { fields } = layout;
  const parameters = fields.map((_, index) => `f${index}`).join(', ');
  const packs = fields.map(({ name, offset }, index) => `f${index}(view, at + ${offset}, value[${literal(name)}]);`);
  const unpacks = fields.map(({ name, offset }, index) => `${propertyKey(name)}: f${index}(view, at + ${offset})`);
  return [
    `{ packer: (${parameters}) => (view, at, value) => { ${packs.join(' ')} }`,
    `unpacker: (${parameters}) => (view, at) => ({ ${unpacks.join(', ')} })`,
    `inner: [${fields.map((field) => structCode(field.layout)).join(', ')}] }`,
  ].join(', ');
}
