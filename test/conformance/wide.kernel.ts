// Each kernel's work is a function that the cases also run as plain JavaScript.
import {
  array,
  f32,
  f64,
  globalId,
  i32,
  i64,
  kernel,
  localIndex,
  shared,
  struct,
  u32,
  u64,
  workgroupBarrier,
} from 'typekernel';
import type { Columns, FixedArray } from 'typekernel';

type Signed = Readonly<BigInt64Array>;
type Unsigned = Readonly<BigUint64Array>;
type Doubles = Readonly<Float64Array>;

function write<T>(out: { [index: number]: T }, i: number, values: readonly T[]): void {
  values.forEach((value, k) => (out[i * values.length + k] = value));
}

export function operatorsAt(x: Unsigned, y: Signed, out: BigInt64Array, i: number): void {
  const [a, b] = [x[i], y[i]];
  const count = a % 131n;
  let stepped = b;
  stepped++;
  write(out, i, [
    a + b - 5n,
    a * b,
    b === 0n ? 0n : a / b,
    a === 0n ? 0n : b % a,
    (b / 8n) ^ (b % 16n),
    (-a & ~b) | (a ^ b),
    (b << count) + 1n,
    b >> (count - 3n),
    b ** (a & 7n),
    BigInt(a < b) + 2n * BigInt(a - b >= 0n) + 4n * BigInt(a === b) + 8n * BigInt(stepped > b) + (b ? 16n : 0n),
    BigInt.asIntN(12, a) + BigInt.asUintN(40, b),
    (a + a) / 3n,
    i64(a) - u64(b),
  ]);
}
export const operators = kernel((x: Unsigned, y: Signed, out: BigInt64Array) => operatorsAt(x, y, out, globalId.x));

const MASK = (1n << 64n) - 1n;
const PRIMES = [1000000007n, 2n ** 61n - 1n, 18446744073709551557n];
const ZOBRIST = BigUint64Array.from({ length: 5000 }, (_, k) => BigInt(k) ** 7n);

