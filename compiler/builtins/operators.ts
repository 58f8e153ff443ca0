// The total forms of division and conversion, which the front end emits for operators. Users do not import these.
import type { Builtin, BuiltinTable, Expansion, Spelling } from './builtin.js';
import {
  byComponent,
  FLOATS,
  inF32,
  INTEGERS,
  isNaNTerm,
  magnitudeBits,
  nearestByAddition,
  ONE_F32,
  uniform,
  withSignOf,
  wrapped,
} from './forms.js';
import { apply, gather, sum, type Body, type Term } from './term.js';
import { I32 } from '../ir/types.js';

const magnitude = (x: Term): Term => x.to('u32').unless(x.lt(0), x.to('u32').neg());
const signsDiffer = (a: Term, b: Term): Term => a.op('^', b).lt(0);

/** WGSL defines every case as we do, but for a zero divisor of `/`. GLSL defines only operands that are not negative. */
function divide(operator: '/' | '%', isNegative: (a: Term, b: Term) => Term): Expansion {
  return ([a, b], body) => {
    if (body.dialect === 'wgsl') {
      if (operator === '/') return a.div(b).unless(b.eq(0), 0);
      // Until mid-2026 naga left a negative remainder to the driver, and NVIDIA's takes it for unsigned.
      return a.scalar === 'u32' ? a.op('%', b) : a.sub(a.div(b).mul(b)).unless(b.eq(0), 0);
    }
    if (a.scalar === 'u32') return a.op(operator, b.call('max', 1)).unless(b.eq(0), 0);
    const size = body.let('size', magnitude(a).op(operator, magnitude(b).call('max', 1)));
    return size.unless(isNegative(a, b), size.neg()).to('i32').unless(b.eq(0), 0);
  };
}

// In JavaScript, wrapping turns the infinity or NaN of a zero divisor into 0.
const ofIntegers = (js: (args: readonly string[]) => string, expand: Expansion): Builtin => ({
  signature: uniform(2, INTEGERS),
  js: wrapped(js),
  expand,
});

/** An f32's magnitude is `significand * 2 ** (exponent - 150)`. */
function decompose(name: string, x: Term, body: Body): { significand: Term; exponent: Term } {
  const exponent = body.let(`${name}Exponent`, magnitudeBits(x).shr(23).call('max', 1));
  return { exponent, significand: body.let(name, magnitudeBits(x).sub(exponent.sub(1).shl(23))) };
}

/** Long division of the significands, eight bits a step: the shaders' own formula rounds, and can give `41 % 41 = 41`. */
function remainderByDivision(x: Term, y: Term, body: Body): Term {
  const dividend = decompose('dividend', x, body);
  const divisor = decompose('divisor', y, body);
  const rest = body.var('rest', dividend.significand);
  const gap = body.var('gap', dividend.exponent.to('i32').sub(divisor.exponent.to('i32')));
  body.while(gap.value.gt(-1), () => {
    rest.set(rest.value.shl(gap.value.call('min', 8).to('u32')).op('%', divisor.significand.call('max', 1)));
    gap.set(gap.value.sub(8).unless(gap.value.eq(8), -1));
  });
  return apply('ldexp', x.type, rest.value.to('f32'), divisor.exponent.to('i32').sub(150));
}

/** Up to this many more bits in the dividend's exponent, a GPU's quotient is off by less than a half. */
export const MOST_ESTIMATED_BITS = 18;

/** For normal numbers. The estimate is the quotient or one more, and arithmetic that wraps gives the small rest exactly. */
function remainderByEstimate(x: Term, y: Term, body: Body): Term {
  const significandOf = (of: Term): Term => of.bits().and(0x7fffff).or(0x800000);
  const [divisor, scale] = [body.let('significand', significandOf(y)), body.let('scale', y.bits().and(0x7f800000))];
  const estimate = nearestByAddition(x.div(y).call('abs'));
  const dividend = significandOf(x).shl(x.bits().sub(scale).shr(23).and(31));
  const left = body.let('left', dividend.to('i32').sub(divisor.to('i32').mul(estimate)));
  return left
    .unless(left.lt(0), left.add(divisor.to('i32')))
    .to('f32')
    .mul(scale.sub(23 << 23).asFloat());
}

