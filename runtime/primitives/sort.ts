import { withScratch, type Scratch } from '../core/internals.js';
import type { Buffer, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { scanCounts } from './fold.js';
import { DIGIT_BITS, DIGITS, type KeyOrder } from './kernels/key-order.js';
import { gatherWords, mergeRuns, numberPlaces, radixPasses } from './kernels/sort.kernel.js';
import { nothing, Operands, viewAs, type CountOption, type Words } from './operands.js';
import { chooseTiled, routeOf } from './route.js';

/** What `sort` takes. */
export interface SortOptions<V> extends CountOption {
  /** Elements of any type, which move with their keys. */
  values?: Buffer<V>;
  /** Equal keys keep their order in this direction too. Default: false. */
  descending?: boolean;
}

interface Pairs {
  readonly keys: Words;
  readonly values: Words;
}

/** Each pass moves the pairs from one set of buffers to the other. */
interface Passes {
  /** Even, so that the pairs end where they began. */
  readonly length: number;
  run(pass: number, from: Pairs, to: Pairs, count: Words): void;
}

function radixSort(on: Recorder, scratch: Scratch, length: number, order: KeyOrder): Passes {
  const { countDigits, moveKeys, tile, threads } =
    chooseTiled(on.device, radixPasses, (pass) => pass.moveKeys) ?? radixPasses.serial;
  const tiles = Math.ceil(length / tile);
  const launch = { threads: tiles * threads };
  const [counts, ends] = [scratch(u32, DIGITS * tiles), scratch(u32, DIGITS * tiles)];
  return {
    length: 32 / DIGIT_BITS,
    run(pass, from, to, count) {
      on.run(countDigits, launch, from.keys, count, counts, order, pass * DIGIT_BITS);
      scanCounts(on, scratch, counts, ends, true);
      on.run(moveKeys, launch, from.keys, from.values, count, ends, to.keys, to.values, order, pass * DIGIT_BITS);
    },
  };
}

function mergeSort(on: Recorder, length: number, order: KeyOrder): Passes {
  return {
    length: 2 * Math.ceil(Math.log2(length) / 2),
    run(pass, from, to, count) {
      on.run(mergeRuns, { threads: length }, from.keys, from.values, count, to.keys, to.values, order, 2 ** pass);
    },
  };
}

function sortWords(
  on: Recorder,
  scratch: Scratch,
  keys: Words,
  values: Words | undefined,
  order: KeyOrder,
  count?: Words,
): void {
  const passes =
    routeOf(on.device) === 'gather' ? mergeSort(on, keys.length, order) : radixSort(on, scratch, keys.length, order);
  const spareValues = scratch(u32, values?.length ?? 0);
  let from = { keys, values: values ?? spareValues };
  let to = { keys: scratch(u32, keys.length), values: spareValues };
  for (let pass = 0; pass < passes.length; pass++) {
    const empty = nothing(from.keys, u32);
    passes.run(pass, values ? from : { keys: from.keys, values: empty }, to, count ?? empty);
    [from, to] = [to, from];
  }
}

/** Sorts u32, i32 or f32 keys. Stable and in place. */
export function sort<T, V>(on: Recorder, keys: Buffer<T>, options: SortOptions<V> = {}): void {
  const operands = new Operands('sort', on);
  const given = operands.take('keys', keys, 'write');
  const { length } = given;
  const scalar = operands.scalarOf('keys', given);
  const count = operands.options(options, 'values', 'descending');
  const values =
    options.values === undefined ? undefined : operands.take('values', options.values, 'write', undefined, length);
  const wordsEach = values ? operands.wordsEach('values', values) : 0;
  const order = {
    always: ((scalar === 'u32' ? 0 : 1 << 31) ^ (operands.flag('descending', options.descending) ? -1 : 0)) >>> 0,
    ifNegative: scalar === 'f32' ? 0x7fffffff : 0,
  };
  if (length < 2) return;

  withScratch(on, (scratch) => {
    const words = values && viewAs(values, u32, length * wordsEach);
    if (!words || wordsEach === 1) return sortWords(on, scratch, viewAs(given, u32), words, order, count);
    // Larger values move only once, after their places have been sorted.
    const [places, before] = [scratch(u32, length), scratch(u32, words.length)];
    on.copy(words, before);
    on.run(numberPlaces, { threads: length }, places);
    sortWords(on, scratch, viewAs(given, u32), places, order, count);
    on.run(gatherWords, { threads: words.length }, before, places, words, wordsEach);
  });
}
