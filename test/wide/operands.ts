// Seeded operands of 64 bits, as bits: edges, their neighbours, and pairs that make an operation round or cancel.
import { createRandom, randomU32 } from 'typekernel';

const double = new Float64Array(1);
const doubleBits = new BigUint64Array(double.buffer);

export function bitsOf(value: number): bigint {
  double[0] = value;
  return Number.isNaN(value) ? 0x7ff8n << 48n : doubleBits[0];
}

export function doubleOf(bits: bigint): number {
  doubleBits[0] = bits;
  return double[0];
}

const EDGE_DOUBLES = [
  ...[0, 1, 0.5, 1.5, 2.5, 3, 0.1, 0.49999999999999994, Infinity, NaN, Number.MAX_VALUE, Number.MIN_VALUE],
  ...[-1022, -537, -150, -149, -126, 31, 32, 52, 53, 63, 64, 128, 512].map((power) => 2 ** power),
  ...[2 ** -1022 - 2 ** -1074, 2 ** 128 - 2 ** 103, 2 ** 52 - 0.5, 2 ** 31 - 0.5, 1 + 2 ** -24],
].flatMap((value) => [bitsOf(value), bitsOf(value) ^ (1n << 63n)]);

const EDGE_INTEGERS = [0n, 1n, 2n, 3n, 31n, 32n, 63n, 64n, 65n, 1000003n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n]
  .concat([2n ** 53n + 1n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 60n + 2n ** 36n + 1n])
  .flatMap((value) => [value, -value]);

export type Pairs = readonly [a: BigUint64Array, b: BigUint64Array];

export class Operands {
  readonly #random;

  constructor(seed: number) {
    this.#random = createRandom(seed);
  }

  below(count: number): number {
    return randomU32(this.#random) % count;
  }

  between(low: number, high: number): number {
    return low + (high - low) * (Number(this.#uniform() >> 11n) / 2 ** 53);
  }

  pick<T>(...choices: (() => T)[]): T {
    return choices[this.below(choices.length)]();
  }

  #uniform(): bigint {
    return (BigInt(randomU32(this.#random)) << 32n) | BigInt(randomU32(this.#random));
  }

  #nudge = (): bigint => BigInt(this.below(5) - 2);
  #power = (): bigint => 1n << BigInt(this.below(65));

  /** Long runs of ones and zeros give carries and ties, which uniform bits seldom do. */
  #pattern(): bigint {
    return this.pick(
      () => this.#uniform(),
      () => this.#uniform() & -this.#power(),
      () => this.#uniform() | (this.#power() - 1n),
      () => (this.#power() - this.#power()) ^ this.#power(),
    );
  }

  #withField(field: number): bigint {
    const exponent = BigInt(Math.min(Math.max(field, 0), 2047));
    return (BigInt(this.below(2)) << 63n) | (exponent << 52n) | BigInt.asUintN(52, this.#pattern());
  }

  double(): bigint {
    return this.pick(
      () => this.#withField(this.below(2048)),
      () => this.#withField(1013 + this.below(80)),
      () => this.#withField(860 + this.below(300)),
      () => this.#withField(this.below(2) ? this.below(60) - 20 : 2047 - this.below(60)),
      () => EDGE_DOUBLES[this.below(EDGE_DOUBLES.length)] + this.#nudge(),
      () => bitsOf(doubleOf(this.#withField(1000 + this.below(50)) & -(1n << 26n)) ** 2) + this.#nudge(),
    );
  }

  #doubleBeside(a: bigint): bigint {
    const field = Number((a >> 52n) & 2047n);
    return this.pick(
      () => this.double(),
      () => this.#withField(field + this.below(131) - 65),
      () => (a ^ (BigInt(this.below(2)) << 63n)) + this.#nudge() * (this.#power() >> 11n),
      // Products and quotients near the ends of the range, or that are nearly exact.
      () => this.#withField((this.below(2) ? 1023 : 3069) - field + this.below(60) - 56),
      () => this.#withField(field + (this.below(2) ? 1023 : -1023) + this.below(60) - 4),
      () => bitsOf(doubleOf(a) / doubleOf(this.#withField(1000 + this.below(50)))),
    );
  }

  #integer(): bigint {
    return this.pick(
      () => this.#pattern(),
      () => BigInt.asUintN(this.below(65), this.#pattern()),
      () => BigInt.asIntN(this.below(65), this.#pattern()),
      () => BigInt(this.below(141) - 70),
    );
  }

  #integerBeside(a: bigint): bigint {
    return this.pick(
      () => this.#integer(),
      () => this.#integer(),
      () => a + this.#nudge() * this.#power(),
      () => a / (this.#integer() || 1n) + this.#nudge(),
    );
  }

  /** Up to half are pairs of edges, in an order that gets to each of them first if there is room for only some. */
  #pairs(count: number, edges: bigint[], first: () => bigint, beside: (a: bigint) => bigint): Pairs {
    const [a, b] = [new BigUint64Array(count), new BigUint64Array(count)];
    const edgePairs = Math.min(edges.length ** 2, count >> 1);
    for (let i = 0; i < count; i++) {
      a[i] = i < edgePairs ? edges[i % edges.length] : first();
      b[i] = i < edgePairs ? edges[(i + Math.floor(i / edges.length)) % edges.length] : beside(a[i]);
    }
    return [a, b];
  }

  doubles(count: number): Pairs {
    return this.#pairs(count, EDGE_DOUBLES, this.double.bind(this), this.#doubleBeside.bind(this));
  }

  /** For Math's functions. A quarter are where those neither overflow nor level off, and as many give powers of any size. */
  arguments(count: number): Pairs {
    const [a, b] = this.doubles(count);
    for (let i = count >> 1; i < count; i++) {
      const reach = [1, 4, 50, 750][this.below(4)];
      const x = i & 1 ? this.between(0.6, 1.5) : this.between(-reach, reach);
      [a[i], b[i]] = [x, i & 1 ? this.between(-1070, 1024) / Math.log2(x) : this.between(-20, 20)].map(bitsOf);
    }
    // No double is nearer to a multiple of π/2.
    a[count - 1] = bitsOf(6381956970095103 * 2 ** 797);
    return [a, b];
  }

  integers(count: number): Pairs {
    return this.#pairs(count, EDGE_INTEGERS, this.#integer.bind(this), this.#integerBeside.bind(this));
  }
}
