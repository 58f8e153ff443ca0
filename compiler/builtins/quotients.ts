// A GPU's division may be 2.5 units in the last place off, so that 41 / 41 is just below 1. These divisions put the
// quotient of two whole numbers on the right side of every whole number and every half. See passes/lower/quotients.ts.
import type { BuiltinTable, Expansion } from './builtin.js';
import { byComponent, FLOATS, inF32, INTEGERS, uniform } from './forms.js';
import { apply, type Term } from './term.js';
import { I32, isFloat } from '../ir/types.js';

const isWhole = (x: Term): Term => x.call('trunc').eq(x);
const bitsOfWhole = (x: Term): Term => apply('wrapToI32', I32, x);

/** From 2^22 on, floats are a half apart, so a quotient can be kept off the halves or off the whole numbers, not both. */
function quotients(rounding: string, keptOff: 'halves' | 'wholes'): BuiltinTable {
  const expand: Expansion = ([given, b], body) => {
    const isInteger = !isFloat(given.scalar);
    const a = isInteger ? body.let('rounded', given.to('f32')) : given;
    const result = body.var('result', a.div(b).call('Math.fround'));
    // The divisor is mostly the same for all threads, so this branch is nearly free.
    body.if(isWhole(b), () => {
      const twice = body.let('twice', result.value.mul(2));
      const nearest = body.let('nearest', twice.call('round'));
      const size = body.let('size', nearest.call('abs'));
      const isNear = twice
        .sub(nearest)
        .call('abs')
        .lt(size.mul(2 ** -20));
      body.if(isNear.and(size.lt(2 ** 30)).and(isWhole(a)), () => {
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
      });
    });
    return result.value;
  };
  const name = `quotientTo${rounding}`;
  const float = { scalar: 'f32', size: 1 } as const;
  return {
    [name]: { signature: uniform(2, FLOATS), expand: inF32(name, byComponent(name, expand)) },
    // As a float, the dividend might lose digits.
    [`${name}OfInteger`]: {
      signature: { parameters: ['T', float], result: float, scalars: INTEGERS, sizes: [1] },
      expand,
    },
  };
}

export const QUOTIENTS: BuiltinTable = { ...quotients('Floor', 'wholes'), ...quotients('Round', 'halves') };
