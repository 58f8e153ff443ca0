import { globalId, kernel, type u32 } from '../../lang/index.js';

export const gates = {
  /** `outer` is the gate of the loop around this one, if there is one. */
  update: kernel({ workgroupSize: 1 }, (outer: readonly u32[], flag: readonly u32[], gate: u32[], isFirst: boolean) => {
    const wasOpen = isFirst ? outer.length === 0 || outer[0] !== 0 : gate[0] !== 0;
    gate[0] = wasOpen && flag[0] === 0 ? 1 : 0;
  }),
};

/** A GPU can skip a run, but not a copy. With an empty `from`, this clears. */
export const copyWords = kernel((from: readonly u32[], to: u32[]) => {
  to[globalId.x] = from[globalId.x] ?? 0;
});
