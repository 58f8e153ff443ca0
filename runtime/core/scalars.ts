// Scalars to and from bytes, and how a value that does not fit is reported.
import type { Pack, Unpack } from './codec.js';
import { fail } from './errors.js';
import type { StoredKind } from './format.js';
import { fromHalfBits, toHalfBits } from './halves.js';

/** Thrown from deep inside a value. Each level that it passes through puts its key in front. */
export class Mismatch {
  constructor(public mismatch: string) {}
}

const isMismatch = (error: unknown): error is Mismatch => !!(error as Mismatch | undefined)?.mismatch;

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (Object(value) !== value) return String(value);
  return isList(value) ? `${value.length} values` : 'another kind of object';
}

export function wrongArgument(what: string, wanted: string, value: unknown): never {
  fail('argument', `${what} must be ${wanted}, not ${describeValue(value)}`);
}

export function assertFunction(what: string, value: unknown): void {
  if (typeof value !== 'function') wrongArgument(what, 'a function', value);
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

export function mismatch(wanted: string, value: unknown): never {
  throw new Mismatch(value === undefined ? ' is missing' : ` must be ${wanted}, not ${describeValue(value)}`);
}

const float = (value: unknown): number => (typeof value === 'number' ? value : mismatch('a number', value));

const packInteger: Pack = (view, offset, value) => {
  const fits = typeof value === 'number' && ((value | 0) === value || value >>> 0 === value);
  view.setInt32(offset, fits ? value : mismatch('a 32-bit integer', value), true);
};

// added-scalars.ts fills in the rest of these three tables.
export const PACK_SCALAR = {
  f32: (view, offset, value) => view.setFloat32(offset, float(value), true),
  f16: (view, offset, value) => view.setUint16(offset, toHalfBits(float(value)), true),
  i32: packInteger,
  u32: packInteger,
  bool: (view, offset, value) =>
    packInteger(view, offset, typeof value === 'boolean' ? +value : mismatch('a boolean', value)),
} satisfies Record<string, Pack> as Record<StoredKind, Pack>;

export const UNPACK_SCALAR = {
  f32: (view, offset) => view.getFloat32(offset, true),
  f16: (view, offset) => fromHalfBits(view.getUint16(offset, true)),
  i32: (view, offset) => view.getInt32(offset, true),
  u32: (view, offset) => view.getUint32(offset, true),
  bool: (view, offset) => view.getUint32(offset, true) !== 0,
} satisfies Record<string, Unpack> as Record<StoredKind, Unpack>;

export function within(key: string | number, error: unknown): unknown {
  if (isMismatch(error)) error.mismatch = (typeof key === 'number' ? `[${key}]` : `.${key}`) + error.mismatch;
  return error;
}

export function report(what: string, error: unknown): never {
  if (isMismatch(error)) fail('argument', what + error.mismatch);
  throw error;
}

export interface ScalarArray {
  new (bytes: ArrayBuffer): ArrayLike<unknown>;
  readonly BYTES_PER_ELEMENT: number;
}

export const SCALAR_ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array } as Partial<
  Record<StoredKind, ScalarArray>
>;
