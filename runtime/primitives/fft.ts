import { withScratch } from '../core/internals.js';
import { describeValue } from '../core/scalars.js';
import type { Buffer, BufferOf, Input, Recorder } from '../index.js';
import { vec2f } from '../lang/index.js';
import { joinByGathering, joinInThreads, joinInTiles, LEVELS, type Pass } from './kernels/fft.kernel.js';
import { firstOf, isSameMemory, Operands } from './operands.js';
import { assertOnly } from './own-options.js';
import { routeOf } from './route.js';
import { throughCache } from './through-cache.js';

/** What `fft` takes. */
export interface FftOptions {
  /** The points of one transform, or its width and height: powers of two. Default: the input's length. */
  size?: number | readonly [width: number, height: number];
  /** It divides by the number of points, and so undoes the forward transform. Default: false. */
  inverse?: boolean;
}

type Points = Buffer<vec2f>;

/** A pass, with the bits of its butterflies' length. */
interface Step extends Omit<Input<Pass>, 'before' | 'after'> {
  readonly levels: number;
}

const bitsOf = (length: number): number => 31 - Math.clz32(length);
const isPowerOfTwo = (length: unknown): boolean =>
  typeof length === 'number' && length === 2 ** bitsOf(length) && length >= 1;

/** The bits of the points in a workgroup of 128 threads, which every WebGPU device has room for. */
const SMALL_TILE = 7 + LEVELS;
/** Of the neighbouring points that make a load worth its while. */
const NEIGHBOURS = 2;

/** Shares out the levels of one axis evenly. */
function stepsOf(bits: number, stride: number, mostLevels: number): Step[] {
  const passes = Math.ceil(bits / mostLevels);
  const doneBy = (pass: number): number => Math.ceil((bits * pass) / passes);
  return Array.from({ length: passes }, (_, pass) => {
    const levels = doneBy(pass + 1) - doneBy(pass);
    return { levels, stride, from: stride + bits - levels, to: stride + doneBy(pass) };
  });
}

function runTiles(on: Recorder, levels: number, from: Points, to: Points, pass: Input<Pass>): void {
  const tile = Math.max(SMALL_TILE, levels + Math.min(pass.from, NEIGHBOURS));
  const neighbours = (bits: number): number => Math.min(bits, tile - levels);
  const tiling = { threads: 2 ** (tile - LEVELS), levels, from: neighbours(pass.from), to: neighbours(pass.to) };
  on.run(joinInTiles.workgroups, { workgroups: Math.ceil(from.length / 2 ** tile) }, tiling, from, to, pass);
}

/** The discrete Fourier transform of complex numbers, each a `vec2f`. An input longer than `size` is a batch. */
export function fft(on: Recorder, input: BufferOf<vec2f>, output: BufferOf<vec2f>, options: FftOptions = {}): void {
  if (throughCache(fft, on, [input, output, options])) return;
  const operands = new Operands('fft', on);
  const isInPlace = isSameMemory(input, output);
  const source = operands.take('input', input, 'read', [vec2f]) as Points;
  const { length } = source;
  const taker = isInPlace ? new Operands('fft', on) : operands;
  const target = firstOf(taker.take('output', output, 'write', [vec2f], length), length) as Points;
  assertOnly(operands, options, 'size', 'inverse');
  const inverse = operands.flag('inverse', options.inverse);
  const { size = length || 1 } = options;
  const sides = Array.isArray(size) && size.length === 2 ? (size as number[]) : [size as number];
  if (!sides.every(isPowerOfTwo)) {
    if (options.size === undefined)
      operands.reject(`input has ${length} points, which is no power of two. For a batch, give a size`);
    operands.reject(
      `size must be a power of two, or a width and a height that are, not ${Array.isArray(size) ? `[${size.map(describeValue).join(', ')}]` : describeValue(size)}`,
    );
  }
  if (length % sides.reduce((a, b) => a * b))
    operands.reject(`input has ${length} points, which is no whole number of transforms of ${sides.join(' × ')}`);

  const route = routeOf(on.device);
  const tile = route === 'serial' || route === 'gather' ? 0 : SMALL_TILE + Number(route === 'roomy');
  const steps = sides.map(bitsOf).flatMap((bits, axis) => {
    const stride = axis ? bitsOf(sides[0]) : 0;
    const inTiles = bits + stride <= tile ? tile : tile - NEIGHBOURS;
    return stepsOf(bits, stride, tile ? inTiles : route === 'serial' ? 2 : 3);
  });

  withScratch(on, (scratch) => {
    let from = source;
    // The passes alternate between the output and a spare, so that the last one writes the output.
    const spare = scratch(vec2f, steps.length > (isInPlace ? 0 : 1) ? length : 0);
    if (isInPlace && steps.length % 2) on.copy(source, (from = spare));
    if (!isInPlace && !steps.length) on.copy(source, target);
    steps.forEach(({ levels, ...step }, index) => {
      const to = (steps.length - index) % 2 ? target : spare;
      const [sign, scale] = inverse ? [-1, 2 ** -levels] : [1, 1];
      const pass = { ...step, before: [1, sign], after: [scale, sign * scale] } as const;
      if (route === 'serial') on.run(joinInThreads.serial, { threads: length >> levels }, levels, from, to, pass);
      else if (levels <= LEVELS) on.run(joinByGathering, { threads: length }, levels, from, to, pass);
      else runTiles(on, levels, from, to, pass);
      from = to;
    });
  });
}
