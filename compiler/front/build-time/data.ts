// What build-time code computes with. These are JavaScript's own numbers, strings, arrays and typed arrays, so aliases,
// holes, views and conversions are the host's. No function of the machine's is ever among them.
import type { ts } from 'ts-morph';
import { Matrix } from '../../../runtime/lang/matrix.js';
import { Vector } from '../../../runtime/lang/vector.js';
import { F32, I32, U32, scalarType } from '../../ir/types.js';
import { fail, type Context, type Scope } from '../lowering/context.js';
import { LIMITS } from '../limits.js';
import { PROBLEMS } from '../problems.js';
import { exactly, type Wanted } from '../types/declared.js';
import type { Value } from '../values/values.js';
import { isStackOverflow } from '../workspace/parse.js';

export type Primitive = undefined | null | boolean | number | bigint | string;
/** An object. To the engine it has no prototype: objects.ts keeps that. */
export type Fields = { [name: string]: Datum };
/** A typed array is read and written as an array is, so it goes by the same type. */
export type List = Datum[];
export type Raw = Primitive | List | Fields | Vector | Matrix | Opaque | Sequence;
export type Datum = Raw | Typed;

/** A number, array or object with the type that a kernel is to see in it. The type never changes a value. */
export class Typed {
  constructor(
    readonly raw: number | List | Fields,
    /** `float` is for a number that was spelled with a decimal point, or worked out from one. */
    readonly type: NonNullable<Wanted> | 'float',
  ) {}

  [Symbol.toPrimitive](): Primitive {
    return typeof this.raw === 'number' ? this.raw : String(this.raw);
  }
}

/** A function, kernel, struct type or namespace, in the form that kernels know it by. */
export class Opaque {
  constructor(readonly value: Value) {}

  [Symbol.toPrimitive](): never {
    throw new TypeError(`A ${this.value.kind} is not a number or a string`);
  }
}

/** What `entries`, `keys` and `values` give. */
export class Sequence {
  constructor(readonly items: Iterable<Datum>) {}
}

export interface Variable {
  datum: Datum;
  readonly wanted?: Wanted;
}
export type VariableKey = ts.Symbol | 'this' | 'super' | 'arguments';

export const rawOf = (datum: Datum): Raw => (datum instanceof Typed ? datum.raw : datum);
export const isPrimitive = (raw: unknown): raw is Primitive => typeof raw !== 'object' || raw === null;
export const isList = (raw: unknown): raw is List => Array.isArray(raw) || ArrayBuffer.isView(raw);
export const isFields = (raw: unknown): raw is Fields => !isPrimitive(raw) && Object.getPrototypeOf(raw) === null;
export const isVectorOrMatrix = (raw: unknown): raw is Vector | Matrix =>
  raw instanceof Vector || raw instanceof Matrix;

export const newFields = (entries: Iterable<readonly [string, Datum]> = []): Fields =>
  Object.setPrototypeOf(Object.fromEntries(entries), null) as Fields;

export function annotate(datum: Datum, type: Wanted | 'float'): Datum {
  if (!type || (type !== 'float' && type.kind === 'array' && !type.element)) return datum;
  const raw = rawOf(datum);
  const isForNumber = type === 'float' || (type.kind === 'exact' && type.type.kind === 'scalar');
  if (isForNumber) return typeof raw === 'number' ? new Typed(raw, type) : datum;
  return isList(raw) || isFields(raw) ? new Typed(raw, type) : datum;
}

