// What bigints and doubles have beyond the operators. passes/lower/wide/ replaces most of these. Users import none.
import type { ScalarKind } from '../ir/types.js';
import type { Builtin, BuiltinTable } from './builtin.js';
import { ONE_U32, uniform } from './forms.js';

const BIGINTS = ['i64', 'u64'] as const;

const conversion = (scalars: readonly ScalarKind[], scalar: ScalarKind): Builtin => ({
  signature: { parameters: ['S'], result: { scalar, size: 1 }, scalars },
});

const overOneDouble = (code: string): string =>
  `((double, words = new Uint32Array(double.buffer)) => ${code})(new Float64Array(1))`;

export const WIDE: BuiltinTable = {
  /** Of a double, it truncates, and gives 0 for one that is not finite. */
  bigintOfNumber: conversion(['i32', 'u32', 'f64'], 'i64'),
  numberOfBigint: conversion(BIGINTS, 'f64'),
  saturateToI64: conversion(['f64'], 'i64'),
  saturateToU64: conversion(['f64'], 'u64'),
  wrapToI64: conversion(BIGINTS, 'i64'),
  bigintPower: { signature: uniform(2, BIGINTS, { sizes: [1] }) },
  /** From the low word and the high one. */
  doubleOfWords: {
    signature: { parameters: [ONE_U32, ONE_U32], result: 'S', scalars: ['f64'] },
    js: (args, site) => {
      const source = overOneDouble('(low, high) => ((words[0] = low), (words[1] = high), double[0])');
      return `${site.helper('doubleOfWords', source)}(${args.join(', ')})`;
    },
  },
  /** The low word for 0, and the high one for 1. */
  wordOfDouble: {
    signature: { parameters: ['S', ONE_U32], result: ONE_U32, scalars: ['f64'], constantArguments: [1] },
    js: (args, site) =>
      `${site.helper('wordOfDouble', overOneDouble('(x, k) => ((double[0] = x), words[k])'))}(${args.join(', ')})`,
  },
};

const IRREGULAR: Readonly<Record<string, string>> = {
  round: 'roundEven',
  floatRemainder: 'remainder',
  wrapToI32: 'toInt32',
  floatAsIndex: 'indexFrom',
  saturateToI32: 'i32From',
  saturateToU32: 'u32From',
};

/** The library's functions that mean the same as those of `Math`. */
const LIKE_MATH = /^(abs|sign|min|max|floor|ceil|trunc|sqrt|exp|log2?|pow|a?(sin|cos|tan)h?|atan2)$/;

/** The name in runtime/lang/wide/ of what a builtin of floats does for doubles, if it has a meaning for those. */
export function onDoubles(name: string): string | undefined {
  if (Object.hasOwn(IRREGULAR, name)) return `${IRREGULAR[name]}F64`;
  const isJavaScripts = /^(Math|Number)\./.test(name) && name !== 'Math.fround';
  return isJavaScripts || LIKE_MATH.test(name) ? `${name.replace(/^\w+\./, '')}F64` : undefined;
}
