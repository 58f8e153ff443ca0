import type { ImageFormat, NarrowKind, ScalarKind as ComponentKind, WideKind } from '../../runtime/core/format.js';
import type { Variable } from './nodes.js';

export type { ComponentKind, ImageFormat };
/** The 64-bit ones are in no vector, and passes/lower/wide/ replaces them before a target needs to. */
export type ScalarKind = ComponentKind | WideKind;
export type Size = 2 | 3 | 4;

export interface ScalarType {
  readonly kind: 'scalar';
  readonly scalar: ScalarKind;
}
export interface VectorType {
  readonly kind: 'vector';
  readonly scalar: ComponentKind;
  readonly size: Size;
}
export interface MatrixType {
  readonly kind: 'matrix';
  readonly scalar: 'f32' | 'f16';
  readonly columns: Size;
  readonly rows: Size;
}
export interface AtomicType {
  readonly kind: 'atomic';
  readonly scalar: 'i32' | 'u32' | 'f32';
}
export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  /** Absent in the type of a buffer, and where `sizedBy` stands for it. */
  readonly length?: number;
  /** The i32 that a `Const` makes its length. Only a local or shared variable has such a type, and is never read whole. */
  readonly sizedBy?: Variable;
  /** For the front end only: the kind of typed array, such as `Uint8Array`, whose stores convert. */
  readonly typedArray?: string;
  /** How memory keeps each i32 element. It makes no other type: see memory/narrow.ts. */
  readonly stored?: NarrowKind;
}
export interface Field {
  readonly name: string;
  readonly type: Type;
  /** Its name in the source, where variants of a tagged union have fields of one name and different types. */
  readonly property?: string;
  /** How memory keeps this i32. */
  readonly stored?: NarrowKind;
}
export const propertyName = (field: Field): string => field.property ?? field.name;
export interface Variant {
  readonly tag: string | number | boolean;
  /** Positions among the struct's fields. */
  readonly fields: readonly number[];
}
export type Case = undefined | null | string;
export interface StructType {
  readonly kind: 'struct';
  /** For readers only: as in TypeScript, structs with the same fields are one type. */
  readonly name: string;
  readonly fields: readonly Field[];
  /** Of a union: the constants that the first field, its tag, stands for. The next tag stands for the second field. */
  readonly cases?: readonly Case[];
  /** Tells the instances of one class from other structs with the same fields. */
  readonly brand?: { readonly id: number };
  /** Of a tagged union, whose first field is its tag. */
  readonly variants?: readonly Variant[];
}
export interface ImageType {
  readonly kind: 'image';
  readonly dimensions: 2 | 3;
  /** Only if the third dimension counts layers. */
  readonly layers?: 'array' | 'cube';
  /** `sampled` is a read-only texture, which takes an image of any float or normalised format. */
  readonly format: ImageFormat | 'sampled';
}
export type Type = ScalarType | VectorType | MatrixType | AtomicType | ArrayType | StructType | ImageType;

export const scalarType = (scalar: ScalarKind): ScalarType => ({ kind: 'scalar', scalar });
export function vectorType(scalar: ScalarKind, size: Size): VectorType {
  if (isWide(scalar)) throw new Error(`There is no vector of ${scalar}`);
  return { kind: 'vector', scalar, size };
}
export const arrayType = (element: Type, length?: number): ArrayType => ({ kind: 'array', element, length });

export const isWide = (scalar: string): scalar is WideKind => scalar === 'f64' || isBigint(scalar);
/** Outside memory the two are one type, JavaScript's: see analysis/bigints.ts. */
export const isBigint = (scalar: string): scalar is 'i64' | 'u64' => scalar === 'i64' || scalar === 'u64';
export const isBigintType = (type: Type): boolean => type.kind === 'scalar' && isBigint(type.scalar);
export const isSingleType = (type: Type): boolean => type.kind === 'scalar' && type.scalar === 'f32';
export const isDoubleType = (type: Type): boolean => type.kind === 'scalar' && type.scalar === 'f64';
export const isWideType = (type: Type): boolean => type.kind === 'scalar' && isWide(type.scalar);

export const BOOL = scalarType('bool');
export const I32 = scalarType('i32');
export const U32 = scalarType('u32');
export const F32 = scalarType('f32');
export const F64 = scalarType('f64');
export const VEC3I = vectorType('i32', 3);

export const isFloat = (scalar: ScalarKind): scalar is 'f32' | 'f16' | 'f64' =>
  scalar === 'f32' || scalar === 'f16' || scalar === 'f64';
