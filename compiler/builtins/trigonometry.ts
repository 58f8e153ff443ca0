// Shaders promise only 11 bits of a sine, and only from −π to π. These give an f32's worth, for every finite argument.
import type { Expansion } from './builtin.js';
import { magnitudeBits, UNITS_LAST, withSignOf } from './forms.js';
import { polynomial, type Body, type Term } from './term.js';

/** The bits of 1 / 2π, starting with the word before the binary point. */
const TURNS_PER_RADIAN = [0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410];

/** The fraction of a turn in a large angle, in 32 bits. It uses integers, since a shader compiler may regroup float arithmetic. */
function phaseOf(x: Term, body: Body): Term {
  const bits = body.let('bits', magnitudeBits(x));
  const significand = body.let('significand', bits.and(0x7fffff).or(0x800000));
  // The bits before this position give whole turns.
  const position = body.let('position', bits.shr(23).sub(118));
  const words = [0, 1, 2].map((k) => body.var('word', bits.like(TURNS_PER_RADIAN[k])));
  body.if(position.gt(31), () =>
    words.forEach((word, k) => {
      const later = (chosen: Term, skipped: number): Term =>
        chosen.unless(position.shr(5).eq(skipped), TURNS_PER_RADIAN[k + skipped]);
      word.set([2, 3, 4].reduce(later, bits.like(TURNS_PER_RADIAN[k + 1])));
    }),
  );
  const shift = body.let('shift', position.and(31));
  const window = (k: number): Term => words[k].value.shl(shift).or(words[k + 1].value.shr(1).shr(shift.op('^', 31)));
  const carry = significand
    .to('f32')
    .mul(window(1).shr(8).to('f32'))
    .mul(2 ** -24);
  const phase = body.let('phase', significand.mul(window(0)).add(carry.to('i32').to('u32')));
  return phase.unless(x.lt(0), phase.neg());
}

/** Below this there are fewer than 2¹⁶ half turns, so their products with the first two parts of π are exact. */
export const LARGEST_SHORT_ANGLE = 1e5;
/** π, as two numbers of eight bits and what is left. */
const HALF_TURN = [201 / 2 ** 6, 127 / 2 ** 17, Math.PI - 201 / 2 ** 6 - 127 / 2 ** 17];

/** An angle as a rest of about −π/2 to π/2, and a top bit that is set if an odd number of half turns came off. */
export type Reduction = (x: Term, body: Body) => { rest: Term; flip: Term };

const reduceBy =
  (parts: readonly number[]): Reduction =>
  (x, body) => {
    const halves = body.let('halves', x.mul(1 / Math.PI).call('round'));
    // The minima change nothing, but keep a shader compiler from adding up the parts first.
    const short = parts.reduce((left, part, k) => (k > 0 ? left.call('min', 64) : left).sub(halves.mul(part)), x);
    return { rest: body.let('rest', short), flip: halves.add(UNITS_LAST).bits().shl(31) };
  };

export const reduceShortAngle = reduceBy(HALF_TURN);

/** Up to 40 half turns, the product with the sum of the first two parts is exact too, so the rest is the same. */
export const LARGEST_OF_FEW_TURNS = 125;
export const reduceFewTurns = reduceBy([HALF_TURN[0] + HALF_TURN[1], HALF_TURN[2]]);

/** For an angle that has been reduced already, to the bits of its rest and its flip. */
export const takeReduced: Reduction = ({ parts: [rest, flip] }, body) => ({
  rest: body.let('rest', rest.asFloat()),
  flip,
});

export const reduceAngle: Reduction = (x, body) => {
  const short = reduceShortAngle(x, body);
  const [rest, flip] = [body.var('rest', short.rest), body.var('flip', short.flip)];
  body.if(x.call('abs').gt(LARGEST_SHORT_ANGLE), () => {
    const phase = body.let('turn', phaseOf(x, body));
    flip.set(phase.add(2 ** 30).and(0x80000000));
    const within = phase.sub(flip.value).to('i32');
    rest.set(within.to('f32').mul(Math.PI / 2 ** 31));
  });
  return { rest: rest.value, flip: flip.value };
};

