// Everyday arithmetic whose 32-bit reading is not JavaScript's. The cases call the same rules as plain JavaScript.
import {
  clamp,
  countLeadingZeros,
  countOneBits,
  extractBits,
  f32,
  floor,
  fract,
  globalId,
  i32,
  kernel,
  round,
  unpack4xU8,
  vec2f,
  vec2u,
  type u32,
} from 'typekernel';

export type Rule<In> = (a: In, b: In) => number;

function each<In extends number, Out extends number>(rules: readonly Rule<In>[]) {
  return kernel((left: readonly In[], right: readonly In[], out: Out[]) => {
    const i = globalId.x;
    for (const [index, rule] of rules.entries()) out[i * rules.length + index] = rule(left[i], right[i]) as Out;
  });
}

const alpha = (pixel: u32) => pixel >>> 24;
const red = (pixel: u32): u32 => pixel & 255;
const centred = (byte: number) => (byte - 128) / 128;

export const narrowRules: Rule<u32>[] = [
  (p) => ((p >>> 24) - 128) / 128,
  (p) => (unpack4xU8(p).y - 128) * 0.5,
  (p) => (p % 7) - 3,
  (p) => countOneBits(p) - 16,
  (p) => 8 - countLeadingZeros(p),
  (p) => extractBits(p, 4, 4) - 8,
  (p, q) => vec2u(p, q).shr(24).y - countOneBits(vec2u(q, p)).x - vec2u(p).and(7).x,
  (p) => -(p >>> 28),
  (p) => (p >>> 24) * -2 + 1,
  (p) => Math.min(p, 255) - 128,
  (p) => Math.floor(p / 65536) - 5,
  (p) => centred(p >>> 24) + red(p) - 300,
  (p, q) => Math.abs(alpha(p) - alpha(q)),
  (p, q) => (p >>> 24) - (q & 255),
  (p, q) => Math.max(alpha(p) - alpha(q), -20) + clamp(alpha(q) - 100, -5, 5),
  (p, q) => Math.floor((alpha(p) - alpha(q)) / 7) + ((alpha(p) - 128) % 5),
  (p, q) => (alpha(p) - 1 < alpha(q) ? 1 : 2) + Math.sign(alpha(p) - 3) * 10,
  (p, q) => (alpha(p) + alpha(q) + (p % 256) - 384) >> 1,
  (p, q) => (p > q ? alpha(p) : -1),
  (p) => {
    let level = p >>> 24;
    level -= 100;
    return level / 4;
  },
  (p) => {
    let sum = 0;
    for (let shift = 0; shift < 4; shift++) sum += (p >>> (8 * shift)) % 256;
    return sum - 510 < 0 ? -1 : sum;
  },
  (p, q) => {
    const colour = { a: p >>> 24, list: [q >>> 24, q % 10] };
    return Math.abs(colour.a - colour.list[p & 1]);
  },
  // What needs the whole range of a u32 keeps it.
  (p, q) => ((p >>> 24) * 0x01010101 > q ? 1 : 2),
  (p, q) => Math.floor(((p >>> 1) + (q >>> 1)) / 65536),
  (p, q) => Math.floor(q / (256 - alpha(p))) % 1000,
  (p, q) => (255 - alpha(p) + (q >>> 1) * 2 >= 2 ** 31 || q > 0xfffffe00 ? 1 : 2),
  (p, q) => ((((p | 0) + (q | 0)) >>> 1) * 2 + 2 - 1) % 1000,
];
export const narrow = each<u32, f32>(narrowRules);

const FIRST = 0;

export const counterRules: Rule<u32>[] = [
  (n) => {
    let steps = 0;
    for (let k = 0xffffffff; k >= 0; k--) if (++steps > n) break;
    return steps;
  },
  (n) => {
    let sum = 0;
    for (let k = n - 1; k >= 0; k--) sum += k;
    return sum;
  },
  (n) => {
    let k: u32 = n;
    while (--k > -1);
    return k;
  },
  (n, step) => {
    let left = n;
    do left -= step + 1;
    while (0 <= left);
    return left * 0.5;
  },
  (n, other) => {
    let k = n;
    for (;;) {
      k = k - 2;
      if (k < 0) return k < other ? k : 99;
    }
  },
  (n) => {
    let k = n;
    while (k >= FIRST) k += -3;
    return k;
  },
  (a, b) => i32(a - b),
  (a, b) => {
    const gap = a - b - 1;
    return Math.abs(i32(gap * 3));
  },
];
export const counters = each<u32, f32>(counterRules);

const square = (v: number): number => v * v;
const area = (w: i32, h: i32): i32 => w * h;

