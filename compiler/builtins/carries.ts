// A carry is how many times 2^32 an integer has lost by wrapping. It is a whole f32, so it is exact up to 2^24 and near
// enough beyond. See passes/lower/carries/.
import { I32 } from '../ir/types.js';
import type { Builtin, BuiltinTable, Expansion } from './builtin.js';
import { INTEGERS } from './forms.js';
import { apply, type Term } from './term.js';

const CARRY = { scalar: 'f32', size: 1 } as const;
const WORD = 2 ** 32;
/** With this carry a number is past the largest f32. */
const LARGEST = 2 ** 96;

/** The whole number, in units of 2^32. */
const inWords = (x: Term, carry: Term): Term =>
  x
    .to('f32')
    .mul(1 / WORD)
    .add(carry);
const lostBy = (result: Term, whole: Term): Term => whole.sub(result.to('f32').mul(1 / WORD)).call('round');

function operation(symbol: '+' | '-' | '*', carry: Expansion): Builtin {
  return {
    signature: { parameters: ['T', CARRY, 'T', CARRY], result: CARRY, scalars: INTEGERS, sizes: [1] },
    js: (args, site) => {
      const low = site.scalar === 'i32' ? ' + 0.5' : '';
      const exact = `Math.floor((a ${symbol} b) / ${WORD}${low})`;
      const rest = symbol === '*' ? `a * y + b * x + x * y * ${WORD}` : `x ${symbol} y`;
      const source = `(a, x, b, y) => Math.max(-(2 ** 96), Math.min(${exact} + (${rest}), 2 ** 96))`;
      return `${site.helper(`${site.name}_${site.scalar}`, source)}(${args.join(', ')})`;
    },
    expand: (args, body) => carry(args, body).call('clamp', -LARGEST, LARGEST),
  };
}

const sum = (symbol: '+' | '-'): Builtin =>
  operation(symbol, ([a, x, b, y]) => {
    const own = lostBy(
      a.op(symbol, b),
      a
        .to('f32')
        .op(symbol, b.to('f32'))
        .mul(1 / WORD),
    );
    return x.op(symbol, y).add(own);
  });

export const CARRIES: BuiltinTable = {
  carryOfSum: sum('+'),
  carryOfDifference: sum('-'),
  carryOfProduct: operation('*', ([a, x, b, y]) => lostBy(a.mul(b), inWords(a, x).mul(inWords(b, y)).mul(WORD))),
  carryOfFloat: {
    signature: { parameters: [CARRY], result: CARRY, scalars: ['f32'] },
    expand: ([x]) => lostBy(apply('wrapToI32', I32, x), x.mul(1 / WORD).call('clamp', -LARGEST, LARGEST)),
  },
  unwrap: {
    signature: { parameters: ['T', CARRY], result: CARRY, scalars: INTEGERS, sizes: [1] },
    js: ([x, carry]) => `(${x} + ${carry} * ${WORD})`,
    // Either way, the two parts of the sum are exact or too far apart to matter, so it is rounded once.
    expand: ([x, carry]) => {
      const upper = x
        .shr(16)
        .to('f32')
        .add(carry.mul(2 ** 16));
      const near = upper.mul(2 ** 16).add(x.and(0xffff).to('f32'));
      return near.unless(carry.call('abs').gt(127), carry.mul(WORD).add(x.to('f32')));
    },
  },
};
