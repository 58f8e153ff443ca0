import { withScratch, type Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, BufferOf, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { copyOf } from './copy-of.js';
import { keyOrder, type KeyOrder } from './kernels/key-order.js';
import { listCandidates, rankBlocks, takeBest } from './kernels/top-k.kernel.js';
import { numberPlaces } from './kernels/sort.kernel.js';
import { throughCache } from './through-cache.js';
import { readWords, writeWords } from './words.js';
import { isPacked, nothing, Operands, wordsEach, type CountOption, type Words } from './operands.js';
import { assertOnly } from './own-options.js';
import { sort } from './sort.js';

/** What `topK` takes. */
export interface TopKOptions extends CountOption {
  /** Gets the place in the input of each result. */
  indices?: BufferOf<u32>;
  /** Takes the smallest numbers, in rising order. Default: false. */
  smallest?: boolean;
}

const AS_RANKS: KeyOrder = { always: 0, ifNegative: 0 };
/** No more keys than this are simply sorted. */
const FEW_KEYS = 2048;
const BITS_A_PASS = 3;

/** The best k keys all lie in the k blocks whose own best are the best, so only those blocks need sorting. */
function bestPlaces(on: Recorder, scratch: Scratch, keys: Words, order: KeyOrder, k: number, count?: Words): Words {
  const used = count ?? nothing(keys, u32);
  // As many blocks as there will be candidates.
  const bits = keys.length > FEW_KEYS ? Math.floor(Math.log2(keys.length / k) / 2) : 0;
  let blocks = nothing(keys, u32);
  if (bits > 1) {
    let ranks = keys;
    for (let done = 0; done < bits; done += BITS_A_PASS) {
      const span = 2 ** Math.min(bits - done, BITS_A_PASS);
      const next = scratch(u32, Math.ceil(ranks.length / span));
      on.run(
        rankBlocks,
        { threads: next.length },
        span,
        ranks,
        done ? nothing(ranks, u32) : used,
        next,
        done ? AS_RANKS : order,
      );
      ranks = next;
    }
    blocks = scratch(u32, ranks.length);
    on.run(numberPlaces, { threads: blocks.length }, blocks);
    sort(on, ranks, { values: blocks });
    // In the input's order, which decides among equal keys.
    sort(on, (blocks = blocks.subarray(0, k)));
  }
  const length = blocks.length * 2 ** bits || keys.length;
  const [ranks, places] = [scratch(u32, length), scratch(u32, length)];
  on.run(listCandidates, { threads: length }, keys, used, blocks, ranks, places, order, bits);
  sort(on, ranks, { values: places });
  return places.subarray(0, k);
}

function sortedPlaces(on: Recorder, scratch: Scratch, keys: AnyBuffer, descending: boolean, count?: Words): Words {
  const places = scratch(u32, keys.length);
  on.run(numberPlaces, { threads: places.length }, places);
  sort(on, copyOf(on, scratch, keys), { values: places, descending, count });
  return places;
}

/** Fills `output` with the largest numbers, the largest first. Of equal ones, the earlier comes first. */
export function topK<T>(on: Recorder, input: Buffer<T>, output: BufferOf<NoInfer<T>>, options: TopKOptions = {}): void {
  if (throughCache(topK, on, [input, output, options])) return;
  const operands = new Operands('topK', on);
  const from = operands.take('input', input, 'read');
  const kind = operands.kindOf('input', from);
  const to = operands.take('output', output, 'write', [from.type]);
  const k = to.length;
  if (k > from.length) operands.reject(`output asks for ${k} elements, and input has only ${from.length}`);
  assertOnly(operands, options, 'indices', 'smallest', 'count');
  const count = operands.options({ count: options.count });
  const indices = options.indices === undefined ? undefined : operands.words('indices', options.indices, 'write', k);
  const descending = !operands.flag('smallest', options.smallest);
  if (k === 0) return;

  withScratch(on, (scratch) => {
    const shift = isPacked(from) ? 32 - 8 * from.type.stride : 0;
    const words = readWords(on, scratch, from, shift);
    const places =
      wordsEach(from) > 1
        ? sortedPlaces(on, scratch, from, descending, count).subarray(0, k)
        : bestPlaces(on, scratch, words, keyOrder(kind, descending), k, count);
    const none = nothing(places, u32);
    const take = (best: Words): void =>
      on.run(takeBest, { threads: best.length }, words, count ?? none, places, best, wordsEach(from));
    writeWords(on, scratch, to, count, take, shift);
    if (indices) on.run(takeBest, { threads: k }, none, count ?? none, places, indices, 1);
  });
}
