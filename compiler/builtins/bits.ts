// Bit functions and bitcasts. GLSL ES 3.00 has only the bitcasts.
import type { Type } from '../ir/types.js';
import type { Builtin, BuiltinTable, Expansion, Spelling } from './builtin.js';
import { INTEGERS, ONE_U32, uniform, wrapped } from './forms.js';
import type { Body, Term } from './term.js';

const OF_BITS = uniform(1, INTEGERS, { bits: true });

/** GLSL's counts and positions are signed, whatever the argument is. */
function glslCount(name: string): Spelling {
  return ([x], { dialect, scalar, type, helper }) => {
    if (dialect === '300es') return undefined;
    const [int, uint] = type.kind === 'vector' ? [`ivec${type.size}`, `uvec${type.size}`] : ['int', 'uint'];
    // In ES they are lowp, as arithmetic on them would be, and a narrow −1 would convert to 65535.
    const widened = `${int} widened(${int} x) {\n  return x;\n}`;
    const count = dialect === '430' ? `${name}(${x})` : `${helper('widened', widened)}(${name}(${x}))`;
    return scalar === 'i32' ? count : `${uint}(${count})`;
  };
}

/** Lets an expansion for u32 serve i32 too. */
function unsigned(expand: (x: Term, body: Body) => Term): Expansion {
  return ([x], body) => expand(x.to('u32'), body).to(x.scalar);
}

/** Runs a step for each width, naming each result. */
function inSteps(x: Term, widths: readonly number[], body: Body, step: (x: Term, width: number) => Term): Term {
  return widths.reduce((value, width) => body.let('bits', step(value, width)), x);
}

/** Alternate runs of `width` bits, starting with a set one: 0x55555555 for 1. */
const stripes = (width: number): number => 0xffffffff / (2 ** width + 1);

/** A field's offset and width, cut to fit in the word. */
function fitField(offset: Term, count: Term, body: Body): [start: Term, width: Term] {
  const start = body.let('start', offset.call('min', 32));
  return [start, body.let('width', count.call('min', start.like(32).sub(start)))];
}

function bitcast(from: Builtin['signature']['scalars'], to: 'f32' | 'i32' | 'u32', glsl: Spelling): Builtin {
  const wgslType = (type: Type): string => (type.kind === 'vector' ? `vec${type.size}${to[0]}` : to);
  const views = { f32: 'Float32Array', i32: 'Int32Array', u32: 'Uint32Array' };
  const source =
    `(() => { const from = new ${views[to === 'f32' ? 'i32' : 'f32']}(1), to = new ${views[to]}(from.buffer); ` +
    `return (x) => { from[0] = x; return to[0]; }; })()`;
  return {
    signature: { parameters: ['T'], result: { scalar: to }, scalars: from, bits: to === 'f32' },
    wgsl: ([x], { type }) => `bitcast<${wgslType(type)}>(${x})`,
    glsl,
    js: ([x], site) => `${site.helper(site.name, source)}(${x})`,
  };
}

export const BITS: BuiltinTable = {
  countOneBits: {
    signature: OF_BITS,
    wgsl: 'countOneBits',
    glsl: glslCount('bitCount'),
    expand: unsigned((x, body) => {
      const addNeighbours = (bits: Term, width: number): Term =>
        bits.and(stripes(width)).add(bits.shr(width).and(stripes(width)));
      return inSteps(x, [1, 2, 4], body, addNeighbours).mul(0x01010101).shr(24);
    }),
  },
  countLeadingZeros: {
    signature: OF_BITS,
    wgsl: 'countLeadingZeros',
    js: 'Math.clz32',
    expand: unsigned((x) => x.like(31).sub(x.call('firstLeadingBit'))),
  },
  countTrailingZeros: {
    signature: OF_BITS,
    wgsl: 'countTrailingZeros',
    js: ([x]) => `(32 - Math.clz32(~${x} & (${x} - 1)))`,
    expand: unsigned((x) => x.not().and(x.sub(1)).call('countOneBits')),
  },
  firstLeadingBit: {
    signature: uniform(1, INTEGERS),
    wgsl: 'firstLeadingBit',
    glsl: glslCount('findMSB'),
    js: wrapped(([x]) => `31 - Math.clz32(${x} < 0 ? ~${x} : ${x})`),
    expand: ([x], body) => {
      const positive = x.scalar === 'i32' ? body.let('positive', x.op('^', x.shr(31))) : x;
      const filledDown = inSteps(positive, [1, 2, 4, 8, 16], body, (bits, width) => bits.or(bits.shr(width)));
      return filledDown.call('countOneBits').sub(1);
    },
  },
  firstTrailingBit: {
    signature: uniform(1, INTEGERS),
    wgsl: 'firstTrailingBit',
    glsl: glslCount('findLSB'),
    js: wrapped(([x]) => `31 - Math.clz32(${x} & -${x})`),
    expand: ([x]) => x.call('countTrailingZeros').unless(x.eq(0), -1),
  },
  reverseBits: {
    signature: uniform(1, INTEGERS),
    wgsl: 'reverseBits',
    glsl: ([x], { dialect }) => (dialect === '300es' ? undefined : `bitfieldReverse(${x})`),
    expand: unsigned((x, body) =>
      inSteps(x, [1, 2, 4, 8, 16], body, (bits, width) =>
        bits
          .and(stripes(width))
          .shl(width)
          .or(bits.shr(width).and(stripes(width))),
      ),
    ),
  },
  // A field that passes the end of the word is undefined in GLSL, and a compile error in WGSL when it is constant.
  extractBits: {
    signature: { parameters: ['T', ONE_U32, ONE_U32], result: 'T', scalars: INTEGERS },
    expand: ([x, offset, count], body) => {
      const [start, width] = fitField(offset, count, body);
      const spare = body.let('spare', width.like(32).sub(width));
      return x.shl(spare.sub(start).and(31)).shr(spare.and(31)).unless(width.eq(0), 0);
    },
  },
  insertBits: {
    signature: { parameters: ['T', 'T', ONE_U32, ONE_U32], result: 'T', scalars: INTEGERS },
    expand: ([x, bits, offset, count], body) => {
      const [start, width] = fitField(offset, count, body);
      const ones = width.like(-1).shr(width.neg().and(31)).unless(width.eq(0), 0);
      const mask = body.let('mask', ones.shl(start.and(31)).to(x.scalar));
      return x.and(mask.not()).or(bits.shl(start.and(31)).and(mask));
    },
  },
  bitcastToF32: bitcast(INTEGERS, 'f32', ([x], { scalar }) => `${scalar === 'u32' ? 'uint' : 'int'}BitsToFloat(${x})`),
  bitcastToI32: bitcast(['f32'], 'i32', 'floatBitsToInt'),
  bitcastToU32: bitcast(['f32'], 'u32', 'floatBitsToUint'),
};
