// The typing rules of nodes.ts, one node at a time.
import { binary, literal } from './build.js';
import type { Expr, ExprOf, Place, Variable } from './nodes.js';
import {
  BOOL,
  containsType,
  I32,
  isInteger,
  memberCount,
  memberType,
  sameType,
  scalarType,
  texelType,
  typeName,
  VEC3I,
  vectorType,
  withScalar,
  isBigint,
  isBigintType,
  type ImageType,
  type ScalarType,
  type Size,
  type Type,
  type VectorType,
} from './types.js';

export function ensure(holds: unknown, complaint: string): asserts holds {
  if (!holds) throw new Error(complaint);
}

export function ensureType(found: Type, wanted: Type, what: string): void {
  if (!sameType(found, wanted)) throw new Error(`${what} is ${typeName(found)}, but should be ${typeName(wanted)}`);
}

const isPlain = (type: Type): type is ScalarType | VectorType => type.kind === 'scalar' || type.kind === 'vector';

export const isValueType = (type: Type): boolean =>
  !containsType(
    type,
    (part) =>
      part.kind === 'atomic' || part.kind === 'image' || (part.kind === 'array' && !part.length && !part.sizedBy),
  );

export function checkPlaceType({ root, path, type }: Place, isLoad: boolean): void {
  let current = root.type;
  for (const step of path) {
    if (step.kind === 'field') {
      ensure(current.kind === 'struct' && step.field in current.fields, `${typeName(current)} has no such field`);
    } else {
      const isIndexed = current.kind === 'array' || current.kind === 'matrix' || (isLoad && current.kind === 'vector');
      ensure(isIndexed, `${typeName(current)} cannot be indexed here`);
      ensure(step.index.type.kind === 'scalar' && isInteger(step.index.type.scalar), 'An index is not an integer');
    }
    current = memberType(current, step.kind === 'field' ? step.field : 0);
  }
  ensureType(type, current, `A place in ${root.name}`);
}

export function checkImageAccess(image: Variable, at: Expr, scalar: 'i32' | 'f32' = 'i32'): ImageType {
  ensure(image.type.kind === 'image', `${image.name} is not an image`);
  const { format, dimensions } = image.type;
  const hasLevel = format === 'sampled' && memberCount(at.type) === dimensions + 1;
  ensureType(at.type, vectorType(scalar, hasLevel ? (dimensions === 2 ? 3 : 4) : dimensions), 'A position in an image');
  return image.type;
}

export const checkExprType = (expr: Expr): void => ensureType(expr.type, typeOf(expr), `A ${expr.kind} expression`);

