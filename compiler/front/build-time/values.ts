// Between build-time data and the values that kernels are lowered with.
import { Matrix } from '../../../runtime/lang/matrix.js';
import { Vector, vectorFrom } from '../../../runtime/lang/vector.js';
import { construct } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import {
  isFloat,
  isInteger,
  memberCount,
  memberType,
  propertyName,
  vectorType,
  isBigint,
  isBigintType,
  type ScalarKind,
  type Size,
  type Type,
} from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { RANGES, exprAs, typedConstant } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { exactly, wantedKey, type Wanted } from '../types/declared.js';
import {
  constant,
  isCopyable,
  isNumberConstant,
  partsOf,
  runtime,
  type NumberConstant,
  type Value,
} from '../values/values.js';
import {
  Opaque,
  Typed,
  annotate,
  isFields,
  isList,
  isPrimitive,
  isVectorOrMatrix,
  memberOf,
  newFields,
  rawOf,
  type Datum,
} from './data.js';
import { intrinsic } from './globals.js';
import { accessorsOf, prototypeOf } from './objects.js';
import { classOfPrototype, ownMember } from './prototypes.js';
import { asConstant } from '../components/homes.js';

export function numberFor(datum: Datum): NumberConstant {
  const value = Number(rawOf(datum));
  const type = datum instanceof Typed ? datum.type : undefined;
  if (type === 'float' || type?.kind !== 'exact' || type.type.kind !== 'scalar')
    return { kind: 'constant', value, float: type === 'float' };
  const { scalar } = type.type;
  if (isBigint(scalar)) return { kind: 'constant', value };
  if (!isInteger(scalar)) return { kind: 'constant', value, scalar };
  if (!Number.isInteger(value)) return { kind: 'constant', value };
  const [low, high] = RANGES[scalar];
  return value >= low && value <= high
    ? { kind: 'constant', value, scalar }
    : { kind: 'constant', value, overflows: scalar };
}

function exprOf(raw: Vector | Matrix): Expr {
  if (raw instanceof Vector)
    return construct(
      vectorType(raw.scalar, raw.length as Size),
      Array.from(raw, (part) => exprAs(typedConstant(raw.scalar, Number(part)))),
    );
  const [scalar, columns, rows] = [raw[0].scalar === 'f16' ? 'f16' : 'f32', raw.length, raw[0].length] as const;
  return construct({ kind: 'matrix', scalar, columns: columns as Size, rows: rows as Size }, Array.from(raw, exprOf));
}

/** The tables made so far, by what they were made from and its declared type. */
export type Tables = Map<object, Map<string, Value>>;

interface Conversion {
  /** What to call its tables. */
  readonly name?: string;
  readonly tables?: Tables;
  /** Gives what stands for a number that its integer type cannot hold. */
  overflow?(number: NumberConstant, type: ScalarKind): Value;
}