/** Below four times the divisor, as where an angle or a position wraps around, two subtractions are exact. */
const exactRemainder: Expansion = ([x, y], body) => {
  const without = (from: Term, part: Term): Term => body.let('rest', from.unless(from.op('>=', part), from.sub(part)));
  const divisor = body.let('divisor', y.call('abs'));
  const size = body.var('size', without(without(x.call('abs'), divisor.mul(2)), divisor));
  const gap = body.let('gap', magnitudeBits(x).sub(magnitudeBits(y)).to('i32'));
  const isExtreme = body.let('isExtreme', magnitudeBits(y).sub(0x10000000).gt(0x60000000));
  body.if(gap.gt(0xffffff).or(isExtreme), () => {
    size.set(remainderByEstimate(x, y, body));
    body.if(gap.gt(MOST_ESTIMATED_BITS << 23).or(isExtreme), () =>
      size.set(remainderByDivision(x, y, body).unless(gap.lt(0), x)),
    );
  });
  return withSignOf(size.value, x);
};

function fromFloat(name: string, scalar: 'i32' | 'u32', js: Spelling, expand: Expansion): BuiltinTable {
  return {
    [name]: {
      signature: { parameters: ['T'], result: { scalar }, scalars: FLOATS },
      js,
      expand: inF32(name, expand, scalar),
    },
  };
}

/** Of the largest f32 that an i32 holds. */
const BITS_BELOW_2_31 = 0x4effffff;
const BITS_OF_2_22 = 0x4a800000;

const ofOneFloat = (expand: Expansion): Builtin => ({
  signature: { parameters: ['T'], result: { scalar: 'i32' }, scalars: ['f32'], sizes: [1] },
  expand,
});

/** The bits of a NaN and of a negative number are both above those of infinity. */
const upTo = (converted: (x: Term) => Term): Builtin => ({
  signature: { parameters: ['T', 'T'], result: { scalar: 'i32' }, scalars: ['f32'], sizes: [1] },
  expand: ([x, most]) => converted(x.call('min', most).unless(x.bits().gt(0x7f800000), 0)),
});

function saturating(name: string, scalar: 'i32' | 'u32', low: number, high: number): BuiltinTable {
  const highestFloat = (high + 1) * (1 - 2 ** -24);
  return fromFloat(
    name,
    scalar,
    ([x]) => `(${x} >= ${high} ? ${high} : ${x} <= ${low} ? ${low} : ${x} ${scalar === 'i32' ? '|' : '>>>'} 0)`,
    ([x], body) => {
      const inRange = body.dialect === 'wgsl' ? x : x.call('clamp', low, highestFloat);
      const saturated = inRange.to(scalar).unless(x.gt(highestFloat), high).unless(isNaNTerm(x), 0);
      if (body.dialect === 'wgsl' || x.type.kind === 'scalar') return saturated;
      // One test of a vector's size spares nearly every thread the tests of each component. A NaN's bits are large too.
      const result = body.var('result', (scalar === 'u32' ? x.call('max', 0) : x).to(scalar));
      const size = sum(x.call('abs').parts);
      body.if(size.bits().gt(BITS_BELOW_2_31), () => result.set(saturated));
      return result.value;
    },
  );
}

export const INTEGER_DIVISIONS: ReadonlySet<string> = new Set([
  'intDivide',
  'intRemainder',
  'floorDivide',
  'ceilDivide',
]);

