// The builtins that order numbers. For integers they take a detour around a fault of NVIDIA's drivers.
import { isInteger } from '../ir/types.js';
import type { Builtin, BuiltinTable, Spelling } from './builtin.js';
import { INTEGERS, literalOf, NUMBERS, uniform, wrapped } from './forms.js';

const ordering = (arity: number): Builtin['signature'] => uniform(arity, NUMBERS, { whole: 'ifArgumentsAre' });

function forFloats(code: Exclude<Spelling, string>): Pick<Builtin, 'wgsl' | 'glsl'> {
  const spelling: Spelling = (args, site) => (isInteger(site.scalar) ? undefined : code(args, site));
  return { wgsl: spelling, glsl: spelling };
}

/**
 * The drivers fuse one integer `min` or `max` into the next, and lose a negation on the way: `max(c, max(b, -a))` comes
 * out as `max(c, max(b, a))`. They find the same chain in comparisons and selects. So each takes the opposite one, and
 * gives the operand that is left over, which leaves nothing to fuse. passes/workarounds/native-extremes.ts spares most of them this.
 */
const extreme = (name: 'min' | 'max', opposite: string): Builtin => ({
  signature: ordering(2),
  ...forFloats(([a, b]) => `${name}(${a}, ${b})`),
  js: `Math.${name}`,
  expand: ([a, b]) => a.op('^', b).op('^', a.call(opposite, b)),
});

export const ORDERING: BuiltinTable = {
  min: extreme('min', 'nativeMax'),
  max: extreme('max', 'nativeMin'),
  nativeMin: { signature: uniform(2, INTEGERS), wgsl: 'min', glsl: 'min' },
  nativeMax: { signature: uniform(2, INTEGERS), wgsl: 'max', glsl: 'max' },
  // To those drivers, their own `abs(x)` is `max(x, -x)`.
  abs: {
    signature: ordering(1),
    ...forFloats(([x]) => `abs(${x})`),
    js: wrapped(([x]) => `Math.abs(${x})`),
    expand: ([x]) => (x.scalar === 'u32' ? x : x.unless(x.lt(0), x.neg())),
  },
  clamp: {
    signature: ordering(3),
    // The shaders' own clamp is undefined, or fails to compile, when the bounds are the wrong way round.
    ...forFloats(([x, low, high], { args }) =>
      (literalOf(args[1]) ?? NaN) <= (literalOf(args[2]) ?? NaN)
        ? `clamp(${x}, ${low}, ${high})`
        : `min(max(${x}, ${low}), ${high})`,
    ),
    js: ([x, low, high]) => `Math.min(Math.max(${x}, ${low}), ${high})`,
    expand: ([x, low, high]) => x.call('max', low).call('min', high),
  },
};
