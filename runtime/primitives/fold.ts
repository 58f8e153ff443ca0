import { asBuffer } from '../core/buffer.js';
import { fail } from '../core/errors.js';
import { withScratch, type Scratch } from '../core/internals.js';
import { roundUp } from '../core/layout.js';
import { describeValue } from '../core/scalars.js';
import type { AnyBuffer, Buffer, BufferOf, Launch, Recorder } from '../index.js';
import { u32, vec4u } from '../lang/index.js';
import type { Folds } from './kernels/folds.js';
import { floatFolds, integerFolds, integerQuads } from './kernels/folds.kernel.js';
import { MODES } from './kernels/monoid.js';
import { nothing, Operands, viewAs, type CountOption, type Words } from './operands.js';
import { OPERATOR_FORMAT, type Combiner } from './operator.js';
import { chooseTiled } from './route.js';

/** The named operators take u32, i32 and f32. */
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

// The host never looks at an element, so it types them all as words.
interface Choices {
  readonly subgroups?: Folds<u32>;
  readonly workgroups: Folds<u32>;
  readonly threads: Folds<u32>;
}

const ELEMENTS_A_THREAD = 8;

function isWholeQuads(words: Words): boolean {
  const { allocation, byteOffset, byteLength } = asBuffer('words', words);
  return !allocation.moves && byteLength > 0 && (byteOffset | byteLength) % vec4u.stride === 0;
}

/** The runs that make up a reduction or a scan with one operator. */
class Folder {
  readonly #folds: Folds<u32>;

  constructor(
    readonly on: Recorder,
    readonly scratch: Scratch,
    choices: Choices,
    readonly mode: number,
  ) {
    this.#folds = chooseTiled(on.device, choices, (folds) => folds.scan) ?? choices.threads;
  }

  /** Workgroups get parts so long that one tile holds all their totals. */
  #split(length: number): { span: number; parts: number; launch: Launch } {
    const { tile } = this.#folds;
    const span = tile ? tile * Math.max(Math.ceil(length / tile ** 2), 1) : ELEMENTS_A_THREAD;
    const parts = Math.max(Math.ceil(length / span), 1);
    return { span, parts, launch: tile ? { workgroups: parts } : { threads: parts } };
  }

  #totals(input: Words, count: Words | undefined, output?: Words): Words {
    const { span, parts, launch } = this.#split(input.length);
    const totals = output && parts === 1 ? output : this.scratch(input.type, parts);
    this.on.run(this.#folds.reduce, launch, input, count ?? nothing(input, u32), totals, span, this.mode);
    return totals;
  }

  reduce(input: Words, output: Words, count?: Words): void {
    const totals = this.#totals(input, count, output);
    if (totals !== output) this.reduce(totals, output);
  }

  /** As many parts as fill whole quads, so that their totals are scanned this way too. */
  #scanQuads(input: Words, output: Words, inclusive: boolean): void {
    const { reduce, scan, tile } = integerQuads;
    const isOnePart = input.length <= tile;
    const span = tile * Math.max(Math.ceil(input.length / tile ** 2), 1);
    const parts = isOnePart ? 1 : roundUp(input.length / span, 4);
    const starts = isOnePart ? nothing(input, u32) : this.scratch(u32, parts);
    if (!isOnePart) {
      const totals = this.scratch(u32, parts);
      this.on.run(reduce, { workgroups: parts }, input, nothing(input, u32), totals, span, MODES.add);
      this.#scanQuads(totals, starts, false);
    }
    this.on.run(scan, { workgroups: parts }, viewAs(input, vec4u), starts, viewAs(output, vec4u), span / 4, inclusive);
  }

  scan(input: Words, output: Words, inclusive: boolean, count?: Words): void {
    if (this.#folds === integerFolds.subgroups && !count && [input, output].every(isWholeQuads))
      return this.#scanQuads(input, output, inclusive);
    const { span, parts, launch } = this.#split(input.length);
    const starts = parts === 1 ? nothing(input, input.type) : this.scratch(input.type, parts);
    if (parts > 1) this.scan(this.#totals(input, count), starts, false);
    const grid = this.#folds.tile ? launch : { threads: input.length };
    this.on.run(
      this.#folds.scan,
      grid,
      input,
      count ?? nothing(input, u32),
      starts,
      output,
      span,
      inclusive,
      this.mode,
    );
  }
}

/** The running sums of counts, for the other primitives. */
export function scanCounts(on: Recorder, scratch: Scratch, counts: Words, sums: Words, inclusive: boolean): void {
  new Folder(on, scratch, integerFolds, MODES.add).scan(counts, sums, inclusive);
}

interface Resolved {
  readonly choices: Choices;
  readonly mode: number;
  /** A buffer as the kernels take it. */
  view(buffer: AnyBuffer): Words;
}

function resolveOperator(operands: Operands, input: AnyBuffer, op: unknown = 'add'): Resolved {
  const asGiven = (buffer: AnyBuffer): Words => buffer as Words;
  if (op === 'add' || op === 'mul' || op === 'min' || op === 'max') {
    const scalar = operands.scalarOf('input', input, `. For other types, give an operator() in place of '${op}'`);
    const all = (scalar === 'f32' ? floatFolds : integerFolds) as Choices;
    const modes = scalar === 'i32' ? { ...MODES, min: MODES.signedMin, max: MODES.signedMax } : MODES;
    return {
      choices: op === 'add' ? all : { ...all, subgroups: undefined },
      mode: modes[op],
      view: scalar === 'i32' ? (buffer) => viewAs(buffer, u32) : asGiven,
    };
  }
  const format = (op as { format?: unknown } | null)?.format;
  if (format === OPERATOR_FORMAT) return { choices: op as Choices, mode: 0, view: asGiven };
  if (typeof format === 'number')
    fail('version', `${operands.primitive}: op was compiled by another release. Build it again`);
  operands.reject(`op must be 'add', 'mul', 'min', 'max' or an operator(), not ${describeValue(op)}`);
}

/** Combines all the elements, in order, into `output[0]`. With none, that is the operator's identity. */
export function reduce<T>(
  on: Recorder,
  input: Buffer<T>,
  output: BufferOf<NoInfer<T>>,
  options: ReduceOptions<T> = {},
): void {
  const operands = new Operands('reduce', on);
  const from = operands.take('input', input, 'read');
  const to = operands.take('output', output, 'write', from.type, 1);
  const count = operands.options(options, 'op');
  const { choices, mode, view } = resolveOperator(operands, from, options.op);
  withScratch(on, (scratch) =>
    new Folder(on, scratch, choices, mode).reduce(view(from), view(to).subarray(0, 1), count),
  );
}

/** Gives each element the combination of those before it. Exclusive unless told otherwise. */
export function scan<T>(
  on: Recorder,
  input: Buffer<T>,
  output: BufferOf<NoInfer<T>>,
  options: ScanOptions<T> = {},
): void {
  const operands = new Operands('scan', on);
  const from = operands.take('input', input, 'read');
  const to = operands.take('output', output, 'write', from.type, from.length);
  const count = operands.options(options, 'op', 'inclusive');
  const inclusive = operands.flag('inclusive', options.inclusive);
  const { choices, mode, view } = resolveOperator(operands, from, options.op);
  withScratch(on, (scratch) =>
    new Folder(on, scratch, choices, mode).scan(view(from), view(to).subarray(0, from.length), inclusive, count),
  );
}
