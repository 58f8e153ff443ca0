import { withScratch, type Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, BufferOf, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { compact } from './compact.js';
import { copyOf } from './copy-of.js';
import { clampKeys, findKeys, flagRuns } from './kernels/groups.kernel.js';
import { keyOrder } from './kernels/key-order.js';
import type { Output } from './named-operators.js';
import { firstOf, nameOf, nothing, Operands, wordsEach, type Words } from './operands.js';
import { assertOnly } from './own-options.js';
import { SegmentOperator } from './segment-tree.js';
import type { SegmentedOptions } from './segments.js';
import { sort, sortWords } from './sort.js';
import { throughCache } from './through-cache.js';
import { changeWords, readWords } from './words.js';

/** What `reduceByKey` takes. */
export interface ReduceByKeyOptions<K, T> extends SegmentedOptions<T> {
  /** For keys that are no places in the output. It gets each key once, in rising order, and their full number. */
  groups?: { keys: BufferOf<NoInfer<K>>; count: BufferOf<u32> };
  /** The keys are in rising order already. With `groups` they need not be, and each run of equal keys is a group. */
  sorted?: boolean;
}

interface Groups {
  readonly keys: Buffer<unknown>;
  readonly count: Words;
}

function takeGroups(operands: Operands, groups: unknown, keys: AnyBuffer, room: number): Groups {
  const given = Object(groups) as Record<keyof Groups, unknown>;
  return {
    keys: operands.take('groups.keys', given.keys, 'write', [keys.type], room) as Buffer<unknown>,
    count: operands.words('groups.count', given.count, 'write', 1),
  };
}

function findRuns(
  on: Recorder,
  scratch: Scratch,
  keys: Buffer<unknown>,
  count: Words | undefined,
  groups: Groups,
  offsets: Words,
): void {
  const words = readWords(on, scratch, keys);
  const [flags, places] = [scratch(u32, keys.length + 1), scratch(u32, keys.length + 1)];
  on.run(flagRuns, { threads: flags.length }, words, count ?? nothing(words, u32), flags, places, wordsEach(keys));
  compact(on, places, flags, offsets, scratch(u32, 1));
  compact(on, keys, flags, groups.keys, groups.count, { count });
}

function findPlaces(
  on: Recorder,
  keys: Words,
  count: Words | undefined,
  offsets: Words,
  sign: number,
  shift: number,
): void {
  on.run(findKeys, { threads: offsets.length }, keys, count ?? nothing(keys, u32), offsets, sign, shift);
}

/** All keys past the output become one, so that the sort needs a pass only for each byte of the output's length. */
function sortIntoPlaces(
  on: Recorder,
  scratch: Scratch,
  keys: AnyBuffer,
  values: AnyBuffer,
  count: Words | undefined,
  offsets: Words,
): void {
  const outside = offsets.length - 1;
  const shift = Math.clz32(outside | 1) & -8;
  const places = scratch(u32, keys.length);
  on.run(clampKeys, { threads: keys.length }, readWords(on, scratch, keys), places, outside, shift);
  if (keys.length > 1)
    changeWords(on, scratch, values, (words) =>
      sortWords(on, scratch, places, words, keyOrder('u', false), count, 32 - shift),
    );
  findPlaces(on, places, count, offsets, 0, shift);
}

/** Combines, in order, the values whose key is `k` into `output[k]`, and leaves out other keys. Keys may come in any order. */
export function reduceByKey<K, T>(
  on: Recorder,
  keys: Buffer<K>,
  values: Buffer<T>,
  output: Output<NoInfer<T>>,
  options: ReduceByKeyOptions<K, T> = {},
): void {
  if (throughCache(reduceByKey, on, [keys, values, output, options])) return;
  const operands = new Operands('reduceByKey', on);
  const labels = operands.take('keys', keys, 'read') as Buffer<unknown>;
  const kind = operands.kindOf('keys', labels);
  const from = firstOf(operands.take('values', values, 'read', undefined, labels.length), labels.length);
  assertOnly(operands, options, 'op', 'groups', 'sorted', 'count');
  const op = new SegmentOperator(operands, 'values', from, options.op);
  const to = operands.take('output', output, 'write', op.types);
  const groups = options.groups === undefined ? undefined : takeGroups(operands, options.groups, labels, to.length);
  if (!groups && (kind === 'f' || wordsEach(labels) > 1))
    operands.reject(`keys of ${nameOf(labels)} are no places in the output, so give the option groups`);
  const count = operands.options({ count: options.count });
  const isSorted = operands.flag('sorted', options.sorted);

  withScratch(on, (scratch) => {
    const moved = isSorted ? from : copyOf(on, scratch, from);
    const offsets = scratch(u32, to.length + 1);
    if (!groups && !isSorted && wordsEach(from) === 1) sortIntoPlaces(on, scratch, labels, moved, count, offsets);
    else {
      const ordered = isSorted ? labels : copyOf(on, scratch, labels);
      if (!isSorted) sort(on, ordered, { values: moved as Buffer<unknown>, count });
      if (groups) findRuns(on, scratch, ordered, count, groups, offsets);
      else findPlaces(on, readWords(on, scratch, ordered), count, offsets, kind === 'i' ? 2 ** 31 : 0, 0);
    }
    const written = groups?.count;
    op.run(on, scratch, moved, to, { written }, (tree, totals) => tree.reduce(offsets, totals, undefined, written));
  });
}
