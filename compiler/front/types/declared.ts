// From the checker's types to the IR's. Our own types are known by their brands.
import { ts } from 'ts-morph';
import { closestTo } from '../../../runtime/core/closest.js';
import { layoutOf } from '../../memory/layout.js';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import {
  BOOL,
  F32,
  I32,
  arrayType,
  scalarOf,
  scalarType,
  typeKey,
  typeName,
  vectorType,
  isWide,
  isWideType,
  type ImageFormat,
  type ScalarKind,
  type Size,
  type Type,
} from '../../ir/types.js';
import { at, fail, type Context } from '../lowering/context.js';
import { refuseGenericKernel } from '../kernels/advice.js';
import { LIMITS } from '../limits.js';
import { PROBLEMS } from '../problems.js';
import { requireKnownNames } from './names.js';
import { brandFor, dataProperties, hasMethods } from '../classes/memory.js';
import { declaredUnion, holdsUnion } from '../unions/declared.js';
import { typedArrayKind, typedBufferType } from '../arrays/typed-parameters.js';
import { NARROW_KINDS, unpacked } from '../../memory/narrow.js';
import { NARROW_TYPES, narrowKindOf, packed, sameStorage } from './narrow.js';
import { inWrittenOrder } from './field-order.js';

/** What an annotation on a local or a helper asks for. Undefined, as for `number`, leaves the type to the value. */
export type Wanted =
  | undefined
  /** `loose` is what it asks of a value, where that is less: as a class's type argument, `number` takes integers too. */
  | { readonly kind: 'exact'; readonly type: Type; readonly loose?: readonly [Wanted] }
  | { readonly kind: 'array'; readonly element: Wanted }
  | { readonly kind: 'tuple'; readonly items: readonly Wanted[] };

export const exactly = (type: Type): Wanted => ({ kind: 'exact', type });

export function wantedKey(wanted: Wanted): string {
  if (!wanted) return '?';
  if (wanted.kind === 'exact') return typeKey(wanted.type);
  return wanted.kind === 'array' ? `${wantedKey(wanted.element)}[]` : `[${wanted.items.map(wantedKey).join()}]`;
}

export function wantedBy(cx: Context, annotation: ts.TypeNode | undefined): Wanted {
  if (!annotation) return undefined;
  requireKnownNames(cx, annotation, false);
  return wantedFrom(at(cx, annotation), cx.session.checker.getTypeFromTypeNode(annotation));
}

/** A union leaves the type to the value, so that strings and missing fields can stay known at build time. */
const unlessUnion = (wanted: Wanted): Wanted =>
  wanted?.kind === 'exact' && holdsUnion(wanted.type) ? undefined : wanted;

const loosely = (wanted: Wanted): Wanted => (wanted?.kind === 'exact' && wanted.loose ? wanted.loose[0] : wanted);

function wantedFrom(cx: Context, declared: ts.Type): Wanted {
  const { checker } = cx.session;
  const type = unwrapped(declared.isUnion() ? checker.getNonNullableType(declared) : declared);
  if (type.flags & ts.TypeFlags.TypeParameter) return unlessUnion(loosely(cx.scope.typeArgument(type.symbol)));
  if (type.flags & (ts.TypeFlags.Number | ts.TypeFlags.BigInt) || hasMethods(cx, type) || typedArrayKind(cx, type))
    return undefined;
  if (checker.isArrayType(type) || isColumns(cx, type))
    return { kind: 'array', element: wantedFrom(cx, checker.getIndexTypeOfType(type, ts.IndexKind.Number)!) };
  if (checker.isTupleType(type))
    return { kind: 'tuple', items: typeArgumentsOf(cx, type).map((item) => wantedFrom(cx, item)) };
  return unlessUnion(exactIfPossible(cx, type));
}

/** Helpers may take things that have no layout, such as functions and objects of options. */
export function exactIfPossible(cx: Context, type: ts.Type): Wanted {
  for (const written of typesWrittenAt(cx)) requireKnownNames(cx, written, false);
  if (/^Image([23]D|2DArray)$/.test(languageName(cx, type) ?? '')) formatOf(cx, type);
  try {
    return exactly(memoryType(cx, type));
  } catch (error) {
    if (error instanceof DiagnosticError) return undefined;
    throw error;
  }
}

