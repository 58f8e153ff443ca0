import { globalId, kernel, type Atomic, type u32 } from 'typekernel';

export const countBytes = kernel((values: readonly u32[], bins: Atomic<u32>[]) => {
  bins[values[globalId.x] & 255].add(1);
});