function splitMix(seed: bigint): bigint {
  let z = (seed + 0x9e3779b97f4a7c15n) & MASK;
  z = ((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n) & MASK;
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

class Xorshift {
  constructor(private state: bigint) {}

  next(): bigint {
    this.state ^= (this.state << 13n) & 0xffffffffffffffffn;
    this.state ^= this.state >> 7n;
    this.state ^= BigInt.asUintN(64, this.state << 17n);
    return this.state;
  }
}

function powerModulo(base: bigint, exponent: bigint, modulus: bigint): bigint {
  let result = 1n;
  for (base %= modulus; exponent > 0n; exponent >>= 1n) {
    if (exponent % 2n === 1n) result = (result * base) % modulus;
    base = (base * base) % modulus;
  }
  return result;
}

export function hashesAt(x: Unsigned, out: BigUint64Array, i: number): void {
  let fnv = 0xcbf29ce484222325n;
  let total = 0n;
  for (let k = 0; k <= i; k++) {
    fnv = ((fnv ^ BigInt(Number(x[k] >> 3n) & 255)) * 0x100000001b3n) % 2n ** 64n;
    total += x[k];
  }
  const random = new Xorshift(x[i]);
  random.next();
  write(out, i, [
    fnv,
    splitMix(x[i]),
    random.next(),
    powerModulo(x[i], 1000n, PRIMES[i % 3]),
    (x[i] * fnv) >> 64n,
    total / BigInt(i + 1),
    ZOBRIST[Number(x[i] % 5000n)],
    BigInt(i * 1000000007),
  ]);
}
export const hashes = kernel((x: Unsigned, out: BigUint64Array) => hashesAt(x, out, globalId.x));

export function doublesAt(x: Doubles, y: Doubles, out: Float64Array, i: number): void {
  const [a, b] = [x[i], y[i]];
  write(out, i, [
    a + b - 0.1,
    -a * b,
    a / b,
    a % b,
    Math.sqrt(a),
    Math.floor(a) + Math.round(b),
    Math.min(a, Math.abs(b)),
    (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (a !== b ? 4 : 0) + (Number.isInteger(a) ? 8 : 0) + (a ? 16 : 0),
    Math.fround(a),
    (a | 0) + 0.5 * (b >>> 0) + i32(a),
  ]);
}
export const doubles = kernel((x: Doubles, y: Doubles, out: Float64Array) => doublesAt(x, y, out, globalId.x));

export function conversionsAt(x: Signed, y: Doubles, out: Float64Array, i: number): void {
  write(out, i, [
    Number(x[i]),
    Number(x[i] * 3n),
    f32(Number(x[i])) + u32(Number(x[i])),
    Number.isFinite(y[i]) ? Number(BigInt.asIntN(50, BigInt(Math.trunc(y[i] % 1e30)))) : 0,
    Number(u64(y[i]) >> 11n) * 2 ** -53,
    x[i] < y[i] ? 1 : x[i] > i && x[i] < 1e300 ? 2 : 3,
  ]);
}
export const conversions = kernel((x: Signed, y: Doubles, out: Float64Array) => conversionsAt(x, y, out, globalId.x));

interface Point {
  x: number;
  y: number;
}

const TENTHS = [0.1, 0.2, 0.3];
const THIRDS = Float64Array.from({ length: 5000 }, (_, k) => k / 3);
const lerp = (from: number, to: number, t: number): number => from + (to - from) * t;
const cross = (p: Point, q: Point): number => p.x * q.y - p.y * q.x;

class Mean {
  count = 0;
  value = 0;

  add(x: number): void {
    this.value += (x - this.value) / ++this.count;
  }
}

function factorial(n: number): number {
  let product = 1;
  for (let k = 2; k <= n; k++) product *= k;
  return product;
}

/** Nothing here says f64 but the arrays. */
export function hostCodeAt(
  x: Doubles,
  singles: Readonly<Float32Array>,
  out: Float64Array,
  signs: Int32Array,
  i: number,
): void {
  let [sum, steps] = [0, 0];
  for (let t = 0; t < 1; t += 0.1) [sum, steps] = [sum + t, steps + 1];
  const p: Point = { x: x[i], y: 0.1 };
  const q: Point = { x: 1 + 1e-12, y: 0.1 };
  const large = i * 1000000007;
  const mean = new Mean();
  for (let k = 0; k <= i; k++) mean.add(x[k]);
  const scratch = new Float64Array(2);
  scratch[i & 1] = 1 / (i + 3);
  write(out, i, [
    sum + steps,
    lerp(0.1, 0.7, i / 7),
    singles[i] * 0.1 + Math.PI,
    cross(p, q) * mean.value,
    TENTHS[i % 3] + THIRDS[i * 100],
    large * large + Math.sqrt(i),
    scratch[0] - scratch[1] + (factorial(i + 12) % 1000003),
    factorial(3 * i),
    f32(0.1) * f32(x[i]),
  ]);
  const near: Point = { x: x[i] + 1e-9, y: x[i] };
  signs[i] = near.x > near.y ? 1 : -1;
}
export const hostCode = kernel((x: Doubles, singles: Readonly<Float32Array>, out: Float64Array, signs: Int32Array) =>
  hostCodeAt(x, singles, out, signs, globalId.x),
);

export interface Trade {
  lots: i32;
  time: i64;
  price: f64;
  ids: FixedArray<u64, 2>;
}
export const Trade = struct<Trade>();

export function settle(trade: Trade, fee: Trade, rate: f64, start: i64, limit: u64 | undefined): void {
  trade.time -= start - fee.time;
  trade.price = trade.price * rate + fee.price * trade.lots;
  trade.ids[trade.lots & 1] = fee.ids[trade.lots & 1] + (limit ?? 7n);
}
export const fields = kernel((trades: Trade[], fee: Trade, rate: f64, start: i64, limit: u64 | undefined) =>
  settle(trades[globalId.x], fee, rate, start, limit),
);
export const inColumns = kernel((trades: Columns<Trade>, fee: Trade, rate: f64, start: i64, limit: u64 | undefined) =>
  settle(trades[globalId.x], fee, rate, start, limit),
);

export const sums = kernel(
  { workgroupSize: 8 },
  (x: readonly f64[], y: readonly u64[], means: f64[], totals: u64[]) => {
    const [doubles, integers] = [shared<f64>(8), shared<u64>(8)];
    const own = array<u64>(2);
    own[localIndex & 1] = y[globalId.x];
    doubles[localIndex] = x[globalId.x];
    integers[localIndex] = y[globalId.x];
    workgroupBarrier();
    means[globalId.x] = (doubles[7 - localIndex] + f64(x[globalId.x])) / 2;
    totals[globalId.x] = (integers[7 - localIndex] + own[0] + own[1]) / 2n;
  },
);
