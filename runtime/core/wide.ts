// The language's 64-bit numbers as the host gets them: a program that names one also carries their packing.
import * as language from '../lang/wide-scalars.js';
import { addScalar, sharingScalars } from './added-scalars.js';
import type { Layout } from './format.js';
import { mismatch } from './scalars.js';

/** As at 32 bits, a number may have the other sign's range. */
function packBigint(view: DataView, offset: number, value: unknown): void {
  if (typeof value !== 'bigint') mismatch('a bigint', value);
  view.setBigUint64(
    offset,
    value >= -(2n ** 63n) && value < 2n ** 64n ? value : mismatch('a 64-bit integer', value),
    true,
  );
}

const packDouble = (view: DataView, offset: number, value: unknown): void =>
  view.setFloat64(offset, typeof value === 'number' ? value : mismatch('a number', value), true);

/** Gives back what needs them. */
export function addWideScalars<T extends object>(user: T): T {
  addScalar('f64', Float64Array, packDouble, (view, offset) => view.getFloat64(offset, true));
  addScalar('i64', BigInt64Array, packBigint, (view, offset) => view.getBigInt64(offset, true));
  addScalar('u64', BigUint64Array, packBigint, (view, offset) => view.getBigUint64(offset, true));
  return sharingScalars(user);
}

/** A log has a double as a struct of two words, and a bigint as four words and whether it is negative. */
export function addWidePrinters(layout: string | Layout): void {
  if (typeof layout === 'string') return;
  if (layout.kind === 'array') addWidePrinters(layout.element);
  if (layout.kind !== 'struct') return;
  const { name, fields } = layout;
  fields.forEach((field) => addWidePrinters(field.layout));
  if (name !== 'number' && name !== 'bigint') return;
  const print = (next: (kind: 'u32') => number): string => {
    const words = fields.map(() => next('u32'));
    if (name === 'number') return String(new Float64Array(Uint32Array.from(words).buffer)[0]);
    return String(words.slice(0, 4).reduceRight((high, word) => (high << 32n) | BigInt(word), -BigInt(words[4])));
  };
  Object.defineProperty(layout, 'print', { value: print });
}

/** A 64-bit float, as JavaScript's numbers are. */
export type f64 = language.f64;
/** The nearest double. */
export const f64: language.WideType<f64> = /* @__PURE__ */ addWideScalars(language.f64);
/** A bigint that memory holds in 64 bits, with a sign. */
export type i64 = language.i64;
/** Truncates and saturates. NaN gives 0. */
export const i64: language.WideType<i64> = /* @__PURE__ */ addWideScalars(language.i64);
/** A bigint that memory holds in 64 bits, without a sign. */
export type u64 = language.u64;
/** Truncates and saturates. NaN gives 0. */
export const u64: language.WideType<u64> = /* @__PURE__ */ addWideScalars(language.u64);
