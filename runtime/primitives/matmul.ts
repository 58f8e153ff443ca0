import { wholeNumber } from '../core/buffer.js';
import { withScratch, type Scratch } from '../core/internals.js';
import { roundUp } from '../core/layout.js';
import { describeValue } from '../core/scalars.js';
import type { AnyBuffer, Buffer, BufferOf, Input, Recorder } from '../index.js';
import { f16, f32 } from '../lang/index.js';
import { halfElements, halfTeams } from './kernels/halves-matmul.kernel.js';
import { addParts, blocks, floatElements, floatTeams, largeTiles, smallTiles } from './kernels/matmul.kernel.js';
import { TEAM, TEAMS } from './kernels/product-thin.js';
import type { ProductTiles } from './kernels/product-tiles.js';
import type { Product } from './kernels/product.js';
import { readNumbers, writeNumbers } from './numbers.js';
import { firstOf, nameOf, Operands, viewAs } from './operands.js';
import { assertOnly } from './own-options.js';
import { routeOf } from './route.js';
import { throughCache } from './through-cache.js';

/** What `matmul` takes. It multiplies `m` × `k` by `k` × `n`, all stored by rows. */
export interface MatmulOptions {
  m: number;
  k: number;
  n: number;
  /** How many products there are. Their matrices follow one another in each buffer. Default: 1. */
  batch?: number;
  /** The operand that has one matrix for the whole batch. */
  broadcast?: 'a' | 'b';
  /** `a` is stored as `k` × `m`. Default: false. */
  transposeA?: boolean;
  /** `b` is stored as `n` × `k`. Default: false. */
  transposeB?: boolean;
}

type Matrices = BufferOf<f32> | BufferOf<f16>;
type Floats = Buffer<f32>;
type Shape = Omit<Input<Product>, 'span'>;

/** Enough to fill a large GPU. */
const ENOUGH_WORKGROUPS = 128;
const ENOUGH_THREADS = 2 ** 17;
/** A thread's sum loses accuracy as it grows, and a shader's loop must not run for long. */
const MOST_TERMS = 2 ** 14;
/** With no more rows than this, a product only waits for `b`. */
const FEW_ROWS = 4;

/** The runs that make up a product. */
class Multiplier {
  constructor(
    readonly on: Recorder,
    readonly scratch: Scratch,
    readonly shape: Shape,
    readonly output: Floats,
  ) {}

  #floats(buffer: AnyBuffer): Floats {
    return viewAs(readNumbers(this.on, this.scratch, buffer), f32);
  }

  /** Splits the sums into about as many parts as are `wanted`, of at least `fewestTerms`, and adds those up. */
  #inParts(
    wanted: number,
    fewestTerms: number,
    run: (output: Floats, product: Input<Product>, layers: number) => void,
  ): void {
    const { on, shape, output } = this;
    const room = Math.floor(on.device.limits.maxBindingSize / output.byteLength);
    const useful = Math.min(Math.floor(wanted), Math.floor(shape.k / fewestTerms), Math.floor(Math.sqrt(shape.k)));
    const span = roundUp(shape.k / Math.min(Math.max(useful, Math.ceil(shape.k / MOST_TERMS)), room), 32);
    const parts = Math.ceil(shape.k / span);
    const sums = parts > 1 ? this.scratch(f32, parts * output.length) : output;
    run(sums, { ...shape, span }, parts * shape.batch);
    if (parts > 1) on.run(addParts, { threads: output.length }, sums, output);
  }

  #byTiles(a: Floats, b: Floats): void {
    const { on, shape } = this;
    const [aByTerms, bByTerms] = [shape.a.inner === 1, shape.b.inner === 1];
    const gridOf = ({ rows, columns }: ProductTiles): [number, number] => [
      Math.ceil(shape.n / columns),
      Math.ceil(shape.m / rows),
    ];
    const countOf = (tiles: ProductTiles): number => gridOf(tiles)[0] * gridOf(tiles)[1] * shape.batch;
    const large = largeTiles.workgroups;
    const wastesLittle = countOf(large) * large.rows * large.columns < 1.3 * this.output.length;
    const tiles = wastesLittle && countOf(large) >= ENOUGH_WORKGROUPS ? large : smallTiles.workgroups;
    this.#inParts(((tiles === large ? 2 : 4) * ENOUGH_WORKGROUPS) / countOf(tiles), 64, (sums, product, layers) =>
      on.run(tiles.multiply, { workgroups: [...gridOf(tiles), layers] }, aByTerms, bByTerms, a, b, sums, product),
    );
  }

  multiply(left: AnyBuffer, right: AnyBuffer): void {
    const { on, shape } = this;
    const { m, n, k } = shape;
    const route = routeOf(on.device);
    const isTiled = route !== 'serial' && route !== 'gather';
    const a = this.#floats(left);
    if (route !== 'gather' && m > FEW_ROWS && n > FEW_ROWS && (!isTiled || m * n >= 256)) {
      const b = this.#floats(right);
      if (isTiled) return this.#byTiles(a, b);
      return this.#inParts(1, 1, (sums, product, layers) =>
        on.run(blocks.serial, { threads: [Math.ceil(n / 4), Math.ceil(m / 4), layers] }, a, b, sums, product),
      );
    }
    const b = right as Floats;
    const [elements, teams] =
      nameOf(right) === 'f16' ? [halfElements as never, halfTeams as never] : [floatElements, floatTeams];
    const wanted = isTiled ? ENOUGH_THREADS / this.output.length : 1;
    // Where single threads fill the GPU, short sums do not pay for a team's last step.
    if (isTiled && shape.b.inner === 1 && k >= (wanted > 4 ? TEAM : 4 * TEAM)) {
      return this.#inParts(wanted / TEAM, 1024, (sums, product, layers) =>
        on.run(teams.workgroups, { workgroups: [Math.ceil(n / TEAMS), m, layers] }, a, b, sums, product),
      );
    }
    this.#inParts(wanted, 64, (sums, product) => on.run(elements, { threads: sums.length }, a, b, sums, product));
  }
}

