// What an expression comes to while a kernel is lowered: something known at build time, an IR expression, or a place.
import type { ts } from 'ts-morph';
import { load } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import {
  containsType,
  typeName,
  isBigint,
  isBigintType,
  type ScalarKind,
  type StructType,
  type Type,
} from '../../ir/types.js';
import type { Context, Scope } from '../lowering/context.js';
import type { Row } from '../arrays/rows.js';
import type { KernelSettings } from '../kernels/options.js';
import type { Shape, Trait } from '../types/shapes.js';
import type { AccessorValue, ClassValue, InstanceValue, TaggedValue } from '../classes/values.js';
import { livingAt } from '../components/homes.js';

export interface ConstantValue {
  readonly kind: 'constant';
  readonly value: number | bigint | boolean | string | null | undefined;
  /** A number's declared type. Without one, it takes the type of whatever it meets. */
  readonly scalar?: ScalarKind;
  /** The integer type that build-time code gave it, but which cannot hold its value. */
  readonly overflows?: ScalarKind;
  /** Of an f32: the double that it was rounded from, which an f64 gets. */
  readonly digits?: number;
  /** Spelled with a decimal point, or worked out from one that was. */
  readonly float?: boolean;
}
export type NumberConstant = ConstantValue & { readonly value: number };

interface MayBeUnion {
  /** Of a union: the expression that gave it, whose TypeScript type says what it can be there. */
  readonly site?: ts.Expression;
}

export interface RuntimeValue extends MayBeUnion {
  readonly kind: 'runtime';
  readonly expr: Expr;
  readonly shape: Shape;
  /** The integers whose quotient this float is, so that rounding it can be exact. */
  readonly quotient?: readonly [Numeric, Numeric];
  /** Of a rounded quotient by a constant: the integer that this float is. */
  readonly integer?: Numeric;
  /** The same value in integer arithmetic, for a float made from powers of integers. */
  readonly exact?: Numeric;
  /** The variable that holds this struct or array, if JavaScript would have objects in it that exist elsewhere too. */
  readonly origin?: Place;
  /** For a name given to an array's element: whether its index was in range, if that can still be told. */
  readonly presence?: Expr | 'unknown';
}

/** A number of any scalar type. */
export type Numeric = NumberConstant | RuntimeValue;

/** A local that holds only constants stays out of memory until something asks for this. It starts a new attempt. */
interface MayNeedMemory {
  readonly moveToMemory?: (cx: Context) => never;
}

export interface ReferenceValue extends MayNeedMemory, MayBeUnion {
  readonly kind: 'reference';
  readonly place: Place;
  readonly shape: Shape;
  /** Why it cannot be written. */
  readonly readOnly?: 'buffer' | 'uniform' | 'table' | 'input' | 'argument';
  /** It is only these elements of the array at its place. */
  readonly row?: Row;
  /** Of an optional struct that is a copy: the place that it was found in, which stands for its contents. */
  readonly found?: ReferenceValue;
  /** It is an element of this kind of typed array. */
  readonly cellOf?: string;
  /** It was chosen at run time, perhaps from an element out of range. */
  readonly presence?: 'unknown';
  /** Tells a local without an annotation that it must hold this too. False if it does not yet. */
  readonly widen?: (assigned: Shape) => boolean;
}

/** An array literal, or a build-time array. It gets a type only when it has to be in memory. */
export interface ListValue extends MayNeedMemory {
  readonly kind: 'list';
  readonly items: Value[];
  /** Has the literal that gave it make an array whose length can change. It starts a new attempt. */
  readonly grow?: (cx: Context) => never;
  /** What to call it if it becomes a table in the shader. */
  readonly name?: string;
  /** Made at build time, so shared by all threads. */
  readonly isTable?: boolean;
}

export interface RecordValue extends MayNeedMemory {
  readonly kind: 'record';
  readonly fields: Map<string, Value>;
  readonly type?: StructType;
  readonly class?: ClassValue;
  readonly isTable?: boolean;
}

export interface FunctionValue {
  readonly kind: 'function';
  readonly name: string;
  readonly node: ts.FunctionLikeDeclaration & { readonly body: ts.ConciseBody };
  readonly scope: Scope;
  /** Its `this` is known only to the caller's body. */
  readonly isInlined?: boolean;
  /** What a constructor does between binding its parameters and running its body. */
  readonly prologue?: (cx: Context) => void;
}

export interface KernelValue {
  readonly kind: 'kernel';
  readonly options: KernelSettings;
  readonly body: FunctionValue;
  readonly call: ts.Node;
  /** The top-level expression that made it. */
  readonly origin: ts.Node;
}

export type Value =
  | ConstantValue
  | RuntimeValue
  | ReferenceValue
  | ListValue
  | RecordValue
  | FunctionValue
  | KernelValue
  | ClassValue
  | InstanceValue
  | TaggedValue
  | AccessorValue
  /** One of our own functions, or a global such as `Math` or `Math.floor`. */
  | { readonly kind: 'intrinsic'; readonly name: string; readonly takesOne?: boolean }
  | { readonly kind: 'namespace'; readonly symbol: ts.Symbol }
  | { readonly kind: 'struct'; readonly type: StructType; readonly origin: ts.Node };

