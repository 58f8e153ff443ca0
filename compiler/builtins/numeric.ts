// WGSL's numeric functions, which work by component.
import type { Builtin, BuiltinTable } from './builtin.js';
import { FLOATS, inF32, magnitudeBits, NUMBERS, powerOfTwo, uniform } from './forms.js';
import type { Body, Term } from './term.js';

const native = (name: string, arity = 1): Builtin => ({
  signature: uniform(arity, FLOATS),
  wgsl: name,
  glsl: name,
  js: `Math.${name}`,
});
const rounding = (name: string): Builtin => ({ ...native(name), signature: uniform(1, FLOATS, { whole: 'always' }) });

const ROUND_TO_EVEN = '(x) => { const up = Math.round(x); return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up; }';

/** Brings a subnormal number into the normal range, unless the target has flushed it to zero. */
function normalised(x: Term, body: Body): { value: Term; isTiny: Term } {
  const isTiny = body.let('isTiny', magnitudeBits(x).lt(0x800000));
  return { value: body.let('normal', x.unless(isTiny, x.mul(2 ** 24))), isTiny };
}

const SAME_EVERYWHERE = [
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'sinh',
  'cosh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
];

export const NUMERIC: BuiltinTable = {
  ...Object.fromEntries([...SAME_EVERYWHERE, 'exp', 'log', 'log2', 'sqrt'].map((name) => [name, native(name)])),
  floor: rounding('floor'),
  ceil: rounding('ceil'),
  trunc: rounding('trunc'),
  round: {
    ...rounding('round'),
    glsl: 'roundEven',
    js: ([x], site) => `${site.helper('roundToEven', ROUND_TO_EVEN)}(${x})`,
  },
  atan2: { ...native('atan2', 2), glsl: 'atan' },
  pow: native('pow', 2),
  fract: { ...native('fract'), js: ([x]) => `(${x} - Math.floor(${x}))` },
  exp2: { ...native('exp2'), js: ([x]) => `Math.pow(2, ${x})` },
  inverseSqrt: { ...native('inverseSqrt'), glsl: 'inversesqrt', js: ([x]) => `(1 / Math.sqrt(${x}))` },
  degrees: { ...native('degrees'), js: ([x]) => `(${x} * ${180 / Math.PI})` },
  radians: { ...native('radians'), js: ([x]) => `(${x} * ${Math.PI / 180})` },
  saturate: {
    ...native('saturate'),
    glsl: ([x]) => `clamp(${x}, 0.0, 1.0)`,
    js: ([x]) => `(${x} > 0 ? (${x} < 1 ? ${x} : 1) : 0)`,
  },
  step: { ...native('step', 2), js: ([edge, x]) => `(${edge} <= ${x} ? 1 : 0)` },
  mix: { ...native('mix', 3), js: ([a, b, t]) => `(${a} * (1 - ${t}) + ${b} * ${t})` },
  fma: {
    signature: uniform(3, FLOATS),
    wgsl: 'fma',
    glsl: (args, { dialect }) => (dialect === '430' ? `fma(${args.join(', ')})` : undefined),
    js: ([a, b, c]) => `(${a} * ${b} + ${c})`,
    expand: ([a, b, c]) => a.mul(b).add(c),
  },
  // GLSL leaves falling edges undefined, and WGSL rejects equal constant ones.
  smoothstep: {
    signature: uniform(3, FLOATS),
    expand: ([from, to, x], body) => {
      const t = body.let('t', x.sub(from).div(to.sub(from)).call('saturate'));
      return t.mul(t).mul(t.like(3).sub(t.mul(2)));
    },
  },

  sign: {
    signature: uniform(1, NUMBERS, { whole: 'always' }),
    wgsl: ([x], { scalar }) => (scalar === 'u32' ? undefined : `sign(${x})`),
    glsl: ([x], { scalar }) => (scalar === 'u32' ? undefined : `sign(${x})`),
    js: 'Math.sign',
    expand: ([x]) => x.call('min', 1),
  },

  // Two steps, since the power alone may be out of range where the product is not.
  ldexp: {
    signature: { parameters: ['T', { scalar: 'i32' }], result: 'T', scalars: FLOATS },
    expand: inF32('ldexp', ([x, exponent], body) => {
      const limited = body.let('limited', exponent.call('clamp', -252, 254));
      const half = body.let('half', limited.shr(1));
      return x.mul(powerOfTwo(half)).mul(powerOfTwo(limited.sub(half)));
    }),
  },
  frexpFraction: {
    signature: uniform(1, FLOATS),
    expand: inF32('frexpFraction', ([x], body) => {
      const { value } = normalised(x, body);
      return value.bits().and(0x807fffff).or(0x3f000000).asFloat().unless(value.eq(0), value);
    }),
  },
  frexpExponent: {
    signature: { parameters: ['T'], result: { scalar: 'i32' }, scalars: FLOATS },
    expand: inF32(
      'frexpExponent',
      ([x], body) => {
        const { value, isTiny } = normalised(x, body);
        const exponent = magnitudeBits(value).shr(23).to('i32').sub(126);
        return exponent.sub(isTiny.to('i32').mul(24)).unless(value.eq(0), 0);
      },
      'i32',
    ),
  },
};