export const floatRules: Rule<i32>[] = [
  (a) => a * 1e9,
  (a) => f32(a * a),
  (a, b) => a + b,
  (a, b) => a - b,
  (a, b) => -a + 0.5 * (b * 4),
  (a, b) => Math.sqrt(square(a) + square(b)),
  (a, b) => area(a, b) / 4,
  (a, b) => (a * b > 3e9 + a * 0.0 ? 1 : 2),
  (a, b) => (a > b ? a * 3 : b * 5),
  (a, b) => vec2f(a * b, 1).x,
  (a, b) => Math.abs(a * b) + Math.abs(a - b),
  (a, b) => Math.abs(a) + b,
  (a, b) => Math.max(a * 5, b * b, 7),
  (a, b) => clamp(a * 3, b, 1000),
  (a, b) => {
    let total = 0;
    for (let k = 0; k < 5; k++) total += a * k + b;
    return total;
  },
  (a, b) => {
    const box = { size: [a * 2, b * 3], count: 1 };
    box.size[a & 1] *= 7;
    return box.size[b & 1];
  },
  (a) => {
    const side: i32 = 60000;
    return side * side + (a & 1);
  },
  (a) => (a & 0xffff) * 4e9,
  // Bits that are asked for stay bits.
  (a, b) => ((a * 3) | 0) + (Math.imul(a, b) >> 16) * 0.0,
];
export const floats = each<i32, f32>(floatRules);

/** Small results of large operands, which arithmetic in floats would lose. */
export const cancellingRules: Rule<i32>[] = [(a, b) => a - b + b - a + 3, (a, b) => a * 4 + (b & 7) - a * 4];
export const cancelling = each<i32, f32>(cancellingRules);

export const integerQuotientRules: Rule<i32>[] = [
  (a, b) => Math.round(a / b),
  (a, b) => round(a / b),
  (a, b) => Math.round((a >>> 0) / b),
  (a, b) => Math.round(a / ((b | 1) >>> 0)) - a,
  (a) => Math.round(a / 82),
  (a) => (Math.round(a / 49) % 1000) + i32(Math.round(a / 3) === 715827883),
];
export const integerQuotients = each<i32, i32>(integerQuotientRules);

export const timestampRules: Rule<i32>[] = [
  (a) => Math.floor(a / 3600.0),
  (a) => Math.ceil(a / 256.0),
  (a) => Math.round((a >>> 0) / 86400.0),
  (a, b) => Math.floor(a / f32(b)),
];
export const timestamps = each<i32, i32>(timestampRules);

const ratio = (a: f32, b: f32): f32 => a / b;

export const floatQuotientRules: Rule<f32>[] = [
  (a, b) => Math.floor(a / b),
  (a, b) => Math.ceil(a / b),
  (a, b) => Math.trunc(a / b),
  (a, b) => Math.round(a / b),
  (a, b) => round(a / b),
  (a, b) => (a / b) | 0,
  (a, b) => i32(-a / b),
  (a) => Math.floor(a / 41),
  (a, b) => Math.floor(ratio(a, b)),
  (a, b) => floor(vec2f(a, 1).div(b)).x,
  (a, b) => i32(fract(a / b) === 0 && a % b === 0) + i32(Number.isInteger(a / b) && a % b === 0),
  (a, b) => {
    let q = a;
    q /= b;
    return Math.ceil(q);
  },
];
export const floatQuotients = each<f32, i32>(floatQuotientRules);

const indexOf = (x: number, y: number, width: number) => y * width + x;

function cellOf(position: f32, base: i32) {
  const cell = { at: base + Math.floor(position), rest: fract(position) };
  if (position > 3) cell.at++;
  return cell;
}

const PRIMES = [2, 3, 5, 7, 11];

/** Each adds a rounded float to an integer, past the digits of an f32. */
export const roundedRules: Rule<i32>[] = [
  (a, b) => a + Math.floor(b / 4.0),
  (a, b) => (PRIMES[a + Math.ceil(b * 0.25) - (a - 2)] ?? 1) + (PRIMES[Math.floor(Math.log(b - 20))] ?? 1),
  (_, b) => (Math.floor(b * 0.25) * 73856093) ^ (Math.trunc(b * 0.75) * 2654435761),
  (a, b) => clamp(Math.round(b * 1024.0), 0, a - 1) + Math.min(Math.floor(b * 0.25) + a, a + 1),
  (a, b) => Math.abs(Math.floor(b * 0.25) - a) + i32(a - Math.floor(b * 0.25)),
  (a, b) => indexOf(Math.floor(b * 0.25), Math.floor(b * 0.5), 8191) + cellOf(b * 0.25, a).at,
  (a, b) => {
    const at = a + Math.floor(b * 0.25);
    let mixed = at === a ? 1 : 0;
    for (let k = at; k < at + 3; k++) mixed ^= k;
    return mixed;
  },
  (a, b) => (((a >> 1) + Math.floor(b * 0.25)) % 1000) + Math.floor(((a >> 1) + Math.floor(b * 0.25)) / 7),
];
export const rounded = each<i32, i32>(roundedRules);

const flags = (...all: boolean[]) => {
  let packed = 0;
  for (const flag of all) packed = packed * 2 + i32(flag);
  return packed;
};

export const classRules: Rule<f32>[] = [
  (a) => flags(a !== a, a === a, isNaN(a), Number.isNaN(a), vec2f(a, 1).ne(vec2f(a, 1)).x),
  (a) => flags(isFinite(a), Number.isFinite(a), Number.isInteger(a), Number.isSafeInteger(a)),
  (a, b) => flags(a !== b, a === b, a !== 0, a === Infinity, a > b, a <= b),
];
export const classes = each<f32, i32>(classRules);

export const logarithmRules: Rule<f32>[] = [
  (a) => Math.log(a),
  (a) => Math.log2(a),
  (a) => Math.log10(a),
  (a) => Math.log1p(a),
];
export const logarithms = each<f32, f32>(logarithmRules);