// Minimax fits up to 1.59, which with rounding are within 3 · 10⁻⁷. The sine's leans up at π/2, so that it reaches 1.
const SINE = [1, -0.166666597, 0.00833306555, -0.000198090653, 0.00000260600677];
const COSINE = [1, -0.499999255, 0.0416637883, -0.00138543185, 0.0000231560334];

const nearSine = (x: Term, body: Body): Term => x.mul(polynomial(body.let('square', x.mul(x)), SINE));
const flipped = (x: Term, signBit: Term): Term => x.bits().op('^', signBit).asFloat();

export const sine =
  (reduce: Reduction): Expansion =>
  ([x], body) => {
    const { rest, flip } = reduce(x, body);
    const size = nearSine(body.let('size', rest.call('abs')), body).call('saturate');
    return flipped(size, rest.bits().op('^', flip).and(0x80000000));
  };

export const cosine =
  (reduce: Reduction): Expansion =>
  ([x], body) => {
    const { rest, flip } = reduce(x, body);
    return flipped(polynomial(body.let('square', rest.mul(rest)), COSINE), flip);
  };

/** The cosine is the sine of the way to the pole, which keeps its digits there. */
export const tangent =
  (reduce: Reduction): Expansion =>
  ([x], body) => {
    const { rest } = reduce(x, body);
    const pole = Math.fround(Math.PI / 2);
    const way = rest
      .like(pole)
      .sub(rest.call('abs'))
      .call('min', 64)
      .add(Math.PI / 2 - pole);
    return nearSine(rest, body).div(nearSine(body.let('way', way), body));
  };

// A minimax fit of (asin(t) − t) / t³ in t², up to t = 1/2.
const ARC_SINE = [0.166667539, 0.074952421, 0.0454770543, 0.0241478381, 0.0422181371];

/** The arcsine of the magnitude. If that `isSteep`, it is half of the arccosine instead, which keeps its digits near 1. */
function arcOf(x: Term, body: Body): { arc: Term; isSteep: Term } {
  const size = body.let('size', x.call('abs'));
  const isSteep = body.let('isSteep', size.gt(0.5));
  const square = body.let('square', x.mul(x).unless(isSteep, size.mul(-0.5).add(0.5)));
  const t = body.let('t', size.unless(isSteep, square.call('sqrt')));
  return { arc: body.let('arc', t.mul(square).mul(polynomial(square, ARC_SINE)).add(t)), isSteep };
}

export const arcSine: Expansion = ([x], body) => {
  const { arc, isSteep } = arcOf(x, body);
  return withSignOf(arc.unless(isSteep, arc.mul(-2).add(Math.PI / 2)), x);
};

export const arcCosine: Expansion = ([x], body) => {
  const { arc, isSteep } = arcOf(x, body);
  const signed = body.let('signed', withSignOf(arc, x));
  const steep = signed.mul(2).add(x.like(0).unless(x.lt(0), Math.PI));
  return x
    .like(Math.PI / 2)
    .sub(signed)
    .unless(isSteep, steep);
};

/** JavaScript's atan2, on the axes too. */
export const arcTangent: Expansion = ([y, x], body) => {
  const [height, width] = [body.let('height', y.call('abs')), body.let('width', x.call('abs'))];
  const smaller = body.let('smaller', height.call('min', width));
  const slope = body.let('slope', smaller.div(height.call('max', width)).unless(smaller.eq(0), 0));
  // The series converges quickly up to π/8; a larger angle is measured from π/4.
  const isWide = body.let('isWide', slope.gt(Math.SQRT2 - 1));
  const t = body.let('t', slope.unless(isWide, slope.sub(1).div(slope.add(1))));
  const terms = [1, -1 / 3, 1 / 5, -1 / 7, 1 / 9, -1 / 11, 1 / 13, -1 / 15];
  const series = t.mul(polynomial(body.let('square', t.mul(t)), terms));
  const inOctant = body.let('inOctant', series.add(t.like(0).unless(isWide, Math.PI / 4)));
  const inQuadrant = body.let('inQuadrant', inOctant.unless(height.gt(width), t.like(Math.PI / 2).sub(inOctant)));
  return withSignOf(inQuadrant.unless(x.bits().gt(0x7fffffff), t.like(Math.PI).sub(inQuadrant)), y);
};
