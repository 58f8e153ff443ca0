// Constructors for expressions and places. They work out the result type, and fold only what is plainly redundant.
import type { BinaryOperator, Comparison, Expr, InputName, Place, Step, UnaryOperator, Variable } from './nodes.js';
import type { Span } from './span.js';
import {
  BOOL,
  I32,
  isInteger,
  memberCount,
  memberType,
  scalarOf,
  scalarType,
  VEC3I,
  vectorType,
  withScalar,
  isBigint,
  type ScalarKind,
  type Size,
  type Type,
  type ImageType,
  type VectorType,
} from './types.js';

/** A literal of that scalar type, with the value wrapped or rounded to it. */
export function literal(scalar: ScalarKind, value: number | boolean | bigint): Expr {
  const type = scalarType(scalar);
  if (isBigint(scalar)) return { kind: 'literal', type, value: BigInt(value) };
  if (scalar === 'bool') return { kind: 'literal', type, value: Boolean(value) };
  const x = Number(value);
  if (scalar === 'f64') return { kind: 'literal', type, value: x };
  if (scalar === 'f32' && !Object.is(Math.fround(x), x))
    return { kind: 'literal', type, value: Math.fround(x), digits: x };
  return { kind: 'literal', type, value: scalar === 'i32' ? x | 0 : scalar === 'u32' ? x >>> 0 : Math.fround(x) };
}

export const zero = (type: Type): Expr => (type.kind === 'scalar' ? literal(type.scalar, 0) : { kind: 'zero', type });

export const construct = (type: Type, parts: readonly Expr[]): Expr => ({ kind: 'construct', type, parts });

/** A scalar repeated to the shape of `like`. Anything else comes back as it is. */
export function splat(value: Expr, like: Type): Expr {
  if (like.kind !== 'vector' || value.type.kind !== 'scalar') return value;
  return construct(vectorType(value.type.scalar, like.size), [value]);
}

/** A literal of a scalar type, or a vector filled with it. */
export const filled = (type: Type, value: number | boolean): Expr => splat(literal(scalarOf(type), value), type);

export function literals(type: Type, values: readonly number[]): Expr {
  const parts = values.map((value) => literal(scalarOf(type), value));
  return construct(type, parts);
}

export function placeOf(root: Variable, span: Span = root.span): Place {
  return { root, path: [], type: root.type, span };
}

export function extend(place: Place, step: Step, span: Span = place.span): Place {
  const type = memberType(place.type, step.kind === 'field' ? step.field : 0);
  return { ...place, path: [...place.path, step], type, span };
}

export const follow = (place: Place, path: readonly Step[]): Place =>
  path.reduce((inner, step) => extend(inner, step), place);

/** The same access, to another variable. */
export const movedTo = (place: Place, root: Variable, path = place.path): Place => ({
  ...follow(placeOf(root, place.span), path),
  ...(place.hasFallback && { hasFallback: true }),
});

export const AXES = [0, 1, 2];
export const vectorInput = (name: InputName): Expr => ({ kind: 'input', type: VEC3I, name });
export const along = (name: InputName, axis: number): Expr => member(vectorInput(name), axis);
export const lengthOf = (buffer: Variable): Expr => ({ kind: 'length', type: I32, buffer });
export const startOf = (buffer: Variable): Expr => ({ kind: 'length', type: I32, buffer, isStart: true });

/** How many members an array, matrix or vector within that variable has. */
export function limitOf(root: Variable, indexed: Type): Expr {
  if (indexed.kind !== 'array' || indexed.length !== undefined) return literal('i32', memberCount(indexed)!);
  return indexed.sizedBy ? read(indexed.sizedBy) : lengthOf(root);
}

export const load = (place: Place): Expr => ({ kind: 'load', type: place.type, place });
export const read = (variable: Variable): Expr => load(placeOf(variable));

export function member(of: Expr, index: number): Expr {
  if (of.type.kind === 'vector') return swizzle(of, [index]);
  const type = memberType(of.type, index);
  if (of.kind === 'construct') return of.parts[index];
  return of.kind === 'zero' ? zero(type) : { kind: 'member', type, of, index };
}

export function swizzle(of: Expr, components: readonly number[]): Expr {
  if (of.kind === 'swizzle') {
    return swizzle(
      of.of,
      components.map((component) => of.components[component]),
    );
  }
  const scalar = scalarOf(of.type);
  const type = components.length === 1 ? scalarType(scalar) : vectorType(scalar, components.length as Size);
  if (components.length === 1 && of.kind === 'construct' && of.parts.every((part) => part.type.kind === 'scalar')) {
    return of.parts[of.parts.length === 1 ? 0 : components[0]];
  }
  return of.kind === 'zero' ? zero(type) : { kind: 'swizzle', type, of, components };
}

