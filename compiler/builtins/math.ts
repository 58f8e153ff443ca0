// The functions of `Math` that shaders lack, or define for fewer arguments, or let lose their digits near zero.
import type { Builtin, BuiltinTable, Expansion, Spelling } from './builtin.js';
import { FLOATS, inF32, magnitudeBits, ONE_F32, uniform, withSignOf } from './forms.js';
import { gather, polynomial, type Body, type Mutable, type Term } from './term.js';
import {
  arcCosine,
  arcSine,
  arcTangent,
  cosine,
  sine,
  tangent,
  type Reduction,
  reduceAngle,
  reduceFewTurns,
  reduceShortAngle,
  takeReduced,
} from './trigonometry.js';

function math(name: string, arity: number, expand: Expansion, more: Partial<Builtin> = {}): BuiltinTable {
  const key = `Math.${name}`;
  return { [key]: { signature: uniform(arity, FLOATS, { sizes: [1] }), js: key, expand: inF32(key, expand), ...more } };
}

const ofSingles = (arity: number, expand: Expansion): Builtin => ({
  signature: uniform(arity, ['f32'], { sizes: [1] }),
  expand,
});
const REDUCED = { scalar: 'u32', size: 2 } as const;

/** With more forms, for the optimiser: of an argument that is known to be small, and of a `reducedAngle`. */
const ofAngle = (name: string, after: (reduce: Reduction) => Expansion): BuiltinTable => ({
  ...math(name, 1, after(reduceAngle)),
  [`${name}OfShort`]: ofSingles(1, after(reduceShortAngle)),
  [`${name}OfFewTurns`]: ofSingles(1, after(reduceFewTurns)),
  [`${name}OfReduced`]: {
    signature: { parameters: [REDUCED], result: ONE_F32, scalars: ['f32'], sizes: [1] },
    expand: after(takeReduced),
  },
});

/** A function for which f(−x) is −f(x), from its values on the positive side. */
const odd =
  (positive: (size: Term, body: Body) => Term): Expansion =>
  ([x], body) =>
    withSignOf(positive(body.let('size', x.call('abs')), body), x);

const MOST_MULTIPLICATIONS = 64;
/** Any float that has these bits is a NaN. */
const QUIET_NAN = 0x7fc00000;

/** Multiplies the result, which starts as 1, by `x` to the whole power `y`, whose magnitude is `count`. */
function multiplyOut(result: Mutable, x: Term, y: Term, count: Term, body: Body): void {
  const factor = body.var('factor', x);
  const rest = body.var('rest', count);
  // A driver writes this out. A loop of unknown length would keep it from writing out those around the call too.
  body.repeat(Math.log2(MOST_MULTIPLICATIONS) + 1, () => {
    result.set(result.value.unless(rest.value.and(1).ne(0), result.value.mul(factor.value)));
    factor.set(factor.value.mul(factor.value));
    rest.set(rest.value.shr(1));
  });
  result.set(result.value.unless(y.lt(0), x.like(1).div(result.value)));
}

/** Small whole exponents multiply, so that `10 ** 2` is exactly 100. */
const power: Expansion = ([x, y], body) => {
  // Ahead of the branches, so that calls with one exponent share these. From 2^24 on, every float is even.
  const limited = body.let('limited', y.call('abs').call('min', 2 ** 24));
  const count = body.let('count', limited.to('i32'));
  const isWhole = body.let('isWhole', count.to('f32').eq(limited));
  const multiplies = body.let('multiplies', isWhole.and(count.op('<=', MOST_MULTIPLICATIONS)));
  const ofZero = body.let('ofZero', x.like(0).unless(y.lt(0), Infinity));
  const ofNegative = body.let('ofNegative', count.shl(31).to('u32').unless(isWhole.not(), QUIET_NAN));
  const result = body.var('result', x.like(1));
  body.if(multiplies, () => multiplyOut(result, x, y, count, body));
  body.if(multiplies.not(), () => {
    const size = body.let('size', x.call('abs').call('pow', y).unless(x.eq(0), ofZero));
    result.set(size.unless(x.lt(0), size.bits().or(ofNegative).asFloat()));
  });
  return result.value;
};

/** Among exponents that are mostly fractions, a zero is common, and would send its neighbours through the branch. */
const powerOfPositive: Expansion = ([x, y], body) => {
  const result = body.var('result', x.call('pow', y).unless(y.eq(0), 1));
  const size = body.let('size', y.call('abs'));
  body.if(size.op('>=', 1), () =>
    body.if(size.call('trunc').call('min', MOST_MULTIPLICATIONS).eq(size), () => {
      result.set(1);
      multiplyOut(result, x, y, size.to('i32'), body);
    }),
  );
  return result.value;
};

/** From here on, adding 1 to a square changes nothing, and the square itself may overflow. */
const LARGE = 1e4;
/** A logarithm's hardware result, but JavaScript's where x is zero, negative, infinite or NaN. */
function withEdges(logarithm: Term, x: Term): Term {
  const edge = x.bits().call('min', QUIET_NAN);
  return logarithm.bits().unless(x.bits().gt(0x7f7fffff), edge).unless(magnitudeBits(x).eq(0), 0xff800000).asFloat();
}
const logOfTwice = (x: Term): Term => x.call('log').add(Math.LN2);

/** Adding a power of two makes the double's last place that of the half. */
const ROUND_TO_HALF = `(x) => { const size = Math.abs(x), shift = 2 ** (28 + Math.max(31 - Math.clz32(size * 16384), 0)); return size < 65520 ? Math.sign(x) * (size + shift - shift) : x * Infinity; }`;
const unchanged: Spelling = ([x]) => `(${x})`;