/** Multiplies matrices of `f32` or `f16`, in any mix. The sums are in `f32`. */
export function matmul(on: Recorder, a: Matrices, b: Matrices, output: Matrices, options: MatmulOptions): void {
  if (throughCache(matmul, on, [a, b, output, options])) return;
  const operands = new Operands('matmul', on);
  assertOnly(operands, options, 'm', 'k', 'n', 'batch', 'broadcast', 'transposeA', 'transposeB');
  const [m, k, n] = (['m', 'k', 'n'] as const).map((name) => wholeNumber(`matmul: ${name}`, options[name]));
  const { broadcast, batch = 1 } = options;
  wholeNumber('matmul: batch', batch);
  if (broadcast !== undefined && broadcast !== 'a' && broadcast !== 'b')
    operands.reject(`broadcast must be 'a' or 'b', not ${describeValue(broadcast)}`);

  const operand = (name: 'a' | 'b', value: Matrices, side: number, isByTerms: boolean) => {
    const buffer = operands.take(name, value, 'read', [f32, f16]);
    const matrices = broadcast === name ? 1 : batch;
    if (buffer.length !== matrices * side * k) {
      const sides = [...(matrices === 1 ? [] : [matrices]), ...(isByTerms ? [side, k] : [k, side])];
      operands.reject(`${name} has ${buffer.length} elements, and must have ${sides.join(' × ')}`);
    }
    const [outer, inner] = isByTerms ? [k, 1] : [1, side];
    return [buffer, { matrix: matrices === 1 ? 0 : side * k, outer, inner }] as const;
  };
  const [left, leftStrides] = operand('a', a, m, !operands.flag('transposeA', options.transposeA));
  const [right, rightStrides] = operand('b', b, n, operands.flag('transposeB', options.transposeB));
  const length = batch * m * n;
  const to = firstOf(operands.take('output', output, 'write', [f32, f16], length), length);
  if (length === 0 || k === 0) return on.clear(to);

  // A matrix times a vector is stored as its transpose is, so only `b` is ever the large operand of a thin product.
  const swaps = n === 1 && m > 1;
  const shape = swaps
    ? { m: n, n: m, k, batch, a: rightStrides, b: leftStrides }
    : { m, n, k, batch, a: leftStrides, b: rightStrides };
  withScratch(on, (scratch) =>
    writeNumbers(on, scratch, to, undefined, (words) =>
      new Multiplier(on, scratch, shape, viewAs(words, f32)).multiply(swaps ? right : left, swaps ? left : right),
    ),
  );
}