const typesWrittenAt = ({ node }: Context): readonly ts.TypeNode[] =>
  ts.isTypeNode(node) ? [node] : (ts.isCallExpression(node) && node.typeArguments) || [];

export const typeArgumentsOf = (cx: Context, type: ts.Type): readonly ts.Type[] =>
  cx.session.checker.getTypeArguments(type as ts.TypeReference);

/** Looks through `NoInfer`. */
const unwrapped = (type: ts.Type): ts.Type =>
  type.flags & ts.TypeFlags.Substitution ? (type as ts.SubstitutionType).baseType : type;

export function propertyType(cx: Context, type: ts.Type, name: string): ts.Type | undefined {
  const { checker } = cx.session;
  const property = checker.getPropertyOfType(type, name);
  if (!property) return undefined;
  const found = checker.getTypeOfSymbol(property);
  return property.flags & ts.SymbolFlags.Optional ? checker.getNonNullableType(found) : found;
}

/** The value of a type such as `4`, or of a type parameter that was given one. */
export function literalOf(cx: Context, type: ts.Type): number | string | undefined {
  if (type.flags & ts.TypeFlags.TypeParameter) return cx.scope.literalArgument(type.symbol);
  return type.isNumberLiteral() || type.isStringLiteral() ? type.value : undefined;
}

/** The name of one of our own interfaces. */
export function languageName(cx: Context, type: ts.Type): string | undefined {
  const declaration = type.getSymbol()?.declarations?.[0];
  return declaration && cx.session.isLanguage(declaration) ? type.symbol.name : undefined;
}

export const isColumns = (cx: Context, type: ts.Type): boolean => propertyType(cx, type, '__inColumns') !== undefined;

function columnsType(cx: Context, declared: ts.Type): Type {
  const element = memoryType(cx, cx.session.checker.getIndexTypeOfType(declared, ts.IndexKind.Number)!);
  if (element.kind !== 'struct') {
    fail(cx, PROBLEMS.unsupportedType, `Columns needs a struct, and ${typeName(element)} has no fields.`, {
      fix: `Use a plain ${typeName(element)}[].`,
    });
  }
  return arrayType(element);
}

/** The type of a kernel's parameter: a buffer's array, an image, or any type with a layout. */
export function parameterType(cx: Context, type: ts.Type): Type {
  if (isColumns(cx, type)) return columnsType(cx, type);
  if (cx.session.checker.isArrayType(type)) return packed(arrayType(memoryType(cx, typeArgumentsOf(cx, type)[0])));
  const typedArray = typedArrayKind(cx, type);
  if (typedArray) return typedBufferType(typedArray);
  const [, family, arrangement] = /^(Image|Texture)([23]D|2DArray|Cube)$/.exec(languageName(cx, type) ?? '') ?? [];
  if (!family) return memoryType(cx, type);
  const format = family === 'Image' ? formatOf(cx, type) : 'sampled';
  if (!format) {
    fail(cx, PROBLEMS.unsupportedType, 'An image needs one format.', { fix: "Name it, as in Image2D<'rgba8unorm'>." });
  }
  const layers = arrangement === '2DArray' ? 'array' : arrangement === 'Cube' ? 'cube' : undefined;
  return { kind: 'image', dimensions: arrangement === '2D' ? 2 : 3, ...(layers && { layers }), format };
}

/** The format of an image's type, if it is one literal. */
function formatOf(cx: Context, image: ts.Type): ImageFormat | undefined {
  const format = literalOf(cx, typeArgumentsOf(cx, image)[0]);
  const formats = literalsOf((image as ts.TypeReference).target.typeParameters?.[0].getConstraint());
  if (format === undefined || formats.includes(String(format))) return format as ImageFormat | undefined;
  const meant = closestTo(String(format), formats);
  return fail(cx, PROBLEMS.unsupportedType, `There is no image format ${JSON.stringify(format)}.`, {
    fix: meant ? `Did you mean '${meant}'?` : `Use one of ${formats.join(', ')}.`,
  });
}

/** The strings in a union such as `'linear' | 'nearest'`. */
export const literalsOf = (type: ts.Type | undefined): string[] =>
  (type?.isUnion() ? type.types : []).flatMap((part) => (part.isStringLiteral() ? part.value : []));

/** The types that this one is a part of, and the field of the last that it is. */
interface Trail {
  readonly outer: readonly ts.Type[];
  readonly field?: string;
  /** Of the nearest field that has any. */
  readonly declarations?: readonly ts.Node[];
}

