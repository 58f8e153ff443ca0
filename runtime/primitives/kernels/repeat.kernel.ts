// On WebGPU a loop's runs take their numbers of workgroups from its gate. The first word of that says whether it is open.
import { globalId, kernel, type i32, type u32, type vec3u } from '../../lang/index.js';

const OPTIONS = { workgroupSize: 64 };

export const gates = {
  /** `outer` is the gate of the loop around this one, if there is one. */
  open: kernel(OPTIONS, (outer: readonly u32[], gate: u32[], at: i32, workgroups: vec3u) => {
    gate[at + globalId.x] = outer.length === 0 || outer[0] !== 0 ? workgroups[globalId.x] : 0;
  }),

  close: kernel(OPTIONS, (flag: readonly u32[], gate: u32[]) => {
    if (flag[0] !== 0) gate[globalId.x] = 0;
  }),

  /** For a launch whose counts are on the GPU already. */
  passCounts: kernel(OPTIONS, (gate: readonly u32[], counts: readonly u32[], passed: u32[]) => {
    passed[globalId.x] = gate[0] !== 0 ? counts[globalId.x] : 0;
  }),
};

/** A GPU can skip a run, but not a copy. With an empty `from`, this clears. */
export const copyWords = kernel((from: readonly u32[], to: u32[]) => {
  to[globalId.x] = from[globalId.x] ?? 0;
});
