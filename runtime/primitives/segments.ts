import { withScratch, type Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, BufferOf, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { spaceEvenly } from './kernels/segments.kernel.js';
import { copyOf } from './copy-of.js';
import type { OperatorName, Output } from './named-operators.js';
import { firstOf, isSameMemory, Operands, type CountOption, type Words } from './operands.js';
import { assertOnly } from './own-options.js';
import type { SegmentedCombiner } from './segment-operator.js';
import { SegmentOperator } from './segment-tree.js';
import { throughCache } from './through-cache.js';

/** What `segmentedReduce` takes. */
export interface SegmentedOptions<T> extends CountOption {
  /** Default: add. */
  op?: OperatorName | SegmentedCombiner<NoInfer<T>>;
}

/** Segments as the caller gave them, checked. */
interface Segments {
  readonly length: number;
  readonly longest?: number;
  offsets(scratch: Scratch): Words;
}

function takeSegments(operands: Operands, given: unknown, input: AnyBuffer, fewestOffsets: number): Segments {
  if (typeof given !== 'number') {
    const offsets = operands.words('segments', given, 'read', fewestOffsets);
    return { length: offsets.length - 1, offsets: () => offsets };
  }
  if (!Number.isInteger(given) || given < 1)
    operands.reject(`segments must be a buffer of offsets, or a length of at least 1, not ${given}`);
  const length = input.length / given;
  if (length % 1)
    operands.reject(`input has ${input.length} elements, which is no whole number of segments of ${given}`);
  const longest = Math.min(given, input.length);
  return {
    length,
    longest,
    offsets(scratch) {
      const offsets = scratch(u32, length + 1);
      operands.on.run(spaceEvenly, { threads: offsets.length }, offsets, longest);
      return offsets;
    },
  };
}

/**
 * Combines each segment, in order, into its element of `output`. `segments` is the length of each, or their offsets:
 * where each starts, and then where the last ends.
 */
export function segmentedReduce<T>(
  on: Recorder,
  input: Buffer<T>,
  segments: BufferOf<u32> | number,
  output: Output<NoInfer<T>>,
  options: SegmentedOptions<T> = {},
): void {
  if (throughCache(segmentedReduce, on, [input, segments, output, options])) return;
  const operands = new Operands('segmentedReduce', on);
  const from = operands.take('input', input, 'read');
  const { length, longest, offsets } = takeSegments(operands, segments, from, 1);
  assertOnly(operands, options, 'op', 'count');
  const op = new SegmentOperator(operands, 'input', from, options.op);
  const to = operands.take('output', output, 'write', op.types, length);
  // Offsets that lack the last end would otherwise lose a segment without a word.
  if (longest === undefined && to.length > length)
    operands.reject(
      `output has ${to.length} elements, so segments needs ${to.length + 1} offsets, not ${length + 1}: the last is where the last segment ends`,
    );
  const count = operands.options({ count: options.count });
  if (length === 0) return;
  withScratch(on, (scratch) =>
    op.run(on, scratch, from, firstOf(to, length), { longest }, (tree, totals) =>
      tree.reduce(offsets(scratch), totals, count),
    ),
  );
}

/** A scan that starts afresh at each offset in `segments`, or each multiple of it. `output` may be `input`. */
export function segmentedScan<T>(
  on: Recorder,
  input: Buffer<T>,
  segments: BufferOf<u32> | number,
  output: Output<NoInfer<T>>,
  options: SegmentedOptions<T> & { inclusive?: boolean } = {},
): void {
  if (throughCache(segmentedScan, on, [input, segments, output, options])) return;
  const operands = new Operands('segmentedScan', on);
  const isInPlace = isSameMemory(input, output);
  const from = operands.take('input', input, isInPlace ? 'write' : 'read');
  const { longest, offsets } = takeSegments(operands, segments, from, 0);
  assertOnly(operands, options, 'op', 'inclusive', 'count');
  const op = new SegmentOperator(operands, 'input', from, options.op);
  const taker = isInPlace ? new Operands(operands.primitive, on) : operands;
  const to = firstOf(taker.take('output', output, 'write', op.types, from.length), from.length);
  const count = operands.options({ count: options.count });
  const inclusive = operands.flag('inclusive', options.inclusive);
  if (from.length === 0) return;
  withScratch(on, (scratch) => {
    const source = isInPlace ? copyOf(on, scratch, from) : from;
    op.run(on, scratch, source, to, { longest, written: count }, (tree, sums) =>
      tree.scan(offsets(scratch), sums, inclusive, count),
    );
  });
}
