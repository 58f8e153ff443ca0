// WGSL has no booleans in buffers, and GLSL does not say which number it writes for true.
import { binary, convert, filled, load, placeOf } from '../../ir/build.js';
import type { Expr, Kernel, Statement } from '../../ir/nodes.js';
import { sameType, scalarOf, withScalar, type Type } from '../../ir/types.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { assemble, follow, mapLeafTypes, retypeMemory } from './retype.js';

/** The type with u32 in place of boolean. */
export const withWordsForBooleans = (type: Type): Type =>
  mapLeafTypes(type, (leaf) => ('scalar' in leaf && leaf.scalar === 'bool' ? withScalar(leaf, 'u32') : leaf));

/** A stored scalar or vector as the `wanted` type, which differs only if it is boolean. */
export const fromWords = (stored: Expr, wanted: Type): Expr =>
  scalarOf(wanted) === 'bool' ? binary('!=', stored, filled(stored.type, 0)) : stored;

/** Makes buffers hold 0u or 1u for each boolean. Runs after `guardBounds`. */
export function booleansAsWords(kernel: Kernel): Kernel {
  const retyped = retypeMemory(kernel, ({ type, space }) => (space === 'buffer' ? withWordsForBooleans(type) : type));
  return retyped === kernel ? kernel : { ...retyped, body: lowerExpressions(retyped.body, convertLoad, convertStore) };
}

function convertLoad(expr: Expr, out: Emitter): Expr {
  if (expr.kind !== 'load' || sameType(expr.type, expr.place.type)) return expr;
  const place = out.holdIndices(expr.place);
  return assemble(expr.type, out, (path, type) => fromWords(load(follow(place, path)), type));
}

function convertStore(statement: Statement, out: Emitter): Statement {
  if (statement.kind !== 'store' || sameType(statement.value.type, statement.place.type)) return statement;
  const { place, value } = statement;
  if ('scalar' in place.type) return { ...statement, value: convert(value, 'u32') };
  const source = placeOf(out.bind('value', value));
  const words = assemble(place.type, out, (path, type) => convert(load(follow(source, path)), scalarOf(type)));
  return { ...statement, value: words };
}
