// Choosing between two structs in memory, or keeping one in a variable, loads all of it where JavaScript reads no field.
// A race on such a load matters only for the fields that the kernel goes on to use.
import { memoize } from '../../runtime/core/layout.js';
import type { Kernel, Place } from '../ir/nodes.js';
import { containsType, sameType, type StructType, type Type } from '../ir/types.js';
import { allBodies, expressionsOf, stepsOf, walkExpressions, walkPlaces, walkStatements } from '../ir/walk.js';
import { memberLayout, offsetOf } from '../memory/layout.js';
import { layoutAt } from '../memory/address.js';

const isPrivate = ({ root }: Place): boolean => !['buffer', 'shared'].includes(root.space);

/** Gives the offset and size of each part of an access on which a race matters. */
export function partsThatMatter(kernel: Kernel): (place: Place, isRead: boolean) => [offset: number, size: number][] {
  const usedIn = memoize((struct: StructType) => usedFields(kernel, struct));
  return ({ root, path, type }, isRead) =>
    isRead && type.kind === 'struct' && usedIn(type).length < type.fields.length
      ? usedIn(type).map((k) => [offsetOf(type, k), memberLayout(type, k).size])
      : [[0, layoutAt(root.type, path).size]];
}

/** The indices of the fields that are named on some copy of such a struct. All of them, if a copy is stored or logged. */
export function usedFields(kernel: Kernel, struct: StructType): number[] {
  const body = allBodies(kernel).flat();
  const isStruct = (type: Type): boolean => sameType(type, struct);
  const used = new Set<number>();
  walkStatements(body, (statement) => {
    const leaves = statement.kind === 'log' || (statement.kind === 'store' && !isPrivate(statement.place));
    if (leaves && expressionsOf(statement).some(({ type }) => containsType(type, isStruct)))
      struct.fields.forEach((_, index) => used.add(index));
  });
  walkExpressions(body, (expr) => expr.kind === 'member' && isStruct(expr.of.type) && used.add(expr.index));
  walkPlaces(body, (place) => {
    for (const [step, outer] of isPrivate(place) ? stepsOf(place) : [])
      if (step.kind === 'field' && isStruct(outer)) used.add(step.field);
  });
  return [...used].sort((a, b) => a - b);
}
