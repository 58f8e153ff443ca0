// Each kernel gives the same results at every subgroup size, however the threads are dealt into subgroups.
import * as tk from 'typekernel';
import { globalId, kernel, localIndex, subgroupInvocationId, subgroupSize, vec2f } from 'typekernel';
import type { Atomic, f32, i32, u32 } from 'typekernel';

/** Only the first four threads of a subgroup bring a value, and those of one subgroup write what they got. */
export const amongFour = kernel({ workgroupSize: 128 }, (values: readonly i32[], out: i32[]) => {
  const lane = subgroupInvocationId;
  const x = values[lane & 3];
  const or = (identity: i32): i32 => (lane < 4 ? x : identity);
  const seen = [
    tk.subgroupAdd(or(0)),
    tk.subgroupInclusiveAdd(x),
    tk.subgroupExclusiveAdd(x),
    tk.subgroupMul(or(1)),
    tk.subgroupInclusiveMul(x),
    tk.subgroupExclusiveMul(x),
    tk.subgroupMin(x),
    tk.subgroupMax(x),
    tk.subgroupAnd(x),
    tk.subgroupOr(x),
    tk.subgroupXor(or(0)),
    tk.subgroupAll(x > -100) ? 1 : 0,
    tk.subgroupAll(x > 0) ? 1 : 0,
    tk.subgroupAny(x < 0) ? 1 : 0,
    tk.subgroupAny(x > 100) ? 1 : 0,
    tk.subgroupBallot(x > 0).x & 15,
    tk.subgroupElect() ? 1 : 0,
    tk.subgroupBroadcastFirst(x),
    tk.subgroupBroadcast(x, 2),
    tk.subgroupShuffle(x, (lane + 1) & 3),
    tk.subgroupShuffleXor(x, 3),
    tk.subgroupShuffleUp(x, 1) * Math.min(lane, 1),
    tk.subgroupShuffleDown(x, 2) * (lane < 2 ? 1 : 0),
    tk.quadBroadcast(x, 1),
    tk.quadSwapX(x),
    tk.quadSwapY(x),
    tk.quadSwapDiagonal(x),
  ];
  if (!tk.subgroupAny(localIndex === 0) || lane >= 4) return;
  for (let k = 0; k < seen.length; k++) out[lane * seen.length + k] = seen[k];
});

export const acrossAll = kernel(
  { workgroupSize: 128 },
  (values: readonly f32[], counts: Atomic<u32>[], sums: Atomic<f32>[]) => {
    const x = values[globalId.x];
    const votes = tk.countOneBits(tk.subgroupBallot(x > 0));
    const sum = tk.subgroupAdd(vec2f(x, x * x));
    const place = tk.subgroupExclusiveAdd(1);
    const isElected = tk.subgroupElect();
    if (place === subgroupInvocationId) counts[0].add(1);
    if (!isElected) return;
    counts[1].add(subgroupSize);
    counts[2].add(votes.x + votes.y + votes.z + votes.w);
    sums[0].add(sum.x);
    sums[1].add(sum.y);
  },
);
