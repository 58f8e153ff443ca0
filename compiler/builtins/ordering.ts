// The builtins that order numbers.
import type { Builtin, BuiltinTable, Spelling } from './builtin.js';
import { literalOf, NUMBERS, uniform, wrapped } from './forms.js';

const ordering = (arity: number, shader: Spelling, js: Spelling, glsl = shader): Builtin => ({
  signature: uniform(arity, NUMBERS, { whole: 'ifArgumentsAre' }),
  wgsl: shader,
  glsl,
  js,
});

/** The shaders' own clamp is undefined, or fails to compile, when the bounds are the wrong way round. */
const clamp: Spelling = ([x, low, high], { args }) =>
  (literalOf(args[1]) ?? NaN) <= (literalOf(args[2]) ?? NaN)
    ? `clamp(${x}, ${low}, ${high})`
    : `min(max(${x}, ${low}), ${high})`;

export const ORDERING: BuiltinTable = {
  min: ordering(2, 'min', 'Math.min'),
  max: ordering(2, 'max', 'Math.max'),
  clamp: ordering(3, clamp, ([x, low, high]) => `Math.min(Math.max(${x}, ${low}), ${high})`),
  abs: ordering(
    1,
    'abs',
    wrapped(([x]) => `Math.abs(${x})`),
    ([x], { scalar }) => (scalar === 'u32' ? `(${x})` : `abs(${x})`),
  ),
};
