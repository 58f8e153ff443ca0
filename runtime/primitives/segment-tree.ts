// The host's part in kernels/segments.ts.
import { specialise } from '../constants/index.js';
import type { BufferParameter, CompiledKernel } from '../core/format.js';
import type { Scratch } from '../core/internals.js';
import { typeName } from '../core/type-name.js';
import type { AnyBuffer, DataType, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { BRANCH_BITS, type SegmentFolds } from './kernels/segments.js';
import { findCarries, floatSegments, integerSegments } from './kernels/segments.kernel.js';
import { bigintSegments, doubleSegments } from './kernels/wide-segments.kernel.js';
import { isNamed, outputTypes, withNamedOperator, type OperatorName } from './named-operators.js';
import { nameOf, nothing, type Operands, type Words } from './operands.js';
import { asCombiner } from './operator-format.js';
import { chooseTiled } from './route.js';

/** A thread combines this many nodes sooner than a run would make another level of them. */
const FEW_NODES = 32;

/** The totals of an input's blocks, and the runs that use them. The host types all elements as words. */
class SegmentTree {
  readonly #tree: Words;
  readonly #none: Words;

  /** No segment is longer than `longest`. */
  constructor(
    readonly on: Recorder,
    readonly scratch: Scratch,
    readonly folds: SegmentFolds<u32>,
    readonly mode: number,
    readonly input: Words,
    longest: number,
  ) {
    const sizes: number[] = [];
    for (let bits = 0; longest >> bits > FEW_NODES;) sizes.push(input.length >> (bits += BRANCH_BITS));
    const tree = (this.#tree = scratch(
      input.type,
      sizes.reduce((a, b) => a + b, 0),
    ));
    this.#none = nothing(tree, u32);
    let [from, to] = [0, 0];
    for (const threads of sizes) {
      on.run(folds.grow, { threads }, mode, to ? nothing(input, input.type) : input, tree, from, to);
      [from, to] = [to, to + threads];
    }
  }

  #combine(begins: Words, ends: Words, output: Words, count = this.#none, stretches = this.#none): void {
    const { on, folds, mode, input } = this;
    on.run(folds.reduce, { threads: output.length }, mode, input, count, this.#tree, begins, ends, stretches, output);
  }

  /** `segments` counts those, as `count` does the elements. */
  reduce(offsets: Words, output: Words, count?: Words, segments?: Words): void {
    this.#combine(offsets, offsets.subarray(1), output, count, segments);
  }

  scan(offsets: Words, output: Words, inclusive: boolean, count = this.#none): void {
    const { on, scratch, folds, mode, input } = this;
    const { scan, span, threadsEach } =
      chooseTiled(on.device, folds, (tiles) => specialise(tiles.scan, { mode })) ?? folds.threads;
    const parts = Math.ceil(input.length / span);
    const [firsts, begins, ends] = [0, 1, 2].map(() => scratch(u32, parts + 1));
    const carries = scratch(input.type, parts);
    on.run(findCarries, { threads: parts + 1 }, offsets, firsts, begins, ends, span);
    this.#combine(begins, ends, carries);
    on.run(scan, { threads: parts * threadsEach }, mode, input, count, offsets, firsts, carries, output, inclusive);
  }
}

/** An operator that has been checked against its input. */
export class SegmentOperator {
  /** Those that the output may have. */
  readonly types: DataType<unknown>[];
  readonly #op: OperatorName | SegmentFolds<u32>;

  constructor(operands: Operands, name: string, input: AnyBuffer, op: unknown = 'add') {
    if (isNamed(op)) {
      operands.kindOf(name, input, `. For other types, give a segmentedOperator() in place of '${op}'`);
      [this.#op, this.types] = [op, outputTypes(operands, input, op)];
      return;
    }
    const { segments } = asCombiner(operands, op) as { segments?: SegmentFolds<u32> };
    this.#op =
      segments ??
      operands.reject('op has no kernels for segments: make it with segmentedOperator() in place of operator()');
    this.types = [input.type];
    const { element } = (this.#op.grow as unknown as CompiledKernel).parameters[1] as BufferParameter;
    if (typeName(element) !== nameOf(input))
      operands.reject(`${name} must be a buffer of ${typeName(element)}, as op takes, not of ${nameOf(input)}`);
  }

  /** Has `work` fill the output. `written` counts the results, if there may be fewer than it has room for. */
  run(
    on: Recorder,
    scratch: Scratch,
    input: AnyBuffer,
    output: AnyBuffer,
    { longest = input.length, written }: { longest?: number; written?: Words },
    work: (tree: SegmentTree, output: Words) => void,
  ): void {
    const op = this.#op;
    if (!isNamed(op)) return work(new SegmentTree(on, scratch, op, 0, input as Words, longest), output as Words);
    withNamedOperator(on, scratch, op, input, output, written, (family, mode, from, to) => {
      const folds = {
        integers: integerSegments,
        floats: floatSegments,
        bigints: bigintSegments,
        doubles: doubleSegments,
      }[family];
      work(new SegmentTree(on, scratch, folds as SegmentFolds<u32>, mode, from, longest), to);
    });
  }
}