export const MATH: BuiltinTable = {
  // To the nearest number of its own type. A shader's floats are rounded already, but the CPU computes in doubles.
  'Math.fround': {
    signature: uniform(1, FLOATS, { sizes: [1] }),
    wgsl: unchanged,
    glsl: unchanged,
    js: ([x], site) => `${site.scalar === 'f16' ? site.helper('roundToHalf', ROUND_TO_HALF) : 'Math.fround'}(${x})`,
  },
  ...math(
    'round',
    1,
    ([x], body) => {
      const below = body.let('below', x.call('floor'));
      return below.unless(x.sub(below).op('>=', 0.5), below.add(1));
    },
    { signature: uniform(1, FLOATS, { sizes: [1], whole: 'always' }) },
  ),
  ...math('pow', 2, power),
  powerOfPositive: ofSingles(2, powerOfPositive),
  ...math(
    'cbrt',
    1,
    odd((size, body) => {
      const guess = body.let('guess', size.call('log2').div(3).call('exp2'));
      return guess.add(size.div(guess.mul(guess)).sub(guess).div(3)).unless(size.eq(0), 0);
    }),
  ),
  ...math(
    'hypot',
    2,
    ([a, b], body) => {
      // The top two bits of the larger exponent choose a unit, 2^-95, 2^-31, 2^33 or 2^97, in which no square overflows.
      const top = body.let('top', a.call('abs').call('max', b.call('abs')).bits().and(0x60000000));
      const [unit, inverse] = [top.or(0x10000000).asFloat(), body.let('inverse', top.op('^', 0x6f000000).asFloat())];
      const [x, y] = [body.let('x', a.mul(inverse)), body.let('y', b.mul(inverse))];
      return x.mul(x).add(y.mul(y)).call('sqrt').mul(unit);
    },
    {
      js: ([a, b], { scalar }) =>
        scalar === 'f64' ? `Math.hypot(${a}, ${b})` : `Math.sqrt(${a} * ${a} + ${b} * ${b})`,
    },
  ),

  ...math('log', 1, ([x]) => withEdges(x.call('log'), x)),
  // Hardware may give −1.9999999 for 0.25, which breaks `Math.floor(Math.log2(x))` and `Math.ceil`.
  ...math('log2', 1, ([x], body) => {
    const bits = body.let('bits', x.bits());
    const exponent = body.let('exponent', bits.shr(23).to('i32').sub(127).to('f32'));
    const isNormal = bits.sub(0x800000).lt(0x7f000000);
    const rough = body.let('rough', x.call('log2'));
    const bounded = rough.call('max', exponent).call('min', exponent.add(1));
    return withEdges(rough.unless(isNormal, bounded.unless(bits.and(0x7fffff).eq(0), exponent)), x);
  }),
  ...math('log10', 1, ([x], body) => {
    const rough = body.let('rough', x.call('log2').mul(Math.log10(2)));
    const whole = body.let('whole', rough.call('round'));
    return withEdges(rough.unless(x.like(10).call('Math.pow', whole).eq(x), whole), x);
  }),
  ...math('log1p', 1, ([x], body) => {
    const s = body.let('s', x.div(x.add(2)));
    const series = s.mul(polynomial(body.let('square', s.mul(s)), [2, 2 / 3, 2 / 5, 2 / 7, 2 / 9]));
    return x.add(1).call('Math.log').unless(x.call('abs').lt(0.3), series);
  }),
  ...math('expm1', 1, ([x]) => {
    const series = x.mul(polynomial(x, [1, 1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720, 1 / 5040, 1 / 40320]));
    return x.call('exp').sub(1).unless(x.call('abs').lt(0.5), series);
  }),

  reducedAngle: {
    signature: { parameters: [ONE_F32], result: REDUCED, scalars: ['f32'], sizes: [1] },
    expand: ([x], body) => {
      const { rest, flip } = reduceAngle(x, body);
      return gather([rest.bits(), flip]);
    },
  },
  ...ofAngle('sin', sine),
  ...ofAngle('cos', cosine),
  ...ofAngle('tan', tangent),
  ...math('atan2', 2, arcTangent),
  ...math('atan', 1, ([x]) => x.call('Math.atan2', 1)),
  ...math('asin', 1, arcSine),
  ...math('acos', 1, arcCosine),

  ...math(
    'sinh',
    1,
    odd((size, body) => {
      const t = body.let('t', size.call('Math.expm1'));
      return t
        .add(t.div(t.add(1)))
        .mul(0.5)
        .unless(size.gt(20), size.sub(Math.LN2).call('exp'));
    }),
  ),
  ...math(
    'tanh',
    1,
    odd((size, body) => {
      const t = body.let('t', size.call('min', 10).mul(2).call('Math.expm1'));
      return t.div(t.add(2)).call('min', 1);
    }),
  ),
  ...math(
    'asinh',
    1,
    odd((size, body) => {
      const square = body.let('square', size.mul(size));
      const excess = size.add(square.div(square.add(1).call('sqrt').add(1)));
      return excess.call('Math.log1p').unless(size.gt(LARGE), logOfTwice(size));
    }),
  ),
  ...math('acosh', 1, ([x], body) => {
    const t = body.let('t', x.sub(1));
    return t
      .add(t.mul(x.add(1)).call('sqrt'))
      .call('Math.log1p')
      .unless(x.gt(LARGE), logOfTwice(x));
  }),
  ...math(
    'atanh',
    1,
    odd((size) => size.mul(2).div(size.like(1).sub(size)).call('Math.log1p').mul(0.5)),
  ),
};
