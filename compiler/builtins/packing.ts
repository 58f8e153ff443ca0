// Several small numbers in one word, the first in the lowest bits.
import type { Builtin, BuiltinTable } from './builtin.js';
import { isNaNTerm, ONE_U32, uniform } from './forms.js';
import type { Signature } from './signature.js';
import { apply, gather, type Body, type Term } from './term.js';

type Count = 2 | 4;
type Integer = 'i32' | 'u32';

const packs = (scalar: Integer | 'f32', size: Count): Signature => ({
  parameters: [{ scalar, size }],
  result: ONE_U32,
  scalars: [scalar],
});
const unpacks = (scalar: Integer | 'f32', size: Count): Signature => ({
  parameters: [ONE_U32],
  result: { scalar, size },
  scalars: ['u32'],
  bits: true,
});

function join(fields: readonly Term[]): Term {
  const width = 32 / fields.length;
  return fields
    .map((field) => field.to('u32').and(2 ** width - 1))
    .reduce((word, field, index) => word.or(field.shl(index * width)));
}

/** The fields of a word. Those of an i32 have their signs extended. */
function split(word: Term, count: Count): Term[] {
  const width = 32 / count;
  return Array.from({ length: count }, (_, index) => word.shl(32 - (index + 1) * width).shr(32 - width));
}

// Drivers round halves in different directions, and GLSL ES may do this work at 16 bits, so packing is never native.
function normalised(name: string, count: Count, scalar: Integer): BuiltinTable {
  const lowest = scalar === 'i32' ? -1 : 0;
  const scale = 2 ** (32 / count + lowest) - 1;
  return {
    [`pack${name}`]: {
      signature: packs('f32', count),
      expand: ([v], body) =>
        join(body.let('fields', v.call('clamp', lowest, 1).mul(scale).add(0.5).call('floor').to('i32')).parts),
    },
    [`unpack${name}`]: {
      signature: unpacks('f32', count),
      wgsl: `unpack${name}`,
      expand: ([word]) =>
        gather(split(word.to(scalar), count))
          .to('f32')
          .div(scale)
          .call('max', lowest),
    },
  };
}

function bytes(letter: string, scalar: Integer, low: number, high: number): BuiltinTable {
  const unpack = (word: Term): Term => gather(split(word.to(scalar), 4));
  const dotProduct: Builtin = {
    signature: { ...unpacks(scalar, 4), parameters: [ONE_U32, ONE_U32], result: { scalar, size: 1 } },
    wgsl: `dot4${letter}8Packed`,
    expand: ([a, b]) => apply('dot', a.to(scalar).type, unpack(a), unpack(b)),
  };
  return {
    [`pack4x${letter}8`]: { signature: packs(scalar, 4), expand: ([v]) => join(v.parts) },
    [`pack4x${letter}8Clamp`]: {
      signature: packs(scalar, 4),
      expand: ([v], body) => join(body.let('fields', v.call('clamp', low, high)).parts),
    },
    [`unpack4x${letter}8`]: { signature: unpacks(scalar, 4), expand: ([word]) => unpack(word) },
    [`dot4${letter}8Packed`]: dotProduct,
  };
}

function toHalf(x: Term, body: Body): Term {
  const size = body.let('size', x.call('abs').call('min', 65536));
  // The last bit of this power of two is worth that of the half, so adding it rounds. A carry goes into the exponent.
  const power = body.let(
    'power',
    size
      .call('max', 2 ** -14)
      .mul(2 ** 13)
      .bits()
      .and(0x7f800000),
  );
  const sum = size.add(power.asFloat()).bits();
  const magnitude = sum.add(power.shr(13)).add(0x800).and(0x7fff).unless(isNaNTerm(x), 0x7e00);
  return body.let('half', magnitude.or(x.bits().shr(16).and(0x8000)));
}

function fromHalf(field: Term, body: Body): Term {
  const half = body.let('half', field);
  const magnitude = body.let('magnitude', half.and(0x7fff));
  const normal = magnitude.shl(13).add(112 << 23);
  const subnormal = magnitude.to('f32').mul(2 ** -24);
  const bits = normal
    .unless(magnitude.lt(0x400), subnormal.bits())
    .unless(magnitude.gt(0x7bff), magnitude.shl(13).or(0x7f800000));
  return bits.or(half.and(0x8000).shl(16)).asFloat();
}

export const PACKING: BuiltinTable = {
  ...normalised('4x8unorm', 4, 'u32'),
  ...normalised('4x8snorm', 4, 'i32'),
  ...normalised('2x16unorm', 2, 'u32'),
  ...normalised('2x16snorm', 2, 'i32'),
  ...bytes('I', 'i32', -128, 127),
  ...bytes('U', 'u32', 0, 255),
  // The native ones may round either way, and may flush small halves to zero.
  pack2x16float: { signature: packs('f32', 2), expand: ([v], body) => join(toHalf(v, body).parts) },
  unpack2x16float: { signature: unpacks('f32', 2), expand: ([word], body) => fromHalf(gather(split(word, 2)), body) },
  // For an f16 in memory, which a WebGPU device with that type would convert by the same instruction.
  loadHalves: {
    signature: unpacks('f32', 2),
    wgsl: 'unpack2x16float',
    expand: ([word], body) => fromHalf(gather(split(word, 2)), body),
  },
  quantizeToF16: { signature: uniform(1, ['f32']), expand: ([x], body) => fromHalf(toHalf(x, body), body) },
};