export function memoryType(cx: Context, declared: ts.Type, trail: Trail = { outer: [] }): Type {
  const { checker } = cx.session;
  const type = unwrapped(declared);
  const refuse = (why: string, fix?: string): never => {
    const subject = trail.field ? `The field ${trail.field}, of type` : 'The type';
    return fail(
      cx,
      PROBLEMS.unsupportedType,
      `${subject} ${checker.typeToString(type)}${trail.field ? ',' : ''} ${why}.`,
      { fix },
    );
  };
  for (const written of typesWrittenAt(cx)) requireKnownNames(cx, written, (type.flags & ts.TypeFlags.Any) !== 0);
  if (trail.outer.includes(type)) refuse('contains itself', 'Refer to other elements by their index.');
  if (trail.outer.length > LIMITS.typeDepth)
    fail(cx, PROBLEMS.limit, `Types are nested more than ${LIMITS.typeDepth} deep.`);
  const inner = (part: ts.Type, field = trail.field, declarations = trail.declarations): Type =>
    memoryType(cx, part, { outer: [...trail.outer, type], field, declarations });

  if (type.flags & ts.TypeFlags.TypeParameter) {
    const argument = cx.scope.typeArgument(type.symbol);
    if (argument?.kind === 'exact') return argument.type;
    refuseGenericKernel(cx, type);
    return refuse('is not known here', 'Give the type argument at the call, as in helper<f32>(…).');
  }
  const scalar = scalarFrom(cx, type);
  if (scalar) return scalar;
  const fallback = (trail.field ?? 'fields').replace(/^./u, (first) => first.toUpperCase());
  const union = declaredUnion(cx, type, { inner, refuse, name: fallback });
  if (union) return withinSizeLimit(cx, packed(union));
  const length = propertyType(cx, type, '__length');
  if (length) {
    const element = checker.getIndexTypeOfType(type, ts.IndexKind.Number);
    const count = literalOf(cx, length);
    if (count === undefined) refuseGenericKernel(cx, length.getNonNullableType());
    if (typeof count !== 'number' || !element)
      return refuse('has no literal length', 'Write a number, as in FixedArray<f32, 4>, or typeof a const.');
    return sizedArray(cx, inner(element), count);
  }
  if (isColumns(cx, type)) refuse('is a buffer', "Only a kernel's own parameter can be a Columns<T>.");
  if (typedArrayKind(cx, type))
    refuse('has no length', "Use FixedArray<T, N>. Only a kernel's own parameter can be a typed array.");
  if (checker.isArrayType(type))
    refuse('has no length', "Use FixedArray<T, N>. Only a kernel's own parameter can be a T[].");
  if (checker.isTupleType(type)) {
    const items = typeArgumentsOf(cx, type).map((item) => inner(item));
    const { target } = type as ts.TupleTypeReference;
    if (target.minLength !== items.length || items.some((item) => !sameStorage(item, items[0])))
      refuse('is not a fixed number of one type', 'Use an interface.');
    return sizedArray(cx, items[0], items.length);
  }
  const name = languageName(cx, type);
  if (name && /^(Vec[234]|Mat)$/.test(name) && isWideType(inner(typeArgumentsOf(cx, type).at(-1)!)))
    refuse('has components of 64 bits', 'Use a FixedArray or an interface.');
  if (name === 'Atomic') {
    const held = inner(typeArgumentsOf(cx, type)[0]);
    if (
      held.kind === 'scalar' &&
      held.scalar !== 'bool' &&
      held.scalar !== 'f16' &&
      !isWide(held.scalar) &&
      !narrowKindOf(held)
    )
      return { kind: 'atomic', scalar: held.scalar };
    refuse('cannot be atomic', 'Use Atomic<i32>, Atomic<u32> or Atomic<f32>.');
  }
  if (name && /^Bool[234]$/.test(name)) return vectorType('bool', Number(name[4]) as Size);
  if (name && /^Vec[234]$/.test(name)) {
    const component = inner(typeArgumentsOf(cx, type)[0]);
    const narrow = narrowKindOf(component);
    if (narrow) refuse('has components of under 32 bits', `Use FixedArray<${narrow}, ${name[3]}> or an interface.`);
    return vectorType(scalarOf(component), Number(name[3]) as Size);
  }
  if (name === 'Mat') {
    const [columns, rows, held] = typeArgumentsOf(cx, type);
    if (!columns.isNumberLiteral() || !rows.isNumberLiteral()) return refuse('has no literal size');
    return {
      kind: 'matrix',
      scalar: scalarOf(inner(held)) === 'f16' ? 'f16' : 'f32',
      columns: columns.value as Size,
      rows: rows.value as Size,
    };
  }

  const isObject = (type.isIntersection() ? type.types : [type]).every(({ flags }) => flags & ts.TypeFlags.Object);
  const properties = isObject && type.getCallSignatures().length === 0 ? dataProperties(cx, type) : [];
  if (properties.length === 0 || (name && /^(Image|Texture)/.test(name))) refuse('cannot be held in GPU memory');
  const isMapped = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped;
  const written = [...(trail.declarations ?? []), ...(type.aliasSymbol?.declarations ?? []), cx.node];
  const fields = (isMapped ? inWrittenOrder(cx, properties, written) : properties).map((property) => {
    if (property.name.startsWith('#'))
      refuse(`has the field ${property.name}, which the host cannot reach`, 'Declare it as private instead.');
    return {
      name: property.name,
      type: inner(checker.getTypeOfSymbol(property), property.name, property.declarations),
    };
  });

  return withinSizeLimit(
    cx,
    packed({ kind: 'struct', name: ownName(type) ?? fallback, fields, ...brandFor(cx, type) }),
  );
}