export const constant = (value: ConstantValue['value']): ConstantValue => ({ kind: 'constant', value });
export const numberConstant = (value: number): NumberConstant => ({ kind: 'constant', value });
export const listOf = (items: Value[]): ListValue => ({ kind: 'list', items });
export const UNDEFINED = constant(undefined);

export const runtime = (expr: Expr, trait?: Trait): RuntimeValue => ({
  kind: 'runtime',
  expr,
  shape: { type: expr.type, trait },
});

export const isUndefined = (value: Value): boolean => value.kind === 'constant' && value.value === undefined;
export const isNullish = (value: Value): boolean => value.kind === 'constant' && (value.value ?? null) === null;
export const isNumberConstant = (value: Value): value is NumberConstant =>
  value.kind === 'constant' && typeof value.value === 'number';

export function isNumeric(value: Value): value is Numeric {
  if (value.kind !== 'runtime') return isNumberConstant(value);
  return value.expr.type.kind === 'scalar' && value.expr.type.scalar !== 'bool' && !isBigint(value.expr.type.scalar);
}

export type BigintValue = (ConstantValue & { readonly value: bigint }) | RuntimeValue;

export const isBigintValue = (value: Value): boolean =>
  value.kind === 'runtime'
    ? isBigintType(value.expr.type)
    : value.kind === 'constant' && typeof value.value === 'bigint';

export function isBoolean(value: Value): boolean {
  if (value.kind !== 'runtime') return value.kind === 'constant' && typeof value.value === 'boolean';
  return value.expr.type.kind === 'scalar' && value.expr.type.scalar === 'bool';
}

export const typeOf = (value: Value): Type | undefined => ('shape' in value ? value.shape.type : undefined);

/** Scalars, vectors, matrices and unions of them are values; everything else in memory is reached by reference. */
export function isImmutable(type: Type): boolean {
  if (type.kind === 'struct') return !!type.cases && type.fields.every((field) => isImmutable(field.type));
  return type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
}

/** Whether a value of this type can be loaded, copied and stored whole. */
export const isCopyable = (type: Type): boolean =>
  !containsType(
    type,
    (part) => part.kind === 'atomic' || part.kind === 'image' || (part.kind === 'array' && part.length === undefined),
  );

export const contentsOf = ({ place, shape }: ReferenceValue): RuntimeValue => ({
  kind: 'runtime',
  expr: load(place),
  shape,
});

/** Reads a place that holds an immutable value. Anything else stays as it is. */
export function settle(value: Value): Value {
  if (value.kind === 'instance') return value.stored ?? value;
  const type = typeOf(value);
  const [only, ...others] = (type?.kind === 'struct' && type.fields.length === 1 && type.cases) || [];
  if (typeof only === 'string' && others.length === 0) return constant(only);
  if (value.kind !== 'reference' || !isImmutable(value.shape.type)) return value;
  const contents = contentsOf(value);
  livingAt(contents.expr, () => value);
  return contents;
}

export function partsOf(value: Value): readonly Value[] {
  if (value.kind === 'list') return value.items;
  return value.kind === 'record' ? [...value.fields.values()] : [];
}

export const holdsReferences = (value: Value): boolean =>
  value.kind === 'reference' || value.kind === 'instance' || partsOf(value).some(holdsReferences);

/** Whether all of it is known at build time. */
export function isStatic(value: Value): boolean {
  if (value.kind === 'list' || value.kind === 'record') return value.isTable ?? partsOf(value).every(isStatic);
  return value.kind !== 'runtime' && value.kind !== 'reference' && value.kind !== 'instance' && value.kind !== 'tagged';
}

export function mapParts<V extends ListValue | RecordValue>(value: V, map: (part: Value) => Value): V {
  if (value.kind === 'list') return { ...value, items: value.items.map((item) => map(item)) };
  return { ...value, fields: new Map([...value.fields].map(([name, field]) => [name, map(field)])) };
}

/** The value's type, for a message. */
export function describe(value: Value): string {
  switch (value.kind) {
    case 'constant':
      if (typeof value.value === 'bigint') return `the bigint ${value.value}n`;
      if (typeof value.value === 'number') return `the number ${value.value}`;
      return isNullish(value) ? String(value.value) : `the ${typeof value.value} ${JSON.stringify(value.value)}`;
    case 'runtime':
    case 'reference':
      return typeName(value.shape.type);
    case 'list':
      return `an array of ${value.items.length}`;
    case 'record':
      return `{ ${[...value.fields.keys()].join(', ')} }`;
    case 'instance':
      return value.class ? `an instance of ${value.class.name}` : 'an object';
    case 'tagged':
      return 'one of several functions, or instances of different classes';
    case 'class':
      return `the class ${value.name}`;
    case 'function':
    case 'intrinsic':
      return `the function ${value.name}`;
    default:
      return `a ${value.kind}`;
  }
}
