// Shaders have no types of 8 or 16 bits. They see each run of such numbers as an array of words, and every other
// member of a struct as it is, at its own offset.
import { memoize } from '../../runtime/core/layout.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import { extend } from '../ir/build.js';
import type { Place, Step } from '../ir/nodes.js';
import { arrayType, memberType, storedIn, type Field, type StructType, type Type } from '../ir/types.js';
import { addressOf, type Address } from './address.js';
import { layoutOf, memberLayout, offsetOf } from './layout.js';
import { holdsHalves, holdsNarrow } from './narrow.js';

export const holdsSmall = (type: Type): boolean => holdsNarrow(type) || holdsHalves(type);

/** Whether each of its numbers has under 32 bits. */
export function isAllSmall(type: Type): boolean {
  if (type.kind === 'array') return isSmallMember(type);
  if (type.kind === 'struct') return type.fields.every((_, k) => isSmallMember(type, k));
  return 'scalar' in type && SCALARS[type.scalar].size < 4;
}

export const isSmallMember = (type: Type, k = 0): boolean => !!storedIn(type, k) || isAllSmall(memberType(type, k));

/** A field of the struct that a shader sees: one of the source's, or the bytes between two of those. */
export interface Part {
  readonly offset: number;
  readonly size: number;
  readonly isRun: boolean;
  /** The source's fields that lie in it. A run of padding has none. */
  readonly fields: readonly number[];
}

export const partsOf: (type: StructType) => Part[] = memoize((type: StructType) => {
  const parts: Part[] = [];
  let [end, small] = [0, [] as number[]];
  const endRun = (at: number): unknown =>
    at > end && parts.push({ offset: end, size: at - end, isRun: true, fields: small });
  type.fields.forEach((_, k) => {
    if (isSmallMember(type, k)) return small.push(k);
    const [offset, { size }] = [offsetOf(type, k), memberLayout(type, k)];
    endRun(offset);
    parts.push({ offset, size, isRun: false, fields: [k] });
    [end, small] = [offset + size, []];
  });
  endRun(layoutOf(type).size);
  return parts;
});

/** The type that a shader sees. `word` is u32, or its atomic. */
export function packedType(type: Type, word: Type): Type {
  if (!holdsSmall(type)) return type;
  const isBuffer = type.kind === 'array' && type.length === undefined;
  if (isAllSmall(type)) return arrayType(word, isBuffer ? undefined : Math.ceil(layoutOf(type).size / 4));
  if (type.kind === 'array') return arrayType(packedType(type.element, word), type.length);
  const struct = type as StructType;
  const taken = new Set(struct.fields.map(({ name }) => name));
  const fields = partsOf(struct).map(({ offset, size, isRun, fields: [k] }): Field => {
    if (!isRun) return { name: struct.fields[k].name, type: packedType(struct.fields[k].type, word) };
    let name = `bytes${offset}`;
    while (taken.has(name)) name += '_';
    return { name, type: arrayType(word, size / 4) };
  });
  return { kind: 'struct', name: `Packed${struct.name}`, fields };
}

/** A place in packed memory. With an address, it is a run of words, and the address is that of some bytes in it. */
export interface Located {
  readonly place: Place;
  readonly address?: Address;
}

/** Follows a path through a value of that type, which lies packed at `place`. */
export function locatePacked(type: Type, place: Place, path: readonly Step[]): Located {
  if (isAllSmall(type)) return { place, address: addressOf(type, path) };
  const [step, ...rest] = path;
  if (!step) return { place };
  if (step.kind === 'index' || !holdsSmall(type))
    return locatePacked(memberType(type, step.kind === 'field' ? step.field : 0), extend(place, step), rest);
  const parts = partsOf(type as StructType);
  const field = parts.findIndex(({ fields }) => fields.includes(step.field));
  const inner = extend(place, { kind: 'field', field });
  if (!parts[field].isRun) return locatePacked(memberType(type, step.field), inner, rest);
  const { offset, terms } = addressOf(type, path);
  return { place: inner, address: { offset: offset - parts[field].offset, terms } };
}