export const isInteger = (scalar: ScalarKind): scalar is 'i32' | 'u32' => scalar === 'i32' || scalar === 'u32';

/** The scalar that a scalar, vector, matrix or atomic is made of. */
export function scalarOf(type: Type): ScalarKind {
  if ('scalar' in type) return type.scalar;
  throw new Error(`${typeName(type)} has no single scalar type`);
}

/** A scalar or vector of the same shape, made of another scalar. */
export function withScalar(type: Type, scalar: ScalarKind): ScalarType | VectorType {
  return type.kind === 'vector' ? vectorType(scalar, type.size) : scalarType(scalar);
}

/** The type of a vector's component, a matrix's column, an array's element or a struct's field. */
export function memberType(type: Type, index = 0): Type {
  switch (type.kind) {
    case 'vector':
      return scalarType(type.scalar);
    case 'matrix':
      return vectorType(type.scalar, type.rows);
    case 'array':
      return type.element;
    case 'struct':
      return type.fields[index].type;
    default:
      throw new Error(`${typeName(type)} has no members`);
  }
}

/** How memory keeps that member, if it is a narrow integer. */
export const storedIn = (type: Type, index = 0): NarrowKind | undefined =>
  type.kind === 'struct' ? type.fields[index].stored : type.kind === 'array' ? type.stored : undefined;

/** How many members a type has; undefined for a buffer's array and for types without members. */
export function memberCount(type: Type): number | undefined {
  if (type.kind === 'vector') return type.size;
  if (type.kind === 'matrix') return type.columns;
  if (type.kind === 'struct') return type.fields.length;
  return type.kind === 'array' ? type.length : undefined;
}

export const membersOf = (type: Type): number[] => [...Array(memberCount(type) ?? 0).keys()];

/** Whether the type, or any array element or field in it, passes the test. */
export function containsType(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return containsType(type.element, test);
  return type.kind === 'struct' && type.fields.some((field) => containsType(field.type, test));
}

/** The type of `load` and `store` texels: always four components. */
export function texelType({ format }: ImageType): VectorType {
  return vectorType(format.endsWith('uint') ? 'u32' : format.endsWith('sint') ? 'i32' : 'f32', 4);
}

/** As the names of the types end. */
export const arrangementOf = ({ dimensions, layers }: Pick<ImageType, 'dimensions' | 'layers'>): string =>
  layers ? { array: '2DArray', cube: 'Cube' }[layers] : `${dimensions}D`;

const SUFFIXES: Record<ComponentKind, string> = { f32: 'f', f16: 'h', i32: 'i', u32: 'u', bool: 'b' };

export const spellCase = (value: Case): string => JSON.stringify(value) ?? 'undefined';

/** The type as a kernel's author writes it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'scalar':
      return type.scalar === 'bool' ? 'boolean' : type.scalar;
    case 'vector':
      return `vec${type.size}${SUFFIXES[type.scalar]}`;
    case 'matrix':
      return `mat${type.columns}x${type.rows}${SUFFIXES[type.scalar]}`;
    case 'atomic':
      return `Atomic<${type.scalar}>`;
    case 'array':
      return type.length === undefined
        ? `${type.stored ?? typeName(type.element)}[]`
        : `FixedArray<${type.stored ?? typeName(type.element)}, ${type.length}>`;
    case 'struct':
      if (!type.cases) return type.name;
      return [...type.fields.slice(1).map((field) => typeName(field.type)), ...type.cases.map(spellCase)].join(' | ');
    case 'image':
      return type.format === 'sampled'
        ? `Texture${arrangementOf(type)}`
        : `Image${arrangementOf(type)}<'${type.format}'>`;
  }
}

const structKeys = new WeakMap<StructType, string>();

/** Equal for equal types, and only for them. */
export function typeKey(type: Type): string {
  if (type.kind === 'array') return `${typeKey(type.element)}[${type.length ?? type.sizedBy?.name ?? ''}]`;
  if (type.kind !== 'struct') return typeName(type);
  let key = structKeys.get(type);
  if (key === undefined) {
    key = `{${type.fields.map((field) => `${JSON.stringify(field.name)}:${typeKey(field.type)}`).join(',')}}`;
    if (type.cases) key += type.cases.map(spellCase).join('|');
    if (type.brand) key += type.brand.id;
    if (type.variants) key += JSON.stringify(type.variants);
    structKeys.set(type, key);
  }
  return key;
}

export const sameType = (a: Type, b: Type): boolean => a === b || typeKey(a) === typeKey(b);
