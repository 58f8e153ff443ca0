// Shaders promise only 11 bits of a sine, and only from −π to π. These give an f32's worth, for every finite argument.
import type { Expansion } from './builtin.js';
import { magnitudeBits, withSignOf } from './forms.js';
import { polynomial, type Body, type Term } from './term.js';

/** The bits of 1 / 2π, starting with the word before the binary point. */
const TURNS_PER_RADIAN = [0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410];

/** An angle as a number of quarter turns, and a rest between −π/4 and π/4. */
export interface ReducedAngle {
  readonly quadrant: Term;
  readonly rest: Term;
}

/** The fraction of a turn, in 32 bits. It uses integers, since a shader compiler may regroup float arithmetic. */
function phaseOf(x: Term, body: Body): Term {
  const bits = body.let('bits', magnitudeBits(x));
  const significand = body.let('significand', bits.and(0x7fffff).or(0x800000));
  // The bits before this position give whole turns.
  const position = body.let('position', bits.shr(23).call('max', 118).sub(118));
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

export function reduceAngle(x: Term, body: Body): ReducedAngle {
  const isSmall = body.let('isSmall', x.call('abs').lt(Math.PI / 4));
  const phase = body.let('turn', phaseOf(x, body));
  const quadrant = body.let(
    'quadrant',
    phase
      .add(2 ** 29)
      .shr(30)
      .unless(isSmall, 0),
  );
  const rest = phase
    .sub(quadrant.shl(30))
    .to('i32')
    .to('f32')
    .mul(Math.PI / 2 ** 31);
  return { quadrant, rest: body.let('rest', rest.unless(isSmall, x)) };
}

/** The sine of the angle plus some quarter turns. */
export function sineInQuadrant({ quadrant, rest }: ReducedAngle, ahead: number, body: Body): Term {
  const turned = ahead === 0 ? quadrant : quadrant.add(ahead);
  const square = body.let('square', rest.mul(rest));
  const sine = rest.mul(polynomial(square, [1, -1 / 6, 1 / 120, -1 / 5040, 1 / 362880]));
  const cosine = polynomial(square, [1, -1 / 2, 1 / 24, -1 / 720, 1 / 40320]);
  const value = body.let('value', sine.unless(turned.and(1).ne(0), cosine));
  return value.unless(turned.and(2).ne(0), value.neg());
}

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