/** A value as it is now, in the form that kernels are lowered with. */
export function forKernel(cx: Context, datum: Datum, { name, tables = new Map(), overflow }: Conversion = {}): Value {
  const raw = rawOf(datum);
  if (typeof raw === 'number') {
    const number = numberFor(datum);
    return number.overflows && overflow ? overflow(number, number.overflows) : number;
  }
  if (isPrimitive(raw)) return constant(raw);
  if (raw instanceof Opaque) return raw.value;
  const isWhole = raw instanceof Vector && isFloat(raw.scalar) && [...raw].every(Number.isInteger);
  if (isVectorOrMatrix(raw)) return runtime(asConstant(cx, exprOf(raw), name), isWhole ? 'whole' : undefined);
  if (!isList(raw) && !isFields(raw))
    fail(cx, PROBLEMS.unsupported, 'A kernel has no iterators.', { fix: 'Spread it into an array.' });

  const owner = isFields(raw) ? classOfPrototype(cx, prototypeOf(raw)) : undefined;
  const wanted = datum instanceof Typed && datum.type !== 'float' && !owner ? datum.type : undefined;
  const made = tables.get(raw) ?? new Map<string, Value>();
  const key = wantedKey(wanted);
  if (made.has(key)) return made.get(key) as Value;
  tables.set(raw, made);
  const part = (inner: Datum): Value => forKernel(cx, inner, { name, tables, overflow });
  // Each is noted before it is filled, since it may hold itself.
  if (isList(raw)) {
    const items: Value[] = [];
    made.set(key, { kind: 'list', items, name, isTable: true });
    for (let index = 0; index < raw.length; index++) items.push(part(memberOf(datum, index)));
    keepOneSign(items);
  } else {
    const type = wanted?.kind === 'exact' && wanted.type.kind === 'struct' ? wanted.type : undefined;
    const fields = new Map<string, Value>();
    made.set(key, { kind: 'record', fields, isTable: true, class: owner });
    for (const field of Object.getOwnPropertyNames(raw)) fields.set(field, part(memberOf(datum, field)));
    for (const field of accessorsOf(raw)) fields.set(field, ownMember(cx, raw, field) as Value);
    const fits = type?.fields.every((field) => fields.has(field.name) && !overflows(fields.get(field.name) as Value));
    if (type && fits && isCopyable(type) && fields.size === type.fields.length)
      made.set(key, { kind: 'record', fields, isTable: true, type });
  }
  sources.set(made.get(key) as Value, raw);
  return made.get(key) as Value;
}

const sources = new WeakMap<Value, object>();

/** The build-time object that a table was made from. */
export const sourceOfTable = (table: Value): object | undefined => sources.get(table);

const overflows = (value: Value): boolean => value.kind === 'constant' && value.overflows !== undefined;

/** A table of u32 that turns out to hold negative numbers is one of i32, if that holds them all. */
function keepOneSign(items: Value[]): void {
  if (!items.some(overflows) || !items.every((item) => isNumberConstant(item) && item.value === (item.value | 0)))
    return;
  items.forEach((item, index) => (items[index] = { ...(item as NumberConstant), scalar: 'i32' }));
}

/** Whether it holds a number that was meant as a 32-bit integer, and that no such integer can hold. */
export const holdsHugeInteger = (value: Value): boolean =>
  isNumberConstant(value)
    ? overflows(value) && value.value !== (value.value | 0) && value.value !== value.value >>> 0
    : partsOf(value).some(holdsHugeInteger);

export function typeOfValue(value: Value): Wanted | 'float' {
  if (value.kind === 'runtime') return exactly(value.shape.type);
  if (value.kind !== 'constant') return undefined;
  return value.scalar ? exactly({ kind: 'scalar', scalar: value.scalar }) : value.float ? 'float' : undefined;
}

/** Takes a constant, or something that has no parts. */
export function fromKernel(value: Value): Datum {
  if (value.kind === 'constant') return annotate(value.value, typeOfValue(value));
  return value.kind === 'intrinsic' ? intrinsic(value.name) : new Opaque(value);
}

export function zeroOf(type: Type): Datum {
  if (isBigintType(type)) return 0n;
  if (type.kind === 'scalar') return type.scalar === 'bool' ? false : annotate(0, exactly(type));
  if (type.kind === 'vector') return vectorFrom(type.scalar, type.size, () => 0);
  if (type.kind === 'struct' && type.cases) return type.cases[0];
  if (type.kind === 'struct' && type.variants) {
    const tag = zeroOf(type.fields[0].type);
    const slots = type.variants.find((variant) => variant.tag === rawOf(tag))?.fields ?? [];
    return newFields([0, ...slots].map((slot) => [propertyName(type.fields[slot]), zeroOf(type.fields[slot].type)]));
  }
  if (type.kind === 'struct')
    return annotate(newFields(type.fields.map((field) => [field.name, zeroOf(field.type)])), exactly(type));
  const parts = Array.from({ length: memberCount(type) ?? 0 }, () => zeroOf(memberType(type)));
  return type.kind === 'matrix' ? new Matrix(parts as Vector[]) : annotate(parts, exactly(type));
}
