// A GPU's division may be 2.5 units in the last place off, so that 41 / 41 is just below 1. These divisions put the
// quotient of two whole numbers on the right side of every whole number and every half. See passes/lower/quotients.ts.
import type { BuiltinTable, Expansion } from './builtin.js';
import { byComponent, FLOATS, inF32, INTEGERS, ONE_F32, uniform } from './forms.js';
import { apply, type Body, type Term } from './term.js';
import { I32, isFloat } from '../ir/types.js';

const isWhole = (x: Term): Term => x.call('trunc').eq(x);
const bitsOfWhole = (x: Term): Term => apply('wrapToI32', I32, x);

/** Up to this dividend, only a quotient that is exactly a whole number or a half can come out on the wrong side. */
export const LARGEST_SMALL_DIVIDEND = 2 ** 20;

const roughQuotient = (a: Term, b: Term): Term => a.div(b).call('Math.fround');

/** The nearest whole number or half, and whether that is the quotient. Zero is left out, for the sake of its sign. */
function nearestHalf(rough: Term, a: Term, b: Term, body: Body): { half: Term; isExact: Term } {
  const half = body.let('half', rough.mul(2).call('round').mul(0.5));
  return { half, isExact: half.mul(b).eq(a).and(half.ne(0)) };
}

/** From 2^22 on, floats are a half apart, so a quotient can be kept off the halves or off the whole numbers, not both. */
function quotients(rounding: string, keptOff: 'halves' | 'wholes'): BuiltinTable {
  const expand: Expansion = ([given, b], body) => {
    const isInteger = !isFloat(given.scalar);
    const a = isInteger ? body.let('rounded', given.to('f32')) : given;
    const rough = body.let('rough', roughQuotient(a, b));
    const result = body.var('result', rough);
    // The divisor is mostly the same for all threads, so this branch is nearly free.
    body.if(isWhole(b), () => {
      const { half, isExact } = nearestHalf(rough, a, b, body);
      result.set(rough.unless(isExact, half));
      const nearest = body.let('nearest', half.mul(2));
      const size = body.let('size', nearest.call('abs'));
      const isNear = rough
        .sub(half)
        .call('abs')
        .lt(size.mul(2 ** -21));
      const isLarge = a.call('abs').gt(LARGEST_SMALL_DIVIDEND);
      body.if(
        isLarge
          .and(isNear)
          .and(size.lt(2 ** 30))
          .and(isWhole(a)),
        () => {
          // What is left over is small, so arithmetic that wraps gives it exactly.
          const [dividend, divisor] = [
            body.let('dividend', (isInteger ? given.to('i32') : bitsOfWhole(a)).mul(2)),
            body.let('divisor', bitsOfWhole(b)),
          ];
          const restAfter = (halves: Term): Term => dividend.sub(divisor.mul(halves.to('i32')));
          const better = body.let('better', nearest.add(restAfter(nearest).to('f32').div(b)).call('Math.fround'));
          const rest = body.let('rest', restAfter(better));
          const isKeptOff = better
            .to('i32')
            .and(1)
            .eq(keptOff === 'halves' ? 1 : 0);
          const hasRoom = size.lt(size.like(2 ** 23).unless(isKeptOff, 2 ** 24));
          const isLarger = rest.lt(0).eq(a.lt(0));
          const bits = body.let('bits', better.mul(0.5).bits());
          const moved = bits.sub(1).unless(isLarger, bits.add(1));
          result.set(bits.unless(isWhole(better).and(rest.ne(0)).and(hasRoom), moved).asFloat());
        },
      );
    });
    return result.value;
  };
  const name = `quotientTo${rounding}`;
  return {
    [name]: { signature: uniform(2, FLOATS), expand: inF32(name, byComponent(name, expand)) },
    // As a float, the dividend might lose digits.
    [`${name}OfInteger`]: {
      signature: { parameters: ['T', ONE_F32], result: ONE_F32, scalars: INTEGERS, sizes: [1] },
      expand,
    },
  };
}

export const QUOTIENTS: BuiltinTable = {
  ...quotients('Floor', 'wholes'),
  ...quotients('Round', 'halves'),
  // For a division that puts it right by other means, and so needs none of this care.
  guessOfQuotient: {
    signature: uniform(2, ['f32'], { sizes: [1] }),
    expand: ([a, b]) => roughQuotient(a, b).call('round'),
  },
  // The floors of these quotients, which need less: only one that is just below a whole number is put right.
  floorOfSmallQuotient: {
    signature: uniform(2, ['f32'], { sizes: [1] }),
    expand: ([a, b], body) => {
      const below = body.let('below', roughQuotient(a, b).call('floor'));
      return below.unless(below.add(1).mul(b).eq(a), below.add(1));
    },
  },
  floorOfQuotient: {
    signature: { parameters: ['T', ONE_F32], result: ONE_F32, scalars: ['f32', ...INTEGERS], sizes: [1] },
    expand: ([given, b], body) => {
      const a = body.let('rounded', given.to('f32'));
      const result = body.var('result', a.call('floorOfSmallQuotient', b));
      const exact = apply(isFloat(given.scalar) ? 'quotientToFloor' : 'quotientToFloorOfInteger', b.type, given, b);
      body.if(a.call('abs').gt(LARGEST_SMALL_DIVIDEND), () => result.set(exact.call('floor')));
      return result.value;
    },
  },
  quotientOfSmall: {
    signature: uniform(2, ['f32'], { sizes: [1] }),
    expand: ([a, b], body) => {
      const rough = body.let('rough', roughQuotient(a, b));
      const { half, isExact } = nearestHalf(rough, a, b, body);
      return rough.unless(isExact.and(isWhole(b)), half);
    },
  },
};
