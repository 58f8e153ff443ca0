// What kind of number a float is. Shader compilers may assume that none is NaN or infinite, so these test its bits.
import type { BuiltinTable } from './builtin.js';
import { FLOATS, inF32, isFiniteTerm, isNaNTerm, magnitudeBits } from './forms.js';
import type { Term } from './term.js';

function test(name: string, holds: (x: Term) => Term): BuiltinTable {
  const key = `Number.${name}`;
  const signature = { parameters: ['T'], result: { scalar: 'bool' }, scalars: FLOATS } as const;
  return { [key]: { signature, js: key, expand: inF32(key, ([x]) => holds(x), 'bool') } };
}

// The bits of 1 are 0x3f800000. Below it only zero is whole, whatever a target makes of subnormal numbers.
const isWhole = (x: Term): Term =>
  magnitudeBits(x).sub(1).gt(0x3f7ffffe).and(x.call('trunc').eq(x)).and(isFiniteTerm(x));

export const CLASSES: BuiltinTable = {
  ...test('isNaN', isNaNTerm),
  ...test('isFinite', isFiniteTerm),
  ...test('isInteger', isWhole),
  ...test('isSafeInteger', (x) => isWhole(x).and(x.call('abs').lt(2 ** 53))),
};
