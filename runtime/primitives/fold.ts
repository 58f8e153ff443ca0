import { isBuffer, wholeNumber } from '../core/buffer.js';
import { MAX_THREADS, type CompiledKernel } from '../core/format.js';
import { withScratch } from '../core/internals.js';
import { spreadObjects } from '../core/objects.js';
import type { AnyBuffer, Arguments, Buffer, BufferOf, Recorder } from '../index.js';
import { Folder, type Choices, type Source } from './folder.js';
import { floatFolds, integerFolds } from './kernels/folds.kernel.js';
import { bigintFolds, doubleFolds } from './kernels/wide-folds.kernel.js';
import { isNamed, outputTypes, withNamedOperator, type Family, type Output } from './named-operators.js';
import { firstOf, isSameMemory, NO_OPTIONS, Operands, type CountOption, type Words } from './operands.js';
import type { Combiner, MapCombiner } from './operator.js';
import { asCombiner } from './operator-format.js';
import { throughCache } from './through-cache.js';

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

interface MapOptions<T, Inputs> extends CountOption {
  op: MapCombiner<T, Inputs>;
  /** The number of indices to map. Default: the length that all the buffers have. */
  length?: number;
}

const kernelsOf = (family: Family): Choices =>
  (family === 'integers'
    ? integerFolds
    : family === 'floats'
      ? floatFolds
      : family === 'bigints'
        ? bigintFolds
        : doubleFolds) as Choices;

/** Checks the buffers among a map's inputs. The first run checks the rest, before it changes anything. */
function takeInputs(
  operands: Operands,
  mapped: NonNullable<Choices['mapped']>,
  inputs: unknown,
  length: unknown,
): Source {
  const kernel = mapped.threads.reduce as unknown as CompiledKernel;
  const signature = kernel.signature?.slice(0, 1);
  const members = spreadObjects({ name: operands.primitive, signature } as CompiledKernel, [inputs]);
  const buffers = members.flatMap((member, k) => {
    const name = ['inputs', ...(signature?.[0].members[k] ?? [])].join('.');
    const parts = isBuffer(member) ? (member.columns ?? [member]) : signature ? [] : [member];
    return parts.map((part) => ({ name, buffer: operands.take(name, part, 'read') }));
  });
  if (length !== undefined)
    return { inputs, length: wholeNumber(`${operands.primitive}: length`, length, MAX_THREADS) };
  const [first] = buffers;
  if (!first) operands.reject('inputs has no buffer, so give the option length');
  const other = buffers.find(({ buffer }) => buffer.length !== first.buffer.length);
  if (other) {
    operands.reject(
      `${first.name} has ${first.buffer.length} elements, and ${other.name} ${other.buffer.length}. If that is meant, give the option length`,
    );
  }
  return { inputs, length: first.buffer.length };
}

/** Checks a reduction, or a scan if `scans`, and runs it. */
function fold(
  operands: Operands,
  input: unknown,
  output: unknown,
  options: CountOption & { op?: unknown; inclusive?: unknown; length?: unknown },
  scans: boolean,
): void {
  const { on } = operands;
  const given = options?.op === undefined ? 'add' : options.op;
  const op = isNamed(given) ? given : asCombiner(operands, given);
  const mapped = !isNamed(op) && op.mapped;
  const isInPlace = scans && !mapped && isSameMemory(input, output);
  const from = mapped
    ? takeInputs(operands, mapped, input, options.length)
    : (operands.take('input', input, isInPlace ? 'write' : 'read') as Words);
  const buffer = from as AnyBuffer;
  const types = mapped ? undefined : isNamed(op) ? outputTypes(operands, buffer, op) : [buffer.type];
  const length = scans ? from.length : 1;
  const taker = isInPlace ? new Operands(operands.primitive, on) : operands;
  const to = firstOf(taker.take('output', output, 'write', types, length), length);
  const count = operands.options(options, 'op', ...(scans ? ['inclusive'] : []), ...(mapped ? ['length'] : []));
  // Other options that a call lacks are passed over, but this one would be meant to change the result.
  if (!mapped && typeof options.length === 'number' && options.length !== from.length)
    operands.reject('the option length is for an operator with a map. For part of a buffer, take a subarray');
  const inclusive = scans && operands.flag('inclusive', options.inclusive);

  withScratch(on, (scratch) => {
    const work = (choices: Choices, mode: number, source: Source, target: Words): void => {
      const folder = new Folder(on, scratch, choices, mode);
      if (scans) folder.scan(source, target, inclusive, count);
      else folder.reduce(source, target, count);
    };
    if (!isNamed(op)) return work(op, 0, from, to as Words);
    withNamedOperator(on, scratch, op, buffer, to, scans ? count : undefined, (family, mode, source, target) =>
      work(kernelsOf(family), mode, source, target),
    );
  });
}

/** Combines what the operator's map gives for each index, in order, into `output[0]`. */
export function reduce<T, Inputs>(
  on: Recorder,
  inputs: Arguments<[NoInfer<Inputs>]>[0],
  output: BufferOf<NoInfer<T>>,
  options: MapOptions<T, Inputs>,
): void;
/** Combines all the elements, in order, into `output[0]`. With none, that is the operator's identity. */
export function reduce<T>(on: Recorder, input: Buffer<T>, output: Output<NoInfer<T>>, options?: ReduceOptions<T>): void;
export function reduce(on: Recorder, input: unknown, output: unknown, options: CountOption = NO_OPTIONS): void {
  if (throughCache(reduce, on, [input, output, options])) return;
  fold(new Operands('reduce', on), input, output, options, false);
}

/** Scans what the operator's map gives for each index. */
export function scan<T, Inputs>(
  on: Recorder,
  inputs: Arguments<[NoInfer<Inputs>]>[0],
  output: BufferOf<NoInfer<T>>,
  options: MapOptions<T, Inputs> & Pick<ScanOptions<T>, 'inclusive'>,
): void;
/** Gives each element the combination of those before it. Exclusive unless told otherwise. `output` may be `input`. */
export function scan<T>(on: Recorder, input: Buffer<T>, output: Output<NoInfer<T>>, options?: ScanOptions<T>): void;
export function scan(on: Recorder, input: unknown, output: unknown, options: CountOption = NO_OPTIONS): void {
  if (throughCache(scan, on, [input, output, options])) return;
  fold(new Operands('scan', on), input, output, options, true);
}