export const OPERATORS: BuiltinTable = {
  intDivide: ofIntegers(([a, b]) => `${a} / ${b}`, divide('/', signsDiffer)),
  intRemainder: ofIntegers(
    ([a, b]) => `${a} % ${b}`,
    divide('%', (a) => a.lt(0)),
  ),
  floorDivide: ofIntegers(
    ([a, b]) => `Math.floor(${a} / ${b})`,
    ([a, b]) => {
      const truncated = a.call('intDivide', b);
      if (a.scalar === 'u32') return truncated;
      return truncated.sub(a.call('intRemainder', b).ne(0).and(signsDiffer(a, b)).to('i32'));
    },
  ),
  ceilDivide: ofIntegers(
    ([a, b]) => `Math.ceil(${a} / ${b})`,
    ([a, b]) => {
      const inexact = a.call('intRemainder', b).ne(0);
      const roundsUp = a.scalar === 'u32' ? inexact : inexact.and(signsDiffer(a, b).not());
      return a.call('intDivide', b).add(roundsUp.to(a.scalar));
    },
  ),
  floatRemainder: {
    signature: uniform(2, FLOATS, { whole: 'ifArgumentsAre' }),
    js: ([x, y]) => `(${x} % ${y})`,
    expand: inF32('floatRemainder', byComponent('floatRemainder', exactRemainder)),
  },
  // For a divisor of 2^±60, and a quotient that `remainderByEstimate` can take.
  remainderOfSmall: {
    signature: uniform(2, ['f32'], { sizes: [1] }),
    expand: ([x, y], body) => withSignOf(remainderByEstimate(x, y, body), x).unless(x.call('abs').lt(y.call('abs')), x),
  },
  // For a divisor that is a power of two, and at least 1. Every step is exact.
  remainderByPowerOfTwo: {
    signature: uniform(2, ['f32'], { sizes: [1] }),
    expand: ([x, y], body) => {
      const size = body.let('size', x.call('abs'));
      const inverse = y.bits().like(0x7f000000).sub(y.bits()).asFloat();
      return withSignOf(size.sub(size.mul(inverse).call('floor').mul(y)), x);
    },
  },
  // The third argument if the first is smaller in magnitude than the second. Otherwise, and for NaN, the fourth.
  ifSmall: {
    signature: { parameters: [ONE_F32, ONE_F32, 'T', 'T'], result: 'T', scalars: [...INTEGERS, 'bool'], sizes: [1] },
    js: ([x, limit, small, other]) => `(Math.abs(${x}) < ${limit} ? ${small} : ${other})`,
    expand: ([x, limit, small, other]) => other.unless(magnitudeBits(x).lt(limit.bits()), small),
  },
  // Past an i32, and for NaN, it is out of range.
  ...fromFloat(
    'floatAsIndex',
    'i32',
    ([x]) => `(Math.abs(${x}) < ${2 ** 31} ? ${x} | 0 : -1)`,
    ([x]) => x.to('i32').unless(magnitudeBits(x).gt(BITS_BELOW_2_31), -1),
  ),
  // These two are `wrapToI32` for a number that is mostly small: any float, and a whole one.
  wrapOfSmall: ofOneFloat(([x], body) => {
    const result = body.var('result', x.to('i32'));
    body.if(magnitudeBits(x).gt(BITS_BELOW_2_31), () => {
      const size = body.let(
        'size',
        x.bits().or(0x800000).shl(8).shl(magnitudeBits(x).shr(23).sub(158).call('min', 31)),
      );
      result.set(size.unless(x.lt(0), size.neg()).to('i32'));
    });
    return result.value;
  }),
  wrapOfWhole: ofOneFloat(([x], body) => {
    const result = body.var('result', nearestByAddition(x));
    body.if(magnitudeBits(x).gt(BITS_OF_2_22), () => result.set(apply('wrapOfSmall', I32, x)));
    return result.value;
  }),
  // For several whole floats. A NaN may give anything.
  wrapOfWholes: {
    signature: { parameters: ['T'], result: { scalar: 'i32' }, scalars: ['f32'], sizes: [2, 3, 4] },
    expand: ([x], body) => {
      const result = body.var('result', gather(x.parts.map(nearestByAddition)));
      const areSmall = sum(x.parts.map((part) => part.call('abs'))).lt(2 ** 22);
      body.if(areSmall.not(), () => result.set(gather(x.parts.map((part) => apply('wrapOfSmall', I32, part)))));
      return result.value;
    },
  },
  // `saturateToI32` of a float, or of its `round`, within 0 and a whole float of up to 2²².
  truncatedUpTo: upTo((x) => x.to('i32')),
  roundedUpTo: upTo(nearestByAddition),
  ...saturating('saturateToI32', 'i32', -(2 ** 31), 2 ** 31 - 1),
  ...saturating('saturateToU32', 'u32', 0, 2 ** 32 - 1),
  ...fromFloat(
    'wrapToI32',
    'i32',
    ([x]) => `(${x} | 0)`,
    ([x], body) => {
      // Its top and bottom bits are clear, so that the shift which does not apply, cut to 31, leaves nothing.
      const significand = body.let('significand', x.bits().and(0x7fffff).or(0x800000).shl(7));
      const exponent = body.let('exponent', magnitudeBits(x).shr(23));
      const raised = significand.shl(exponent.sub(157).call('min', 31));
      const lowered = significand.shr(exponent.like(157).sub(exponent).call('min', 31));
      const size = body.let('size', raised.or(lowered));
      return size.unless(x.lt(0), size.neg()).to('i32');
    },
  ),
};
