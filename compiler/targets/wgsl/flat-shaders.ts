// A usual run of a map of narrow numbers gets a shader for one long row of elements, whatever the source's launch.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { int, plus } from '../../ir/arithmetic.js';
import { cached } from '../../ir/collections.js';
import type { Kernel } from '../../ir/nodes.js';
import { shifted } from '../../memory/bit-fields.js';
import {
  FEWEST_IN_A_ROW,
  flatMapOf,
  groupsFor,
  hasTables,
  testedByGroups,
  type Packing,
} from '../../passes/lower/packed/index.js';
import { firstThreadsOf } from '../../passes/lower/packed/bands.js';
import { specialise, type Specialisation } from '../../passes/optimise/specialise.js';
import type { UsualShaders, Variant } from './variants.js';

/** Of a workgroup, where the variant shows that the device allows so many. */
const MOST_INVOCATIONS = 256;

/** Asks nothing of the lengths that groups of threads test. Only a usual run may show which those are. */
export function specialiseForGroups(kernel: Kernel, described: KernelInterface): Specialisation | undefined {
  const flat = flatMapOf(kernel);
  const first = specialise(kernel, described, testedByGroups(flat?.kernel ?? kernel), !!flat || hasTables(kernel));
  const later = first && !flat && flatMapOf(first.kernel);
  return later ? specialise(kernel, described, testedByGroups(later.kernel), true) : first;
}

/** Gives those for each variant, if `usual` is such a map and the host can test a run for that. */
export function flatShaders(
  usual: Kernel,
  specialisation: Specialisation,
  print: (kernel: Kernel, packing: Packing) => string,
): (variant: Variant) => UsualShaders | undefined {
  const maps = new Map<boolean, ReturnType<typeof flatMapOf>>();
  const made = new Map<string, UsualShaders | undefined>();
  return ({ features, workgroupSize, hardwareOnly }) => {
    const hasHalves = !!features?.includes('f16');
    const flat = cached(maps, hasHalves, () => flatMapOf(usual, hasHalves));
    if (!flat) return undefined;
    const { count, threads, premises, rows } = flat;
    const given = workgroupSize.reduce((all: number, side) => all * (typeof side === 'number' ? side : 1), 1);
    const invocations = given >= MOST_INVOCATIONS ? MOST_INVOCATIONS : FEWEST_IN_A_ROW;
    const kernel: Kernel = { ...flat.kernel, workgroupSize: [invocations, 1, 1] };
    // Where threads had loops, even a few of them may stand for many elements.
    const isLarge = !!hardwareOnly || flat.hadLoops;
    return cached(made, String([hasHalves, invocations, isLarge]), () => {
      const groups = isLarge ? groupsFor(kernel, threads, !!rows) : 1;
      const covered = invocations * (rows ? 1 : groups) * threads;
      const firsts = rows ? firstThreadsOf({ count, rowLength: rows.length, threads, groups }) : count;
      // A subarray's first word may have room for just one thread.
      const workgroups = shifted(plus(firsts, covered + threads - 2), '>>', Math.log2(covered));
      const { ask, script } = specialisation.dispatchOf(workgroups);
      if (!ask([...premises, [int(1), rows?.length ?? count], [int(1), workgroups]])) return undefined;
      const sharing = { indices: [], grouping: { threads, axis: 0, groups, count, rows } as const };
      const texts = new Map<boolean, string>();
      const shader = (startsAtZero: boolean): string =>
        cached(texts, startsAtZero, () => print(kernel, { sharing, optimize: true, hasHalves, startsAtZero, ask }));
      return { print: shader, test: script };
    });
  };
}
