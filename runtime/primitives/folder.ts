import { asBuffer } from '../core/buffer.js';
import type { Scratch } from '../core/internals.js';
import { roundUp } from '../core/layout.js';
import type { Launch, Recorder } from '../index.js';
import { u32, vec4u } from '../lang/index.js';
import type { Folds } from './kernels/folds.js';
import { integerFolds, integerQuads } from './kernels/folds.kernel.js';
import { MODES } from './kernels/monoid.js';
import { isPacked, nothing, viewAs, type Words } from './operands.js';
import { chooseTiled } from './route.js';

// The host never looks at an element, so it types them all as words.
export interface Choices {
  readonly subgroups?: Folds<u32>;
  readonly workgroups?: Folds<u32>;
  readonly threads: Folds<u32>;
}

const ELEMENTS_A_THREAD = 8;

function isWholeQuads(words: Words): boolean {
  const { allocation, byteOffset, byteLength } = asBuffer('words', words);
  return !allocation.moves && byteLength > 0 && (byteOffset | byteLength) % vec4u.stride === 0;
}

/** The runs that make up a reduction or a scan with one operator. */
export class Folder {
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

  /** A graph's input of packed elements may start where no word does. */
  #noCount(input: Words): Words {
    return isPacked(input) ? this.scratch(u32, 0) : nothing(input, u32);
  }

  #totals(input: Words, count: Words | undefined, output?: Words): Words {
    const { span, parts, launch } = this.#split(input.length);
    const totals = output && parts === 1 ? output : this.scratch(input.type, parts);
    this.on.run(this.#folds.reduce, launch, input, count ?? this.#noCount(input), totals, span, this.mode);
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
      count ?? this.#noCount(input),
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