function typeOf(expr: Expr): Type {
  switch (expr.kind) {
    case 'literal': {
      const { type, value } = expr;
      ensure(type.kind === 'scalar', 'A literal is not a scalar');
      ensure(
        Object.is(value, (literal(type.scalar, value) as typeof expr).value),
        `${value} is not a ${typeName(type)}`,
      );
      return type;
    }
    case 'zero':
    case 'builtin':
      ensure(isValueType(expr.type), `${typeName(expr.type)} has no values`);
      return expr.type;
    case 'load':
      checkPlaceType(expr.place, true);
      ensure(isValueType(expr.type), `${typeName(expr.type)} cannot be loaded`);
      return expr.place.type;
    case 'length':
      ensure(expr.buffer.space === 'buffer' || expr.buffer.space === 'image', `${expr.buffer.name} is not a buffer`);
      return I32;
    case 'input':
      return expr.name === 'localIndex' || expr.name.startsWith('subgroup') ? I32 : VEC3I;
    case 'construct':
      checkParts(expr);
      return expr.type;
    case 'member':
      ensure(expr.of.type.kind !== 'vector', 'A component of a vector needs a swizzle');
      ensure(expr.index >= 0 && expr.index < (memberCount(expr.of.type) ?? 0), 'A member is out of range');
      return memberType(expr.of.type, expr.index);
    case 'swizzle': {
      const { of, components } = expr;
      const { type } = of;
      ensure(type.kind === 'vector' && components.every((k) => k >= 0 && k < type.size), 'A swizzle is out of range');
      return components.length === 1 ? scalarType(type.scalar) : vectorType(type.scalar, components.length as Size);
    }
    case 'unary': {
      const { type } = expr.operand;
      const allowed = { '-': ['f32', 'f16', 'f64', 'i32'], '!': ['bool'], '~': ['i32', 'u32'] }[expr.operator];
      ensure(
        isPlain(type) && (allowed.includes(type.scalar) || (isBigint(type.scalar) && expr.operator !== '!')),
        `${expr.operator} does not take ${typeName(type)}`,
      );
      return type;
    }
    case 'binary': {
      const { operator, left, right } = expr;
      ensure(takesOperands(expr), `${operator} does not take ${typeName(left.type)} and ${typeName(right.type)}`);
      return binary(operator, left, right).type;
    }
    case 'select':
      ensure(isPlain(expr.type), `Cannot select a ${typeName(expr.type)}`);
      if (!sameType(expr.condition.type, BOOL)) {
        ensureType(expr.condition.type, withScalar(expr.type, 'bool'), 'The condition of a select');
      }
      ensureType(expr.ifFalse.type, expr.ifTrue.type, 'The second choice');
      return expr.ifTrue.type;
    case 'convert':
      ensure(isPlain(expr.operand.type) && isPlain(expr.type) && expr.type.scalar !== 'bool', 'A bad conversion');
      return withScalar(expr.operand.type, expr.type.scalar);
    case 'call': {
      const { callee, args } = expr;
      ensure(args.length === callee.parameters.length, `${callee.name} gets the wrong number of arguments`);
      callee.parameters.forEach(({ type, name }, k) => ensureType(args[k].type, type, `The argument for ${name}`));
      return callee.returns;
    }
    case 'imageLoad':
      return texelType(checkImageAccess(expr.image, expr.at, expr.sampling ? 'f32' : 'i32'));
    case 'imageSize':
      ensure(expr.image.type.kind === 'image', `${expr.image.name} is not an image`);
      return vectorType('i32', expr.image.type.dimensions);
  }
}

function checkParts({ type, parts }: ExprOf<'construct'>): void {
  if (type.kind !== 'vector') {
    ensure(parts.length === memberCount(type), `${typeName(type)} is made of ${parts.length} parts`);
    parts.forEach((part, k) => ensureType(part.type, memberType(type, k), `A part of ${typeName(type)}`));
    return;
  }
  for (const part of parts) ensureType(part.type, withScalar(part.type, type.scalar), `A part of ${typeName(type)}`);
  const count = parts.reduce((sum, part) => sum + (memberCount(part.type) ?? 1), 0);
  ensure(count === type.size || count === 1, `${typeName(type)} is made of ${count} components`);
}

function takesOperands({ operator, left: { type: left }, right: { type: right } }: ExprOf<'binary'>): boolean {
  if (!('scalar' in left && 'scalar' in right)) return false;
  if (left.kind === 'matrix' || right.kind === 'matrix') {
    if (operator !== '*') return (operator === '+' || operator === '-') && sameType(left, right);
    const width = left.kind === 'matrix' ? left.columns : memberCount(left);
    const height = right.kind === 'matrix' ? right.rows : memberCount(right);
    return left.scalar === right.scalar && (right.kind === 'scalar' || width === height);
  }
  if (isBigint(left.scalar)) return isBigintType(right) && operator !== '&&' && operator !== '||';
  if (operator === '<<' || operator === '>>') return isInteger(left.scalar) && sameType(right, withScalar(left, 'u32'));
  if (!sameType(left, right)) return false;
  if (operator === '&&' || operator === '||') return sameType(left, BOOL);
  if (operator === '&' || operator === '|') return isInteger(left.scalar) || left.scalar === 'bool';
  if (operator === '^' || operator === '%') return isInteger(left.scalar);
  return left.scalar !== 'bool' || operator === '==' || operator === '!=';
}
