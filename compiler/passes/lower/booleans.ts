// WGSL has no booleans in buffers, and GLSL does not say which number it writes for true.
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { follow, load, placeOf } from '../../ir/build.js';
import type { Expr, Kernel, Statement } from '../../ir/nodes.js';
import { sameType, scalarOf, withScalar, type Type } from '../../ir/types.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { fromStored, toStored } from '../../memory/words.js';
import { assemble, mapLeafTypes, retypeMemory } from './retype.js';

/** The type with each scalar's stored type in its place. */
export const storedType = (type: Type): Type =>
  mapLeafTypes(type, (leaf) => {
    const { stored } = SCALARS[scalarOf(leaf)];
    return stored === scalarOf(leaf) ? leaf : withScalar(leaf, stored);
  });

/** Makes buffers hold 0u or 1u for each boolean. Runs after `guardBounds`. */
export function booleansAsWords(kernel: Kernel): Kernel {
  const retyped = retypeMemory(kernel, ({ type, space }) => (space === 'buffer' ? storedType(type) : type));
  return retyped === kernel ? kernel : { ...retyped, body: lowerExpressions(retyped.body, convertLoad, convertStore) };
}

function convertLoad(expr: Expr, out: Emitter): Expr {
  if (expr.kind !== 'load' || sameType(expr.type, expr.place.type)) return expr;
  const place = out.temporaryIndices(expr.place);
  return assemble(expr.type, out, (path, type) => fromStored(load(follow(place, path)), scalarOf(type)));
}

function convertStore(statement: Statement, out: Emitter): Statement {
  if (statement.kind !== 'store' || sameType(statement.value.type, statement.place.type)) return statement;
  const { place, value } = statement;
  if ('scalar' in place.type) return { ...statement, value: toStored(value) };
  const source = placeOf(out.bind('value', value));
  const words = assemble(place.type, out, (path) => toStored(load(follow(source, path))));
  return { ...statement, value: words };
}
