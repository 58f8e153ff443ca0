// 'add', 'mul', 'min' and 'max' for numbers of every width, on kernels that know only words, f32, u64 and f64.
import type { Shape } from '../core/host-types.js';
import type { Scratch } from '../core/internals.js';
import type { AnyBuffer, BufferOf, DataType, Recorder } from '../index.js';
import { f32, i32, u32, u64 } from '../lang/index.js';
import { MODES } from './kernels/monoid.js';
import { readNumbers, writeNumbers } from './numbers.js';
import { isPacked, nameOf, viewAs, type Operands, type Words } from './operands.js';

export type OperatorName = 'add' | 'mul' | 'min' | 'max';

export const isNamed = (op: unknown): op is OperatorName =>
  op === 'add' || op === 'mul' || op === 'min' || op === 'max';

/** The named operators work out narrow numbers in 32 bits, and an output of that width gets the whole result. */
interface WiderOutputs {
  u8: BufferOf<u32> | BufferOf<i32>;
  u16: BufferOf<u32> | BufferOf<i32>;
  i8: BufferOf<i32>;
  i16: BufferOf<i32>;
  f16: BufferOf<f32>;
}
export type Output<T> = BufferOf<T> | WiderOutputs[Shape<T> & keyof WiderOutputs];

const WIDER_TYPES = { u: [u32, i32], i: [i32], f: [f32] };

/** Checks that the input has numbers, and gives the types that the output may have. */
export function outputTypes(operands: Operands, input: AnyBuffer, op: OperatorName): DataType<unknown>[] {
  const kind = operands.kindOf('input', input, `. For other types, give an operator() in place of '${op}'`);
  return isPacked(input) ? [input.type, ...WIDER_TYPES[kind]] : [input.type];
}

/** What the kernels take the numbers for. */
export type Family = 'integers' | 'floats' | 'bigints' | 'doubles';

const EXTREMES = {
  u: MODES,
  i: { min: MODES.signedMin, max: MODES.signedMax },
  f: { min: MODES.floatMin, max: MODES.floatMax },
};

/** Has `work` fill the output from the input. `written` counts the results, if there may be fewer than it has room for. */
export function withNamedOperator(
  on: Recorder,
  scratch: Scratch,
  op: OperatorName,
  from: AnyBuffer,
  to: AnyBuffer,
  written: Words | undefined,
  work: (family: Family, mode: number, input: Words, output: Words) => void,
): void {
  const kind = nameOf(to)[0] as keyof typeof EXTREMES;
  const isExtreme = op === 'min' || op === 'max';
  const [family, type]: [Family, DataType<unknown>] =
    to.type.stride === 8
      ? kind === 'f'
        ? ['doubles', to.type]
        : ['bigints', u64]
      : kind === 'f' && !isExtreme
        ? ['floats', f32]
        : ['integers', u32];
  const mode = isExtreme && family !== 'doubles' ? EXTREMES[kind][op] : MODES[op];
  const view = (words: Words): Words => viewAs(words, type as DataType<u32>);
  // At the top of a word, a narrow integer's least and greatest values are those of the word.
  const shift = isPacked(to) && isExtreme ? 32 - 8 * to.type.stride : 0;
  const input = view(readNumbers(on, scratch, from, shift));
  writeNumbers(on, scratch, to, written, (output) => work(family, mode, input, view(output)), shift);
}
