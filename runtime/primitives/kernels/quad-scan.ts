// The fastest scan of sums: four elements a load, and no trip through shared memory. It needs whole, aligned quads.
import {
  array,
  kernel,
  numWorkgroups,
  shared,
  subgroupExclusiveAdd,
  subgroupInvocationId,
  subgroupShuffle,
  subgroupSize,
  vec4u,
  workgroupBarrier,
  workgroupId,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { tileFolds, type Folds } from './folds.js';
import { INTEGER_SUM, MODES } from './monoid.js';
import { subgroupTeam } from './team.js';

/** As `Folds`, but the `span` of `scan` counts quads. */
export interface QuadFolds extends Omit<Folds<u32>, 'scan'> {
  readonly scan: Kernel<
    [input: readonly vec4u[], starts: readonly u32[], output: vec4u[], span: i32, inclusive: boolean]
  >;
}

export function quadFolds(size: number, items: number): QuadFolds {
  const team = subgroupTeam<u32>(INTEGER_SUM, size);
  const scan = kernel(
    { workgroupSize: size, boundsChecks: false },
    (input: readonly vec4u[], starts: readonly u32[], output: vec4u[], span: i32, inclusive: boolean) => {
      const memory = shared<u32>(team.memory);
      const rank = team.rank();
      const last = subgroupSize - 1;
      // Backwards, since the cache still holds what `reduce` read last.
      const part = numWorkgroups.x - 1 - workgroupId.x;
      const end = Math.min((part + 1) * span, input.length);
      let carried: u32 = starts.length > 0 ? starts[part] : 0;

      for (let base = part * span; base < end; base += size * items) {
        // Each subgroup scans `items` rows of neighbours. What lies past the end adds only to what is never stored.
        const first = base + (rank - subgroupInvocationId) * items + subgroupInvocationId;
        const rows = array<vec4u>(items);
        for (let row = 0; row < items; row++) rows[row] = input[Math.min(first + row * subgroupSize, end - 1)];
        let running: u32 = 0;
        for (let row = 0; row < items; row++) {
          const { x, y, z, w } = rows[row];
          const before = vec4u(0, x, x + y, x + y + z).add(running + subgroupExclusiveAdd(x + y + z + w));
          rows[row] = inclusive ? before.add(rows[row]) : before;
          running = subgroupShuffle(before.w + w, last);
        }
        workgroupBarrier();
        const { before, total } = team.scan(memory, rank, subgroupInvocationId === last ? running : 0, MODES.add);
        for (let row = 0; row < items; row++) {
          const place = first + row * subgroupSize;
          if (place < end) output[place] = rows[row].add(carried + before);
        }
        carried += total;
      }
    },
  );
  return { reduce: tileFolds<u32>(team, 2 * items).reduce, scan, tile: 4 * size * items };
}