/** `Readonly<Body>` is called Body. */
function ownName(type: ts.Type): string | undefined {
  if (type.aliasSymbol?.name === 'Readonly' && type.aliasTypeArguments) return ownName(type.aliasTypeArguments[0]);
  return [type.aliasSymbol?.name, type.getSymbol()?.name].find((name) => name && !name.startsWith('__'));
}

const BRANDS: readonly ScalarKind[] = ['u32', 'i32', 'f64', 'f16', 'f32'];

function scalarFrom(cx: Context, type: ts.Type): Type | undefined {
  // A `Const` of a union is a union of branded literals.
  const parts = (type.isUnion() ? type.types : [type]).map(
    (part) => (part.isIntersection() && part.types.find(({ flags }) => flags & ts.TypeFlags.Literal)) || part,
  );
  if (parts.every(({ flags }) => flags & ts.TypeFlags.BooleanLike)) return BOOL;
  if (parts.every((part) => part.isNumberLiteral()))
    return parts.every(({ value }) => value === (value | 0)) ? I32 : F32;
  if (parts.every(({ flags }) => flags & (ts.TypeFlags.NumberLiteral | ts.TypeFlags.Enum))) return I32;
  const isBig = ({ flags }: ts.Type): unknown => flags & ts.TypeFlags.BigIntLike;
  if (type.isIntersection() ? type.types.some(isBig) : parts.every(isBig))
    return scalarType(cx.session.checker.getPropertyOfType(type, '__u64') ? 'u64' : 'i64');
  const isNumber = (type.isIntersection() ? type.types : [type]).some(({ flags }) => flags & ts.TypeFlags.Number);
  if (!isNumber) return undefined;
  const isBranded = (brand: string): unknown => cx.session.checker.getPropertyOfType(type, `__${brand}`);
  return NARROW_TYPES.get(NARROW_KINDS.find(isBranded) ?? '') ?? scalarType(BRANDS.find(isBranded) ?? 'f32');
}

export function sizedArray(cx: Context, element: Type, length: number): Type {
  if (!Number.isInteger(length) || length < 1) {
    fail(cx, PROBLEMS.unsupportedType, `An array cannot have the length ${length}.`, {
      fix: 'Use a whole number from 1 up.',
    });
  }
  if (length > LIMITS.arrayLength) {
    fail(cx, PROBLEMS.limit, `An array of ${length} is longer than the limit of ${LIMITS.arrayLength}.`, {
      fix: 'Use a buffer.',
    });
  }
  return withinSizeLimit(cx, packed(arrayType(element, length)));
}

export function withinSizeLimit(cx: Context, type: Type, limit: number = LIMITS.typeBytes): Type {
  const { size } = layoutOf(limit === LIMITS.localBytes ? unpacked(type) : type);
  if (size > limit)
    fail(cx, PROBLEMS.limit, `${typeName(type)} takes ${size} bytes, and the limit here is ${limit}.`, {
      fix: 'Use a buffer.',
    });
  return type;
}