export function unary(operator: UnaryOperator, operand: Expr): Expr {
  if (operand.kind === 'unary' && operand.operator === operator) return operand.operand;
  return { kind: 'unary', type: operand.type, operator, operand };
}

export const COMPARISONS: Record<Comparison, (a: number, b: number) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export const isComparison = (operator: string | number): operator is Comparison => Object.hasOwn(COMPARISONS, operator);

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  return { kind: 'binary', type: binaryType(operator, left.type, right.type), operator, left, right };
}

function binaryType(operator: BinaryOperator, left: Type, right: Type): Type {
  if (isComparison(operator)) return withScalar(left, 'bool');
  if (operator !== '*') return left;
  if (left.kind === 'matrix' && right.kind === 'matrix') return { ...left, columns: right.columns };
  if (left.kind === 'matrix' && right.kind === 'vector') return vectorType(left.scalar, left.rows);
  if (left.kind === 'vector' && right.kind === 'matrix') return vectorType(left.scalar, right.columns);
  return left;
}

/** Whether all the conditions hold, tested lazily from the first. */
export function allOf(conditions: readonly Expr[]): Expr {
  if (conditions.length === 0) return { kind: 'literal', type: BOOL, value: true };
  return conditions.reduce((left, right) => binary('&&', left, right));
}

export function select(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
  return { kind: 'select', type: ifTrue.type, condition, ifTrue, ifFalse };
}

export function convert(operand: Expr, scalar: ScalarKind): Expr {
  const from = scalarOf(operand.type);
  if (from === scalar) return operand;
  if (from === 'f64' && scalar === 'f16') return convert(convert(operand, 'f32'), scalar);
  if (operand.kind === 'literal' && from !== 'f16')
    return literal(scalar, scalar === 'f64' ? (operand.digits ?? operand.value) : operand.value);
  if (operand.kind === 'convert' && isInteger(from) && isInteger(scalar) && scalarOf(operand.operand.type) === scalar) {
    return operand.operand;
  }
  return { kind: 'convert', type: withScalar(operand.type, scalar), operand };
}

export const builtin = (name: string, type: Type, ...args: Expr[]): Expr => ({ kind: 'builtin', type, name, args });

/** As unsigned numbers, negative indices are too large. */
export const isBelow = (index: Expr, limit: Expr): Expr => binary('<', convert(index, 'u32'), convert(limit, 'u32'));

/**
 * Tests a signed index at both ends. One unsigned test would do, but beside the user's own `i < n` it would have to
 * pay for the workaround in passes/workarounds/mixed-comparisons.ts.
 */
export function isInside(index: Expr, limit: Expr, natural = false): Expr {
  const isVector = index.type.kind === 'vector';
  const tests =
    scalarOf(index.type) === 'u32'
      ? [isBelow(index, limit)]
      : [...(natural ? [] : [binary('>=', index, filled(index.type, 0))]), binary('<', index, limit)];
  return allOf(tests.map((test) => (isVector ? builtin('all', BOOL, test) : test)));
}

export const sizeOfImage = (image: Variable): Expr => ({
  kind: 'imageSize',
  type: vectorType('i32', (image.type as ImageType).dimensions),
  image,
});

export const levelsOfImage = (image: Variable): Expr => ({ kind: 'length', type: I32, buffer: image });

export const hasLevel = (image: Variable, at: Expr): boolean =>
  (at.type as VectorType).size > (image.type as ImageType).dimensions;

/** A position in an image, and its mip level if it has one. `at` is repeated, so it should be cheap. */
export function splitLevel(image: Variable, at: Expr): [position: Expr, level?: Expr] {
  const { dimensions } = image.type as ImageType;
  return hasLevel(image, at) ? [swizzle(at, [0, 1, 2].slice(0, dimensions)), member(at, dimensions)] : [at];
}

export function isInImage(image: Variable, at: Expr): Expr {
  const [position, level] = splitLevel(image, at);
  const inside = isInside(position, sizeOfImage(image));
  return level ? allOf([inside, isInside(level, levelsOfImage(image))]) : inside;
}

/** The same bits as another 32-bit scalar, or a vector of them. */
export function bitcast(value: Expr, scalar: ScalarKind): Expr {
  const from = scalarOf(value.type);
  if (from === scalar || (isInteger(from) && isInteger(scalar))) return convert(value, scalar);
  return builtin(`bitcastTo${scalar.toUpperCase()}`, withScalar(value.type, scalar), value);
}
