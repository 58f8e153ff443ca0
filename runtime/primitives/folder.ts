import { asBuffer } from '../core/buffer.js';
import type { Scratch } from '../core/internals.js';
import { memoize } from '../core/layout.js';
import type { AnyKernel, DataType, Device, Kernel, Launch, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import type { Folds, MappedFolds, WordFolds } from './kernels/folds.js';
import { integerFolds, integerSums } from './kernels/folds.kernel.js';
import { WORDS_A_TILE } from './kernels/look-back.js';
import { MODES } from './kernels/monoid.js';
import { MAX_POSTS, TALLY_WORDS } from './kernels/one-run.js';
import { isPacked, isSameMemory, nothing, type Words } from './operands.js';
import { PATIENCE, zeroed } from './posts.js';
import { chooseTiled, TILES_ALONE, type ByRoute } from './route.js';

// The host never looks at an element, so it types them all as words.
type Kernels = Folds<u32> | WordFolds<u32>;
type Mapped = MappedFolds<u32, unknown>;

export interface Choices extends ByRoute<Kernels> {
  readonly threads: Kernels;
  /** Of an operator that has a map. The others then combine the parts' totals. */
  readonly mapped?: ByRoute<Mapped> & { readonly threads: Mapped };
}

/** A buffer of elements, or what a map makes them from. */
export type Source = Words | { readonly inputs: unknown; readonly length: number };

const ELEMENTS_A_THREAD = 8;
/** Enough workgroups to fill a large GPU. */
const MANY_PARTS = 1024;
/** Enough that little of it idles while the last ones run. */
const MAX_PARTS = 4096;

/** Up to this many bytes of totals, each part combines those before it sooner than a run could scan them. */
const MAX_TOTALS_SIZE = 16_384;

const tallyOf = memoize((device: Device) => device.buffer(u32, TALLY_WORDS));

/** The runs that make up a reduction or a scan with one operator. */
export class Folder {
  constructor(
    readonly on: Recorder,
    readonly scratch: Scratch,
    readonly choices: Choices,
    readonly mode: number,
  ) {}

  get #isIntegerSum(): boolean {
    return this.choices === integerFolds && this.mode === MODES.add;
  }

  #foldsFor(source: Source): Kernels {
    const choices = ('inputs' in source ? this.choices.mapped : this.choices) as Choices;
    return (
      chooseTiled(this.on.device, choices, (folds) => folds.scan) ??
      (this.#isIntegerSum ? integerSums : choices).threads
    );
  }

  #spanFor({ tile, reduceTile = tile }: Kernels, length: number, scans: boolean): number {
    if (!tile) return ELEMENTS_A_THREAD;
    // Short parts keep more of the GPU busy, until there are enough of them.
    const isShort = scans && length < reduceTile * MANY_PARTS;
    const unit = isShort ? tile : reduceTile;
    // One workgroup must be able to take all the totals.
    const enough = Math.min(isShort ? MANY_PARTS : MAX_PARTS, scans ? TILES_ALONE * tile : reduceTile);
    const most = length > TILES_ALONE * unit ? enough : 1;
    return unit * Math.max(Math.ceil(length / unit / most), 1);
  }

  /** An empty input. A graph's input of packed elements may start where no word does. */
  #nothing(source: Source, type: DataType<u32> = u32): Words {
    return 'inputs' in source || isPacked(source) ? this.scratch(type, 0) : nothing(source, type);
  }

  #run(kernel: AnyKernel, launch: Launch, source: Source, count: Words | undefined, ...rest: unknown[]): void {
    const from = 'inputs' in source ? [source.inputs, source.length] : [source];
    this.on.run(kernel as Kernel<never[]>, launch, ...([...from, count ?? this.#nothing(source), ...rest] as never[]));
  }

  /** With a `span` of 0, `oneRun` gives one total. */
  #totals(folds: Kernels, source: Source, count: Words | undefined, span: number, totals: Words, parts: number): Words {
    const launch = folds.tile ? { workgroups: parts } : { threads: parts };
    if ('reduce' in folds) this.#run(folds.reduce, launch, source, count, totals, span, this.mode);
    else {
      const tally = tallyOf(this.on.device);
      // As with scratch memory, the failure of an earlier run is nothing to this one.
      const { heap, memory } = asBuffer('tally', tally).allocation;
      heap.backend.recycle?.(memory);
      this.#run(folds.oneRun.kernel, launch, source, count, tally, totals, span, this.mode);
    }
    return totals;
  }

  /** `output` has one element. */
  reduce(source: Source, output: Words, count?: Words): void {
    const folds = this.#foldsFor(source);
    if ('oneRun' in folds) {
      const tiles = Math.ceil(source.length / folds.oneRun.tile);
      this.#totals(folds, source, count, 0, output, tiles > TILES_ALONE ? Math.min(tiles, MAX_POSTS) : 1);
      return;
    }
    const span = this.#spanFor(folds, source.length, false);
    const parts = Math.max(Math.ceil(source.length / span), 1);
    const totals = this.#totals(
      folds,
      source,
      count,
      span,
      parts > 1 ? this.scratch(output.type, parts) : output,
      parts,
    );
    if (parts > 1) this.reduce(totals, output);
  }

  scan(source: Source, output: Words, inclusive: boolean, count?: Words): void {
    const { on, scratch, mode } = this;
    const { length } = source;
    const folds = this.#foldsFor(source);
    const span = this.#spanFor(folds, length, true);
    const parts = Math.max(Math.ceil(length / span), 1);
    const isInPlace = isSameMemory(source, output);
    if (isInPlace && !('oneRun' in folds)) {
      const input = scratch(output.type, length);
      on.copy(output, input);
      return this.scan(input, output, inclusive, count);
    }
    // A workgroup may read another's tile in a single pass, so that cannot be in place.
    if (this.#isIntegerSum && folds.tile && parts > 1 && !isInPlace) {
      const { kernel, tile } = integerSums.workgroups;
      const workgroups = Math.ceil(length / tile);
      const posts = zeroed(on, scratch, WORDS_A_TILE * workgroups);
      return this.#run(kernel, { workgroups }, source, count, posts, output, inclusive, PATIENCE);
    }

    const takesTotals = parts === 1 || (folds.takesTotals && parts * output.type.stride <= MAX_TOTALS_SIZE);
    const totals = takesTotals ? parts - 1 : parts;
    let starts = parts > 1 || isInPlace ? scratch(output.type, totals) : this.#nothing(source, output.type);
    if (parts > 1) this.#totals(folds, source, count, span, starts, totals);
    if (!takesTotals) {
      const scanned = scratch(output.type, parts);
      this.scan(starts, scanned, false);
      starts = scanned;
    }
    const launch = folds.tile ? { workgroups: parts } : { threads: length };
    const input = isInPlace ? nothing(starts, output.type) : source;
    this.#run(folds.scan, launch, input, count, starts, output, span, inclusive, mode);
  }
}

/** The running sums of counts, for the other primitives. */
export function scanCounts(on: Recorder, scratch: Scratch, counts: Words, sums: Words, inclusive: boolean): void {
  new Folder(on, scratch, integerFolds, MODES.add).scan(counts, sums, inclusive);
}
