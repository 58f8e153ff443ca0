// A union of constants (undefined, null, strings) with at most one other type is a struct: a tag, then that type's value.
import { U32, type Case, type StructType, type Type } from '../../ir/types.js';
import { memberShape, type Shape } from '../types/shapes.js';

export type UnionType = StructType & { readonly cases: readonly Case[] };

/** What a value can be. For one that is no union, that is its own shape alone. */
export interface Alternatives {
  readonly cases: readonly Case[];
  readonly payload?: Shape;
}

export const isUnion = (type: Type | undefined): type is UnionType => type?.kind === 'struct' && !!type.cases;
export const isCase = (value: unknown): value is Case => isNullishCase(value) || typeof value === 'string';
export const isNullishCase = (value: unknown): value is null | undefined => value === undefined || value === null;

export function alternativesOf(shape: Shape): Alternatives {
  const { type } = shape;
  if (!isUnion(type)) return { cases: [], payload: shape };
  return { cases: type.cases, payload: type.fields[1] && memberShape(shape, 1) };
}

/** The order in the source does not count, as it does not in TypeScript. Zeroed memory holds the first. */
function inTagOrder(cases: readonly Case[]): Case[] {
  const strings = [...new Set(cases.filter((each) => typeof each === 'string'))].sort();
  return [...[undefined, null].filter((each) => cases.includes(each)), ...strings];
}

/** The shape that holds these constants, and all that `rest` does. */
export function unionShape(constants: readonly Case[], rest?: Shape): Shape {
  if (rest && constants.length === 0) return rest;
  const { cases, payload } = rest ? alternativesOf(rest) : { cases: [] };
  const members = [{ type: U32 }, ...(payload ? [payload] : [])];
  const fields = members.map(({ type }, index) => ({ name: index === 0 ? 'tag' : 'value', type }));
  const name = payload ? 'Optional' : 'Choice';
  return { type: { kind: 'struct', name, fields, cases: inTagOrder([...constants, ...cases]) }, members };
}

export type Combine = (a: Shape, b: Shape) => Shape | undefined;

export function combineUnions(a: Shape, b: Shape, combine: Combine): Shape | undefined {
  const [x, y] = [alternativesOf(a), alternativesOf(b)];
  const payload = x.payload && y.payload ? combine(x.payload, y.payload) : (x.payload ?? y.payload);
  return x.payload && !payload ? undefined : unionShape([...x.cases, ...y.cases], payload);
}