export function typeOfMember(object: Datum, key: string | number): Wanted | 'float' {
  const raw = rawOf(object);
  if (object instanceof Typed && object.type !== 'float') {
    const wanted = object.type;
    if (wanted.kind !== 'exact') return wanted.kind === 'array' ? wanted.element : wanted.items[Number(key)];
    if (wanted.type.kind === 'array') return exactly(wanted.type.element);
    const field = wanted.type.kind === 'struct' && wanted.type.fields.find(({ name }) => name === key);
    return field ? exactly(field.type) : undefined;
  }
  if (raw instanceof Vector) return exactly(scalarType(raw.scalar));
  if (!ArrayBuffer.isView(raw)) return undefined;
  if (raw instanceof Float64Array) return 'float';
  if (raw instanceof BigInt64Array || raw instanceof BigUint64Array) return undefined;
  return exactly(raw instanceof Float32Array ? F32 : raw instanceof Uint32Array ? U32 : I32);
}

/** A member that is known to be the object's own. */
export const memberOf = (object: Datum, key: string | number): Datum =>
  annotate((rawOf(object) as Fields)[key], typeOfMember(object, key));

export const entriesOf = (object: Datum): [string, Datum][] =>
  Object.keys(rawOf(object) ?? {}).map((key) => [key, memberOf(object, key)]);

/** Lets the engine do a step. What it throws, the host would throw too. */
export function natively<T>(cx: Context, step: () => T): T {
  try {
    return withinLimits(cx, step());
  } catch (error) {
    const isOfTheCode = error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError;
    if (!isOfTheCode || isStackOverflow(error)) throw error;
    return fail(cx, PROBLEMS.notConstant, `JavaScript throws here: ${error.message}.`, { fix: 'Correct the code.' });
  }
}

export function withinLimits<T>(cx: Context, made: T): T {
  if (isList(made) || typeof made === 'string') requireLength(cx, made.length);
  return made;
}

export function requireLength(cx: Context, length: number): void {
  if (length > LIMITS.arrayLength)
    fail(cx, PROBLEMS.limit, `A length of ${length} is past the limit of ${LIMITS.arrayLength}.`, {
      fix: 'Use a buffer.',
    });
  if (length > cx.session.longestArray) cx.session.longestArray = length;
}

export function variableIn(scope: Scope | undefined, key: VariableKey): Variable | undefined {
  return scope && (scope.variables.get(key) ?? variableIn(scope.parent, key));
}

/** All the objects and closed-over variables that a value holds, but for those that are in `found` already. */
export function reachableFrom<Found extends WeakSet<object>>(datum: Datum, found: Found): Found {
  const pending = [datum];
  while (pending.length > 0) {
    const raw = rawOf(pending.pop());
    if (isPrimitive(raw) || found.has(raw)) continue;
    found.add(raw);
    if (ArrayBuffer.isView(raw)) found.add(raw.buffer);
    else if (isFields(raw)) for (const key of Object.getOwnPropertyNames(raw)) pending.push(raw[key]);
    else if (isList(raw) || raw instanceof Matrix) for (const part of Object.values(raw)) pending.push(part);
    if (!(raw instanceof Opaque) || raw.value.kind !== 'function') continue;
    // The outermost scope is the module's, whose constants stand for themselves.
    for (let { scope } = raw.value; scope.parent; scope = scope.parent) {
      for (const variable of scope.variables.values()) {
        found.add(variable);
        pending.push(variable.datum);
      }
    }
  }
  return found;
}

// Constants are worked out when first used, and not in the module's order, so none may change what another has made.
const finished = new WeakSet<object>();

export function finish(datum: Datum): Datum {
  reachableFrom(datum, finished);
  return datum;
}

/** Whether a constant of the user's own holds it. */
export const isFinished = (object: object): boolean => finished.has(object);

export const isInitialising = ({ session: { buildTime } }: Context): boolean =>
  buildTime.isInitialising || buildTime.running.length > 0;

export function requireUnfinished(cx: Context, state: object): void {
  // A package's initialisation comes before any of the user's constants.
  if (isInitialising(cx)) return;
  if (!finished.has(ArrayBuffer.isView(state) ? state.buffer : state)) return;
  fail(cx, PROBLEMS.moduleState, "This changes what another of the module's constants holds.", {
    fix: 'Make and use that state inside one function, and return all the values from it.',
  });
}
