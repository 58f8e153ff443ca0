// One shape for objects whose fields differ.
import type { StructType, Type } from '../../ir/types.js';
import { isTuple, memberShape, structShape, type Shape } from '../types/shapes.js';
import { unionShape, type Combine } from './shapes.js';

export function differInFields(a: Type, b: Type): boolean {
  if (a.kind !== 'struct' || b.kind !== 'struct' || isTuple(a) || isTuple(b)) return false;
  const names = new Set([...a.fields, ...b.fields].map(({ name }) => name));
  return names.size > Math.min(a.fields.length, b.fields.length);
}

const fieldShapes = (shape: Shape): Map<string, Shape> =>
  new Map((shape.type as StructType).fields.map(({ name }, index) => [name, memberShape(shape, index)]));

/** A field that one of them lacks may be undefined. */
export function combineObjects(a: Shape, b: Shape, combine: Combine): Shape | undefined {
  const [x, y] = [fieldShapes(a), fieldShapes(b)];
  const names = [...new Set([...x.keys(), ...y.keys()])];
  const absent = unionShape([undefined]);
  const members = names.map((name) => combine(x.get(name) ?? absent, y.get(name) ?? absent));
  return members.every((member) => member !== undefined) ? structShape('Fields', names, members) : undefined;
}
