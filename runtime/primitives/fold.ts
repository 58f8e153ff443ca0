import { fail } from '../core/errors.js';
import type { Shape } from '../core/host-types.js';
import { withScratch } from '../core/internals.js';
import { describeValue } from '../core/scalars.js';
import type { AnyBuffer, Buffer, BufferOf, DataType, Recorder } from '../index.js';
import { f32, i32, u32, u64 } from '../lang/index.js';
import { Folder, type Choices } from './folder.js';
import { floatFolds, integerFolds } from './kernels/folds.kernel.js';
import { MODES } from './kernels/monoid.js';
import { bigintFolds, doubleFolds } from './kernels/wide-folds.kernel.js';
import { readNumbers, writeNumbers } from './numbers.js';
import { firstOf, isPacked, nameOf, Operands, viewAs, type CountOption, type Words } from './operands.js';
import { OPERATOR_FORMAT, type Combiner } from './operator.js';

/** The named operators take numbers of any width. */
export type Operator<T> = 'add' | 'mul' | 'min' | 'max' | Combiner<NoInfer<T>>;

/** What `reduce` takes. */
export interface ReduceOptions<T> extends CountOption {
  /** Default: add. */
  op?: Operator<T>;
}

/** What `scan` takes. */
export interface ScanOptions<T> extends ReduceOptions<T> {
  /** Whether each result takes in its own element. Default: false. */
  inclusive?: boolean;
}

/** The named operators work out narrow numbers in 32 bits, and an output of that width gets the whole result. */
interface WiderOutputs {
  u8: BufferOf<u32> | BufferOf<i32>;
  u16: BufferOf<u32> | BufferOf<i32>;
  i8: BufferOf<i32>;
  i16: BufferOf<i32>;
  f16: BufferOf<f32>;
}
type Output<T> = BufferOf<T> | WiderOutputs[Shape<T> & keyof WiderOutputs];

const WIDER_TYPES = { u: [u32, i32], i: [i32], f: [f32] };

const isNamed = (op: unknown): op is 'add' | 'mul' | 'min' | 'max' =>
  op === 'add' || op === 'mul' || op === 'min' || op === 'max';

type Work = (folder: Folder, input: Words, output: Words) => void;

/** A reduction or a scan, with its buffers and its operator checked. */
class Fold {
  readonly #on: Recorder;
  readonly #op: 'add' | 'mul' | 'min' | 'max' | Choices;
  readonly #from: AnyBuffer;
  readonly #to: AnyBuffer;

  constructor(operands: Operands, input: unknown, output: unknown, op: unknown = 'add', length?: number) {
    this.#on = operands.on;
    const from = (this.#from = operands.take('input', input, 'read'));
    const types: DataType<unknown>[] = [from.type];
    if (isNamed(op)) {
      const kind = operands.kindOf('input', from, `. For other types, give an operator() in place of '${op}'`);
      if (isPacked(from)) types.push(...WIDER_TYPES[kind]);
    }
    this.#op = isNamed(op) ? op : asCombiner(operands, op);
    this.#to = firstOf(operands.take('output', output, 'write', types, length ?? from.length), length ?? from.length);
  }

  /** `written` counts the results, if there may be fewer than the output has room for. */
  run(work: Work, written?: Words): void {
    const [on, op, from, to] = [this.#on, this.#op, this.#from, this.#to];
    withScratch(on, (scratch) => {
      if (!isNamed(op)) return work(new Folder(on, scratch, op, 0), from as Words, to as Words);
      const [kind] = nameOf(to);
      const isWide = to.type.stride === 8;
      const all = (kind === 'f' ? (isWide ? doubleFolds : floatFolds) : isWide ? bigintFolds : integerFolds) as Choices;
      const modes = kind === 'i' ? { ...MODES, min: MODES.signedMin, max: MODES.signedMax } : MODES;
      const folder = new Folder(on, scratch, op === 'add' ? all : { ...all, subgroups: undefined }, modes[op]);
      const type: DataType<unknown> = isWide ? (kind === 'f' ? to.type : u64) : kind === 'f' ? f32 : u32;
      const view = (words: Words): Words => viewAs(words, type as DataType<u32>);
      // At the top of a word, a narrow integer's least and greatest values are those of the word.
      const shift = isPacked(to) && (op === 'min' || op === 'max') ? 32 - 8 * to.type.stride : 0;
      const input = view(readNumbers(on, scratch, from, shift));
      writeNumbers(on, scratch, to, written, (output) => work(folder, input, view(output)), shift);
    });
  }
}

function asCombiner(operands: Operands, op: unknown): Choices {
  const format = (op as { format?: unknown } | null)?.format;
  if (format === OPERATOR_FORMAT) return op as Choices;
  if (typeof format === 'number')
    fail('version', `${operands.primitive}: op was compiled by another release. Build it again`);
  operands.reject(`op must be 'add', 'mul', 'min', 'max' or an operator(), not ${describeValue(op)}`);
}

/** Combines all the elements, in order, into `output[0]`. With none, that is the operator's identity. */
export function reduce<T>(
  on: Recorder,
  input: Buffer<T>,
  output: Output<NoInfer<T>>,
  options: ReduceOptions<T> = {},
): void {
  const operands = new Operands('reduce', on);
  const fold = new Fold(operands, input, output, options?.op, 1);
  const count = operands.options(options, 'op');
  fold.run((folder, from, to) => folder.reduce(from, to, count));
}

/** Gives each element the combination of those before it. Exclusive unless told otherwise. */
export function scan<T>(
  on: Recorder,
  input: Buffer<T>,
  output: Output<NoInfer<T>>,
  options: ScanOptions<T> = {},
): void {
  const operands = new Operands('scan', on);
  const fold = new Fold(operands, input, output, options?.op);
  const count = operands.options(options, 'op', 'inclusive');
  const inclusive = operands.flag('inclusive', options.inclusive);
  fold.run((folder, from, to) => folder.scan(from, to, inclusive, count), count);
}
