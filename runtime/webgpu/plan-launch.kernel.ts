import { kernel, type u32, type vec3u } from '../lang/index.js';

/**
 * Turns one or three counts, each of `scale` threads, into a launch: threads, whether it is folded, and workgroups.
 * After those come the dispatch's own three counts.
 */
export const planLaunch = kernel(
  { workgroupSize: 1, boundsChecks: false },
  (counts: readonly u32[], plan: u32[], scale: vec3u, covered: vec3u, most: u32) => {
    let total: u32 = 1;
    let folded: u32 = 0;
    for (let axis = 0; axis < 3; axis++) {
      const count: u32 = axis < counts.length ? counts[axis] : 1;
      const threads: u32 = (Math.min(count, Math.floor(0x7fff0000 / scale[axis])) * scale[axis]) >>> 0;
      const workgroups: u32 = Math.floor((threads + covered[axis] - 1) / covered[axis]);
      plan[axis] = threads;
      plan[axis + 4] = workgroups;
      plan[axis + 7] = workgroups;
      total *= workgroups;
      if (workgroups > most) folded = 1;
    }
    plan[3] = folded;
    if (folded) {
      const rows: u32 = Math.floor((total + most - 1) / most);
      plan[7] = Math.floor((total + rows - 1) / rows);
      plan[8] = rows;
      plan[9] = 1;
    }
  },
);
