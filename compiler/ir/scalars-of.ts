// A value as a flat list of scalars: a struct's fields in order, a matrix's columns in order.
import { construct, member } from './build.js';
import type { Emitter } from './emitter.js';
import type { Expr } from './nodes.js';
import { memberCount, membersOf, memberType, type Type } from './types.js';
import { hasConstLength } from './formulas.js';

export function scalarCount(type: Type): number {
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + scalarCount(field.type), 0);
  const count = hasConstLength(type) ? Infinity : memberCount(type);
  return count === undefined ? 1 : count * scalarCount(memberType(type));
}

/** With `out`, the value is worked out there, once. Without it, the scalars may each repeat that work. */
export function scalarsOf(value: Expr, out?: Emitter, found: Expr[] = []): Expr[] {
  const end = found.length + (memberCount(value.type) ?? 0);
  if (value.kind === 'construct') {
    for (const part of value.parts) scalarsOf(part, out, found);
    // One scalar fills a whole vector.
    while (found.length < end) found.push(found.at(-1)!);
    return found;
  }
  const whole = out?.temporary('t', value) ?? value;
  if (value.type.kind === 'scalar') found.push(whole);
  else for (const k of membersOf(value.type)) scalarsOf(member(whole, k), undefined, found);
  return found;
}

/** Builds a value from its scalars. `scalarAt` gets each one's position, and what to add to a name for it: `_pos_x`. */
export function fromScalars(whole: Type, scalarAt: (position: number, suffix: string) => Expr): Expr {
  let position = 0;
  const build = (type: Type, suffix: string): Expr => {
    if (memberCount(type) === undefined) return scalarAt(position++, suffix);
    const nameOf = (k: number): string =>
      type.kind === 'struct' ? `_${type.fields[k].name}` : type.kind === 'vector' ? `_${'xyzw'[k]}` : `${k}`;
    const parts = membersOf(type).map((k) => build(memberType(type, k), suffix + nameOf(k)));
    return construct(type, parts);
  };
  return build(whole, '');
}
