// Decoupled fallback (Smith, Levien and Owens, 2025): a workgroup learns the sum of the tiles before its own from what
// their workgroups have posted. It waits only so long for one, and then sums that tile itself, so it cannot hang.
// WGSL orders nothing between workgroups, so each word carries its own status, and posts only ever raise it.
import {
  localIndex,
  shared,
  workgroupBarrier,
  workgroupId,
  workgroupUniformLoad,
  type Atomic,
  type i32,
  type u32,
} from '../../lang/index.js';

/** A status is in a word's top two bits. Zero says that nothing is posted. */
export const STATUS_SHIFT = 30;
/** The word holds the sum of this tile alone. */
export const OWN: u32 = 1;
/** The word holds the sum of this tile and all before it. */
export const INCLUSIVE: u32 = 2;

/** The workgroup's tile. GPUs start workgroups about in order, but any order gives the same results. */
export const inOrder = (): i32 => workgroupId.x;

/** Gives all threads the value, in such a way that it may steer a loop that holds barriers. */
export function agreeOn(value: Atomic<i32>[], common: i32[]): i32 {
  workgroupBarrier();
  if (localIndex === 0) common[0] = value[0].exchange(0);
  return workgroupUniformLoad(common, 0);
}

/** A sum has 32 bits, so it is posted in two halves. */
export const WORDS_A_TILE = 2;

function post(posts: Atomic<u32>[], tile: i32, status: u32, sum: u32): void {
  if (localIndex < WORDS_A_TILE)
    posts[WORDS_A_TILE * tile + localIndex].max(
      ((status << STATUS_SHIFT) | ((sum >>> (16 * localIndex)) & 0xffff)) >>> 0,
    );
}

export const postOwn = (posts: Atomic<u32>[], tile: i32, sum: u32): void => post(posts, tile, OWN, sum);

/**
 * The sum of the tiles before `tile`, which has posted `own`. `posts` starts as zeros. Each of `window` threads reads one
 * earlier tile's post, up to `patience` times. `shareOf` gives this thread's share of any tile's sum.
 */
export function sumBefore(
  posts: Atomic<u32>[],
  tile: i32,
  own: u32,
  window: number,
  patience: i32,
  shareOf: (tile: i32) => u32,
): u32 {
  const nearest = shared<Atomic<i32>>(1);
  const common = shared<i32>(1);
  // What has been read or worked out so far, and of that, the last tile that was worked out.
  const sums = shared<Atomic<u32>>(2);

  let end = tile;
  while (end > 0) {
    const other = end - 1 - localIndex;
    let status: u32 = 0;
    let sum: u32 = 0;
    if (localIndex < window && other >= 0) {
      for (let tries = 0; tries < patience && status === 0; tries++) {
        const low = posts[WORDS_A_TILE * other].load();
        const high = posts[WORDS_A_TILE * other + 1].load();
        if ((low ^ high) >>> STATUS_SHIFT === 0) status = low >>> STATUS_SHIFT;
        sum = ((low & 0xffff) | (high << 16)) >>> 0;
      }
      if (status !== OWN) nearest[0].max(2 * (other + 1) + (status === 0 ? 1 : 0));
    }
    const found = agreeOn(nearest, common);
    const stop = (found >> 1) - 1;
    if (status !== 0 && other >= stop) sums[0].add(sum);
    end = found === 0 ? end - window : 0;
    if ((found & 1) !== 0) {
      const share = shareOf(stop);
      sums[0].add(share);
      sums[1].add(share);
      workgroupBarrier();
      postOwn(posts, stop, sums[1].load());
      workgroupBarrier();
      sums[1].store(0);
      end = stop;
    }
  }
  workgroupBarrier();
  const before = sums[0].load();
  post(posts, tile, INCLUSIVE, before + own);
  return before;
}
