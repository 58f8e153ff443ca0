import { globalId, kernel, type u32 } from 'typekernel';

export const increment = kernel((counters: u32[]) => {
  counters[globalId.x]++;
});

export const reaches = kernel((counter: readonly u32[], flag: u32[], goal: u32) => {
  flag[globalId.x] = counter[0] >= goal ? 256 : 0;
});
