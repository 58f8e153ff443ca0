import { withScratch, type Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { DIGIT_BITS, DIGITS, keyOrder, PASSES, POSTS, type KeyOrder } from './kernels/key-order.js';
import type { DigitCounter, Sweep } from './kernels/radix-sweep.js';
import { gatherHalves, gatherWords, mergeRuns, numberPlaces, radixPasses } from './kernels/sort.kernel.js';
import { firstOf, NO_OPTIONS, nothing, Operands, viewAs, wordsEach, type CountOption, type Words } from './operands.js';
import { PATIENCE, zeroed } from './posts.js';
import { chooseTiled, fits, routeOf } from './route.js';
import { throughCache } from './through-cache.js';
import { changeWords } from './words.js';

/** What `sort` takes. */
export interface SortOptions<V> extends CountOption {
  /** Elements of any type, which move with their keys. */
  values?: Buffer<V>;
  /** Equal keys keep their order in this direction too. Default: false. */
  descending?: boolean;
}

type Tiled = typeof radixPasses.workgroups & { readonly keysAlone?: Sweep };

interface Pairs {
  readonly keys: Words;
  readonly values: Words;
}

/** Each pass moves the pairs from one set of buffers to the other. */
interface Passes {
  readonly length: number;
  run(pass: number, from: Pairs, to: Pairs, count: Words): void;
}

/** Enough to fill a large GPU. Each one more adds its own counts to the starts. */
const MAX_COUNTING_WORKGROUPS = 1024;

/** With fewer, the optimistic sweep's last tile, which it ranks slowly, costs more than the others save. */
const MANY_KEYS = 2 ** 21;

function sweepSort(
  on: Recorder,
  scratch: Scratch,
  countDigits: DigitCounter,
  sweep: Sweep,
  length: number,
  order: KeyOrder,
  bits: number,
): Passes {
  const workgroups = Math.ceil(length / sweep.tile);
  const posts = DIGITS * workgroups;
  const state = zeroed(on, scratch, POSTS + 2 * posts, POSTS + posts);
  return {
    length: bits / DIGIT_BITS,
    run(pass, from, to, count) {
      if (pass === 0)
        on.run(
          countDigits,
          { workgroups: Math.min(workgroups, MAX_COUNTING_WORKGROUPS) },
          from.keys,
          count,
          state,
          order,
        );
      const [digit, own, next] = [PASSES - this.length + pass, POSTS + (pass & 1) * posts, POSTS + (~pass & 1) * posts];
      on.run(
        sweep.kernel,
        { workgroups },
        from.keys,
        from.values,
        count,
        state,
        to.keys,
        to.values,
        order,
        digit,
        own,
        next,
        PATIENCE,
      );
    },
  };
}

function serialSort(on: Recorder, scratch: Scratch, length: number, order: KeyOrder, bits: number): Passes {
  const { countDigits, sumCounts, moveKeys, tile } = radixPasses.serial;
  const threads = Math.ceil(length / tile);
  const counts = scratch(u32, DIGITS * threads);
  return {
    length: bits / DIGIT_BITS,
    run(pass, from, to, count) {
      const shift = 32 - bits + pass * DIGIT_BITS;
      on.run(countDigits, { threads }, from.keys, count, counts, order, shift);
      if (threads > 1) on.run(sumCounts, { threads: DIGITS }, counts, threads);
      on.run(moveKeys, { threads }, from.keys, from.values, count, counts, to.keys, to.values, order, shift);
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

/** Only the top `bits` of a key differ. */
export function sortWords(
  on: Recorder,
  scratch: Scratch,
  keys: Words,
  values: Words | undefined,
  order: KeyOrder,
  count: Words | undefined,
  bits = 32,
): void {
  const { device } = on;
  const { length } = keys;
  const tiled = chooseTiled<Tiled>(device, radixPasses, ({ sweep }) => sweep.kernel);
  if (tiled && length <= tiled.whole.tile && fits(device, tiled.whole.kernel)) {
    const [carried, used] = [values ?? scratch(u32, 0), count ?? scratch(u32, 0)];
    return on.run(tiled.whole.kernel, { workgroups: 1 }, keys, carried, used, order, PASSES - bits / DIGIT_BITS);
  }
  const passes = tiled
    ? sweepSort(
        on,
        scratch,
        tiled.countDigits,
        (!values && length >= MANY_KEYS && tiled.keysAlone) || tiled.sweep,
        length,
        order,
        bits,
      )
    : routeOf(device) === 'gather'
      ? mergeSort(on, length, order)
      : serialSort(on, scratch, length, order, bits);
  const spareValues = scratch(u32, values?.length ?? 0);
  let from = { keys, values: values ?? spareValues };
  let to = { keys: scratch(u32, keys.length), values: spareValues };
  // The pairs must end where they began.
  if (passes.length % 2) {
    on.copy(keys, to.keys);
    if (values) on.copy(values, to.values);
    [from, to] = [to, from];
  }
  for (let pass = 0; pass < passes.length; pass++) {
    const empty = nothing(from.keys, u32);
    passes.run(pass, values ? from : { keys: from.keys, values: empty }, to, count ?? empty);
    [from, to] = [to, from];
  }
}

/** Sorts numbers of any width. Stable and in place. */
export function sort<T, V>(on: Recorder, keys: Buffer<T>, options: SortOptions<V> = NO_OPTIONS): void {
  if (throughCache(sort, on, [keys, options])) return;
  const operands = new Operands('sort', on);
  const given = operands.take('keys', keys, 'write');
  const { length } = given;
  const kind = operands.kindOf('keys', given);
  const count = operands.options(options, 'values', 'descending');
  const values =
    options.values === undefined
      ? undefined
      : firstOf(operands.take('values', options.values, 'write', undefined, length), length);
  const descending = operands.flag('descending', options.descending);
  const order = keyOrder(kind, descending);
  const bits = 8 * given.type.stride;
  if (length < 2) return;

  withScratch(on, (scratch) => {
    // A narrow key goes to the top of its word, where the sign of a wider one is.
    const sortKeys = (carried?: Words): void =>
      changeWords(on, scratch, given, (words) => sortWords(on, scratch, words, carried, order, count, bits), 32 - bits);
    if (bits <= 32 && !values) return sortKeys();
    if (bits <= 32 && values && wordsEach(values) === 1) return changeWords(on, scratch, values, sortKeys);

    // What is larger than a word moves only once, after its places have been sorted.
    const places = scratch(u32, length);
    const move = (buffer: AnyBuffer): void =>
      changeWords(on, scratch, buffer, (words) => {
        const before = scratch(u32, words.length);
        on.copy(words, before);
        on.run(gatherWords, { threads: words.length }, before, places, words, wordsEach(buffer));
      });
    on.run(numberPlaces, { threads: length }, places);
    if (bits <= 32) sortKeys(places);
    else {
      const halves = scratch(u32, length);
      [keyOrder('u', descending), order].forEach((orderOfHalf, half) => {
        const ifNegative = kind === 'f' && half === 0 ? -1 : 0;
        on.run(gatherHalves, { threads: length }, viewAs(given, u32), places, halves, half, ifNegative);
        sortWords(on, scratch, halves, places, orderOfHalf, count);
      });
      move(given);
    }
    if (values) move(values);
  });
}
